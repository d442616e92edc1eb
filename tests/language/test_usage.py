import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zhengzi.language.phrases import RAREST
from zhengzi.language.usage import Usage


def test_affinity_is_pointwise_mutual_information(tmp_path):
    Usage.count([np.tile([0, 1, 2, 3], 1024)], 4).save(tmp_path / "usage.npz")
    usage = Usage.load(tmp_path / "usage.npz")
    together, never = usage.affinity(np.array([0, 0]), np.array([1, 2]))
    assert abs(together - np.log(4)) < 0.01
    assert never < -5


def test_rows_agree_with_pairs(language):
    usage, some = language.usage, np.array([100, 2000, 5000])
    everything = np.arange(len(language.vocabulary))
    assert np.allclose(usage.affinity_after(some), usage.affinity(some[:, None], everything))
    assert np.allclose(
        usage.affinity_before(some), usage.affinity(everything, some[:, None]), atol=1e-5
    )


def test_triples_seen_four_times_are_known(language):
    encode = language.vocabulary.stream
    usage = Usage.count([encode(["天气好，真好"] * 4 + ["天汽好"] * 3)], 7100)
    assert usage.phrases.seen(encode(["天气好，真好"])).tolist() == [0, 1, 0, 0, 0, 0]
    rng = np.random.default_rng(0)
    assert language.usage.phrases.seen(rng.integers(100, 6900, (5000, 3))).mean() < 0.06


@given(st.integers(0, 3000), st.sampled_from([3, 4]))
@settings(max_examples=25)
def test_a_phrase_is_counted_within_a_factor_of_four(count, length):
    phrase, rest = np.arange(100, 100 + length), np.tile(np.arange(200, 900), 12)
    stream = np.concatenate([np.tile([*phrase, 0], count), rest]).astype(int)
    phrases = Usage.count([stream], 900).phrases
    (found,) = phrases.counts(phrase, length, np.ones(1, bool))
    if count >= RAREST[length]:
        assert found > min(count, 256 * RAREST[length]) / 4
    assert found <= 16 * max(count, RAREST[length])  # one level more, if the filter errs


def test_a_sparse_filter_is_smaller_and_counts_only_the_commoner_phrases(tmp_path):
    rare, common = np.arange(100, 600), np.arange(600, 700)
    stream = np.concatenate([np.tile(rare, 5), np.tile(common, 20)])
    Usage.count([stream], 900, sparsity=4).save(tmp_path / "usage.npz")
    full, sparse = Usage.count([stream], 900).phrases, Usage.load(tmp_path / "usage.npz").phrases
    assert len(sparse.bits) < len(full.bits) / 2
    counts = [sparse.counts(ids, 3, np.ones(len(ids) - 2, bool)) for ids in (rare, common)]
    assert np.median(counts[0]) == 0
    assert 20 / 2 < np.median(counts[1]) < 20 * 2


def test_fluency_prefers_the_usual_phrase_and_ignores_padding(language):
    encode = language.vocabulary.stream
    # Every pair of the wrong sentence is as common as those of the right one.
    usage = Usage.count([encode(["我们去公园散步", "他去公司了", "公司散会了"] * 30)], 7100)
    right, wrong = encode(["我们去公园散步"]), encode(["我们去公司散步"])
    assert usage.fluency(right) > usage.fluency(wrong) + 3
    assert usage.fluency(np.pad(right, (0, 3), "edge")) == pytest.approx(usage.fluency(right))
