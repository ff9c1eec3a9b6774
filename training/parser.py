"""spaCy's English parser, which only the baselines and the augmenter use."""

from functools import cache
from typing import Any

from inference.errors import LawbotError

_MODEL = "en_core_web_sm"


@cache
def load_parser() -> Any:
    try:
        import spacy

        return spacy.load(_MODEL, exclude=["ner"])
    except (ImportError, OSError) as error:
        raise LawbotError(
            "This needs spaCy and its English model. In the checkout: "
            f"pip install -c constraints.txt '.[train]' && python -m spacy download {_MODEL}"
        ) from error
