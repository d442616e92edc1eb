"""The network against the paper's equations, worked in NumPy a sentence and a token at a time."""

import dataclasses
import math

import numpy as np
import pytest
import torch

from tests.tiny import COMBINATIONS, SENTENCES
from zhengzi.language.tokens import FIRST_HAN
from zhengzi.psif.adapters import add_adapters, merge_adapters
from zhengzi.psif.network import PSIF

pytest_plugins = ["tests.tiny"]


def gelu(x):
    return x * (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2


def attention(q, k, v):
    weights = np.exp(q @ k.T / math.sqrt(q.shape[1]))
    return weights / weights.sum(1, keepdims=True) @ v


class Equations:
    def __init__(self, network):
        self.shape = network.shape
        self.w = {name: w.double().numpy() for name, w in network.state_dict().items()}

    def linear(self, x, name):
        return x @ self.w[f"{name}.weight"].T + self.w[f"{name}.bias"]

    def norm(self, x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * self.w[f"{name}.weight"] + self.w[f"{name}.bias"]

    def embed(self, ids, sounds):
        w = self.w
        marks = np.array([w["marks"][i] if i < FIRST_HAN else 0 * w["marks"][0] for i in ids])
        parts, phi = (
            [w["chars.weight"][ids] + marks],
            [w.get("project_chars", np.eye(self.shape.width))],
        )
        if self.shape.sound != "none":
            parts.append(w["sounds.weight"][sounds])  # 4
            phi.append(w["project.weight"])
        return np.hstack(parts) @ np.hstack(phi).T  # 5

    def encode(self, z):
        h = self.norm(z + self.w["positions.weight"][: len(z)], "norm")  # 6
        for layer in (f"layers.{n}" for n in range(self.shape.layers)):  # 7
            q, k, v = (
                np.hsplit(x, self.shape.heads) for x in np.hsplit(self.linear(h, f"{layer}.qkv"), 3)
            )
            mixed = np.hstack(list(map(attention, q, k, v)))
            h = self.norm(h + self.linear(mixed, f"{layer}.out"), f"{layer}.norm1")
            inner = gelu(self.linear(h, f"{layer}.up"))
            h = self.norm(h + self.linear(inner, f"{layer}.down"), f"{layer}.norm2")
        return h

    def convolve(self, c, n, offsets):
        kernel = np.hsplit(self.w[f"fusion.convs.{n}.weight"], len(offsets))
        f = np.tile(self.w[f"fusion.convs.{n}.bias"], (len(c), 1))
        for i in range(len(c)):
            for matrix, offset in zip(kernel, offsets, strict=True):
                if 0 < i + offset < len(c) - 1:  # inside the sentence, between its end marks
                    f[i] += matrix @ c[i + offset]
        f /= np.sqrt((f**2).mean(1, keepdims=True) + 1e-6)
        return gelu(f * self.w[f"fusion.norms.{n}.weight"])  # 9

    def fuse(self, c, sounds):
        windows = [(0, 1), (-1, 0, 1), (-1, 0, 1, 2)] if self.shape.short else []
        u = [self.convolve(c, n, offsets) for n, offsets in enumerate(windows)]  # 10
        if self.shape.long == "attention":
            q = self.linear(self.w["sounds.weight"][sounds], "fusion.query")  # 11
            u.append(attention(q, *np.hsplit(self.linear(c, "fusion.key_value"), 2)))  # 12
        elif self.shape.long == "context":
            u.append(c)
        if not u:
            return 0
        gate = 1 / (1 + np.exp(-self.linear(np.hstack(u), "fusion.gate"))) if self.shape.gate else 1
        return gate * np.tanh(self.linear(np.hstack(u), "fusion.content"))  # 13 and 14

    def logits(self, ids, sounds, prior):
        c = self.encode(self.embed(ids, sounds))
        if self.shape.decoder == "paper":
            return self.linear(self.fuse(c, sounds), "output")  # 15
        h = self.norm(gelu(self.linear(c + self.fuse(c, sounds), "transform")), "transform_norm")
        logits = h @ self.w["chars.weight"].T + self.w["bias"]
        for i in np.flatnonzero(ids >= FIRST_HAN) if self.shape.prior else []:
            logits[i, prior.meant[ids[i]]] += prior.lifts[ids[i]]
            logits[i, ids[i]] += self.linear(h[i], "signals")[0]
        return logits


@torch.no_grad()
def logits_of(network, ids, sounds):
    return network(torch.tensor(ids[None]), torch.tensor(sounds[None])).logits[0].numpy()


@pytest.mark.parametrize("presets", COMBINATIONS, ids="+".join)
def test_a_packed_row_follows_the_equations_sentence_by_sentence(tiny, presets):
    network = tiny.network(*presets)
    sentences = [SENTENCES[5], "好", SENTENCES[1]]
    ids, sounds = (np.pad(x, (0, 2)) for x in tiny.inputs(network.shape, sentences))
    wanted = np.vstack(
        [Equations(network).logits(*tiny.inputs(network.shape, [s]), tiny.prior) for s in sentences]
    )
    han = ids >= FIRST_HAN
    np.testing.assert_allclose(logits_of(network, ids, sounds)[han], wanted[han[:-2]], atol=2e-4)


@pytest.mark.parametrize(("presets", "differ"), [((), True), (("toneless",), False)])
def test_only_toned_pinyin_tells_tones_apart(tiny, presets, differ):
    _, sounds = tiny.inputs(tiny.shape(*presets), ["医，已"])
    assert (sounds[1] != sounds[3]) == differ


def test_new_modules_start_by_leaving_the_encoder_alone(tiny):
    full, tagger = (PSIF(tiny.shape(name), tiny.prior) for name in ("no-prior", "tagger"))
    tagger.load_state_dict(full.state_dict(), strict=False)
    inputs = tiny.inputs(full.shape, SENTENCES[:2])
    np.testing.assert_allclose(logits_of(full, *inputs), logits_of(tagger, *inputs), atol=1e-5)


def test_merged_adapters_answer_as_they_did_apart(tiny):
    network, plain = tiny.network(), tiny.network()
    inputs = tiny.inputs(network.shape, SENTENCES[:2])
    add_adapters(network, 3)
    before = logits_of(network, *inputs)
    np.testing.assert_allclose(before, logits_of(plain, *inputs), atol=1e-4)
    for name, parameter in network.named_parameters():
        if name.endswith("lora_up"):
            parameter.data.normal_(0, 0.2)
    merged = merge_adapters({name: w.numpy() for name, w in network.state_dict().items()})
    plain.load_state_dict({name: torch.tensor(w) for name, w in merged.items()})
    assert not np.allclose(before, logits_of(network, *inputs), atol=0.1)
    np.testing.assert_allclose(logits_of(network, *inputs), logits_of(plain, *inputs), atol=1e-3)


@pytest.mark.parametrize("change", [{"heads": 5}, {"layers": 0}, {"sound": "none"}])
def test_an_impossible_shape_is_refused(tiny, change):
    with pytest.raises(ValueError, match=r"heads|positive|sounds"):
        dataclasses.replace(tiny.shape(), **change)
