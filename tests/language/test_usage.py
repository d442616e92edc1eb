import numpy as np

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


def test_triples_seen_three_times_are_known(language):
    encode = language.vocabulary.stream
    usage = Usage.count([encode(["天气好，真好"] * 3 + ["天汽好"] * 2)], 7100)
    assert usage.triples.seen(encode(["天气好，真好"])).tolist() == [0, 1, 0, 0, 0, 0]
    rng = np.random.default_rng(0)
    assert language.usage.triples.seen(rng.integers(100, 6900, (5000, 3))).mean() < 0.04
