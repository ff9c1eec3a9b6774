"""The laws in force with everything computed from them, ready to be asked."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

from index.by_words import WordSearch
from index.computed import Computed
from index.decompose import disapplies, leans_on_conditions, rules_of
from index.glossary import Glossary
from index.interview import written_for
from index.language import CASES, MAIN, code_of, language
from index.law import Law
from index.links import Links
from index.passage import Passage, passages_in_force, passages_of
from index.references.catalogue import Catalogue
from index.relations import Extractor
from index.rows import Rows
from index.search import Searcher, SearchOptions
from index.shards import Holding, Shards
from index.structure import Paragraph
from inference.follow_up import FollowUp
from inference.models import Models
from inference.rules import Rule
from inference.spans import Span

_PASSAGES_KEPT = 4096
# A distant "notwithstanding" makes a rule for its own subject.
_NEARBY = 2


class Library:
    """`models` serve its laws in one language. `in_language` gives the library of any other."""

    def __init__(
        self,
        laws: Sequence[Law],
        models: Models,
        home: Path,
        glossary: Glossary | None = None,
        options: SearchOptions | None = None,
        restricted: Collection[str] = (),
        code: str = MAIN,
    ) -> None:
        self.language, self._home, self._restricted = language(code), home, restricted
        self.laws = {law.id: law for law in laws}
        self.models, self.glossary = models, glossary or Glossary()
        self._computed, self._options = Computed(home, models), options or SearchOptions()
        self.links = Links(laws)
        # No answer from another law leads into one that only some people may see.
        self._catalogue = Catalogue(law for law in laws if law.id not in restricted)
        self._shards = Shards(
            home, models, self.language, self._options.ngrams, self._options.use_asked
        )
        # Not bound to the library, which a reload must free at once.
        self._spans = lru_cache(_PASSAGES_KEPT)(partial(_spans_of, self._computed, self.laws))
        self._changes = lru_cache(_PASSAGES_KEPT)(partial(_changes_made_by, self.laws))

    @property
    def passages(self) -> list[Passage]:
        return [passage for law in self.laws.values() for passage in passages_in_force(law)]

    def in_language(self, code: str) -> "Library | None":
        """None without models for that language. Another's are loaded only for a law in it."""
        return self if code == self.language.code else self._others.get(code)

    def chosen(self, law_ids: Iterable[str] | None) -> list[Law]:
        """All of them, for None."""
        wanted = set(self.laws if law_ids is None else law_ids)
        return [law for law in self.laws.values() if law.id in wanted]

    def serves(self, law: Law) -> bool:
        """Whether there are models to tag and read it."""
        return self.in_language(law.language) is not None

    def in_danger(self, message: str) -> bool:
        models = (self.in_language(code_of(message)) or self).models
        return models.emergency.score(models.encoder, message) > 0

    @cached_property
    def searcher(self) -> Searcher:
        rows = Rows(self._served, self._holdings)
        return Searcher(rows, self.models, self.glossary, self._options, self.language)

    @cached_property
    def words(self) -> WordSearch:
        """The search of the laws that no models serve."""
        return WordSearch(law for law in self.laws.values() if not self.serves(law))

    def find_relations(self) -> None:
        """They go to disk, and none stays in memory."""
        self._computed.once_each(
            "relations",
            self._finished,
            lambda law: Extractor(self._home, self.models).prepare([law]),
        )

    def compute(self) -> None:
        """Fill the cache of spans, vectors and indexes."""
        # Spans come first: a missing extra is named before any large download.
        for library in (self, *self._others.values()):
            library._tag()
            _ = library._holdings

    def drop_other_indexes(self) -> None:
        """For the library of all that the store has in force."""
        for library in (self, *self._others.values()):
            library._shards.keep_only(library._holdings)
        self._computed.keep_relations_of(self._finished)

    def prepare(self) -> None:
        """Do now whatever would otherwise wait for the first question."""
        self._tag()
        _ = self._served and self.searcher
        for other in self._others.values():
            other.prepare()
            _ = other.models.encoder, other.models.reader

    def spans(self, passage: Passage) -> tuple[Span, ...]:
        library = self.in_language(passage.law.language)
        place = self._place_of(passage)
        if library is None or place is None:
            return ()
        return library._spans(passage.law.id, place, passage.paragraph)

    def leaned_on(self, passage: Passage) -> list[Passage]:
        """The provisions without which this one can't be understood."""
        cues = passage.language.cues
        leans = cues.borrows.search(passage.text) or cues.changes.search(passage.text)
        if leans or leans_on_conditions(passage, self.spans(passage)):
            return passage.cited_among(self._catalogue)
        return []

    def changed_by(self, passage: Passage) -> list[Passage]:
        """The provisions nearby that set this one aside or reword it for some cases."""
        if (place := self._place_of(passage)) is None:
            return []
        nearby = range(len(passage.law.articles))[max(0, place - _NEARBY) : place + _NEARBY + 1]
        changes = (change for near in nearby for change in self._changes(passage.law.id, near))
        return [changing for changing, changed in changes if changed == passage.key]

    def rules(self, passage: Passage) -> list[Rule]:
        """Its rules, with the conditions that it borrows and the exceptions made elsewhere."""
        first, *others = self._own_rules(passage)
        if leans_on_conditions(passage, self.spans(passage)) and len(passage.cited) == 1:
            first = replace(
                first, requisites=self._own_rules(passage.cited[0])[0].requisites + first.requisites
            )
        elif self.leaned_on(passage):
            first = replace(first, qualified=True)
        for other in self.changed_by(passage):
            change = self._own_rules(other)[0]
            if disapplies(change, other.language.cues) and change.requisites:
                first = replace(first, exceptions=(*first.exceptions, change.requisites))
            else:
                first = replace(first, qualified=True)
        return [first, *others]

    def _tag(self) -> None:
        self._computed.once_each(
            "rules", self._finished, lambda law: self._computed.spans(list(passages_in_force(law)))
        )

    def _place_of(self, passage: Passage) -> int | None:
        """That of its article in its law. None if it is repealed, pasted, or of another text."""
        if self.laws.get(passage.law.id) != passage.law or passage.article.repealed:
            return None
        articles, last = passage.law.articles, passage.position[1]
        # A text may use a number twice.
        return last if articles[last] == passage.article else articles.index(passage.article)

    def _own_rules(self, passage: Passage) -> list[Rule]:
        rules = rules_of(passage, self.spans(passage)) or [Rule(passage.text, qualified=True)]
        return [
            rule.without([c for c in rule.conditions if written_for(c) == FollowUp("")])
            for rule in rules
        ]

    @cached_property
    def _others(self) -> dict[str, "Library"]:
        held, others = {law.language for law in self.laws.values()}, {}
        for code in sorted(held.intersection(CASES) - {self.language.code}):
            if models := language(code).models(self.models):
                laws = [law for law in self.laws.values() if law.language == code]
                settings = self.glossary, self._options, self._restricted, code
                others[code] = Library(laws, models, self._home, *settings)
        return others

    @cached_property
    def _served(self) -> list[Law]:
        return [law for law in self.laws.values() if law.language == self.language.code]

    @property
    def _finished(self) -> list[Law]:
        return [law for law in self._served if not law.pending]

    @cached_property
    def _holdings(self) -> list[Holding]:
        return self._shards.holding(self._served)


def _spans_of(
    computed: Computed, laws: Mapping[str, Law], law_id: str, place: int, paragraph: Paragraph
) -> tuple[Span, ...]:
    return computed.spans([Passage(laws[law_id], laws[law_id].articles[place], paragraph)])[0]


def _changes_made_by(
    laws: Mapping[str, Law], law_id: str, place: int
) -> list[tuple[Passage, tuple[str, str, int]]]:
    """Each of the article's passages that changes another, with that one's key."""
    law, changes = laws[law_id], []
    article = law.articles[place]
    for passage in () if article.repealed else passages_of(law, article):
        if passage.language.cues.sets_itself_aside.match(passage.text):
            changes += [(passage, sibling.key) for sibling in passage.siblings()]
        elif passage.changes_others:
            changes += [(passage, cited.key) for cited in passage.cited]
    return changes
