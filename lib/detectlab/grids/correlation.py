"""How related two metrics, or two processes, are: the paper's eq. 1 to 3."""

from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import joblib
import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from detectlab.errors import InputError

RELATIONS = ("correlated", "absolute", "anticorrelated")
# Pairs seen together less often than this look related by chance alone.
LEAST_TOGETHER = 10
_BLOCK = 384  # moments read at a time, so that the work stays in the processor's cache
# Below this share of the sum of squares, a variance is mostly rounding error.
_TRUSTED_VARIANCE = 1e-7


def process_correlation(x: ArrayLike, least_together: int = 2) -> np.ndarray:
    """Eq. 2: (time, process, metric) -> (metric, process, process).

    NaN in ``x`` means that the process was not running, and each pair is correlated over the times
    at which both were. The result is NaN where there are too few such times, or either is constant.
    """
    x = as_grids(x)
    # The products are too small for BLAS to share out well, so each core takes some metrics.
    shares = np.array_split(x, min(joblib.cpu_count(), x.shape[2]), axis=2)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(len(shares)) as pool:
        return np.concatenate(list(pool.map(_correlate, shares, repeat(least_together))))


def metric_correlation(x: ArrayLike) -> np.ndarray:
    """Eq. 1: (time, process, metric) -> (metric, metric), over every running process."""
    x = as_grids(x)
    return process_correlation(x[np.isfinite(x).any(axis=2)][:, :, None])[0]


def relation(correlations: np.ndarray, kind: str) -> np.ndarray:
    """Eq. 3 and its two variants, summed over the first axis if there are three.

    An undefined correlation counts as zero. A pair with none at all has no link, which is NaN.
    """
    if kind not in RELATIONS:
        raise InputError(f"no relation is called {kind!r}; choose from {', '.join(RELATIONS)}")
    stacked = correlations.reshape(-1, *correlations.shape[-2:])
    rho = np.nan_to_num(stacked)
    terms = {"correlated": rho, "absolute": abs(rho), "anticorrelated": 1 - abs(rho)}[kind]
    return np.where(np.isnan(stacked).all(axis=0), np.nan, terms.sum(axis=0))


def as_grids(x: ArrayLike) -> np.ndarray:
    x = np.asarray(x)
    if x.ndim != 3 or x.dtype.kind not in "biuf" or 0 in x.shape:
        raise InputError(
            f"grids are numbers of shape (time, process, metric), not {x.dtype} of shape {x.shape}"
        )
    return x


def _correlate(x: np.ndarray, least_together: int) -> np.ndarray:
    count, sums, squares, products = _pairwise_sums(x)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = squares - sums**2 / count
        result = (products - sums * sums.mT / count) / np.sqrt(variance * variance.mT)
    possible = (count >= max(2, least_together)) & (squares > 0) & (squares.mT > 0)
    cancelled = variance <= _TRUSTED_VARIANCE * squares
    doubtful = np.triu(possible & (cancelled | cancelled.mT))
    for metric in np.flatnonzero(doubtful.any(axis=(1, 2))):
        _recompute(x[:, :, metric], doubtful[metric], result[metric])
    return np.where(possible, result.clip(-1, 1), np.nan)


def _pairwise_sums(x: np.ndarray) -> np.ndarray:
    """For each (metric, i, j), over the times when both run: n, sum i, sum i², sum i·j.

    With absent values set to zero, each of them is one matrix product.
    """
    times, processes, metrics = x.shape
    totals = np.zeros((4, metrics, processes, processes))
    # Counting from each series' first value keeps a counter near 1e12 from swamping its changes.
    origin = np.full((metrics, 1, processes), np.nan)
    for start in range(0, times, _BLOCK):
        block = np.array(x[start : start + _BLOCK].transpose(2, 0, 1), float, order="C")
        running = np.isfinite(block)
        if (unset := ~np.isfinite(origin)).any():
            first = np.take_along_axis(block, running.argmax(axis=1, keepdims=True), axis=1)
            origin[unset] = np.where(np.isfinite(first), first, np.nan)[unset]
        block -= origin
        np.copyto(block, 0, where=~running)
        mask = (running[:1] if (running == running[0]).all() else running).astype(float)
        totals[0] += mask.mT @ mask
        totals[1] += block.mT @ mask
        totals[3] += block.mT @ block
        totals[2] += np.square(block, out=block).mT @ mask
    return totals


def _recompute(values: np.ndarray, pairs: np.ndarray, result: np.ndarray) -> None:
    """The textbook two-pass formula, for the few pairs whose sums lost their digits."""
    series = np.array(values.T, float, order="C")
    running = np.isfinite(series)
    for i, j in np.argwhere(pairs):
        together = np.flatnonzero(running[i] & running[j])
        a, b = series[i, together], series[j, together]
        a, b = a - a[0], b - b[0]  # a constant becomes exactly zero
        a, b = a - a.mean(), b - b.mean()
        spread = np.sqrt((a @ a) * (b @ b))
        result[i, j] = result[j, i] = a @ b / spread if spread else np.nan
