"""Reads the paper's Table 1 from the processes of one stack, and from no others."""

import contextlib
from pathlib import Path
from typing import Any

import psutil

from detectlab.grids.recording.stack import Stack

# psutil's call, then our column for each field of its answer.
FIELDS = {
    "cpu_times": {
        "user": "cpu_user",
        "system": "cpu_system",
        "children_user": "cpu_children_user",
        "children_system": "cpu_children_system",
    },
    "num_ctx_switches": {
        "voluntary": "voluntary_switches",
        "involuntary": "involuntary_switches",
    },
    "io_counters": {
        "read_count": "read_requests",
        "write_count": "write_requests",
        "read_bytes": "read_bytes",
        "write_bytes": "write_bytes",
        "read_chars": "read_chars",
        "write_chars": "write_chars",
    },
    "memory_full_info": {
        field: f"memory_{field}"
        for field in ("swap", "pss", "rss", "uss", "vms", "dirty", "data", "text", "lib", "shared")
    },
    "gids": {field: f"gid_{field}" for field in ("real", "saved", "effective")},
}


class Sampler:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        # psutil measures CPU use between two calls on one object.
        self.known: dict[psutil.Process, psutil.Process] = {}
        self.jobs: dict[int, str] = {}

    def sample(self) -> list[dict[str, Any]]:
        """A row for each running process. One that ends while it is being read is left out."""
        rows = []
        for name, tier in self.stack.tiers.items():
            for found in (tier.process, *tier.process.children(recursive=True)):
                process = self.known.setdefault(found, found)
                with contextlib.suppress(psutil.Error), process.oneshot():
                    rows.append({"tier": name, **self._identity(process), **self._metrics(process)})
        return rows

    def _identity(self, process: psutil.Process) -> dict[str, Any]:
        pid, parent = process.pid, process.ppid()
        if not self.jobs.get(pid):  # parents come first; a job's name appears once it has exec'd
            self.jobs[pid] = self.jobs.get(parent) or process.environ().get("JOB", "")
        job = self.jobs[pid] or "scheduler"
        return {"name": process.name(), "pid": pid, "parent": parent, "job": job}

    def _metrics(self, process: psutil.Process) -> dict[str, Any]:
        folder, root = Path(process.cwd()), self.stack.root
        row = {
            "status": process.status(),
            "cwd": str(folder.relative_to(root)) if folder.is_relative_to(root) else "elsewhere",
            "cpu_percent": process.cpu_percent(),
        }
        for call, columns in FIELDS.items():
            answer = getattr(process, call)()
            row |= {column: getattr(answer, field) for field, column in columns.items()}
        return row | {"threads": process.num_threads(), "open_files": process.num_fds()}
