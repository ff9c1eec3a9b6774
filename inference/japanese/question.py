"""Separate a Japanese message's facts from its question, and turn the question into a claim."""

import re
from dataclasses import replace

from inference.japanese.chat_style import plain
from inference.japanese.sentences import split_sentences
from inference.question import Question

_STOPS = "。．.？?！!… \u3000"
_QUESTION_WORD = re.compile(
    r"(?:何|なに)(?!も|とか|か(?![月げら])|(?:度|[かヶ]月|[年日回])も(?![らつ])"
    r"|の\w{1,6}も|\w{1,6}[てで]も(?!ら))"
    r"|なん(?:にん|ねん|にち|さい|じ|かい|かげつ|[日年人歳割時回円]|[かヶ]月|ぷん)"
    r"|(?:は|って) ?なんですか"
    r"|(?<![あこそ])いつ(?!でも|も(?!ら)|か(?!ら)|までも|[^まか]\w{0,3}[てで]も(?!ら))"
    r"|(?:誰|だれ|(?<!け)どこ|どれ|どちら|どっち)(?!も|か(?!ら)|[でにと]も(?!ら)|からも(?!ら))"
    r"|(?<![かけ])どう(?!しても|し[はがのでに]|しようも|せ|か|ぞ|ろ|い[^うく]|にか|にも)"
    r"|(?<![なけほ])どの"
    r"|どんな(?!\w{1,8}[てで]も(?!ら))|なぜ|(?<![\u4e00-\u9fff])なんで(?![すもし])"
    r"|いくら(?!でも|か(?![かえら])|\w{1,8}ても)|いくつ(?!も|か)"
)
# In 誰のせいか不明でも請求できますか, the question word asks nothing.
_EMBEDDED = re.compile(
    r"^.*か[はがもを]?、? ?(?:(?:不明|(?:分|わ)からな|知らな|決めて|覚えて)(?=.{9})"
    r"|\w{0,4}(?:決められ|選べ))"
)
_TELL_ME = (
    "(?:教えて|おしえて)(?:ください|下さい|ほしい|欲しい)?(?:です)?|知りたい(?:です|[のん]ですが)?"
)
_OPEN_ENDING = re.compile(rf"(?:(?<!で)は|[ただ]ら|場合|{_TELL_ME})$")
_ASKING = re.compile(
    r"(?:(?:です|ます|ません|でしょう|だろう|の|[るたい])か[ねな]?|よね|かな[あぁ]?|かしら|っけ"
    rf"|でしょ|[るいたなうくすむ]の|だめ|ダメ|(?:あかん|へん)の|[てで]も?いい|{_TELL_ME})$"
)
# In chat, the question mark is often left off.
_ASKING_IN_CHAT = re.compile(
    r"(?:できる|もらえる|[らさ]れる|とれる|取れる|いる|ある|なる|違法|合法|違反|有効|無効|必要|時効|可能|OK|あり|アウト"
    r"|間に合う|大丈夫)$"
)
_INDIRECT = re.compile(
    r"(?<![誰何])(?<!どなた|どうに)(?<!なん|なに|だれ)の?か(?:どうか)?[をが]?、? ?"
    r"(?:(?:教えて|おしえて)(?!くれない)|知りたい|気にな[っり]|迷って)\w{0,12}$"
)
_FILLER = re.compile(
    r"(?:私は|これから)?、?どう(?:したら|すれば)(?:いい|よい|良い)\w{0,6}|"
    r"どう(?:でしょう|なんでしょう|です)か|(?:どなたか|誰か)?(?:教えて|おしえて)\w{0,8}"
)
_LEAD = re.compile(
    r".*(?:(?:です|ます|ました|ません|でした)(?:が|けど)、?|(?:けれど|けど)も?、?)(?=.{5})"
)
_CHOICE = re.compile(
    r"それとも|(?:[でま]すか|[たるの]か[、 ]).+(?:です|ます|の)か$|か[^\W\u3041-\u309f]{1,6}か$"
    r"|(?<![何誰])[\u30a1-\u9fff]か[\u30a1-\u9fff]{1,6}ですか$|するか[^らもど].+するか$"
    r"|[^\x00-\x7f] ?or ?[^\x00-\x7f]"
)
# はい to できませんか means "can't" to one person and "can" to the next.
# できないのですか, 〜ないですよね and the idioms below can be taken in one way only.
_NEGATIVE = re.compile(
    r"(?:ません|ない|なかった|へん|なくね|[きれえら]ん)(?:です|でした|でしょう|だろう)?"
    r"(?:か[ねな]?|かしら|っけ)?$|ませんの$"
)
_RHETORICAL = re.compile(
    r"(?:じゃ|では)(?:ない|ありません)(?:の|ん)?(?:です|でしょう)?(?:か[ねな]?)?$"
    r"|(?:じゃね|じゃん|では|(?<!っ)(?:ん|の|[\u4e00-\u9fff]{2}|アウト)ちゃう(?:ん|の|か|んか)?)$"
)
_IDIOM = re.compile(
    r"(?:なければ|なくては|なくちゃ|なきゃ|ないと|ねば) ?(?:なり|なら|いけ)(?:ません|ない)"
    r"|問題[はが]?(?:ない|ありません)|[構かま]+(?:いません|わない)"
)
_AS_A_CLAIM = (
    (r"(?:(?<=[るいたう])[のん](?:だ|です|でした))?(?:よね|っけ)$", ""),
    (r"(?<=あかん)の$|(?<=へん)の$", ""),
    (r"な[のん](?:ですか[ねな]?|でしょうか|か[ねな]?|です)?$", "です"),
    (r"(?<=[るいたうすくむぶつぐだ])[のん](?:ですか[ねな]?|でしょうか|か[ねな]?|です)?$", ""),
    (r"(?<=[るたうすくむぶつぐ])(?:でしょう|だろう)か?$", ""),
    (r"(?:でしょう?|だろう)か?$", "です"),
    (r"(?<=[すんたるい])か[ねな]?$|かな[あぁ]?$|かしら$", ""),
)
_FRAGMENT = re.compile(".{1,7}(?<![でま]す)。")
_ASKS_IF_RIGHT = re.compile(
    r"(?:\w{1,8}[はが]、?)?(?:正しい|本当|ほんと|ホント|そう|その通り)(?:です)?。"
)
_REPORTED = re.compile(
    r"(?:.*?[にはが]、?(?=「))?「?(.{6,}?)」?(?:と|って)(?:\w{1,5}[がはに])?(?:言|い[うわいっ]|主張)"
)
_PERSONAL = re.compile(
    r"私(?![人的力立権])|わたし|僕|俺|うち[のは]|です|ます|ました|ません|[たてよねわ]$|[っし]て[るな]"
    r"|(?:た(?:い|くない)|ほしい|くれ(?:る|ない)|と言う|そう)$"
)
_LAWLIKE = re.compile(
    r".+(?:[はも]|(?:場合|とき|れば|ると)、).{3,}(?:[るうすくむつぶぐ]|ない|よい|しい|無効|有効)$"
)
_FORMAL = re.compile(
    r"(?:こと[がはも]でき(?:る|ない)|なければならない|である|必要はない|[無有]効)$"
)
# A space after these divides no phrases.
_UNFINISHED = re.compile("(?:[はがをにのでとも]|もう|まだ|すぐ|いま) $")
_LONGEST_CLAIM = 200
_SHORTEST_CLAIM = 9
_SHORTEST_STATEMENT = 11


def understand(message: str) -> Question:
    question = _understand(message.strip())
    if len(question.claim) <= _LONGEST_CLAIM:
        return question
    facts, claim = question.claim[:-_LONGEST_CLAIM], question.claim[-_LONGEST_CLAIM:]
    return replace(question, facts=question.facts + facts, claim=claim, doubtful=True)


def asks_something(text: str) -> bool:
    """Whether its words ask, and not its question mark alone."""
    words = plain(text)[-_LONGEST_CLAIM:]
    return bool(_ASKING.search(words) or _has_question_word(words))


def _has_question_word(words: str) -> bool:
    return bool(_QUESTION_WORD.search(_EMBEDDED.sub("", words)))


def _understand(message: str) -> Question:
    typed = (message[start:end] for start, end in split_sentences(message))
    sentences = [sentence for sentence in typed if plain(sentence)] or [""]
    parsed = {i: _parse(sentence) for i, sentence in enumerate(sentences) if _asks(sentence)}
    if not parsed and _is_proposition(sentences[-1]):
        return Question("statement", "".join(sentences[:-1]), sentences[-1], sentences[-1])
    facts = [parsed[i].facts if i in parsed else text for i, text in enumerate(sentences)]
    real = [i for i in parsed if not _FILLER.fullmatch(plain(parsed[i].asked))]
    if not real:
        return Question("open", _joined(facts) or message, message, "法律ではどうなっていますか？")
    last = real[-1]
    chosen = replace(parsed[last], others=tuple(parsed[i].asked for i in real[:-1]))
    if _ASKS_IF_RIGHT.fullmatch(chosen.claim):
        # 「払えと言われました。正しいですか」 asks about what was said.
        said = facts[last] or facts[max(0, last - 1)]
        report = _REPORTED.match(said[-_LONGEST_CLAIM:])
        if not report:
            return replace(chosen, facts=_joined(facts), doubtful=True)
        chosen = replace(
            chosen, asked=said + chosen.asked, claim=f"「{report[1]}」という言い分は正しい。"
        )
    # 「断れる？無理？」 offers a choice.
    other_half = last - 1 in real and bool(_FRAGMENT.fullmatch(chosen.claim))
    either = chosen.doubtful or other_half or chosen.asked.startswith("それとも")
    return replace(chosen, facts=_joined(facts), doubtful=either)


def _joined(sentences: list[str]) -> str:
    return "".join(text if text[-1] in _STOPS else f"{text}。" for text in sentences if text)


def _is_proposition(sentence: str) -> bool:
    """A story, such as 給料が払われない, is not a claim to be called right or wrong."""
    words = sentence.removesuffix("。")[-_LONGEST_CLAIM:]
    written = len(words) >= _SHORTEST_STATEMENT and " " not in words
    if not written or _PERSONAL.search(words) or _has_question_word(words):
        return False
    return bool(_FORMAL.search(words) or (sentence.endswith("。") and _LAWLIKE.match(words)))


def _asks(sentence: str) -> bool:
    words = plain(sentence)[-_LONGEST_CLAIM:]
    if re.search("[?？]", sentence[-3:]) or _ASKING.search(words) or _INDIRECT.search(words):
        return True
    if sentence.endswith("。") or _is_proposition(sentence):
        return False
    return bool(
        _has_question_word(words) or _ASKING_IN_CHAT.search(words) or words.endswith("とは")
    )


def _parse(sentence: str) -> Question:
    text = plain(sentence)
    cut = _question_start(text)
    facts, clause = text[:cut].rstrip("、 "), text[cut:]
    asked = f"{clause}？" if facts else sentence
    clause = _INDIRECT.sub("か", clause)
    ending = clause[-_LONGEST_CLAIM:]
    if _has_question_word(ending) or _OPEN_ENDING.search(ending):
        return Question("open", facts, asked, f"{clause}？")
    negative = _NEGATIVE.search(ending) and not _IDIOM.search(ending[-18:])
    doubtful = negative or _RHETORICAL.search(ending) or _CHOICE.search(ending)
    return Question("polar", facts, asked, f"{_claim(clause)}。", doubtful=bool(doubtful))


def _question_start(text: str) -> int:
    """After 〜ですが、, or at the last few phrases of a message that spaces divide."""
    lead = _LEAD.match(text)
    start = lead.end() if lead else 0
    for gap in reversed(list(re.finditer(" ", text))):
        whole = not _UNFINISHED.search(text[max(0, gap.start() - 2) : gap.end()])
        if gap.end() > start and whole and len(text) - gap.end() >= _SHORTEST_CLAIM:
            # A question word further back still belongs to the question.
            embedded = _EMBEDDED.match(text[: gap.end() + _SHORTEST_CLAIM])
            word = None if embedded else _QUESTION_WORD.search(text, start, gap.end())
            return text.rfind(" ", 0, word.start()) + 1 if word else gap.end()
    return start


def _claim(clause: str) -> str:
    head, ending = clause[:-12], clause[-12:]
    for pattern, stated in _AS_A_CLAIM:
        claim, changed = re.subn(pattern, stated, ending, count=1)
        if changed:
            return head + claim
    return clause
