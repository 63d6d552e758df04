"""Ways to guess the label without understanding a grid. A fair task defeats them."""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata


class Cell(NamedTuple):
    row: int
    column: int
    auc: float


def cell_aucs(grids: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(rows, columns): the ROC area of each cell alone, in its better direction.

    An absent process counts as lower than any value.
    """
    labels = np.asarray(labels, bool)
    positives, negatives = labels.sum(), (~labels).sum()
    rank_sums = np.array(
        [
            rankdata(np.nan_to_num(row, nan=-1), axis=0)[labels].sum(axis=0, dtype=float)
            for row in grids.transpose(1, 0, 2)
        ]
    )
    auc = (rank_sums - positives * (positives + 1) / 2) / (positives * negatives)
    return np.maximum(auc, 1 - auc)


def best_cell(grids: np.ndarray, labels: np.ndarray) -> Cell:
    aucs = cell_aucs(grids, labels)
    row, column = divmod(int(aucs.argmax()), aucs.shape[1])
    return Cell(row, column, float(aucs[row, column]))


def presence(grids: np.ndarray) -> np.ndarray:
    """(n, rows): which processes run, and nothing about what they do."""
    return ~np.isnan(grids).all(axis=2)
