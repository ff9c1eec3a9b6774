"""The command that trains and scores the Japanese taggers."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli import train
from bot.cli.output import AsJson
from bot.cli.tagging import print_scores
from inference.errors import LawbotError

app = typer.Typer()


@app.command("tagger-ja")
def tagger_ja(
    files: Annotated[
        list[Path] | None, typer.Argument(help="JPL-RRE files, in place of our labels.")
    ] = None,
    development: Annotated[
        Path | None, typer.Option("--development", "--dev", help="Else a tenth of the files.")
    ] = None,
    test: Annotated[Path | None, typer.Option(help="Scored at the end.")] = None,
    folds: Annotated[int | None, typer.Option(min=2, help="Cross-validate the files.")] = None,
    model: Literal["ensemble", "bilstm", "reranked", "bunsetsu", "reduced", "words"] = "ensemble",
    setting: Annotated[
        Literal["iob", "ioe", "filc", "fil"] | None, typer.Option(help="Bach's tags; else ioe.")
    ] = None,
    clusters: Annotated[
        bool | None, typer.Option(help="Word clusters: by default, for the networks only.")
    ] = None,
    epochs: train.Epochs = 20,
    out: Annotated[
        Path | None, typer.Option(help="A new Japanese bundle, begun as the shipped one.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """The Japanese tagger, Bach's or Nguyen's, on the project's labels or on JPL-RRE files."""
    conflicts = {
        "--development, --test and --folds need JPL-RRE files to train on.": not files
        and (development or test or folds),
        "--folds makes its own sets, and no bundle.": folds and (development or test or out),
        "Give --test or --folds to score, or --out to keep the tagger.": files
        and not (test or folds or out),
        "JPL-RRE files hold only head and function words: try --model reduced.": files
        and model == "words",
        "--setting is for Bach's CRFs.": setting and model in ("ensemble", "bilstm"),
        "--clusters is for the models over bunsetsu.": clusters and model in ("reduced", "words"),
        "--out is for the default model, with its default features.": out
        and (model != "ensemble" or clusters is not None),
    }
    for message in filter(conflicts.get, conflicts):
        raise LawbotError(message)
    # These networks are too small to gain from a second thread.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    try:
        from training.japanese_tagging.recipe import Recipe
    except ModuleNotFoundError as error:
        raise LawbotError(
            f"No {error.name}. In the checkout: pip install -c constraints.txt '.[train,ja]'"
        ) from error
    from inference.japanese.tagger import SHIPPED_JA
    from training.bundles import start_bundle
    from training.tagging import conll

    recipe = Recipe(model, setting or "ioe", clusters, epochs)
    corpora = conll.corpora(files, development, test, folds, 1) if files else [recipe.own_corpus()]
    if out:
        start_bundle(SHIPPED_JA, out)
    print_scores(recipe.measure(corpora, out), as_json)
