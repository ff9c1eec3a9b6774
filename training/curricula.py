"""What each language's models start from, and which of the project's data they learn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tokenizers import Tokenizer

from index.language import MAIN
from index.library import Library
from inference.bundle import Base
from training import japanese_data
from training.minilm import MINILM
from training.questions import Labelled, searchable_questions
from training.reader_data import own_examples
from training.reader_examples import Example
from training.reader_model import DEBERTA


@dataclass(frozen=True)
class Curriculum:
    code: str
    # Its bundle's place inside the main one, and how its data files' names start.
    folder: str
    prefix: str
    encoder: Base
    reader: Base
    reader_rate: float
    # The share of calibration's verdicts on questions that must be right.
    precision: float
    # Some of this law's articles are kept for calibration, and its questions' words are shipped.
    main_law: str
    questions: Callable[[], list[Labelled]]
    # Questions in another language, which the search learns to take to the same articles.
    borrowed: Callable[[], list[Labelled]]
    # Given a way to the main law's library, which needs a trained encoder.
    examples: Callable[[Tokenizer, Callable[[], Library]], Iterator[Example]]


ENGLISH = Curriculum(
    code=MAIN,
    folder="",
    prefix="",
    encoder=MINILM,
    reader=DEBERTA,
    reader_rate=3e-4,
    # Above the .95 that is promised, since real questions are harder than written ones.
    precision=0.96,
    main_law="jp-civil-2020",
    questions=searchable_questions,
    borrowed=list,
    examples=lambda tokenizer, library: own_examples(tokenizer, library()),
)
JAPANESE = Curriculum(
    code="ja",
    folder="ja",
    prefix="ja-",
    encoder=Base(
        repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
    reader=Base(
        repository="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        revision="b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    ),
    reader_rate=6e-4,
    # Its margin is that no calibration row is on an article that the readers trained on.
    precision=0.95,
    main_law=japanese_data.CIVIL_CODE,
    questions=japanese_data.questions,
    borrowed=japanese_data.english_questions,
    examples=lambda tokenizer, _: japanese_data.examples(tokenizer),
)
CURRICULA = {curriculum.code: curriculum for curriculum in (ENGLISH, JAPANESE)}
