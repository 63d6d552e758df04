"""A recording on disk: one Parquet file, with a row for each process at each step."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from detectlab import paths
from detectlab.datasets import locate
from detectlab.errors import InputError
from detectlab.files import write_whole

FORMAT = 1
DATASET = "lamp-telemetry"

CATEGORIES = ("status", "cwd")
# Totals since the process began. They only ever grow.
COUNTERS = (
    *("cpu_user", "cpu_system", "cpu_children_user", "cpu_children_system"),
    *("voluntary_switches", "involuntary_switches"),
    *("read_requests", "write_requests", "read_bytes", "write_bytes", "read_chars", "write_chars"),
)
METRICS = (  # in the order of the paper's Table 1
    *CATEGORIES,
    "cpu_percent",
    *COUNTERS,
    *("memory_swap", "memory_pss", "memory_rss", "memory_uss", "memory_vms", "memory_dirty"),
    *("memory_data", "memory_text", "memory_lib", "memory_shared"),
    *("threads", "open_files", "gid_real", "gid_saved", "gid_effective"),
)


def read_telemetry(path: paths.PathLike | None = None) -> pd.DataFrame:
    """A file that `detectlab record` wrote; by default, the book's own recording."""
    file = locate(DATASET)[0] if path is None else Path(path)
    if not file.is_file():
        raise InputError(f"{file}: no such file")
    try:
        rows = pd.read_parquet(file)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file}: not a whole Parquet file") from error
    if "telemetry_format" not in rows.attrs:
        raise InputError(f"{file}: not a recording; `detectlab record` makes one")
    if (found := rows.attrs["telemetry_format"]) > FORMAT:
        raise InputError(f"{file}: stored in format {found}, which needs a newer detectlab")
    return rows


def write_telemetry(path: Path, rows: pd.DataFrame, design: dict[str, Any]) -> None:
    rows = rows.reset_index(drop=True)
    rows.attrs = {"telemetry_format": FORMAT, "design": design}
    # Within a process, a counter's steps are far smaller than its values.
    deltas = dict.fromkeys(set(rows.select_dtypes(int)) & set(COUNTERS), "DELTA_BINARY_PACKED")
    content = rows.to_parquet(
        compression="zstd",
        compression_level=15,
        use_dictionary=[column for column in rows if column not in deltas],
        column_encoding=deltas,
    )
    write_whole(path, content)
