"""How many answers the reader's rounded products change, against the same reader in 32 bits.

On the CPU they have 8 bits. With `LAWBOT_DEVICE=cuda` they have 16.
"""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from index import counsel
from index.answer import Query
from index.library import Library
from inference.bundle import SHIPPED, open_bundle
from inference.models import Models
from training.bundles import start_bundle, update_manifest
from training.evaluation.cases import default_files, read_cases
from training.statutes import statute


def unrounded(folder: Path) -> Models:
    start_bundle(SHIPPED, folder)
    entry = open_bundle(folder).manifest.models["reader"]
    update_manifest(folder, models={"reader": entry.model_copy(update={"quantise": False})})
    return Models(folder)


def main(home: Path) -> None:
    code = statute("jp-civil-2020")
    both = [Library([code], models, home) for models in (unrounded(home / "new"), Models(SHIPPED))]
    cases = [case for path in default_files() for case in read_cases(path)]
    pairs = [[counsel.ask(library, Query(case.text)) for library in both] for case in cases]
    leans = [exact.lean == rounded.lean for exact, rounded in pairs if exact.lean]
    print(f"The same lean: {sum(leans)} of {len(leans)}")
    verdicts = Counter((exact.verdict, rounded.verdict) for exact, rounded in pairs)
    print(f"The same verdict: {sum(n for (a, b), n in verdicts.items() if a == b)} of {len(pairs)}")
    for (exact, rounded), count in sorted(verdicts.items()):
        print(f"  {exact} in 32 bits, {rounded} when rounded: {count}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
