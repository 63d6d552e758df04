import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from detectlab import InputError
from detectlab.grids import metric_correlation, process_correlation, relation


def by_pandas(x, **options):
    return np.array([pd.DataFrame(x[:, :, k]).corr(**options) for k in range(x.shape[2])])


def with_gaps(x, rng, share=0.4):
    return np.where(rng.random((*x.shape[:2], 1)) < share, np.nan, x)


@given(
    arrays(
        float,
        array_shapes(min_dims=3, max_dims=3, max_side=7),
        elements=st.sampled_from([np.nan, np.inf, 0, 0.1, 1, -3, 250]),
    )
)
def test_small_tables_full_of_gaps_and_constants_agree_with_pandas(x):
    np.testing.assert_allclose(process_correlation(x), by_pandas(x), atol=1e-9)


def test_counters_near_1e12_agree_with_pandas_across_blocks():
    rng = np.random.default_rng(0)
    x = with_gaps(1e12 + rng.integers(0, 50, (900, 8, 3)).cumsum(axis=0), rng)
    x[:600, 0] = np.nan  # first seen in a later block
    before = x.copy()
    np.testing.assert_allclose(process_correlation(x), by_pandas(x), atol=1e-6)
    np.testing.assert_array_equal(x, before)


def test_a_counter_that_leaps_before_the_pair_meets_keeps_its_digits():
    small = np.random.default_rng(1).integers(0, 9, (60, 3, 1)).astype(float)
    small[:30, 1], small[30:, 2] = np.nan, 5
    leaping = small.copy()
    leaping[30:] += 1e12
    found = process_correlation(leaping)[0]
    assert found[0, 1] == pytest.approx(by_pandas(small)[0, 0, 1], abs=1e-9)
    assert np.isnan(found[1, 2])  # constant while they are together


def test_pairs_seldom_together_are_undefined():
    rng = np.random.default_rng(2)
    x = with_gaps(rng.normal(size=(40, 9, 2)), rng, 0.5)
    expected = by_pandas(x, min_periods=10)
    assert 0 < np.isnan(expected).mean() < 1
    np.testing.assert_allclose(process_correlation(x, 10), expected, atol=1e-9)


def test_metrics_are_compared_over_running_processes_only():
    rng = np.random.default_rng(3)
    x = with_gaps(rng.normal(5, 1, (30, 6, 4)) * [1, 1, 0, 1], rng)
    expected = pd.DataFrame(x.reshape(-1, 4)).corr()
    np.testing.assert_allclose(metric_correlation(x), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("kind", "link"), [("correlated", 0.25), ("absolute", 0.75), ("anticorrelated", 2.25)]
)
def test_relations_sum_over_metrics_and_keep_missing_links(kind, link):
    correlations = np.full((3, 3, 3), np.nan)
    correlations[:2, 0, 1] = correlations[:2, 1, 0] = [0.5, -0.25]
    related = relation(correlations, kind)
    assert related[0, 1] == link
    assert np.isnan(related[0, 2])


@pytest.mark.parametrize("x", [np.ones((3, 3)), np.ones((0, 2, 2)), np.full((2, 2, 2), "a")])
def test_what_is_not_grids_is_refused(x):
    with pytest.raises(InputError, match="time, process, metric"):
        process_correlation(x)
