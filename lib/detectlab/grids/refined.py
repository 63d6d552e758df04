"""Improving on Algorithm 1 by local search.

The order with the largest sum over neighbours is the longest path through all features. One extra
feature, related to none, closes the path into a travelling salesman's tour.
"""

import numpy as np
from numpy.typing import ArrayLike

from detectlab.grids.greedy import as_relation, greedy_order, neighbour_sum

SHAKES = 200
LONGEST_MOVED_RUN = 3
_LEAST_GAIN = 1e-9


def refined_order(relation: ArrayLike) -> list[int]:
    """An order whose sum over neighbours is at least Algorithm 1's. It is deterministic."""
    relation = as_relation(relation)
    start, extra = greedy_order(relation), len(relation)
    if extra < 3:
        return start
    links = np.pad(np.nan_to_num(relation + relation.T), (0, 1))
    links = np.round(links / (abs(links).max() or 1), 8)  # so that rounding noise breaks no tie
    rng = np.random.default_rng(0)
    best = _climb(links, np.array([*start, extra]))
    for _ in range(SHAKES):
        tour = _climb(links, _shake(best, rng))
        if _length(links, tour) > _length(links, best) + _LEAST_GAIN:
            best = tour
    found = np.roll(best, -best.argmax())[1:].tolist()
    return max(start, found, key=lambda order: neighbour_sum(relation, order))


def _length(links: np.ndarray, tour: np.ndarray) -> float:
    return links[tour, np.roll(tour, -1)].sum()


def _shake(tour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Cuts the tour in four and rejoins it in a way that no single move undoes."""
    a, b, c, d = np.split(tour, np.sort(rng.choice(len(tour) - 1, 3, replace=False)) + 1)
    return np.concatenate([c, b, a, d])


def _climb(links: np.ndarray, tour: np.ndarray) -> np.ndarray:
    while True:
        wrapped = np.concatenate([tour, tour[: LONGEST_MOVED_RUN + 1]])
        between = links[wrapped][:, wrapped]  # by place in the tour
        better = _reverse_a_stretch(between, tour)
        if better is None and (better := _move_a_run(between, tour)) is None:
            return tour
        tour = better


def _reverse_a_stretch(between: np.ndarray, tour: np.ndarray) -> np.ndarray | None:
    """The best 2-opt move: cut after places i and j, and turn round what lies between."""
    n = len(tour)
    cut = between.diagonal(1)[:n]
    gain = between[:n, :n] + between[1 : n + 1, 1 : n + 1] - cut[:, None] - cut
    np.fill_diagonal(gain, 0)
    i, j = sorted(divmod(int(gain.argmax()), n))
    if gain[i, j] <= _LEAST_GAIN:
        return None
    return np.concatenate([tour[: i + 1], tour[j:i:-1], tour[j + 1 :]])


def _move_a_run(between: np.ndarray, tour: np.ndarray) -> np.ndarray | None:
    """An Or-opt move: lift out the features after place i, and put them after place j."""
    n, cut = len(tour), between.diagonal(1)
    places = np.arange(n)
    for size in range(1, min(LONGEST_MOVED_RUN, n - 2) + 1):
        lifted = between.diagonal(size + 1)[:n] - cut[:n] - cut[size : size + n]
        head, tail = between[1 : n + 1], between[size : size + n]
        for direction, (first, last) in ((1, (head, tail)), (-1, (tail, head))):
            gain = first[:, :n] + last[:, 1 : n + 1] + lifted[:, None] - cut[:n]
            for own in range(size + 1):
                gain[places, (places + own) % n] = 0
            i, j = divmod(int(gain.argmax()), n)
            if gain[i, j] > _LEAST_GAIN:
                run, rest = np.split(np.roll(tour, -i - 1), [size])
                return np.insert(rest, (j - i - size) % n, run[::direction])
    return None
