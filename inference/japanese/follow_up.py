"""Put a Japanese condition to a person as a question, in the affirmative where that is safe."""

import re

from inference.follow_up import FollowUp
from inference.japanese.morphemes import Morpheme, morphemes
from inference.japanese.numerals import NUMERAL
from inference.japanese.sentences import bracketed

_OPENER = re.compile(
    r"(?:ただし|但し|又は|若しくは|かつ|その他(?!の)|\w{2,24}の規定にかかわらず)、?"
)
_CLOSER = re.compile(
    r"(?:(?P<case>とき|場合|限り|こと)|(?P<person>者|もの))?"
    r"(?:であって|であつて|を除[きく]|を除いて|を除くほか|に限[りる]|において|に[あお][っつい]て|について|に対して|に|(?<!ま)で)?"
    r"[はもが、。]{0,2}$"
)
_NEGATION = re.compile("ない|なかった|なく|ません|ず[に、]")
# Turning the last of several verbs would garble the others. And "have you, within a year?" gets
# a no from someone whose year is still running.
_UNSAFE_TO_TURN = re.compile(
    "[しりきちみびれせめえけずくてで](?<!について)、|又は|若しくは|かつ|かかわらず|ながら"
    "|[年月週日]間|以内|期間内|までに"
)
# So that one is asked whether the year has passed.
_LAPSE = re.compile(
    r"(?P<start>(?:(?![年月]間).)*?)(?<![はびの前一二三四五六七八九十百0-9０-９])"
    rf"(?:(?P<length>(?:{NUMERAL})(?:年|[箇か]月|週間|日))(?:間|以内に)"
    r"|(?P<period>(?:その|相当の|(?:[前同]|第[一二三四五六七八九十百千条第]+)[二三]?項の)期間)内に)"
    r"(?P<undone>[^、]{1,40}?)な(?:い|かった)"
)
_TOPIC = re.compile("(?:について|に対して)?[はも]|であ[っつ]て")
# These run on past the noun's own description, or list several nouns.
_NOT_ONE_THING = re.compile(
    "（|ほか|問わず|かかわらず|及び|並びに|は、|者は|(?:者|物|もの|契約)又は"
)
_TIME = re.compile("(?:(?![はし]、).)*(?:た後|までの間|ない間)")
_NO_THING = re.compile("[間時後前中際上]$|限度|範囲")
_PERSON = re.compile("[者人子主夫妻員師童性所]$")
_STATE = re.compile(
    "(?:でき|[てで]い|[がのに]|[属有存要達]し|適合し|該当し|足り|満た|許さ|超え)ない$"
)
_I_ROW = str.maketrans("うくぐすつぬぶむるわかがさたなばまら", "いきぎしちにびみり" * 2)
_LONGEST_ASIDE = 8


def follow_up(condition: str) -> FollowUp:
    words = _without_asides(condition)
    opener = _OPENER.match(words)
    words = words[opener.end() if opener else 0 :]
    closer = _CLOSER.search(words, max(0, len(words) - 12))
    assert closer  # Every part of it is optional.
    clause = words[: closer.start()]
    if re.search("。(?!）)|とあるのは", clause):
        return FollowUp(f"「{words}」に当てはまりますか？")
    if not closer["case"] and (asked := _about_a_noun(clause + (closer["person"] or ""), words)):
        return FollowUp(asked)
    if closer["person"] or not clause:
        return FollowUp(f"「{clause}{closer['person'] or words}」に当たりますか？")
    if closer["case"] and clause.endswith(("の", "掲げる", "規定する")):
        named = clause + closer["case"]
        refers = re.search("[条項号]|掲げる|規定|その", clause)
        return FollowUp(f"「{named}」に当たりますか？" if refers else f"{clause}場合ですか？")
    plain = re.sub("なければ$", "ない", clause)
    if lapse := _LAPSE.fullmatch(plain):
        period = lapse["length"] or lapse["period"]
        start = re.sub("(から|後)$", r"\1、", lapse["start"])
        return FollowUp(f"{start}{lapse['undone']}ないまま、{period}が過ぎましたか？")
    if not closer["case"] and plain.endswith("を経過した時"):
        plain = plain.removesuffix("時")
    return _asked(plain) or FollowUp(f"「{clause}{closer['case'] or ''}」に当てはまりますか？")


def same_polarity(first: str, second: str) -> bool:
    return len(_NEGATION.findall(first)) % 2 == len(_NEGATION.findall(second)) % 2


def _without_asides(text: str) -> str:
    for start, end in reversed(bracketed(text)):
        if text[start] == "（" and end - start > _LONGEST_ASIDE:
            text = text[:start] + text[end:]
    return text


def _about_a_noun(phrase: str, condition: str) -> str:
    """For a topic: 書面によらない贈与は is asked as その贈与は、書面によらないものですか."""
    particle = condition[len(phrase) :]
    if particle == "は" and _TIME.fullmatch(phrase):
        return f"{phrase}のことですか？"
    if not _TOPIC.fullmatch(particle) or _NOT_ONE_THING.search(phrase):
        return ""
    words = morphemes(phrase)
    last = next((w for w in reversed(words) if w.pos not in ("名詞", "接尾辞", "接頭辞")), None)
    if not last or not last.inflection.startswith(("連体形", "終止形")):
        return ""
    described, noun = phrase[: last.end], phrase[last.end :]
    if noun == "者":
        # Whoever asks may be the victim, so it isn't asked as "did you?".
        acted = last.lemma == "た" and "を" in described and not _NEGATION.search(described[-5:])
        return f"{described}人がいますか？" if acted else ""
    if noun in ("", "もの") or _NO_THING.search(noun) or re.search("^その|^当該|な$", described):
        return ""
    return f"その{noun}は、{described}{noun if _PERSON.search(noun) else 'もの'}ですか？"


def _asked(clause: str) -> FollowUp | None:
    """The clause with its last verb in the polite form. はい to 〜ませんか could mean either."""
    words = morphemes(clause)
    past = words[-1].lemma == "た" and words[-1].pos == "助動詞"
    words = words[: len(words) - past]
    if not words:
        return None
    negated = words[-1].lemma in ("ない", "無い")
    if negated and _UNSAFE_TO_TURN.search(clause):
        return FollowUp(f"{clause}状況ですか？") if clause.endswith("できない") else None
    # What hasn't been done is asked in the past tense: 通知しないとき becomes 通知しましたか.
    done = past or (negated and not _STATE.search(clause))
    polite, copula = "ましたか？" if done else "ますか？", "でしたか？" if past else "ですか？"
    stem = "".join(word.surface for word in words[:-1])
    last = words[-1]
    if last.lemma in ("有る", "無い", "ない") and stem.endswith(("で", "では")):
        return FollowUp(re.sub("では?$", "", stem) + copula, negated)
    if last.lemma == "無い":
        return FollowUp(f"{stem}あり{polite}", True) if stem.endswith(("が", "の", "に")) else None
    if negated and len(words) > 1:
        stem, last = stem.removesuffix(words[-2].surface), words[-2]
    if last.pos == "形容詞" and not past and last.surface.endswith("い"):
        return FollowUp(f"{stem}{last.surface}ですか？")
    if last.lemma == "だ" and last.surface == "な":
        return FollowUp(stem + copula)
    if last.surface == "あり" and stem.endswith("が"):
        return FollowUp(f"{stem}あり{polite}")
    if stem.endswith("うと") and last.lemma == "為る" and not (negated or past):
        return FollowUp(f"{stem}していますか？")
    verb = _continuative(last, negated, past)
    return FollowUp(stem + verb + polite, negated) if verb else None


def _continuative(verb: Morpheme, negated: bool, past: bool) -> str:
    """The form that ます follows, from the form before ない, before た, or at a clause's end."""
    surface, form = verb.surface, verb.inflection
    if verb.pos != "動詞" and verb.lemma not in ("れる", "られる", "せる", "させる"):
        return ""
    if "音便" in form:
        return surface[:-1] + verb.lemma[-1].translate(_I_ROW)
    if negated:
        return surface[:-1] + surface[-1].translate(_I_ROW)
    if past:
        return surface
    if not form.startswith(("終止形", "連体形")):
        return ""
    if surface.endswith(("する", "ずる")):
        return surface[:-2] + ("し" if surface[-2] == "す" else "じ")
    if re.search("(?:[いきぎじちびみえけげせぜてでねべめれ]|^[得見経出])る$", surface):
        return surface[:-1]
    return surface[:-1] + surface[-1].translate(_I_ROW)
