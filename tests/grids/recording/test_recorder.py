"""The recorder against the real servers, where their packages are installed."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from detectlab.errors import DetectlabError, InputError
from detectlab.grids import moments, read_telemetry
from detectlab.grids.recording import programs, stack
from detectlab.grids.recording.design import Design
from detectlab.grids.recording.recorder import record
from detectlab.grids.telemetry import METRICS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="recording needs Linux")
needs_servers = pytest.mark.skipif(
    bool(programs.missing_packages()), reason="the recorder's Debian packages are not installed"
)
SHORT = Design(steps=8, interval=0.3)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@needs_servers
def test_it_records_its_own_processes_only_and_resumes(tmp_path):
    bystander = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    record(tmp_path, 1, SHORT)
    bystander.communicate()
    first = (tmp_path / "experiment-0000.parquet").stat().st_mtime_ns
    rows = read_telemetry(record(tmp_path, 2, SHORT))

    assert (tmp_path / "experiment-0000.parquet").stat().st_mtime_ns == first
    assert len(moments(rows)) == 16
    assert {"apache2", "mariadbd"} <= set(rows["name"]) and "cat" not in set(rows["name"])
    assert rows[list(METRICS)].notna().all(axis=None)
    assert not rows["cwd"].str.contains("^/|detectlab").any()
    assert rows.loc[rows["job"] == rows["workload"], "label"].unique().tolist() == [True]
    with pytest.raises(InputError, match=r"--steps 8 --interval 0\.3 --seed 0"):
        record(tmp_path, 3, Design())


@needs_servers
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_servers_listen_on_loopback_and_end_with_the_recorder(tmp_path, ending):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        command = [Path(sys.executable).with_name("detectlab"), "record", "--out", tmp_path]
        recorder = psutil.Popen(
            command,
            env=os.environ | {"TMPDIR": scratch},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            eventually(
                lambda: any(
                    log.stat().st_size for log in Path(scratch).glob("*/web/logs/access.log")
                )
            )
            time.sleep(1)  # jobs are under way
            started = recorder.children(recursive=True)
            pids = {process.pid for process in started}
            listening = [
                c for c in psutil.net_connections() if c.status == "LISTEN" and c.pid in pids
            ]
        finally:
            recorder.send_signal(ending)
        assert recorder.wait(30) != 0
        assert len(started) > 20
        assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"] * 2
        eventually(lambda: not any(map(is_alive, started)), 10)
        assert not list(tmp_path.iterdir())
        assert ending == signal.SIGKILL or not list(Path(scratch).iterdir())


@needs_servers
def test_a_server_that_will_not_start_is_reported(tmp_path, monkeypatch):
    monkeypatch.setitem(stack.SERVERS, "db", "mariadbd --no-defaults --version >&2; false")
    monkeypatch.setattr(stack, "START_SECONDS", 1)
    with pytest.raises(DetectlabError, match="did not answer"):
        record(tmp_path, 1, SHORT)


def test_a_missing_package_gets_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(programs.PACKAGES, "no-such-program", "its-package")
    with pytest.raises(DetectlabError, match=r"apt-get install .*its-package"):
        record(tmp_path / "new", 1, SHORT)
    assert not (tmp_path / "new").exists()


def test_an_earlier_recording_is_not_replaced(tmp_path):
    (tmp_path / "telemetry.parquet").write_text("mine")
    with pytest.raises(InputError, match="would be replaced"):
        record(tmp_path, 1, SHORT)
    assert (tmp_path / "telemetry.parquet").read_text() == "mine"
