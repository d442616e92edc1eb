import numpy as np
import pytest
import torch

from tests.tiny import COMBINATIONS, SENTENCES
from zhengzi.scoring.graph import write_graph
from zhengzi.scoring.runtime import OnnxNetwork, Query

pytest_plugins = ["tests.tiny"]


def answers(graph, queries):
    """Logits and signals side by side, for each query."""
    found = {}
    for members, logits, signals in graph.run(queries):
        edges = np.cumsum([len(queries[n].wanted) for n in members])[:-1]
        found |= zip(members, np.split(np.hstack([logits, signals]), edges), strict=True)
    return [found[n] for n in range(len(queries))]


@pytest.mark.parametrize("presets", COMBINATIONS, ids="+".join)
@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-4), (True, 0.06)])
@torch.no_grad()
def test_the_graph_answers_as_pytorch_does(tiny, tmp_path, presets, int8, tolerance):
    network, rng = tiny.network(*presets), np.random.default_rng(0)
    network.add_prior = lambda logits, *_: logits
    weights = {name: weight.numpy() for name, weight in network.state_dict().items()}
    write_graph(tmp_path / "graph.onnx", network.shape, weights, int8)
    graph = OnnxNetwork(tmp_path / "graph.onnx", threads=1)

    texts = [*SENTENCES, "好", SENTENCES[0] + "GPU 3.5" + SENTENCES[1]]
    inputs = [tiny.inputs(network.shape, [text]) for text in texts]
    queries = [Query(*x, np.unique(rng.integers(1, len(x[0]) - 1, 8))) for x in inputs]
    together = answers(graph, queries)
    for query, found in zip(queries, together, strict=True):
        output = network(torch.tensor(query.ids[None]), torch.tensor(query.sounds[None]))
        wanted = torch.cat([output.logits, output.signals], -1)[0, query.wanted].numpy()
        assert np.std(found - wanted) < tolerance * wanted.std()
        assert np.abs(found - wanted)[:, -3:].max() < 5 * tolerance
        np.testing.assert_allclose(answers(graph, [query])[0], found, atol=1e-4)
