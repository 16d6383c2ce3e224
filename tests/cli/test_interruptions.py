"""Signals, a full disk and a closed pipe, in real processes."""

import os
import shutil
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

from spacy_ds_wsd import SenseDisambiguator

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
COMMAND = [sys.executable, "-m", "spacy_ds_wsd"]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def retrain(root, sample_model, tmp_path):
    """The arguments that train over an earlier model, which must be there unchanged at the end."""
    shutil.copytree(sample_model, tmp_path / "model")
    before = contents(tmp_path)
    yield ["train", root / "assets" / "sample.jsonl", "--config", "paper", "-o", tmp_path / "model"]
    assert contents(tmp_path) == before


@pytest.fixture
def tagging(sample_model, tmp_path):
    """Starts tagging far more than a pipe holds, and waits for the first line."""
    (tmp_path / "in.txt").write_text("The bank of the river.\n" * 30_000)
    started = []

    def start(processes):
        arguments = ["--model", sample_model, "--format", "jsonl", "--processes", str(processes)]
        command = [*COMMAND, "tag", tmp_path / "in.txt", *arguments]
        started.append(subprocess.Popen(command, stdout=PIPE, stderr=PIPE, start_new_session=True))
        assert b"river" in started[0].stdout.readline()
        return started[0]

    yield start
    started[0].kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("step", ["fit", "to_disk"])
def test_a_signal_keeps_the_previous_model(cli, retrain, monkeypatch, step, number):
    real = getattr(SenseDisambiguator, step)

    def interrupted(*args, **kwargs):
        real(*args, **kwargs)
        signal.raise_signal(number)

    monkeypatch.setattr(SenseDisambiguator, step, interrupted)
    # A shell's background jobs start with Ctrl-C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert cli(*retrain).code == 128 + number
    finally:
        signal.signal(signal.SIGINT, previous)


def test_a_full_disk_keeps_the_previous_model(retrain):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = subprocess.run([*COMMAND, *retrain], preexec_fn=limit, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "Error: File too large\n")


@pytest.mark.parametrize("processes", [1, 2])
def test_a_closed_pipe_ends_quietly(tagging, processes):
    process = tagging(processes)
    process.stdout.close()
    assert process.communicate(timeout=120)[1] == b""


def test_killing_the_command_leaves_no_workers(tagging):
    process = tagging(2)
    process.kill()
    # Workers hold these pipes, which therefore close only when the last has ended.
    assert process.communicate(timeout=120)[1] == b""
