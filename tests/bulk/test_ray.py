"""`ds-wsd bulk` on a real Ray, on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from spacy_ds_wsd.bulk.ray_session import ray_session

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def start(*args):
    return subprocess.Popen(
        [sys.executable, "-m", "spacy_ds_wsd", *map(str, args)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs start with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def writer_of(folder, family):
    """The process that has a draft open."""
    import psutil  # which Ray brings

    for process in family.children(recursive=True):
        with suppress(psutil.Error):
            if any(file.path.startswith(str(folder)) for file in process.open_files()):
                return process


def test_a_killed_worker_and_an_interrupted_run_lose_and_repeat_nothing(
    ray_extra, cli, sample, sample_model, tmp_path
):
    import ray  # noqa: F401

    psutil = pytest.importorskip("psutil")
    source, output = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    expected = {}
    for name, copies in {"a.jsonl": 22, "b.jsonl": 21, "c.jsonl": 20, "d.jsonl": 1}.items():
        lines = [{"id": f"{name}{n}", "text": one["text"]} for n, one in enumerate(sample * copies)]
        (source / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
        expected[name] = cli("tag", source / name, "--model", sample_model, "--format", "jsonl").out
    with (source / "d.jsonl").open("a") as stream:
        stream.write('{"text": 5}\n')
    command = "bulk", source, "-o", output, "--model", sample_model

    def written():
        return {path.name: path.read_text("utf-8") for path in output.glob("*.jsonl")}

    run = start(*command, "--workers", 1)
    family = psutil.Process(run.pid)
    try:
        drafts = output / ".drafts" / "a.jsonl"
        wait_for(lambda: drafts.exists() and writer_of(drafts, family), run).kill()
        assert "a.jsonl" not in written()
        processes = family.children(recursive=True)
        sockets = [one for p in processes for one in sockets_of(p, psutil)]
        ends = {end.ip for one in sockets for end in (one.laddr, one.raddr) if end}
        assert ends and ends <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
        # The dashboard's head process is what asks the clouds' metadata addresses.
        assert not any("dashboard.py" in " ".join(command_of(p, psutil)) for p in processes)
        wait_for((output / ".receipts" / "a.jsonl.json").exists, run)
        run.send_signal(signal.SIGINT)
        out, err = run.communicate(timeout=120)
    finally:
        run.kill()
    assert (run.returncode, out) == (130, ""), err
    assert "Traceback" not in err
    assert "a.jsonl" in written()
    assert written().items() < expected.items()
    first_written = (output / "a.jsonl").stat().st_mtime_ns

    # The rerun joins a cluster by its address. It inherits the session's loopback setting.
    with ray_session(cpus=2) as cluster:
        run = start(*command, "--address", cluster.get_runtime_context().gcs_address)
        try:
            out, err = run.communicate(timeout=300)
        finally:
            run.kill()
    assert (run.returncode, out) == (3, ""), err
    assert f"d.jsonl:{len(sample) + 1}" in err
    assert written() == expected
    assert (output / "a.jsonl").stat().st_mtime_ns == first_written
    assert json.loads((output / "_rejected" / "d.jsonl.log").read_text())["record"] == '{"text": 5}'
    assert not (output / ".drafts").exists()

    again = cli(*command)
    assert (again.code, "Tagged 0 file(s) and skipped 4" in again.err) == (3, True)


def test_a_killed_run_leaves_no_process(ray_extra, sample, sample_model, tmp_path):
    import ray  # noqa: F401

    psutil = pytest.importorskip("psutil")
    (source := tmp_path / "a.jsonl").write_text(f"{json.dumps(sample[0])}\n" * 10_000)
    with start("bulk", source, "-o", tmp_path / "out", "--model", sample_model) as run:
        family = psutil.Process(run.pid)

        def once_a_worker_runs():
            processes = family.children(recursive=True)
            commands = ("".join(command_of(one, psutil)) for one in processes)
            return any(command.startswith("ray::IDLE") for command in commands) and processes

        try:
            processes = wait_for(once_a_worker_runs, run)
        finally:
            run.kill()
    deadline = time.monotonic() + 20
    # One that has ended, but is not yet reaped, has no command.
    while (left := [p for p in processes if command_of(p, psutil)]) and time.monotonic() < deadline:
        time.sleep(0.1)
    for process in left:
        process.kill()
    assert left == []


def sockets_of(process, psutil):
    with suppress(psutil.NoSuchProcess):
        return process.net_connections("inet")
    return []


def command_of(process, psutil):
    with suppress(psutil.NoSuchProcess):
        return process.cmdline()
    return []
