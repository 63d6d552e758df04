"""The grids of a trial, under the paper's protocol or the strict one."""

from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from detectlab import datasets
from detectlab.grids.correlation import RELATIONS, relation
from detectlab.grids.greedy import neighbour_sum
from detectlab.grids.layout import GridLayout, as_rates, moments
from detectlab.grids.orderer import Correlations
from detectlab.grids.rows import STRUCTURAL
from detectlab.grids.splits import Split, split_by_experiment
from detectlab.grids.telemetry import read_telemetry

PROTOCOLS = ("paper", "strict")
AXES = ("rows", "columns")


class Part(NamedTuple):
    grids: np.ndarray  # zero where no process runs
    labels: np.ndarray
    counted: np.ndarray  # whether the protocol scores this grid


class Prepared:
    """Everything that is fitted here sees the training experiments only."""

    def __init__(self, tables: Split, protocol: str) -> None:
        if protocol == "paper":  # its test part keeps the controls, to show what they expose
            train, validation = (table[counted(table, protocol)] for table in tables[:2])
            tables = Split(train, validation, tables.test)
        self.tables, self.protocol = tables, protocol
        self.layout = GridLayout().fit(tables.train)
        self.orders: dict[tuple[str, str, str], list[int]] = {}

    @cached_property
    def parts(self) -> dict[str, Part]:
        return {name: self._part(table) for name, table in self.tables._asdict().items()}

    @cached_property
    def correlations(self) -> Correlations:
        return Correlations(self.layout.transform(self.tables.train))

    def order(self, axis: str, scheme: str, search: str = "greedy") -> list[int]:
        size = getattr(self.layout, axis)
        if scheme in STRUCTURAL:
            return self.layout.structural_order(scheme)
        if scheme == "original":
            return list(range(size))
        if scheme not in RELATIONS:
            number = int(scheme.removeprefix("random-"))
            return np.random.default_rng([AXES.index(axis), number]).permutation(size).tolist()
        if (axis, scheme, search) not in self.orders:
            self.orders[axis, scheme, search] = self.correlations.order(axis, scheme, search)
        return self.orders[axis, scheme, search]

    def neighbour_correlation(self, axis: str, order: list[int]) -> float:
        """The mean absolute correlation between neighbours; an undefined one counts as zero."""
        correlations = getattr(self.correlations, axis)
        terms = correlations.size // len(order) ** 2 * (len(order) - 1)
        return neighbour_sum(relation(correlations, "absolute"), order) / terms

    def _part(self, table: pd.DataFrame) -> Part:
        about = moments(table)
        grids = np.nan_to_num(self.layout.transform(table), copy=False)
        return Part(grids, about["label"].to_numpy(), counted(about, self.protocol))


def counted(rows: pd.DataFrame, protocol: str) -> np.ndarray:
    """The paper has no control experiments."""
    return (rows["timing"] == "half-way").to_numpy() | (protocol == "strict")


def protocol_table(table: pd.DataFrame, protocol: str) -> pd.DataFrame:
    """Both protocols drop the first step, which has no rates, so that they score the same grids."""
    return as_rates(table) if protocol == "strict" else table[table["step"] > 0]


@lru_cache(maxsize=2)
def prepared(dataset: str, protocol: str, every: int = 1) -> Prepared:
    return Prepared(_split(protocol_table(_recording(dataset), protocol), every), protocol)


@cache
def scored_moments(dataset: str, every: int = 1) -> pd.DataFrame:
    """What each of a trial's ``margins`` belongs to."""
    return moments(_split(protocol_table(_recording(dataset), "paper"), every).test)


def _split(table: pd.DataFrame, every: int) -> Split:
    """``every`` thins the steps, for quick runs."""
    return split_by_experiment(table[table["step"] % every == every // 2])


def _recording(dataset: str) -> pd.DataFrame:
    return read_telemetry(datasets.locate(dataset)[0])
