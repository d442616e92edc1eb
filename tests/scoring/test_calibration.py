import numpy as np

from zhengzi.scoring.calibration import fit_ranker
from zhengzi.scoring.ranker import Rankers, chances


def test_a_fitted_ranker_recovers_the_true_chances(tmp_path):
    rng = np.random.default_rng(0)
    evidence = {"one": np.ones((3000, 2)), "odds": rng.normal(5, 4, (3000, 2))}
    truth = chances(0.5 * evidence["odds"] - 4)
    answers = np.array([rng.choice([0, 1, -1], p=row) for row in truth])
    ranker = fit_ranker(evidence, answers, np.ones(3000))
    Rankers(ranker, ranker).save(tmp_path / "ranker.json")
    assert (
        np.abs(Rankers.load(tmp_path / "ranker.json").first(evidence) - truth[:, :2]).mean() < 0.02
    )


def test_an_uncalibrated_ranker_keeps_the_first_pass():
    found = Rankers.plain().first({"odds": np.log([[3.0, 1.0]])})
    assert np.allclose(found, [[0.6, 0.2]])
