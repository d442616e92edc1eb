"""From a model's name to a scorer that is ready to run."""

import functools
import os
import zipfile
from pathlib import Path

from safetensors import SafetensorError

from zhengzi.errors import InputError, ModelError, ZhengziError
from zhengzi.language.arrays import read_arrays, write_arrays
from zhengzi.language.tables import LANGUAGE_FILE, USAGE_FILE, Language
from zhengzi.language.typos import Prior, TypoModel
from zhengzi.scoring.cache import cached
from zhengzi.scoring.decoder import Decoder
from zhengzi.scoring.doubts import Reader
from zhengzi.scoring.folder import (
    RANKER_FILE,
    WEIGHTS_FILE,
    Description,
    Weights,
    profile_files,
)
from zhengzi.scoring.locating import digest, locate, model_fingerprint
from zhengzi.scoring.ranker import Rankers
from zhengzi.scoring.runtime import OnnxNetwork, check_hardware
from zhengzi.scoring.scorer import Scorer

_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, SafetensorError)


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
    tables = digest(folder / LANGUAGE_FILE, folder / USAGE_FILE)
    network = digest(tables, folder / WEIGHTS_FILE, description.architecture, description.backbone)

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

        built = cached(f"prior-{digest(tables, profiles[profile])}", build)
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
    calibrated = (folder / RANKER_FILE).exists()
    rankers = Rankers.load(folder / RANKER_FILE) if calibrated else Rankers.plain()
    return Decoder(reader, rankers, prior, digest(model_fingerprint(folder), int8))
