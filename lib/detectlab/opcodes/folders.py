"""Reading a folder of programs, in which one bad file costs only itself."""

from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from detectlab.errors import InputError
from detectlab.opcodes.mnemonics import PACKED, disassemble
from detectlab.opcodes.pe import ProgramError
from detectlab.paths import PathLike

COLUMNS = ["file", "status", "cause", "bits", "decoded", "opcodes"]
_WORTH_WORKERS = 32 * 2**20  # fewer bytes are read before a worker has started


def read_programs(folder: PathLike, workers: int | None = None) -> pd.DataFrame:
    """A row for every file under ``folder``. One without mnemonics has None, and a cause."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder")
    files = sorted(path for path in folder.rglob("*") if not path.is_dir())
    if not files:
        raise InputError(f"{folder}: holds no files")
    if workers is None:
        large = sum(file.stat().st_size for file in files if file.is_file()) > _WORTH_WORKERS
        workers = joblib.cpu_count() if large else 1
    rows = joblib.Parallel(workers)(joblib.delayed(_row)(folder, file) for file in files)
    return pd.DataFrame(rows, columns=COLUMNS).astype({"bits": "Int64"})


def _row(folder: Path, file: Path) -> dict[str, Any]:
    name = {"file": file.relative_to(folder).as_posix()}
    try:
        found = disassemble(file)
    except ProgramError as error:
        return name | {"status": error.status, "cause": error.cause, "opcodes": None}
    status, cause = ("packed", PACKED) if found.likely_packed else ("ok", "")
    return name | {"status": status, "cause": cause} | found._asdict()
