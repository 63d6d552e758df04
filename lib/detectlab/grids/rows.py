"""Which row of a grid each process gets, and how the rows are related by structure."""

import numpy as np
import pandas as pd

from detectlab.errors import InputError

PROCESS = ["experiment", "pid", "name"]  # a process that execs another program counts as new
STRUCTURAL = ("alphanumeric", "tier-pid", "pid-tier", "parent-child", "sibling")


def roles(table: pd.DataFrame) -> pd.Series:
    """A name such as ``app/gzip#1`` that means the same in every experiment.

    Process numbers do not. Among running namesakes in its tier, a process takes the lowest free
    number, and keeps it for life.
    """
    family = table["tier"].astype(str) + "/" + table["name"].astype(str)
    return family + "#" + seats(table, family).astype(str)


def seats(table: pd.DataFrame, bench: pd.Series) -> pd.Series:
    """For each sample, the lowest seat on its process's bench that was free when it started."""
    processes = table.assign(bench=bench).groupby([*PROCESS, "bench"], sort=False, observed=True)
    lives = processes["step"].agg(["min", "max"]).reset_index()
    lives = lives.sort_values(["min", "pid", "name"])
    taken_until: dict[tuple[object, str], list[int]] = {}
    seat_of = np.zeros(len(lives), int)
    fields = lives[["experiment", "bench", "min", "max"]].itertuples(name=None)
    for process, experiment, own_bench, first, last in fields:
        taken = taken_until.setdefault((experiment, own_bench), [])
        seat = next((seat for seat, until in enumerate(taken) if until < first), len(taken))
        taken[seat : seat + 1] = [last]
        seat_of[process] = seat
    return pd.Series(seat_of[processes.ngroup()], table.index)


def describe_roles(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """The ``most`` commonest roles, by tier and starting order, each with its usual parent."""
    table = table.assign(role=roles(table))
    moment = ["experiment", "step"]
    parents = table[[*moment, "pid", "role"]].set_axis([*moment, "parent", "parent_role"], axis=1)
    table = table[[*moment, "role", "tier", "name", "pid", "parent"]].merge(parents, how="left")
    described = (
        table.fillna({"parent_role": ""})
        .groupby("role")
        .agg(
            tier=("tier", "first"),
            name=("name", "first"),
            pid=("pid", "median"),
            parent=("parent_role", lambda parents: parents.mode().iloc[0]),
            samples=("pid", "size"),
        )
    )
    return described.nlargest(most, "samples").sort_values(["tier", "pid", "role"])


def structural_order(described: pd.DataFrame, scheme: str) -> list[int]:
    """An order of `describe_roles`' rows that needs no statistics."""
    if scheme not in STRUCTURAL:
        raise InputError(f"no structural order is {scheme!r}; choose from {', '.join(STRUCTURAL)}")
    lineage = [_lineage(described, role) for role in described.index]
    # Each of the paper's machines numbers its own processes, so equal numbers interleave the tiers.
    own_pid = described.groupby("tier")["pid"].rank(method="first")
    keys: dict[str, list] = {
        "alphanumeric": list(zip(described["name"], described["tier"], own_pid, strict=True)),
        "tier-pid": list(zip(described["tier"], own_pid, strict=True)),
        "pid-tier": list(zip(own_pid, described["tier"], strict=True)),
        "parent-child": lineage,
        "sibling": [(len(line), line) for line in lineage],
    }
    return sorted(range(len(described)), key=keys[scheme].__getitem__)


def _lineage(described: pd.DataFrame, role: str) -> list[int]:
    """The rows from the eldest ancestor down to this one."""
    line: list[int] = []
    while role in described.index and (row := described.index.get_loc(role)) not in line:
        line.insert(0, row)
        role = described.at[role, "parent"]
    return line
