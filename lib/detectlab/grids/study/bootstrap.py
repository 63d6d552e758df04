"""How each trial's score would vary with other test experiments.

The grids of one experiment are nearly copies of each other, so whole experiments are resampled,
and every trial meets the same samples.
"""

import numpy as np
import pandas as pd

from detectlab.grids.study.data import counted, scored_moments
from detectlab.stats import Interval, percentile_interval, resampled_groups


def with_draws(trials: pd.DataFrame, scored_as: str | None = None) -> pd.DataFrame:
    """The trials that were tested, with ``draws``: the observed score, then the resampled ones.

    ``scored_as`` names the protocol whose test grids count; by default, each trial's own.
    """
    tested = trials.dropna(subset="margins")
    draws = []
    for trial in tested.itertuples():
        about = scored_moments(trial.dataset, trial.every)
        keep = counted(about, scored_as or trial.protocol)
        labels, experiments = (about[name].to_numpy()[keep] for name in ("label", "experiment"))
        draws.append(resampled_precision(np.array(trial.margins)[keep], labels, experiments))
    return tested.assign(draws=draws)


def resampled_precision(scores: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Average precision of the grids as they are, then of each bootstrap sample of the groups."""
    members = groups == np.unique(groups)[:, None]
    reached = scores[:, None] >= np.unique(scores[labels])[::-1]  # (grid, threshold)
    weights = np.vstack([np.ones(len(members)), resampled_groups(len(members))]).astype(np.float32)
    reached = reached.astype(np.float32)
    hits, alarms = (weights @ (own @ reached) for own in (members & labels, members))
    found = np.diff(hits, axis=1, prepend=np.float32(0))
    return ((found * hits / alarms.clip(1)).sum(axis=1) / hits[:, -1].clip(1)).astype(float)


def mean_draws(trials: pd.DataFrame) -> np.ndarray:
    return np.mean(trials["draws"].tolist(), axis=0)


def as_interval(draws: np.ndarray, level: float = 0.95) -> Interval:
    return percentile_interval(draws[0], draws[1:], level)
