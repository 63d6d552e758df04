"""Times Part I beside what a reader would otherwise run: `make bench`."""

import os
import subprocess
import sys
import time

import numpy as np
import pandas as pd

from detectlab.grids import greedy_order, process_correlation, refined_order
from detectlab.grids.orderer import reorder
from detectlab.grids.study import STUDY
from detectlab.grids.study.data import AXES, prepared
from detectlab.trials.runner import compute

ORDERS = 4


def timed(call, *arguments):
    start = time.perf_counter()
    return call(*arguments), time.perf_counter() - start


def report(title, ours, peer=None, note=""):
    beside = f"{peer:.1f} s | {peer / ours:.1f}×" if peer else " | "
    print(f"| {title} | {ours:.2f} s | {beside} | {note}", flush=True)


def counters(times):
    """Near 1e12. Each process runs for stretches, from a tenth of the time to all of it."""
    rng = np.random.default_rng(0)
    x = 1e12 + rng.integers(0, 1000, (times, 150, 35)).cumsum(axis=0)
    absent = rng.random((times // 20 + 1, 150)) > np.linspace(0.1, 1, 150)
    x[absent.repeat(20, axis=0)[:times]] = np.nan
    return x


def by_pandas(x):
    return np.array([pd.DataFrame(x[:, :, metric]).corr() for metric in range(x.shape[2])])


def correlations():
    for times in (1_000, 31_064):
        x = counters(times)
        (ours, our_time), (theirs, their_time) = timed(process_correlation, x), timed(by_pandas, x)
        assert (np.isnan(ours) == np.isnan(theirs)).all()
        gap = f"differs by {np.nanmax(abs(ours - theirs)):.0e}"
        report(f"Process correlations, {times:,} × 150 × 35", our_time, their_time, gap)


def orders():
    related = np.corrcoef(np.random.default_rng(0).normal(size=(150, 40)))
    for search in (greedy_order, refined_order):
        report(f"`{search.__name__}`, 150 features", timed(search, related)[1])


def sweep_trials():
    return [trial for trial in STUDY.plan("published") if trial["experiment"] == "orders"][:ORDERS]


def keras_loop():
    """Build, compile and fit for each order, on both cores."""
    import keras

    from detectlab.grids import build_cnn

    for trial in sweep_trials():
        data, settings = prepared(trial["dataset"], trial["protocol"]), trial["settings"]
        order = [data.order(axis, trial[axis]) for axis in AXES]
        train, *held_out = (reorder(p.grids, *order)[..., None] for p in data.parts.values())
        model = build_cnn("lenet5", train.shape[1:])
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(keras.optimizers.Adam(settings["learning_rate"]), loss)
        shown = np.arange(settings["steps"] * settings["batch_size"]) % len(train)
        labels = data.parts["train"].labels[shown].astype(int)
        model.fit(train[shown], labels, settings["batch_size"], verbose=0)
        for grids in held_out:
            model.predict(grids, verbose=0)


def sweep():
    def in_a_new_process(side, onednn):
        variables = os.environ | {"TF_ENABLE_ONEDNN_OPTS": onednn}
        subprocess.run(
            [sys.executable, __file__, side], env=variables, capture_output=True, check=True
        )

    ours = timed(in_a_new_process, "runner", "1")[1]
    for onednn, title in (("0", "off"), ("1", "on")):
        peer = timed(in_a_new_process, "keras_loop", onednn)[1]
        report(f"LeNet-5 on {ORDERS} orders, peer with oneDNN {title}", ours, peer)


def runner():
    list(compute(STUDY, sweep_trials()))


if __name__ == "__main__":
    for name in sys.argv[1:] or ("correlations", "orders", "sweep"):
        globals()[name]()
