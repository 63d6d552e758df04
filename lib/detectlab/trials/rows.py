"""Picking rows from a table of trials, and making tables from rows."""

from collections.abc import Mapping
from typing import Any

import pandas as pd


def where(rows: pd.DataFrame, /, **values: object) -> pd.DataFrame:
    """The rows that have all of these values. A list stands for any of its items."""
    for name, value in values.items():
        rows = rows[rows[name].isin(value if isinstance(value, list) else [value])]
    return rows


def by_keys(rows: Mapping[Any, Mapping[str, object]], *key_names: str) -> pd.DataFrame:
    """A table whose index is the keys, which are tuples if there are several names."""
    table = pd.DataFrame.from_dict(rows, orient="index")
    return table.rename_axis(list(key_names)) if rows else table
