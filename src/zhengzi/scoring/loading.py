"""From a model's name to a scorer that is ready to run."""

import functools
import hashlib
import os
import re
import zipfile
from pathlib import Path

from safetensors import SafetensorError

from zhengzi.errors import InputError, ModelError, ZhengziError
from zhengzi.language.arrays import read_arrays, write_arrays
from zhengzi.language.tables import BASE_FOLDER, LANGUAGE_FILE, USAGE_FILE, Language
from zhengzi.language.typos import Prior, TypoModel
from zhengzi.scoring import hub
from zhengzi.scoring.cache import cached
from zhengzi.scoring.decoder import Decoder
from zhengzi.scoring.doubts import Reader
from zhengzi.scoring.folder import (
    DESCRIPTION_FILE,
    RANKER_FILE,
    WEIGHTS_FILE,
    Description,
    Weights,
    profile_files,
)
from zhengzi.scoring.runtime import OnnxNetwork, check_hardware
from zhengzi.scoring.scorer import Scorer

_BUILD_VERSION = 1  # raise it whenever the same folder would build another graph or prior
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+", re.ASCII)
_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, SafetensorError)


def locate(model: str | os.PathLike[str]) -> Path:
    """The folder of a bundled, local or hub model."""
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"model must be a name or a folder, not {type(model).__name__}")
    bundled = {path.parent.name: path.parent for path in BASE_FOLDER.parent.glob("*/model.json")}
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


def load_scorer(
    model: str | os.PathLike[str], threads: int | None = None, device: str = "cpu"
) -> Scorer:
    check_hardware(threads, device)
    folder = locate(model)
    try:
        return load_decoder(folder, threads, device, int8=device == "cpu")
    except ZhengziError:
        raise
    except _DAMAGE as error:
        raise ModelError(f"the model in {folder} is damaged: {error!r}") from error


def load_decoder(
    folder: Path, threads: int | None = None, device: str = "cpu", int8: bool = True
) -> Decoder:
    description, language = Description.load(folder), Language.load(folder)
    tables = _digest(folder / LANGUAGE_FILE, folder / USAGE_FILE)
    network = _digest(tables, folder / WEIGHTS_FILE, description.architecture, description.backbone)

    def build_graph(out: Path) -> None:
        from zhengzi.scoring.graph import write_graph  # imports onnx, which a warm start skips

        weights = Weights(folder, description.backbone, language.vocabulary)
        write_graph(out / "network.onnx", description.architecture, weights, int8)

    @functools.cache
    def prior(profile: str) -> Prior:
        if profile not in profiles:
            raise InputError(f"unknown profile {profile!r}; this model has {', '.join(profiles)}")

        def build(out: Path) -> None:
            write_arrays(out / "prior.npz", vars(TypoModel.load(profiles[profile]).prior(language)))

        built = cached(f"prior-{_digest(tables, profiles[profile])}", build)
        return Prior(**read_arrays(built / "prior.npz"))

    profiles = profile_files(folder)
    graph = cached(f"{'int8' if int8 else 'float'}-{network}", build_graph) / "network.onnx"
    prior("typing")
    reader = Reader(
        OnnxNetwork(graph, threads, device),
        language,
        description.architecture,
        description.decoding,
    )
    settings = [description.decoding, int8, *profiles.values(), *folder.glob(RANKER_FILE)]
    return Decoder(reader, prior, _digest(network, *settings))


def _digest(*parts: object) -> str:
    """A short hash of files' contents and other values' text."""
    texts = [hub.file_sha256(part) if isinstance(part, Path) else repr(part) for part in parts]
    return hashlib.sha256(repr((_BUILD_VERSION, texts)).encode()).hexdigest()[:20]
