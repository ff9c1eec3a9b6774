"""Make new bundles. The one in use is never changed: training starts from a copy."""

import json
import shutil
from pathlib import Path
from typing import Any

from inference.bundle import MANIFEST, Manifest, ModelEntry, Role, file_hash
from inference.errors import LawbotError


def start_bundle(source: Path, folder: Path) -> None:
    if folder.resolve() == source.resolve():
        raise LawbotError(f"{folder} is the bundle in use. Name a new folder.")
    if not (folder / MANIFEST).exists():
        shutil.copytree(source, folder, dirs_exist_ok=True)


def write_json(folder: Path, name: str, value: Any) -> None:
    (folder / name).write_text(json.dumps(value, separators=(",", ":")), encoding="utf-8")
    update_manifest(folder)


def update_manifest(
    folder: Path, models: dict[Role, ModelEntry] | None = None, **calibration: Any
) -> None:
    path = folder / MANIFEST
    manifest = Manifest.model_validate_json(path.read_bytes()) if path.exists() else Manifest()
    manifest.models |= models or {}
    manifest.calibration = manifest.calibration.model_copy(update=calibration)
    files = sorted(file for file in folder.iterdir() if file.is_file() and file != path)
    manifest.files = {file.name: file_hash(file) for file in files}
    path.write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
