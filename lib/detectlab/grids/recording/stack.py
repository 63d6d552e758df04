"""Starts Apache, PHP and MariaDB on loopback, and ends them and everything that they started."""

import contextlib
import http.client
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from detectlab.errors import DetectlabError
from detectlab.grids.recording import programs
from detectlab.grids.recording.design import TIERS
from detectlab.grids.recording.load import LOOPBACK, get
from detectlab.grids.recording.shop import furnish

NOBODY = 65534
START_SECONDS = 30
_APACHE = 'apache2 -f "$HOME/apache.conf" -D FOREGROUND -D'
SERVERS = {
    "web": f"{_APACHE} web",
    "app": f"{_APACHE} app",
    # The socket is in a folder that only we can enter, so the database needs no accounts.
    "db": 'mariadbd --no-defaults --datadir="$HOME/data" --socket="$SOCKET" --skip-networking '
    '--skip-grant-tables --init-file="$HOME/shop.sql" --innodb-log-file-size=8M '
    '--innodb-buffer-pool-size=32M --log-error="$HOME/logs/error.log"',
}


class Tier:
    """A shell that starts a server and, as cron would, jobs. It stands for one virtual machine."""

    def __init__(self, home: Path, variables: dict[str, str]) -> None:
        as_nobody: dict[str, Any] = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        self.shell = subprocess.Popen(
            ["nice", "-n", "19", "bash"],  # the sampler must never wait for what it measures
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd=home,
            env={"PATH": programs.PATH, "HOME": str(home), "TMPDIR": str(home), **variables},
            start_new_session=True,
            **(as_nobody if os.geteuid() == 0 else {}),
        )
        self.process = psutil.Process(self.shell.pid)
        # If the recorder is killed outright, the shell's input ends and it clears up alone.
        self._send("trap 'kill $(jobs -p); kill -KILL 0' EXIT")

    def launch(self, command: str) -> None:
        self._send(f"{command} &")

    def stop(self) -> None:
        """Freezes each process before looking for its children, so that none can slip away."""
        frozen: set[psutil.Process] = set()
        try:
            while running := {self.process, *self.process.children(recursive=True)} - frozen:
                frozen |= running
                _signal(running, signal.SIGSTOP)
        finally:  # a second Ctrl-C must not leave them frozen
            _signal(frozen, signal.SIGKILL)
        self.shell.communicate()

    def _send(self, line: str) -> None:
        assert self.shell.stdin
        self.shell.stdin.write(f"{line}\n".encode())


class Stack(NamedTuple):
    root: Path
    port: int
    tiers: dict[str, Tier]


@contextlib.contextmanager
def running_stack(seed: int) -> Iterator[Stack]:
    """A new shop in a temporary folder, which already answers."""
    with contextlib.ExitStack() as cleanup:
        folder = tempfile.TemporaryDirectory(prefix="detectlab-", ignore_cleanup_errors=True)
        root = Path(cleanup.enter_context(folder)).resolve()
        furnish(root, seed)
        if os.geteuid() == 0:
            for path in (root, *root.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
        ports = _free_ports()
        stack = Stack(root, ports["web"], {})
        for name in TIERS:
            tier = stack.tiers[name] = Tier(root / name, _variables(root, ports, name))
            cleanup.callback(tier.stop)
            tier.launch(f"JOB=server {SERVERS[name]} 2>> logs/error.log")
        _wait_for_the_shop(stack)
        yield stack


def _variables(root: Path, ports: dict[str, int], tier: str) -> dict[str, str]:
    return {
        "PORT": str(ports[tier]),
        "APP_PORT": str(ports["app"]),
        "SITE": f"http://{LOOPBACK}:{ports['web']}",
        "SOCKET": str(root / "db" / "socket"),
        "DUMP": "mariadb-dump --no-defaults --socket=../../db/socket --skip-lock-tables shop",
        "MODULES": str(programs.APACHE_MODULES),
        "PHP_MODULE": str(programs.php_module()),
    }


def _free_ports() -> dict[str, int]:
    with contextlib.ExitStack() as held:
        sockets = {tier: held.enter_context(socket.create_server((LOOPBACK, 0))) for tier in TIERS}
        return {tier: bound.getsockname()[1] for tier, bound in sockets.items()}


def _wait_for_the_shop(stack: Stack) -> None:
    deadline = time.monotonic() + START_SECONDS
    # Apache writes its pid file once it owns its port; until then, the port is not ours to call.
    needed = [stack.root / name for name in ("web/apache.pid", "app/apache.pid", "db/socket")]
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError, http.client.HTTPException):
            if all(path.exists() for path in needed) and get(stack.port, "/checkout/") == 200:
                return
        time.sleep(0.05)
    logs = {tier: (stack.root / tier / "logs" / "error.log").read_text() for tier in TIERS}
    said = "; ".join(f"{tier}: {log.splitlines()[-1]}" for tier, log in logs.items() if log)
    raise DetectlabError(f"the servers did not answer within {START_SECONDS} s ({said})")


def _signal(processes: set[psutil.Process], number: int) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.send_signal(number)
