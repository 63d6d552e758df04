import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectlab import InputError
from detectlab.grids import GridLayout, as_rates, moments, split_by_experiment
from detectlab.grids.rows import roles
from process_tables import process, table


def cells(layout, samples, row, column):
    grids = layout.transform(samples)
    return grids[:, layout.row_names_.index(row), layout.column_names_.index(column)]


def test_a_process_keeps_its_row_and_a_freed_row_is_used_again():
    samples = table(
        process(7, "gzip", [0, 1]), process(8, "gzip", [1, 2, 3]), process(9, "gzip", [3])
    )
    assert roles(samples).str[-1].tolist() == list("001110")
    layout = GridLayout().fit(samples)
    assert np.isnan(cells(layout, samples, "app/gzip#0", "threads")).tolist() == [0, 0, 1, 0]


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 6), st.integers(1, 4)), min_size=1)
)
def test_no_two_processes_share_a_row_at_one_moment(lives):
    samples = table(
        *(process(pid, name, range(at, at + n)) for pid, (name, at, n) in enumerate(lives, 1))
    )
    layout = GridLayout().fit(process(1, "a", [0]))
    placed = samples.assign(row=layout.row_of(samples))
    assert not placed.duplicated(["step", "row"]).any()
    assert (placed.groupby("pid")["row"].nunique() == 1).all()
    assert np.isfinite(layout.transform(samples)[:, :, 0]).sum() == len(samples)


def test_unknown_processes_take_the_spare_rows_until_none_is_left():
    layout = GridLayout(rows=3, spare_rows=2).fit(process(1, "known", [0]))
    samples = table(*(process(pid, name, [0]) for pid, name in enumerate(["x", "known", "y", "z"])))
    assert layout.row_of(samples).tolist() == [1, 0, 2, -1]


def test_categories_are_one_hot_with_a_column_for_the_unseen():
    layout = GridLayout().fit(process(1, "a", [0, 1], status=["running", "sleeping"]))
    later = process(1, "a", [0, 1], status=["running", "stopped"])
    assert cells(layout, later, "app/a#0", "status=running").tolist() == [1, 0]
    assert cells(layout, later, "app/a#0", "status=*").tolist() == [0, 1]


def test_values_are_scaled_by_the_training_range_and_stay_within_it():
    layout = GridLayout().fit(process(1, "a", [0, 1, 2], memory_rss=[10, 10, 1e12]))
    later = process(1, "a", range(4), memory_rss=[0, 1e6, 1e12, 1e15])
    expected = [0, np.log1p(1e5) / np.log1p(1e11), 1, 1]
    assert cells(layout, later, "app/a#0", "memory_rss") == pytest.approx(expected)


def test_the_order_of_the_tables_lines_does_not_matter(telemetry):
    samples = telemetry[telemetry["experiment"] < 2]
    shuffled = samples.sample(frac=1, random_state=0)
    np.testing.assert_array_equal(*(GridLayout().fit_transform(t) for t in (samples, shuffled)))


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("alphanumeric", "abcxyz"),
        ("tier-pid", "zbcayx"),
        ("pid-tier", "zybxca"),
        ("parent-child", "zbacyx"),
        ("sibling", "zybcxa"),
    ],
)
def test_structural_orders(scheme, expected):
    family = [(1, "z", 0, "app"), (2, "y", 0, "web"), (3, "b", 1, "app")]
    family += [(4, "c", 1, "app"), (5, "a", 3, "app"), (6, "x", 2, "web")]
    samples = table(*(process(p, n, [0], parent=up, tier=t) for p, n, up, t in family))
    layout = GridLayout(rows=7, spare_rows=1).fit(samples)
    order = layout.structural_order(scheme)
    assert "".join(layout.row_names_[row][4] for row in order[:6]) == expected
    assert order[6] == 6


def test_counters_become_rates_and_other_metrics_stay():
    samples = table(
        process(1, "old", [0, 1, 3], read_chars=[1000, 1010, 1040], threads=[4, 5, 6]),
        process(2, "new", [2, 3], read_chars=[7, 9]),
        process(1, "old", [0, 1], experiment=1, read_chars=[5, 6]),
    )
    rates = as_rates(samples)
    assert rates["read_chars"].tolist() == [20, 30, 14, 4, 2]
    assert rates["threads"].tolist() == [5, 6, 1, 1, 1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda t: t.drop(columns=["threads", "pid"]), "lacks the columns pid, threads"),
        (lambda t: table(t, t), "two samples"),
        (lambda t: t.assign(name=None), "every sample needs"),
        (lambda t: t.assign(threads="many"), "threads"),
        (lambda t: t.iloc[:0], "expected a table"),
    ],
)
def test_a_bad_table_is_refused(damage, cause):
    with pytest.raises(InputError, match=cause):
        GridLayout().fit(damage(process(1, "a", [0, 1])))


def test_the_split_is_60_20_20_by_experiment_with_every_kind_in_every_part(telemetry):
    parts = [moments(part).drop_duplicates("experiment") for part in split_by_experiment(telemetry)]
    assert [len(part) for part in parts] == [72, 24, 24]
    assert pd.concat(parts)["experiment"].is_unique
    assert all(p["workload"].nunique() == 9 and p["timing"].nunique() == 3 for p in parts)
    other = split_by_experiment(telemetry, seed=1).test
    assert set(other["experiment"]) != set(parts[2]["experiment"])


def test_too_few_experiments_cannot_be_split():
    with pytest.raises(InputError, match="at least 5 experiments, not 1"):
        split_by_experiment(process(1, "a", [0]))
