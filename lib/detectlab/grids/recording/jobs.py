"""What runs beside the servers: routine jobs, and the harmless workloads that stand in for malware.

Every workload has a routine look-alike, which starts the same programs in the same folder.
"""

import random
import shlex
from typing import NamedTuple


class Job(NamedTuple):
    name: str
    folder: str
    script: str  # for bash; {n} is drawn anew for each run
    low: int = 0
    high: int = 0

    def command(self, seconds: float, rng: random.Random) -> str:
        """One line for a tier's shell. `timeout` ends the job even if the recorder is killed."""
        script = shlex.quote(self.script.replace("{n}", str(rng.randint(self.low, self.high))))
        return f"(cd {self.folder} && JOB={self.name} exec timeout {seconds:.2f} bash -c {script})"


def _loop(script: str) -> str:
    return f"while :; do {script}; done"


_CPU = "stress-ng -q --cpu 1 --cpu-load {n} --cpu-load-slice 20 --cpu-method"
_MEMORY = "stress-ng -q --vm 1 --vm-bytes {n}M --vm-method zero-one --vm-hang 1"
_ARCHIVE = "tar cf - . | gzip -{n} > ../backups/$$.tar.gz"
_HASH = "sha256sum $(printf '*/*.txt %.0s' {1..{n}})"
_MIRROR = "rsync -rI --bwlimit={n} ../documents/ copy/"
_POLL = 'curl -s --rate {n}/s "$SITE/%s?n=[1-500]"'

# From loud to faint.
WORKLOADS = (
    Job("cpu-hog", "scratch", _loop(f"{_CPU} int64"), 40, 95),
    Job("memory-hog", "scratch", _loop(_MEMORY), 48, 160),
    Job("bulk-compress", "documents", _loop(_ARCHIVE), 6, 9),
    Job("hash-loop", "uploads", _loop(_HASH), 10, 40),
    Job("file-sweep", "cache", _loop("find $(printf '.. %.0s' {1..{n}}) -size +99k"), 200, 900),
    Job("slow-copy", "mirror", _loop(_MIRROR), 100, 900),
    Job("poller", "spool", _loop(_POLL % "health/"), 4, 12),
    Job("log-watcher", "logs", _loop("tail -F access.log | grep --line-buffered id={n}"), 1, 9),
)

LOOK_ALIKES = (
    Job("cpu-test", "scratch", _loop(f"{_CPU} matrixprod"), 10, 60),
    Job("memory-test", "scratch", _loop(_MEMORY), 8, 64),
    Job("backup", "documents", _loop(f"{_ARCHIVE}; sleep 0.2"), 1, 6),
    Job("integrity-check", "uploads", _loop(f"{_HASH}; sleep 0.1"), 5, 20),
    Job("clean-up", "cache", _loop("find $(printf '.. %.0s' {1..{n}}) -mtime +7"), 50, 400),
    Job("deploy", "mirror", _loop(_MIRROR), 600, 4000),
    Job("health-check", "spool", _loop(_POLL % "catalogue/"), 1, 6),
    Job("log-alert", "logs", _loop("tail -F error.log | grep --line-buffered AH0{n}"), 1, 9),
)

CHORES = (
    Job("log-rotation", "logs", _loop("logrotate -f -s rotated ../logrotate.conf")),
    Job("log-report", "reports", _loop("sort ../documents/{n}/* | uniq -c; sleep 0.3"), 0, 9),
    Job("database-dump", "backups", _loop("$DUMP | xz -{n} > $$.sql.xz; sleep 0.4"), 0, 2),
    Job("newsletter", "mail", _loop("php -n -r 'for (;;) usleep({n});'"), 2000, 50000),
)

FOLDERS = sorted({job.folder for job in (*WORKLOADS, *LOOK_ALIKES, *CHORES)})
