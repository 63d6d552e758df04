"""Fitting an order for each axis of a set of grids, and applying it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from detectlab.errors import InputError
from detectlab.grids.correlation import (
    LEAST_TOGETHER,
    RELATIONS,
    as_grids,
    metric_correlation,
    process_correlation,
    relation,
)
from detectlab.grids.seriation import SEARCHES

Scheme = str | Sequence[int] | np.ndarray


class Correlations:
    """Those of each axis, computed when first needed and then shared by every order."""

    def __init__(self, grids: ArrayLike) -> None:
        self.grids = as_grids(grids)

    @cached_property
    def rows(self) -> np.ndarray:
        return process_correlation(self.grids, LEAST_TOGETHER)

    @cached_property
    def columns(self) -> np.ndarray:
        return metric_correlation(self.grids)

    def order(self, axis: str, kind: str, search: str = "greedy") -> list[int]:
        return SEARCHES[search](relation(getattr(self, axis), kind))


class GridOrderer(TransformerMixin, BaseEstimator):
    """Reorders grids of shape (n, rows, columns), in which NaN marks an absent value.

    ``rows`` and ``columns`` are each "correlated", "absolute", "anticorrelated", "random",
    "original", or a permutation. ``search`` turns the first three into an order: "greedy" is the
    paper's Algorithm 1, and the others are "refined", "hierarchical" and "spectral".
    """

    def __init__(
        self,
        rows: Scheme = "correlated",
        columns: Scheme = "correlated",
        search: str = "greedy",
        random_state: Any = None,
    ) -> None:
        self.rows = rows
        self.columns = columns
        self.search = search
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if self.search not in SEARCHES:
            raise InputError(f"search is one of {', '.join(SEARCHES)}, not {self.search!r}")
        correlations, rng = Correlations(X), check_random_state(self.random_state)
        _, rows, columns = correlations.grids.shape
        self.row_order_ = self._order("rows", rows, correlations, rng.permutation)
        self.column_order_ = self._order("columns", columns, correlations, rng.permutation)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        return reorder(self._checked(X), self.row_order_, self.column_order_)

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        """Back to the original order; also for maps that were drawn on ordered grids."""
        grids = self._checked(X)
        return reorder(grids, np.argsort(self.row_order_), np.argsort(self.column_order_))

    def _order(
        self, axis: str, size: int, correlations: Correlations, shuffled: Callable[[int], Any]
    ) -> list[int]:
        scheme = getattr(self, axis)
        if not isinstance(scheme, str):
            if np.shape(scheme) != (size,) or set(scheme) != set(range(size)):
                raise InputError(f"{axis} must hold each number from 0 to {size - 1} once")
            return [int(place) for place in scheme]
        if scheme in RELATIONS:
            return correlations.order(axis, scheme, self.search)
        if scheme in ("random", "original"):
            return shuffled(size).tolist() if scheme == "random" else list(range(size))
        raise InputError(
            f"{axis} is one of {', '.join(RELATIONS)}, random and original, or a permutation, "
            f"not {scheme!r}"
        )

    def _checked(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        grids, shape = as_grids(X), (len(self.row_order_), len(self.column_order_))
        if grids.shape[1:] != shape:
            raise InputError(f"the order was fitted on grids of {shape}, not {grids.shape[1:]}")
        return grids


def reorder(grids: np.ndarray, rows: ArrayLike, columns: ArrayLike) -> np.ndarray:
    return grids.take(np.asarray(rows), axis=-2).take(np.asarray(columns), axis=-1)
