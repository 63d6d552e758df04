import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score

from detectlab.grids.study import STUDY
from detectlab.grids.study.bootstrap import resampled_precision
from detectlab.grids.study.claims import claim_parts, verdicts
from detectlab.grids.study.effects import (
    contrast,
    level_deviation,
    rank_correlation,
    replicate_deviation,
)
from detectlab.stats import resampled_groups


@given(st.integers(0, 1000))
def test_resampled_precision_agrees_with_scikit_learn_also_on_ties(seed):
    rng = np.random.default_rng(seed)
    groups, labels = np.repeat([3, 8, 9, 20], 10), np.arange(40) % 3 == 0
    scores = rng.integers(0, 6, 40) + labels
    found = resampled_precision(scores, labels, groups)
    assert found[0] == pytest.approx(average_precision_score(labels, scores), abs=1e-6)
    for draw, copies in zip(found[1:4], resampled_groups(4), strict=False):
        rows = np.repeat(np.arange(40), np.repeat(copies, 10))
        assert draw == pytest.approx(average_precision_score(labels[rows], scores[rows]), abs=1e-6)


def without_test_luck(scores, draws=2001):
    return np.repeat(scores[..., None], draws, axis=-1)


def test_a_contrast_of_two_levels_is_the_paired_t_interval():
    scores = np.random.default_rng(0).normal(size=(2, 12))
    expected = stats.ttest_rel(*scores).confidence_interval()
    found = contrast(without_test_luck(scores, 200_001), [True, False], [False, True])
    assert found[1:] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("deviation", [0, 2])
def test_the_interval_for_orders_deviation_covers_the_truth(deviation):
    rng, covered, noise = np.random.default_rng(0), [], []
    for _ in range(200):
        table = without_test_luck(rng.normal(size=(8, 5)) + deviation * rng.normal(size=(8, 1)))
        found = level_deviation(table)
        covered.append(found.low <= deviation <= found.high)
        noise.append(replicate_deviation(table).value)
    assert np.mean(covered) > 0.9
    assert np.mean(noise) == pytest.approx(1, abs=0.03)


def test_the_rank_correlation_is_spearmans():
    rng = np.random.default_rng(0)
    values, draws = rng.integers(0, 5, 12), rng.normal(size=(12, 50))
    assert rank_correlation(values, draws).value == pytest.approx(
        stats.spearmanr(values, draws[:, 0])[0]
    )


def judged(effect, noise=0.002, score=0.8):
    """The verdicts on made-up scores for the published plan."""
    trials = pd.DataFrame(t for t in STUDY.plan("published") if t["protocol"] == "paper")
    rng = np.random.default_rng(0)
    scores = score + trials.apply(effect, axis=1) + rng.normal(0, noise, len(trials))
    scores = scores.mask(trials["model"] == "majority", 0.5)
    draws = list(without_test_luck(scores.to_numpy()) + rng.normal(0, noise, (len(trials), 2001)))
    return verdicts(claim_parts(trials.assign(draws=draws, collapsed=False))).droplevel(1).to_dict()


def test_without_any_effect_only_the_claim_of_no_difference_holds():
    expected = dict.fromkeys(["O1", "O3", "O4"], "not supported") | {"O5": "supported"}
    assert judged(lambda trial: 0) == expected


def test_the_papers_effects_are_found_when_planted():
    def effect(trial):
        helped = (trial["rows"] == "correlated") + trial["columns"].endswith("correlated")
        return 0.05 * helped

    assert set(judged(effect).values()) == {"supported"}


def test_o3_needs_both_column_orders_and_o5_can_fail():
    found = judged(lambda t: 0.05 * (t["columns"] == "correlated") + 0.2 * (t["rows"] == "sibling"))
    assert (found["O3"], found["O5"]) == ("not supported", "not supported")


def test_noise_is_inconclusive_and_a_model_at_chance_gives_no_verdict():
    assert judged(lambda trial: 0, noise=0.08)["O4"] == "inconclusive"
    assert set(judged(lambda trial: 0, score=0.499).values()) == {"no verdict"}
