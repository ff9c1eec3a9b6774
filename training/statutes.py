"""The statutes that the stand-off labels point into. The project holds no copy of them."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

from index.law import Law
from index.readers import read_law
from index.store import SAMPLE_FILE
from inference.errors import LawbotError

_FILES = {
    "jp-civil-2020": "text/jp-civil-code-2020-en.txt",
    "jp-civil-old": "text/jp-civil-code-before-2020-en.txt",
    "ca-labour": "canada/L-2.xml",
    "ca-privacy": "canada/P-21.xml",
    "eu-gdpr": "akoma-ntoso/gdpr.xml",
    "uk-police": "uk-clml/ukpga_20000032_en.xml",
    "us-copyright": "us-uslm/usc17.xml",
    "sg-pdpa": "text/sg-pdpa.txt",
}


def shared_folder() -> Path:
    return Path(os.environ.get("LAWBOT_SHARED", Path(__file__).parents[2] / "shared"))


@cache
def statute(name: str) -> Law:
    path = SAMPLE_FILE if name == "sample" else shared_folder() / "statutes" / _FILES[name]
    if not path.exists():
        raise LawbotError(f"{path} is missing. Set LAWBOT_SHARED to the folder that has statutes/.")
    return replace(read_law(path), id=name)
