"""Intervals that respect how the numbers came about."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from detectlab.errors import InputError


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"

    def as_share(self) -> "Interval":
        """Held between 0 and 1."""
        return Interval(self.value, max(0, self.low), min(1, self.high))

    def times(self, factor: float) -> "Interval":
        return Interval(self.value * factor, self.low * factor, self.high * factor)


def mean_interval(scores: ArrayLike, test_to_train: float = 0, level: float = 0.95) -> Interval:
    """The mean over seeds, with Student's interval.

    Re-splits of one data set share most of their rows, so their scores agree more than fresh data
    would. Nadeau and Bengio's correction allows for that; give it the test set's size over the
    training set's.
    """
    scores = np.asarray(scores, float)
    if scores.ndim != 1 or len(scores) < 2 or not np.isfinite(scores).all():
        raise InputError("an interval needs a finite score from each of at least two seeds")
    error = np.sqrt((1 / len(scores) + test_to_train) * scores.var(ddof=1))
    half = float(stats.t.ppf((1 + level) / 2, len(scores) - 1) * error)
    mean = float(scores.mean())
    return Interval(mean, mean - half, mean + half)


def paired_interval(
    first: ArrayLike, second: ArrayLike, test_to_train: float = 0, level: float = 0.95
) -> Interval:
    """``first - second``, seed by seed. Two pandas Series are paired by their index."""
    if np.shape(first) != np.shape(second):
        raise InputError("paired scores need the same seeds on both sides")
    return mean_interval(np.subtract(first, second), test_to_train, level)


def share_interval(hits: float, total: int, level: float = 0.95) -> Interval:
    """Clopper and Pearson's interval for ``hits`` (or their mean over seeds) out of ``total``."""
    tail = (1 - level) / 2
    low = stats.beta.ppf(tail, hits, total - hits + 1) if hits > 0 else 0
    high = stats.beta.isf(tail, hits + 1, total - hits) if hits < total else 1
    return Interval(hits / total, float(low), float(high))


def precision_interval(
    caught: float, attacks: int, false_alarms: float, benign: int, prevalence: float
) -> Interval:
    """The share of alarms that would be real if attacks were ``prevalence`` of all flows.

    Each rate gets a 97.5% interval, so that both hold together at least 95% of the time.
    """
    recall = share_interval(caught, attacks, 0.975)
    false = share_interval(false_alarms, benign, 0.975)

    def precision(recall: float, false: float) -> float:
        alarms = prevalence * recall + (1 - prevalence) * false
        return prevalence * recall / alarms if alarms else 0.0

    return Interval(
        precision(recall.value, false.value),
        precision(recall.low, false.high),
        precision(recall.high, false.low),
    )


def resampled_groups(groups: int, draws: int = 2000) -> np.ndarray:
    """(draws, groups): how often each group occurs in each bootstrap sample. Always the same."""
    return np.random.default_rng(0).multinomial(groups, np.full(groups, 1 / groups), draws)


def percentile_interval(value: float, draws: ArrayLike, level: float = 0.95) -> Interval:
    low, high = np.quantile(np.asarray(draws), [(1 - level) / 2, (1 + level) / 2])
    return Interval(float(value), float(low), float(high))
