"""From a long table of process samples to grids."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from detectlab.errors import InputError
from detectlab.grids import rows as row_rules
from detectlab.grids.telemetry import CATEGORIES, COUNTERS, METRICS

MOMENT = ["experiment", "step"]
NUMBERS = [metric for metric in METRICS if metric not in CATEGORIES]
IDENTITY = [*MOMENT, "tier", "name", "pid", "parent"]


class GridLayout(TransformerMixin, BaseEstimator):
    """Makes a grid of each moment: a row for each process, a column for each metric.

    Values lie between 0 and 1, and a row is NaN while its process is not running. The grids come
    in the order of `moments`.
    """

    def __init__(self, rows: int = 150, columns: int = 75, spare_rows: int = 20) -> None:
        self.rows = rows
        self.columns = columns
        self.spare_rows = spare_rows

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        _check(X)
        if not 0 <= self.spare_rows < self.rows:
            raise InputError(f"spare_rows must be at least 0 and below {self.rows}")
        self.roles_ = row_rules.describe_roles(X, self.rows - self.spare_rows)
        self.row_names_ = _padded(list(self.roles_.index), self.rows)
        self.column_names_ = _padded([*self._one_hot_names(X), *NUMBERS], self.columns)
        sizes = X[NUMBERS].astype(float)
        # Metrics span up to twelve orders of magnitude, each in a unit of its own.
        self.unit_ = sizes[sizes > 0].quantile(0.01).fillna(1)
        self.largest_ = np.log1p(sizes.max().clip(lower=0) / self.unit_).replace(0, 1)
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        row, cells = self.row_of(X), self._cells(X)
        moment = X.groupby(MOMENT).ngroup().to_numpy()
        grids = np.full((moment.max() + 1, self.rows, self.columns), np.nan, np.float32)
        fits = row >= 0
        grids[moment[fits], row[fits]] = cells[fits]
        return grids

    def row_of(self, X: pd.DataFrame) -> np.ndarray:
        """Each sample's row; -1 for an unknown process that found every spare row taken."""
        check_is_fitted(self)
        _check(X)
        row = self.roles_.index.get_indexer(row_rules.roles(X))
        if len(unknown := X[row < 0]):
            spare = row_rules.seats(unknown, pd.Series("spare", unknown.index))
            row[row < 0] = len(self.roles_) + spare
        return np.where(row < self.rows, row, -1)

    def structural_order(self, scheme: str) -> list[int]:
        """One of the paper's row orders that need no statistics. Spare rows stay last."""
        check_is_fitted(self)
        known = row_rules.structural_order(self.roles_, scheme)
        return [*known, *range(len(known), self.rows)]

    def _one_hot_names(self, X: pd.DataFrame) -> list[str]:
        """The commonest values that there is room for, and a column for all others."""
        least = len(NUMBERS) + len(CATEGORIES)
        if self.columns < least:
            raise InputError(f"the metrics need at least {least} columns, not {self.columns}")
        counts = pd.concat({name: X[name].value_counts() for name in CATEGORIES}).sort_index()
        kept = sorted(counts.nlargest(self.columns - least).index)
        return [
            f"{name}={value}"
            for name in CATEGORIES
            for value in (*(value for own, value in kept if own == name), "*")
        ]

    def _cells(self, X: pd.DataFrame) -> np.ndarray:
        names = pd.Index(self.column_names_)
        cells = np.zeros((len(X), self.columns), np.float32)
        scaled = np.log1p(X[NUMBERS].clip(lower=0) / self.unit_) / self.largest_
        cells[:, names.get_indexer(NUMBERS)] = scaled.clip(upper=1).fillna(0)
        for name in CATEGORIES:
            column = names.get_indexer(f"{name}=" + X[name].astype(str))
            cells[np.arange(len(X)), np.where(column < 0, names.get_loc(f"{name}=*"), column)] = 1
        return cells


def moments(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each grid, with its label and whatever else belongs to the moment."""
    about = ["label", "timing", "workload", "seconds", "delay", "sampling_seconds"]
    return table.groupby(MOMENT)[[name for name in about if name in table]].first().reset_index()


def as_rates(table: pd.DataFrame) -> pd.DataFrame:
    """Counters per second since the process's last sample, or since it began.

    An experiment's first step has nothing to compare with, and is dropped.
    """
    _check(table, "seconds")
    table = table.sort_values(["experiment", "pid", "step"], ignore_index=True)
    counted = table[[*COUNTERS, "seconds"]]
    change = counted.groupby([table["experiment"], table["pid"]]).diff()
    clock = table.groupby(MOMENT)["seconds"].first()
    last_step = table.join(clock.groupby("experiment").diff().rename("gap"), on=MOMENT)["gap"]
    seconds = change.pop("seconds").fillna(last_step)
    rates = change.fillna(counted).clip(lower=0).div(seconds, axis=0)
    return table.assign(**rates)[last_step.notna()].reset_index(drop=True)


def _padded(names: list[str], size: int) -> list[str]:
    return [*names, *(f"spare#{number}" for number in range(size - len(names)))]


def _check(table: pd.DataFrame, *more: str) -> None:
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise InputError("expected a table of process samples, as read_telemetry gives")
    if missing := [name for name in (*IDENTITY, *METRICS, *more) if name not in table]:
        raise InputError(f"the table lacks the columns {', '.join(missing)}")
    if table[IDENTITY].isna().any(axis=None):
        raise InputError(f"every sample needs its {', '.join(IDENTITY)}")
    if texts := table[NUMBERS].select_dtypes(exclude="number").columns.tolist():
        raise InputError(f"these columns must hold numbers: {', '.join(texts)}")
    if table.duplicated([*MOMENT, "pid"]).any():
        raise InputError("the table has two samples of one process at one step")
