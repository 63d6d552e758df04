"""One experiment: a new stack under load, its jobs, and a sample at every step."""

import sched
import time
from typing import Any

import pandas as pd

from detectlab.errors import DetectlabError
from detectlab.grids.recording.design import TIERS, Design, Experiment
from detectlab.grids.recording.load import visiting
from detectlab.grids.recording.sampler import Sampler
from detectlab.grids.recording.stack import Stack, running_stack

MOST_FAILED_REQUESTS = 0.05


def run_experiment(design: Design, plan: Experiment) -> pd.DataFrame:
    """A row for each process at each step."""
    with (
        running_stack(plan.seed) as stack,
        visiting(stack.port, plan.visitors, plan.seed) as statuses,
    ):
        rows = pd.DataFrame(_follow_timetable(design, plan, stack))
    failed = statuses.total() - statuses[200]
    if failed > MOST_FAILED_REQUESTS * statuses.total():
        raise DetectlabError(
            f"the shop failed {failed} of {statuses.total()} requests in experiment {plan.number}; "
            "run the command again on an idle machine"
        )
    # Only the starting order matters, and the machine's own numbers wrap round.
    eldest = stack.tiers[TIERS[0]].process.pid
    started = sorted(rows["pid"].unique(), key=lambda pid: (pid < eldest, pid))
    numbers = {pid: number for number, pid in enumerate(started, 1)}
    for column in ("pid", "parent"):
        rows[column] = rows[column].map(numbers).fillna(0).astype(int)
    about = {"experiment": plan.number, "timing": plan.timing, "workload": plan.workload}
    labelled = rows.assign(**about, label=rows["step"] >= plan.onset)
    return labelled[[*about, "label", *rows]].sort_values(["pid", "step"], ignore_index=True)


def _follow_timetable(design: Design, plan: Experiment, stack: Stack) -> list[dict[str, Any]]:
    sampler, timetable = Sampler(stack), sched.scheduler()
    start = time.monotonic() + plan.warm_up
    rows: list[dict[str, Any]] = []

    def sample(step: int) -> None:
        began = time.monotonic() - start
        processes = sampler.sample()
        moment = {
            "step": step,
            "seconds": round(began, 4),
            "delay": round(began - step * design.interval, 4),
            "sampling_seconds": round(time.monotonic() - start - began, 4),
        }
        rows.extend(moment | process for process in processes if step >= 0)

    for step in range(-1, design.steps):  # step -1 only starts the clocks for CPU use
        timetable.enterabs(start + step * design.interval, 0, sample, (step,))
    for launch in plan.launches:
        timetable.enterabs(start + launch.second, 1, stack.tiers[launch.tier].launch, launch[2:])
    timetable.run()
    return rows
