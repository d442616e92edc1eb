"""A Hugging Face BERT checkpoint, read under this project's weight names and vocabulary."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from zhengzi.language.arrays import Floats
from zhengzi.language.tokens import UNK, Vocabulary

# BERT's Chinese vocabulary has full-width marks, and lacks curly quotes, dashes and ellipses.
_STAND_INS = dict(zip(",!?;:()“”‘’—…", "，！？；：（）「」『』-.", strict=True))
_STAND_INS |= {"[LATIN]": "a", "[NUMBER]": "2"}
_UNKNOWN_PENALTY = 4.0

_OUTER = {
    "norm": ["embeddings.LayerNorm"],
    "transform": ["cls.predictions.transform.dense"],
    "transform_norm": ["cls.predictions.transform.LayerNorm"],
}
_INNER = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "out": ["attention.output.dense"],
    "norm1": ["attention.output.LayerNorm"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
    "norm2": ["output.LayerNorm"],
}


class Backbone(Mapping[str, Floats]):
    """Weights are read one at a time, when asked for, so a build needs little memory."""

    def __init__(self, folder: Path, vocabulary: Vocabulary) -> None:
        self._file = folder / "model.safetensors"
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.sizes: dict[str, Any] = {
            "width": config["hidden_size"],
            "layers": config["num_hidden_layers"],
            "heads": config["num_attention_heads"],
            "inner": config["intermediate_size"],
        }
        with safe_open(self._file, "np") as file:
            self._stored = {_plain_name(name): name for name in file.offset_keys()}
        tokens = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        index = {token: i for i, token in enumerate(tokens)}
        self._rows = np.array(
            [index.get(_STAND_INS.get(t, t), index["[UNK]"]) for t in vocabulary.tokens]
        )
        self._unknown = (self._rows == index["[UNK]"]) & (np.arange(len(vocabulary)) != UNK)
        modules = _OUTER | {
            f"layers.{n}.{ours}": [f"encoder.layer.{n}.{part}" for part in theirs]
            for n in range(self.sizes["layers"])
            for ours, theirs in _INNER.items()
        }
        self._parts = {
            f"{ours}.{kind}": [f"{part}.{kind}" for part in theirs]
            for ours, theirs in modules.items()
            for kind in ("weight", "bias")
        }

    def __iter__(self) -> Iterator[str]:
        return iter(["chars.weight", "positions.weight", "bias", *self._parts])

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __getitem__(self, name: str) -> Floats:
        if name == "chars.weight":
            return self._read("embeddings.word_embeddings.weight")[self._rows]
        if name == "bias":
            bias = self._read("cls.predictions.bias")[self._rows]
            return bias - np.float32(_UNKNOWN_PENALTY) * self._unknown
        if name == "positions.weight":
            first_segment = self._read("embeddings.token_type_embeddings.weight")[0]
            return self._read("embeddings.position_embeddings.weight") + first_segment
        return np.concatenate([self._read(part) for part in self._parts[name]])

    def _read(self, name: str) -> Floats:
        with safe_open(self._file, "np") as file:  # closing it gives the mapped pages back
            return file.get_tensor(self._stored[name]).astype(np.float32, copy=False)


def _plain_name(name: str) -> str:
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")
