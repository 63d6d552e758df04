"""`detectlab record`: runs the missing experiments, saving each as it ends, and joins them."""

import dataclasses
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from detectlab.errors import InputError
from detectlab.grids.recording.design import Design, experiment
from detectlab.grids.recording.experiment import run_experiment
from detectlab.grids.recording.programs import check_programs
from detectlab.grids.telemetry import read_telemetry, write_telemetry

FILE = "telemetry.parquet"


def record(out: Path, experiments: int, design: Design) -> Path:
    """Returns the joined file. Experiments that are already in ``out`` are kept."""
    parts = [out / f"experiment-{number:04}.parquet" for number in range(experiments)]
    _check_resumable(out, design)
    missing = [number for number, part in enumerate(parts) if not part.exists()]
    if missing:
        check_programs()
        out.mkdir(parents=True, exist_ok=True)  # fail before recording, not after
    for number in tqdm(missing, "recording", unit="experiment", disable=None):
        rows = run_experiment(design, experiment(design, number))
        write_telemetry(parts[number], rows, dataclasses.asdict(design))
    everything = map(read_telemetry, sorted(out.glob("experiment-*.parquet")))
    write_telemetry(out / FILE, pd.concat(everything), dataclasses.asdict(design))
    return out / FILE


def _check_resumable(out: Path, design: Design) -> None:
    earlier = min(out.glob("experiment-*.parquet"), default=None)
    if earlier is None and (out / FILE).exists():
        raise InputError(f"{out / FILE} exists and would be replaced; choose another --out")
    if earlier and (began := read_telemetry(earlier).attrs["design"]) != dataclasses.asdict(design):
        options = " ".join(f"--{name} {value}" for name, value in began.items())
        raise InputError(f"{out} was recorded with {options}; use those, or another --out")
