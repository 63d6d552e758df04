"""Splitting a recording by experiment."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from detectlab.errors import InputError

_DEAL = ("train", "validation", "train", "test", "train")  # 60/20/20


class Split(NamedTuple):
    train: pd.DataFrame
    validation: pd.DataFrame
    test: pd.DataFrame


def split_by_experiment(table: pd.DataFrame, seed: int = 0) -> Split:
    """Deals whole experiments out in turn, so that each part gets its share of every kind."""
    kinds = [name for name in ("timing", "workload") if name in table]
    experiments = table[["experiment", *kinds]].drop_duplicates("experiment")
    if len(experiments) < len(_DEAL):
        raise InputError(f"a split needs at least {len(_DEAL)} experiments, not {len(experiments)}")
    shuffled = experiments.sort_values("experiment").sample(frac=1, random_state=seed)
    dealt = shuffled.sort_values(kinds, kind="stable")["experiment"]
    part = table["experiment"].map(dict(zip(dealt, np.resize(_DEAL, len(dealt)), strict=True)))
    return Split(*(table[part == name] for name in Split._fields))
