"""Small recordings of our own making."""

import pandas as pd

from detectlab.grids.telemetry import METRICS


def process(pid, name, steps, experiment=0, tier="app", parent=0, **metrics):
    """One process's samples, half a second apart. A metric is one value or one for each step."""
    usual = dict.fromkeys(METRICS, 1) | {"status": "sleeping", "cwd": "app"}
    about = {"experiment": experiment, "tier": tier, "name": name, "pid": pid, "parent": parent}
    steps = pd.Series(steps)
    return pd.DataFrame({"step": steps, "seconds": steps / 2, **about, **usual, **metrics})


def table(*processes):
    return pd.concat(processes, ignore_index=True)
