"""Find a model's folder and tell its contents apart, without loading anything heavy."""

import hashlib
import os
import re
from pathlib import Path

from zhengzi import __version__
from zhengzi.errors import ModelError
from zhengzi.scoring import hub

DESCRIPTION_FILE = "model.json"
_BUNDLED = Path(__file__).parents[1] / "models"
_BUILD_VERSION = 1  # raise it whenever the same folder would build another graph or prior
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+", re.ASCII)


def locate(model: str | os.PathLike[str]) -> Path:
    """The folder of a bundled, local or hub model."""
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"model must be a name or a folder, not {type(model).__name__}")
    bundled = {path.parent.name: path.parent for path in _BUNDLED.glob("*/model.json")}
    if isinstance(model, str) and model in bundled:
        return bundled[model]
    folder = Path(model).expanduser()
    if (folder / DESCRIPTION_FILE).is_file():
        return folder
    if model and folder.is_dir():
        raise ModelError(f"{folder} is not a Zhengzi model: it has no {DESCRIPTION_FILE}")
    advice = f"A model is {' or '.join(map(repr, bundled))}, a model folder or the hub name of one"
    # A mistyped path into a real folder is not sent to the hub.
    if isinstance(model, str) and _HUB_NAME.fullmatch(model) and not folder.parent.is_dir():
        return hub.download_model(model, DESCRIPTION_FILE, advice)
    raise ModelError(f"unknown model {os.fspath(model)!r}. {advice}")


def model_fingerprint(model: str | os.PathLike[str]) -> str:
    """A hash that changes whenever the model's answers may."""
    folder = locate(model)
    patterns = "*.json", "*.npz", "*.safetensors", "typos/*.npz"
    return digest(__version__, *(path for p in patterns for path in sorted(folder.glob(p))))


def digest(*parts: object) -> str:
    """A short hash of files' contents and other values' text."""
    texts = [hub.file_sha256(part) if isinstance(part, Path) else repr(part) for part in parts]
    return hashlib.sha256(repr((_BUILD_VERSION, texts)).encode()).hexdigest()[:20]
