"""What a chapter works on, and the sentence with which it says so."""

from pathlib import Path

import pandas as pd

from detectlab import datasets
from detectlab.book import page
from detectlab.errors import InputError
from detectlab.flows.reading import read_flows
from detectlab.flows.study.plan import CORRECTED, ORIGINAL, SYNTHETIC
from detectlab.trials.runner import collect

DATA_TITLES = {
    ORIGINAL: "Original sample",
    CORRECTED: "Corrected sample",
    SYNTHETIC: "Synthetic flows",
    "cicids2017": "Original release",
    "cicids2017-corrected": "Corrected release",
}


def chapter_flows(data: str) -> pd.DataFrame:
    """A method chapter's labelled flows. ``data`` is a data set's name, a path, or empty."""
    name = data or (ORIGINAL if datasets.is_on_disk(ORIGINAL) else SYNTHETIC)
    named = name in (*DATA_TITLES, *datasets.samples())
    flows = read_flows(datasets.locate(name) if named else name)
    if "label" not in flows:
        raise InputError(f"{name}: has no Label column, and this chapter needs labelled flows")
    source = name if named else Path(name).resolve().name
    if name == SYNTHETIC:
        page.note(
            "This page ran on synthetic flows that come with the book. They show how the method "
            "works, and say nothing about real traffic. For real flows, run 'detectlab fetch' and "
            "build again."
        )
    else:
        page.note(f"This page ran live on the {len(flows):,} flows of {source}.")
    page.quote(source=source)
    return flows.dropna(subset="label")


def chapter_trials(profile: str, store: str, *experiments: str) -> pd.DataFrame:
    """A results chapter's trials, with the titles of their data sets as ``data``."""
    trials = collect("bottleneck", profile, store, experiments=experiments)
    page.note(page.trials_note(trials, profile, store))
    if len(thinned := trials[trials["fitted_flows"] < trials["train_flows"]]):
        most = thinned["fitted_flows"].max()
        page.note(f"The SVM was trained on a random {most:,.0f} of the training flows.")
    return trials.assign(data=trials["dataset"].map(DATA_TITLES))
