import random
import subprocess
from collections import Counter

import numpy as np
import pytest

from detectlab.grids.recording import load
from detectlab.grids.recording.design import Design, experiment
from detectlab.grids.recording.jobs import CHORES, LOOK_ALIKES, WORKLOADS

PLANS = [experiment(Design(), number) for number in range(120)]


def test_most_inject_half_way_and_the_workloads_take_turns():
    assert Counter(plan.timing for plan in PLANS) == {"half-way": 80, "random": 25, "never": 15}
    halves = [plan for plan in PLANS if plan.timing == "half-way"]
    assert Counter(plan.workload for plan in halves) == {job.name: 10 for job in WORKLOADS}
    assert {plan.onset for plan in halves} == {26}


def test_an_experiment_follows_from_its_number_and_the_seed():
    assert experiment(Design(), 7) == PLANS[7] != experiment(Design(seed=1), 7)


def test_routine_jobs_start_as_often_after_the_injection_as_before():
    names = [f"JOB={job.name} " for job in WORKLOADS]
    launches = [launch for plan in PLANS for launch in plan.launches if launch.second >= 0]
    routine = [x.second for x in launches if not any(name in x.command for name in names)]
    assert np.mean(np.array(routine) < 5.2) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("job", [*WORKLOADS, *LOOK_ALIKES, *CHORES], ids=lambda job: job.name)
def test_every_job_is_valid_bash_with_a_time_limit(job):
    command = job.command(2, random.Random(0))
    assert "timeout 2.00 " in command
    for script in (command, job.script.replace("{n}", "1")):
        subprocess.run(["bash", "-n", "-c", script], check=True)


def test_spells_of_load_are_pareto_and_bounded():
    rng = random.Random(0)
    spells = np.array([load.spell(rng) for _ in range(20_000)])
    assert (spells.min() >= load.SHORTEST_SPELL, spells.max()) == (True, load.LONGEST_SPELL)
    assert (spells > 4 * load.SHORTEST_SPELL).mean() == pytest.approx(4**-1.5, abs=0.01)
