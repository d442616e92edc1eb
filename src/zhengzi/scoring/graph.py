"""The PSIF network as an ONNX graph, built from NumPy weights: no PyTorch is needed.

Passages lie end to end with no padding, a token a row. Only attention sees them as a padded grid.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from zhengzi.language.arrays import Floats
from zhengzi.language.tokens import CLS, FIRST_HAN, SEP
from zhengzi.scoring.architecture import KERNELS, Architecture, kernel_offsets
from zhengzi.scoring.graph_builder import MICROSOFT, GraphBuilder

_EPSILON = 1e-12


def write_graph(
    path: Path, shape: Architecture, weights: Mapping[str, Floats], int8: bool, states: bool = False
) -> None:
    """With `states`, each token's signals are followed by what the decoder read there."""
    with path.with_suffix(".data").open("wb") as data:
        builder = GraphBuilder(data, int8)
        logits, signals, hidden = _Psif(builder, shape, weights).forward()
        if states:
            signals = builder.op("Concat", signals, hidden, axis=1)
    builder.save(path, logits=logits, signals=signals)


class _Psif:
    """Follows `zhengzi.psif.network.PSIF`, and is tested against it."""

    def __init__(self, g: GraphBuilder, shape: Architecture, weights: Mapping[str, Floats]) -> None:
        self.g, self.shape, self.w = g, shape, weights
        self.ids, self.sounds, self.positions, self.cells = (
            g.input(name, "tokens") for name in ("ids", "sounds", "positions", "cells")
        )
        self.grid = g.input("grid", "passages", "width")  # the token in each cell
        self.lengths = g.input("lengths", "passages")
        self.wanted = g.input("wanted", "rows")  # the tokens that get an output

    def forward(self) -> tuple[str, str, str]:
        g, w = self.g, self.w
        x = self._embed()
        for n in range(self.shape.layers):
            x = self._layer(x, f"layers.{n}")
        hidden = g.op("Gather", x, self.wanted)
        if self.shape.fused_width:
            fused = self._fusion(x, hidden)
            hidden = fused if self.shape.decoder == "paper" else g.op("Add", hidden, fused)
        if self.shape.decoder == "paper":
            logits = self._linear(hidden, "output")
        else:
            hidden = self._norm(self._linear_gelu(hidden, "transform"), "transform_norm")
            logits = g.op("Add", g.product(hidden, w["chars.weight"]), w["bias"])
        return logits, self._linear(hidden, "signals"), hidden

    def _embed(self) -> str:
        g, w = self.g, self.w
        chars = w["chars.weight"].copy()
        chars[:FIRST_HAN] += w["marks"]
        if self.shape.decoder == "paper":
            chars = chars @ w["project_chars"].T
        x = g.op("Gather", chars, self.ids)
        if self.shape.sound != "none":
            projected = w["sounds.weight"] @ w["project.weight"].T
            x = g.op("Add", x, g.op("Gather", projected, self.sounds))
        positions = w["positions.weight"][: self.shape.positions]
        return self._norm(g.op("Add", x, g.op("Gather", positions, self.positions)), "norm")

    def _layer(self, x: str, name: str) -> str:
        g, w = self.g, self.w
        query, key, value = (g.product(x, part) for part in np.split(w[f"{name}.qkv.weight"], 3))
        mixed = self._attend(query, key, value, w[f"{name}.qkv.bias"], self.shape.heads)
        x = self._add_and_norm(x, mixed, f"{name}.out", f"{name}.norm1")
        inner = self._linear_gelu(x, f"{name}.up")
        return self._add_and_norm(x, inner, f"{name}.down", f"{name}.norm2")

    def _fusion(self, context: str, wanted_context: str) -> str:
        g, w = self.g, self.w
        parts = self._convolutions(context) if self.shape.short else []
        if self.shape.long == "attention":
            query = g.op("Gather", w["sounds.weight"] @ w["fusion.query.weight"].T, self.sounds)
            key, value = (g.product(context, p) for p in np.split(w["fusion.key_value.weight"], 2))
            bias = np.concatenate([w["fusion.query.bias"], w["fusion.key_value.bias"]])
            parts.append(g.op("Gather", self._attend(query, key, value, bias, 1), self.wanted))
        elif self.shape.long == "context":
            parts.append(wanted_context)
        both = g.op("Concat", *parts, axis=1)
        content = g.op("Tanh", self._linear(both, "fusion.content"))
        if not self.shape.gate:
            return content
        return g.op("Mul", g.op("Sigmoid", self._linear(both, "fusion.gate")), content)

    def _convolutions(self, context: str) -> list[str]:
        g, w = self.g, self.w
        is_text = np.ones((self.shape.vocabulary, 1), np.float32)
        is_text[[CLS, SEP]] = 0
        text = g.op("Mul", context, g.op("Gather", is_text, self.ids))
        reach = max(KERNELS) // 2
        padded = g.op("Pad", text, np.array([reach, 0, reach, 0]))
        centres = g.op("Unsqueeze", self.wanted, np.array([1]))
        parts = []
        for n, size in enumerate(KERNELS):
            places = g.op("Add", centres, np.array(kernel_offsets(size), np.int32) + reach)
            window = g.op("Flatten", g.op("Gather", padded, places))
            x, scale = self._linear(window, f"fusion.convs.{n}"), w[f"fusion.norms.{n}.weight"]
            x = g.op("SimplifiedLayerNormalization", x, scale, epsilon=1e-6, axis=-1)
            parts.append(g.op("Gelu", x, domain=MICROSOFT))
        return parts

    def _attend(self, query: str, key: str, value: str, bias: Floats, heads: int) -> str:
        g = self.g
        grids = [g.op("Gather", x, self.grid) for x in (query, key, value)]
        mixed = g.op(
            "MultiHeadAttention", *grids, bias, self.lengths, num_heads=heads, domain=MICROSOFT
        )
        return g.op("Gather", g.op("Flatten", mixed, axis=2), self.cells)

    def _linear(self, x: str, name: str) -> str:
        return self.g.op("Add", self.g.product(x, self.w[f"{name}.weight"]), self.w[f"{name}.bias"])

    def _linear_gelu(self, x: str, name: str) -> str:
        product = self.g.product(x, self.w[f"{name}.weight"])
        return self.g.op("BiasGelu", product, self.w[f"{name}.bias"], domain=MICROSOFT)

    def _norm(self, x: str, name: str) -> str:
        scale, bias = self.w[f"{name}.weight"], self.w[f"{name}.bias"]
        return self.g.op("LayerNormalization", x, scale, bias, epsilon=_EPSILON)

    def _add_and_norm(self, residual: str, x: str, linear: str, norm: str) -> str:
        return self._norm(self.g.op("Add", self._linear(x, linear), residual), norm)
