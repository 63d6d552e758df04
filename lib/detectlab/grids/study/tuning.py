"""Which candidate settings did best on validation data."""

import pandas as pd

from detectlab.grids.study.models import MODELS
from detectlab.trials.rows import where


def validation_scores(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each candidate: its mean score, and whether it is its model's best."""
    rows = []
    tuning = where(trials, experiment="tuning")
    for (protocol, model), own in tuning.groupby(["protocol", "model"], sort=False):
        for candidate in MODELS[model].candidates:
            score = where(own, **candidate)["validation_precision"].mean()
            rows.append(
                {"protocol": protocol, "model": model, "candidate": candidate, "score": score}
            )
    scores = pd.DataFrame(rows).dropna()
    best = scores.groupby(["protocol", "model"])["score"].idxmax()
    return scores.assign(best=scores.index.isin(best))
