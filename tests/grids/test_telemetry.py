"""The bundled recording keeps its data card's promises, and the format is guarded."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from detectlab import InputError, datasets
from detectlab.grids import GridLayout, moments, read_telemetry
from detectlab.grids.leaks import best_cell, cell_aucs
from detectlab.grids.recording.design import Design, experiment
from detectlab.grids.recording.jobs import LOOK_ALIKES, WORKLOADS
from detectlab.grids.study.data import PROTOCOLS, counted, protocol_table
from detectlab.grids.telemetry import DATASET, write_telemetry
from process_tables import process


def test_it_is_large_enough_and_small_enough(telemetry):
    assert telemetry["experiment"].nunique() >= 114
    assert len(moments(telemetry)) >= 6000
    assert datasets.locate(DATASET)[0].stat().st_size < 15e6


def test_it_is_what_the_recorders_design_gives(telemetry):
    design = Design(**telemetry.attrs["design"])
    for number, own in moments(telemetry).groupby("experiment"):
        plan = experiment(design, number)
        assert set(zip(own["timing"], own["workload"], strict=True)) == {plan[1:3]}
        assert own["label"].tolist() == [step >= plan.onset for step in range(design.steps)]


def test_the_label_says_when_the_workload_really_ran(telemetry):
    running = (telemetry["job"] == telemetry["workload"]).groupby(
        [telemetry["experiment"], telemetry["step"]]
    )
    assert (running.any().to_numpy() == moments(telemetry)["label"]).mean() > 0.998


@pytest.mark.parametrize(("workload", "twin"), [*zip(WORKLOADS, LOOK_ALIKES, strict=True)])
def test_a_workloads_programs_also_run_in_benign_grids(telemetry, workload, twin):
    app = telemetry[telemetry["tier"] == "app"]
    benign = app[~app["label"] & (app["job"] == twin.name)]
    assert set() < set(app.loc[app["job"] == workload.name, "name"]) <= set(benign["name"])


def test_it_holds_no_paths_or_names_of_the_machine(telemetry):
    assert telemetry["cwd"].str.fullmatch(r"(web|app|db)(/[a-z]+|/\d)*|elsewhere").all()
    texts = {"timing", "workload", "tier", "name", "job", "status", "cwd"}
    assert set(telemetry.select_dtypes(exclude=["number", bool])) == texts


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_single_cell_gives_the_label_away(telemetry, protocol):
    table = protocol_table(telemetry, protocol)
    table = table[counted(table, protocol)]
    assert best_cell(GridLayout().fit_transform(table), moments(table)["label"]).auc < 0.85


def test_the_samplers_delay_does_not_predict_the_label(telemetry):
    about = moments(telemetry)
    assert roc_auc_score(about["label"], about["delay"]) == pytest.approx(0.5, abs=0.05)


def test_cell_areas_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    grids, labels = rng.choice([np.nan, 0, 0.5, 1], (40, 2, 3)), rng.random(40) < 0.4
    areas = np.apply_along_axis(lambda x: roc_auc_score(labels, x), 0, np.nan_to_num(grids, nan=-1))
    np.testing.assert_allclose(cell_aucs(grids, labels), np.maximum(areas, 1 - areas))


def test_a_recording_reads_back_as_written(tmp_path):
    rows = process(1, "a", [0, 1], read_chars=[10**12, 10**12 + 1])
    write_telemetry(tmp_path / "r.parquet", rows, {"seed": 1})
    pd.testing.assert_frame_equal(read_telemetry(tmp_path / "r.parquet"), rows)


def marked(version):
    rows = process(1, "a", [0])
    rows.attrs = {"telemetry_format": version}
    return rows.to_parquet()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a whole Parquet file"),
        (b"step,pid\n0,1\n", "not a whole Parquet file"),
        (marked(1)[:-20], "not a whole Parquet file"),
        (process(1, "a", [0]).to_parquet(), "not a recording"),
        (marked(2), "format 2"),
    ],
    ids=["empty", "csv", "cut short", "another table", "newer"],
)
def test_other_files_are_refused_by_name(tmp_path, content, cause):
    (tmp_path / "r.parquet").write_bytes(content)
    with pytest.raises(InputError, match=rf"r\.parquet: .*{cause}"):
        read_telemetry(tmp_path / "r.parquet")
