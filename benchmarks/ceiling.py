"""The network's tokens a second, beside the ceiling that its bare int8 products set.

    python benchmarks/ceiling.py --model base --threads 2

The ceiling is ONNX Runtime's MatMulInteger over the encoder's and the output layer's matrices, with
nothing in between. Tokens are random. The measures take turns, and the best round of each counts.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import numpy as np
import onnx
import onnxruntime

from zhengzi.scoring.architecture import Architecture
from zhengzi.scoring.graph_builder import GraphBuilder
from zhengzi.scoring.loading import load_decoder
from zhengzi.scoring.locating import locate
from zhengzi.scoring.runtime import Query

CEILING_ROWS = 512  # for each thread; more are no faster
SHORTEST, LONGEST, MASKED_LENGTH = 20, 60, 43

Measure = tuple[int, Callable[[], object]]  # some tokens, and a call that reads them


def ceiling(shape: Architecture, threads: int, path: Path) -> Measure:
    rng, width, inner = np.random.default_rng(0), shape.width, shape.inner
    layer = [(width, 3 * width), (width, width), (width, inner), (inner, width)]
    with path.with_suffix(".data").open("wb") as data:
        g = GraphBuilder(data, int8=True)
        rows, corners = g.input("rows", "tokens"), []
        inputs = {
            size: g.op("Gather", rng.integers(256, size=(1, size), dtype=np.uint8), rows)
            for size in (width, inner)
        }
        for sizes in [*layer * shape.layers, (width, shape.vocabulary)]:
            weight = rng.integers(-64, 64, sizes, dtype=np.int8)
            product = g.op("MatMulInteger", inputs[sizes[0]], weight)
            corners.append(g.op("GatherND", product, np.array([[0, 0]])))
        result = g.op("Cast", g.op("Max", *corners), to=onnx.TensorProto.FLOAT)
    g.save(path, result=result)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session, tokens = onnxruntime.InferenceSession(path, options), CEILING_ROWS * threads
    return tokens, lambda: session.run(None, {"rows": np.zeros(tokens, np.int32)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", default="base")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--sentences", type=int, default=128)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    reader = load_decoder(locate(options.model), options.threads).reader
    rng, shape, network = np.random.default_rng(0), reader.shape, reader.network

    def query(length: int) -> Query:
        ids = rng.integers(shape.vocabulary, size=min(length, shape.positions))
        return Query(ids, reader.sounds(ids), np.arange(1, len(ids) - 1))

    def reading(*calls: list[Query]) -> Measure:
        tokens = sum(len(query.ids) for call in calls for query in call)
        return tokens, lambda: [answer.queries for call in calls for answer in network.run(call)]

    sentences = [query(n) for n in rng.integers(SHORTEST, LONGEST + 1, options.sentences).tolist()]
    masked = [query(MASKED_LENGTH)._replace(wanted=np.array([1])) for _ in sentences]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        measures = {
            "Ceiling": ceiling(shape, options.threads, Path(folder) / "products.onnx"),
            "Sentences in a batch": reading(sentences),
            "Sentences one at a time": reading(*([sentence] for sentence in sentences)),
            "Masked queries in a batch": reading(masked),
        }
        best = dict.fromkeys(measures, 0.0)
        for name, (tokens, call) in [*measures.items()] * options.rounds:
            started = perf_counter()
            call()
            best[name] = max(best[name], tokens / (perf_counter() - started))
    print("| | Tokens a second | Of the ceiling |\n| --- | ---: | ---: |")
    for name, speed in best.items():
        print(f"| {name} | {speed:,.0f} | {speed / best['Ceiling']:.0%} |")


if __name__ == "__main__":
    main()
