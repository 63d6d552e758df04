"""The verdict rules for claims O1 and O3-O5 on LeNet-5. They were fixed before the sweep."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from detectlab.grids.rows import STRUCTURAL
from detectlab.grids.study.bootstrap import as_interval, mean_draws
from detectlab.grids.study.effects import contrast, crossed, level_deviation
from detectlab.stats import Interval
from detectlab.trials.rows import where
from detectlab.verdicts import Verdict, all_of, improves, joint_level, lies_within

# One point of average precision: the paper's Table 4 gives the orders of O3 and O4 gains from
# under 0.1 to over 5.
MARGIN = 0.01
OTHER_AXIS = {"rows": "columns", "columns": "rows"}


def claim_parts(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each comparison behind a claim, per protocol. The trials need their draws."""
    rows = []
    for protocol, own in trials.groupby("protocol", sort=False):
        learned = has_learned(where(own, model="lenet5"), where(own, model="majority"))
        for claim, part, effect, verdict in _parts(where(own, model="lenet5")):
            about = {"protocol": protocol, "claim": claim, "part": part}
            rows.append(
                about | effect._asdict() | {"verdict": verdict if learned else Verdict.NONE}
            )
    return pd.DataFrame(rows)


def verdicts(parts: pd.DataFrame) -> pd.Series:
    return parts.groupby(["claim", "protocol"], sort=False)["verdict"].agg(all_of)


def has_learned(trials: pd.DataFrame, majority: pd.DataFrame) -> bool:
    lead = as_interval(mean_draws(trials) - mean_draws(majority))
    return lead.low > 0 and trials["collapsed"].mean() <= 0.5


def block_table(trials: pd.DataFrame) -> np.ndarray:
    """One model's replicated block, as (orders, seeds, draws)."""
    block = where(trials, experiment="block")
    return crossed(block.assign(order=block["rows"] + block["columns"]), "order", "seed")[1]


def gain_over_average(
    trials: pd.DataFrame, axis: str, scheme: str, level: float = 0.95
) -> Interval:
    """As in the paper's Table 4: one order of an axis against the mean of all of them."""
    schemes, table = crossed(where(trials, experiment="orders"), axis, OTHER_AXIS[axis])
    return contrast(table, schemes == scheme, np.ones(len(schemes)), level)


def _parts(trials: pd.DataFrame) -> Iterator[tuple[str, str, Interval, Verdict]]:
    spread = level_deviation(block_table(trials))
    yield "O1", "standard deviation from order", spread, improves(spread, MARGIN)
    for scheme in ("correlated", "anticorrelated"):
        gain = gain_over_average(trials, "columns", scheme, joint_level(2))
        yield "O3", f"{scheme} columns − average", gain, improves(gain, MARGIN)
    gain = gain_over_average(trials, "rows", "correlated")
    yield "O4", "correlated rows − average", gain, improves(gain, MARGIN)
    schemes, table = crossed(where(trials, experiment="orders"), "rows", "columns")
    gain = contrast(table, schemes.isin(STRUCTURAL), schemes.str.startswith("random"))
    yield "O5", "structural − random rows", gain, lies_within(gain, -np.inf, MARGIN)
