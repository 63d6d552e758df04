"""The paper's Algorithm 1."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from detectlab.errors import InputError

_TIE = 1e-9  # relative; closer values differ by rounding alone


class Step(NamedTuple):
    feature: int
    end: str  # "new" starts a queue; otherwise "left" or "right"
    link: float  # to its neighbour; NaN for a new queue


def greedy_order(relation: ArrayLike) -> list[int]:
    """Orders the features of a symmetric matrix, in which NaN means that a pair has no link."""
    queues: list[deque[int]] = []
    for step in greedy_steps(relation):
        if step.end == "new":
            queues.append(deque())
        (queues[-1].appendleft if step.end == "left" else queues[-1].append)(step.feature)
    return [feature for queue in queues for feature in queue]


def greedy_steps(relation: ArrayLike) -> Iterator[Step]:
    """Each placement, in the order in which the algorithm makes them."""
    relation = as_relation(relation)
    total = np.nansum(relation, axis=1)  # eq. 4 and 5
    links = np.nan_to_num(relation, nan=-np.inf)
    np.fill_diagonal(links, -np.inf)
    pool = list(range(len(links)))
    while pool:
        first = pool.pop(_largest(total[pool])[0])
        yield Step(first, "new", np.nan)
        ends = {"right": first, "left": first}
        while pool and (step := _strongest(links, ends, pool)):
            pool.remove(step.feature)
            ends[step.end] = step.feature
            yield step


def neighbour_sum(relation: ArrayLike, order: ArrayLike) -> float:
    """What an order is judged by. A pair without a link adds nothing."""
    order = np.asarray(order, int)
    return float(np.nansum(np.asarray(relation, float)[order[:-1], order[1:]]))


def as_relation(relation: ArrayLike) -> np.ndarray:
    relation = np.asarray(relation, float)
    if relation.ndim != 2 or relation.shape[0] != relation.shape[1]:
        raise InputError(f"a relation is a square matrix, not of shape {relation.shape}")
    if np.isinf(relation).any():
        raise InputError("a relation must be finite; use NaN for a pair without a link")
    if not np.allclose(relation, relation.T, atol=1e-6, equal_nan=True):
        raise InputError("a relation must be symmetric")
    return relation


def _strongest(links: np.ndarray, ends: dict[str, int], pool: list[int]) -> Step | None:
    """A tie goes to the best onward link, then to the right end, then to the lowest index."""
    offers = links[np.ix_(list(ends.values()), pool)]
    if offers.max() == -np.inf:
        return None
    sides, places = np.unravel_index(_largest(offers.ravel()), offers.shape)
    onward = links[np.take(pool, places)][:, pool].max(axis=1)
    winner = _largest(onward)[0]
    side, place = sides[winner], places[winner]
    return Step(pool[place], list(ends)[side], float(offers[side, place]))


def _largest(values: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.isclose(values, values.max(), rtol=_TIE, atol=0))
