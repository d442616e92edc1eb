"""Write an ONNX graph whose weights stream to a file beside it."""

import itertools
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import helper, numpy_helper

from zhengzi.language.arrays import Array, Floats
from zhengzi.scoring.folder import quantise

MICROSOFT = "com.microsoft"  # ONNX Runtime's fused operators
_SMALLEST_EXTERNAL = 1 << 14
_PAGE = 1 << 16  # weights that start on a page can be mapped, not copied


class GraphBuilder:
    """Values are named by strings. A NumPy array given as an input becomes a constant."""

    def __init__(self, data: BinaryIO, int8: bool) -> None:
        self._data, self._int8 = data, int8
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._names = (f"v{n}" for n in itertools.count())
        self._quantised: dict[str, tuple[str, str]] = {}

    def input(self, name: str, *shape: str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.INT32, shape))
        return name

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        self._nodes.append(helper.make_node(kind, names, [next(self._names)], **attributes))
        return self._nodes[-1].output[0]

    def product(self, x: str, weight: Floats) -> str:
        """`x @ weight.T`, for a matrix `x` with a token a row.

        ONNX Runtime's own dynamic quantisation takes one scale from the whole batch, which makes
        a sentence's result depend on its neighbours. Here each token has its own scale.
        """
        if not self._int8:
            return self.op("MatMul", x, weight.T)
        if x not in self._quantised:
            self._quantised[x] = self._quantise_rows(x)
        rows, row_scales = self._quantised[x]
        levels, scales = quantise(weight)
        one, middle = np.array(1, np.float32), np.array(128, np.uint8)
        product = self.op(
            "MatMulIntegerToFloat", rows, levels.T, one, scales, middle, domain=MICROSOFT
        )
        return self.op("Mul", product, row_scales)

    def _quantise_rows(self, x: str) -> tuple[str, str]:
        columns = np.array([1])
        high = self.op("ReduceMax", x, columns)
        low = self.op("Neg", self.op("ReduceMin", x, columns))
        reach = self.op("Max", high, low, np.array(1e-20, np.float32))
        scales = self.op("Div", reach, np.array(127, np.float32))
        flat = self.op("Squeeze", scales, columns)
        middle = self.op("Expand", np.array([128], np.uint8), self.op("Shape", flat))
        return self.op("QuantizeLinear", x, flat, middle, axis=0), scales

    def _constant(self, value: Array) -> str:
        name = next(self._names)
        if value.size < _SMALLEST_EXTERNAL:
            self._constants.append(numpy_helper.from_array(value, name))
            return name
        tensor = onnx.TensorProto(
            name=name,
            dims=value.shape,
            data_type=helper.np_dtype_to_tensor_dtype(value.dtype),
            data_location=onnx.TensorProto.EXTERNAL,
        )
        self._data.write(bytes(-self._data.tell() % _PAGE))
        place = Path(self._data.name).name, self._data.tell(), value.nbytes
        for key, entry in zip(("location", "offset", "length"), place, strict=True):
            tensor.external_data.add(key=key, value=str(entry))
        self._data.write(value.tobytes())
        self._constants.append(tensor)
        return name

    def save(self, path: Path, **outputs: str) -> None:
        self._nodes += [helper.make_node("Identity", [x], [name]) for name, x in outputs.items()]
        results = [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, None) for n in outputs]
        graph = helper.make_graph(self._nodes, "psif", self._inputs, results, self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        path.write_bytes(model.SerializeToString())


def write_probe(path: Path) -> None:
    """A graph that averages ones by the largest int8 products, and so should give ones."""
    with path.with_suffix(".data").open("wb") as data:
        g = GraphBuilder(data, int8=True)
        ones = g.op("Gather", np.ones((1, 64), np.float32), g.input("rows", "count"))
        means = g.product(ones, np.full((64, 64), 1 / 64, np.float32))
    g.save(path, means=means)
