"""ONNX sessions and tokenizers, prepared on first use and cached apart from the operator's data."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path
from tokenizers import Tokenizer

from inference.bundle import Base, Bundle, Role
from inference.device import Device, Precision, chosen_device, open_session, providers
from inference.errors import LawbotError

Floats = NDArray[np.float32]

# Raise this when `join` changes what it writes.
_PREPARED_FORMAT = 2


class Model:
    def __init__(self, folder: Path, role: Role, device: Device) -> None:
        options = onnxruntime.SessionOptions()
        # Several sessions take turns on the same cores; one that spins on starves the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        options.intra_op_num_threads = thread_count()
        try:
            self._session = open_session(folder / f"{role}.onnx", options, device)
            self.tokenizer = load_tokenizer(folder / "tokenizer.json")
        except LawbotError:
            raise
        except Exception as error:  # Both libraries raise bare Exception types.
            raise LawbotError(
                f"Can't load the {role} from {folder} on {device.name}: {error}"
            ) from error

    def run(self, **inputs: Any) -> list[Floats]:
        feeds = {name: np.asarray(value, np.int64) for name, value in inputs.items()}
        outputs: list[Floats] = self._session.run(None, feeds)
        return outputs


def load_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    # Some published files cut every text to 128 tokens.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # A typed "[SEP]" is text.
    tokenizer.encode_special_tokens = True
    return tokenizer


def cache_folder() -> Path:
    return Path(os.environ.get("LAWBOT_CACHE") or user_cache_path("lawbot"))


def load_model(bundle: Bundle, role: Role) -> Model:
    name, device = f"{role}-{_PREPARED_FORMAT}-{bundle.model_version(role)}", chosen_device()
    providers(device)  # The wrong build is named before a long download.
    products = device.products if bundle.manifest.models[role].quantise else "fp32"
    name += f"-{products}" * device.on_gpu
    folder = cached_folder(name, lambda staged: _prepare(bundle, role, staged, products))
    return Model(folder, role, device)


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """Filled once, whole or not at all, however many processes ask."""
    folder = cache_folder() / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")), TemporaryDirectory(dir=folder.parent) as work:
            if not folder.exists():
                staged = Path(work) / name
                staged.mkdir()
                fill(staged)
                staged.rename(folder)
    return folder


def thread_count() -> int:
    """0 leaves it to ONNX Runtime, which takes every core."""
    threads = os.environ.get("LAWBOT_THREADS") or "0"
    if not threads.isdecimal():
        raise LawbotError("LAWBOT_THREADS must be a whole number.")
    return int(threads)


def _prepare(bundle: Bundle, role: Role, folder: Path, products: Precision) -> None:
    from inference.join import join

    entry = bundle.manifest.models[role]
    weights = [bundle.folder / f"{role}.safetensors"]
    tokenizer = bundle.folder / f"{role}.tokenizer.json"
    if entry.base:
        weights.insert(0, download(entry.base, "model.safetensors"))
        tokenizer = download(entry.base, "tokenizer.json")
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    join(bundle.folder / f"{role}.onnx", weights, folder / f"{role}.onnx", products)


def download(base: Base, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(base.repository, name, revision=base.revision))
    except Exception as error:  # The hub client passes on its transports' own errors.
        raise LawbotError(
            f"Can't download {name} of {base.repository} ({type(error).__name__}). The first run "
            "needs huggingface.co and 2.5 GB of disk. Check the connection and the disk, or set "
            "HF_ENDPOINT to a mirror, and run the command again. For a machine with no network, "
            f"run `lawbot doctor` on another and copy its model cache to {cache_folder()}."
        ) from error
