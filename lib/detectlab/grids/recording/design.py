"""The experiments of a recording. Everything here follows from the experiment's number."""

import math
import random
from dataclasses import dataclass
from typing import NamedTuple

from detectlab.grids.recording.jobs import CHORES, LOOK_ALIKES, WORKLOADS

TIERS = ("web", "app", "db")
INJECTED_TIER = "app"
# Of every 24 experiments, 16 follow the paper. The rest expose a model that reads the clock.
TIMINGS = ("half-way",) * 16 + ("random",) * 5 + ("never",) * 3
# How many routine jobs of each group run in a tier at an average moment.
ROUTINE = ((LOOK_ALIKES, 0.7), (CHORES, 0.8))
SHORTEST_JOB, LONGEST_JOB = 0.5, 5.0  # seconds; lengths are even on a log scale between them


@dataclass(frozen=True)
class Design:
    steps: int = 52  # grids in an experiment
    interval: float = 0.2  # seconds between them
    seed: int = 0


class Launch(NamedTuple):
    second: float  # since the first sample; negative during the warm-up
    tier: str
    command: str


class Experiment(NamedTuple):
    number: int
    timing: str
    workload: str  # "none" if never injected
    onset: int  # the first step after the injection; `steps` if there is none
    warm_up: float
    visitors: int
    launches: list[Launch]
    seed: int


def experiment(design: Design, number: int) -> Experiment:
    rng = random.Random(f"{design.seed}/{number}")
    length = design.steps * design.interval
    timing, turn = _timing(design.seed, number)
    workload = WORKLOADS[turn % len(WORKLOADS)]
    onset = {
        "half-way": design.steps // 2,
        "random": rng.randint(1, design.steps - 1),
        "never": design.steps,
    }[timing]
    # Servers of one age would make each of their counters a stopwatch, and so the label.
    warm_up = length * (0.05 + 1.6 * rng.random() ** 2.5)
    launches = _routine(-warm_up, length, rng)
    if timing != "never":
        second = (onset - 0.5) * design.interval
        launches.append(Launch(second, INJECTED_TIER, workload.command(length + 5, rng)))
    name = "none" if timing == "never" else workload.name
    visitors = rng.randint(3, 16)
    seed = rng.getrandbits(32)
    return Experiment(number, timing, name, onset, warm_up, visitors, sorted(launches), seed)


def _timing(seed: int, number: int) -> tuple[str, int]:
    """The timing, and a running count within it. Each round is shuffled against slow drift."""
    round_, place = divmod(number, len(TIMINGS))
    slot = random.Random(f"{seed}/round {round_}").sample(range(len(TIMINGS)), len(TIMINGS))[place]
    timing = TIMINGS[slot]
    return timing, round_ * TIMINGS.count(timing) + slot - TIMINGS.index(timing)


def _routine(start: float, end: float, rng: random.Random) -> list[Launch]:
    """Jobs arrive at random, at one rate throughout. Some are under way when the stack starts."""
    spread = LONGEST_JOB / SHORTEST_JOB
    mean_length = (LONGEST_JOB - SHORTEST_JOB) / math.log(spread)
    launches = []
    for tier in TIERS:
        for jobs, running in ROUTINE:
            arrival = start - LONGEST_JOB
            while (arrival := arrival + rng.expovariate(running / mean_length)) < end:
                second = max(arrival, start)
                left = arrival + SHORTEST_JOB * spread ** rng.random() - second
                if left > 0.1:
                    launches.append(Launch(second, tier, rng.choice(jobs).command(left, rng)))
    return launches
