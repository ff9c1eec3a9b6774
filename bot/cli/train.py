"""Commands that train and measure the models."""

import os
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.output import AsJson, print_json
from inference.errors import LawbotError

if TYPE_CHECKING:
    from training.recipes import Workshop

app = typer.Typer()
train = typer.Typer(no_args_is_help=True, help="Train a model into a new bundle, for /reload.")
app.add_typer(train, name="train")

Out = Annotated[Path, typer.Option(help="The new bundle. It starts as a copy of the one in use.")]
Epochs = Annotated[int, typer.Option(min=1)]


class Language(StrEnum):
    en = "en"
    ja = "ja"


InLanguage = Annotated[Language, typer.Option(help="Train this language's models.")]


class Entailment(StrEnum):
    deberta = "deberta"
    cbow = "cbow"
    bilstm = "bilstm"
    decomposable = "decomposable"
    esim = "esim"
    multi_sentence = "multi-sentence"


class Expansion(StrEnum):
    pairs = "pairs"
    wordnet = "wordnet"
    none = "none"


@app.command("eval")
def evaluate(
    files: Annotated[list[Path] | None, typer.Argument(help="JSON Lines or COLIEE XML.")] = None,
    law: Annotated[Path | None, typer.Option(help="Use this statute, not the added laws.")] = None,
    search_only: Annotated[bool, typer.Option("--search-only")] = False,
    given: Annotated[bool, typer.Option("--given", help="Give the right articles.")] = False,
    signals: Annotated[
        str, typer.Option(help="Search by these alone, such as words,phrases.")
    ] = "",
    order: Annotated[int, typer.Option(min=1, max=5, help="The longest n-gram.")] = 3,
    stem: bool = True,
    stop_words: Annotated[bool, typer.Option("--keep-stop-words")] = False,
    tfidf: Annotated[bool, typer.Option("--tfidf", help="TF-IDF cosine in place of BM25.")] = False,
    asked: Annotated[bool, typer.Option(help="Use the words of earlier questions.")] = True,
    expansion: Expansion = Expansion.pairs,
    wordnet: Annotated[Path, typer.Option(help="WordNet's folder.")] = Path("/usr/share/wordnet"),
    as_json: AsJson = False,
) -> None:
    """Measure search and verdicts, and list what changed since the last run."""
    from bot.edition import Edition, edition_of
    from bot.operator import Operator
    from bot.safeguards import advise
    from bot.settings import load_settings
    from index.answer import Answer, Query
    from index.library import Library
    from index.ngrams import NgramOptions
    from index.search import SearchOptions
    from inference.models import Models
    from training.evaluation import run
    from training.evaluation.cases import default_files, laws_to_measure, read_cases
    from training.expansions import from_wordnet

    def ask(edition: Edition, query: Query) -> Answer:
        return advise(edition, query).answer

    settings = load_settings()
    ngrams = NgramOptions(order, stem, not stop_words, "tfidf" if tfidf else "bm25")
    related = (
        from_wordnet(wordnet, ngrams)
        if expansion == "wordnet"
        else {}
        if expansion == "none"
        else None
    )
    options = SearchOptions(ngrams, tuple(filter(None, signals.split(","))), related, asked)
    models, results = Models(settings.bundle), {}
    mode: run.Mode = "search" if search_only else "given" if given else "answers"
    for path in files or default_files():
        cases = read_cases(path)
        library = Library(
            laws_to_measure(cases, law, settings.home), models, settings.home, options=options
        )
        library.prepare()
        edition = edition_of(library, Operator())
        record = settings.home / "evaluations" / f"{path.stem}-{mode}.json"
        results[path.name] = run.evaluate(library, partial(ask, edition), cases, mode, record)
        if not as_json:
            typer.echo(run.describe(path.name, results[path.name]))
    if as_json:
        print_json(results)


@train.command()
def retriever(
    out: Out,
    questions: Annotated[
        list[Path] | None,
        typer.Argument(help='Your rows of {"text", "articles"}, or `lawbot feedback` output.'),
    ] = None,
    epochs: Epochs = 2,
    language: InLanguage = Language.en,
) -> None:
    """The search encoder: further on your questions, or afresh on the project's."""
    workshop(out, language).retriever(questions or [], epochs)


@train.command()
def entailment(
    out: Out,
    coliee: Annotated[
        list[Path] | None, typer.Argument(help="COLIEE files. A baseline trains on these alone.")
    ] = None,
    epochs: Epochs = 2,
    model: Entailment = Entailment.deberta,
    augment: Annotated[bool, typer.Option(help="Add pairs made from the statutes.")] = True,
    filter_sentences: Annotated[
        int, typer.Option("--filter", min=0, help="A baseline reads this many sentences; 0 is all.")
    ] = 0,
    language: InLanguage = Language.en,
) -> None:
    """The reader, or a baseline. DeBERTa resumes if stopped; calibrate it afterwards."""
    workshop(out, language).entailment(coliee or [], epochs, model, augment, filter_sentences)


@train.command()
def calibration(out: Out, language: InLanguage = Language.en) -> None:
    """The search's fusion, and the thresholds of every verdict."""
    workshop(out, language).calibration()


def workshop(out: Path, language: str = "en") -> "Workshop":
    import logging

    from bot.settings import load_settings

    # Beside any other busy process, spinning OpenMP threads slow training several times over.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        from training.curricula import CURRICULA
        from training.recipes import Workshop
    except ModuleNotFoundError as error:
        raise LawbotError(
            f'No {error.name}. In the checkout: pip install -c constraints.txt ".[train]"'
        ) from error
    logging.basicConfig(format="%(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    settings = load_settings()
    return Workshop(settings.bundle, out, settings.home, CURRICULA[language])
