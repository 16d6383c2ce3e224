import errno
import os
import stat
import subprocess
import sys

import pytest

from spacy_ds_wsd.files import atomic_file, atomic_folder

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_file_appears_only_when_whole(tmp_path):
    path = tmp_path / "new" / "out.csv"
    with atomic_file(path) as draft:
        draft.write_text("new")
        assert draft.suffix == ".csv" and not path.exists()
    assert contents(tmp_path) == {"new/out.csv": "new"}


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_failure_keeps_the_old_file(tmp_path, failure):
    (tmp_path / "out").write_text("old")
    with pytest.raises(failure), atomic_file(tmp_path / "out") as draft:
        draft.write_text("half")
        raise failure
    assert contents(tmp_path) == {"out": "old"}


@posix
def test_permissions_are_the_usual_ones_or_the_old_files(tmp_path):
    (tmp_path / "usual").touch()
    (tmp_path / "private").touch(0o600)
    for name in ("new", "private"):
        with atomic_file(tmp_path / name) as draft:
            draft.write_text("")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert stat.S_IMODE((tmp_path / "private").stat().st_mode) == 0o600


@posix
def test_links_and_pipes_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    with atomic_file(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_text() == "new"
    os.mkfifo(tmp_path / "pipe")
    with atomic_file(tmp_path / "pipe") as draft:
        assert draft == tmp_path / "pipe"
    assert (tmp_path / "pipe").is_fifo()


@posix
def test_redirected_standard_output_is_not_replaced(tmp_path):
    code = "from spacy_ds_wsd.files import *\nwith atomic_file('/dev/stdout') as p: print(p)"
    with (tmp_path / "out").open("w") as out:
        subprocess.run([sys.executable, "-c", code], stdout=out, check=True)
    assert contents(tmp_path) == {"out": "/dev/stdout\n"}


@pytest.fixture
def model(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "old").write_text("old")
    return tmp_path / "model"


def test_a_folder_is_swapped_whole(model):
    with atomic_folder(model) as draft:
        (draft / "new").write_text("new")
    assert contents(model.parent) == {"model/new": "new"}


def test_a_failure_keeps_the_old_folder(model):
    with pytest.raises(OSError), atomic_folder(model) as draft:
        (draft / "new").write_text("half")
        raise OSError("No space left on device")
    assert contents(model.parent) == {"model/old": "old"}


def test_an_interrupt_between_the_renames_keeps_the_old_folder(model, monkeypatch):
    replace = os.replace

    def interrupted(source, target):
        replace(source, target)
        if source == model:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt), atomic_folder(model) as draft:
        (draft / "new").write_text("new")
    assert contents(model.parent) == {"model/old": "old"}


@posix
def test_a_file_system_without_locks_is_written_to(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", flock)
    with atomic_file(tmp_path / "out") as draft:
        draft.write_text("new")
    assert contents(tmp_path) == {"out": "new"}


def test_a_folder_does_not_replace_a_file(model):
    with pytest.raises(NotADirectoryError), atomic_folder(model / "old"):
        pass


@pytest.mark.parametrize("kind", ["atomic_file", "atomic_folder"])
def test_a_later_run_clears_a_killed_runs_draft_and_no_live_ones(tmp_path, kind):
    writing = f"with files.{kind}(sys.argv[1]): print(flush=True); input()"
    code = f"import sys\nfrom spacy_ds_wsd import files\n{writing}"

    def start(name):
        process = subprocess.Popen(
            [sys.executable, "-c", code, tmp_path / name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        process.stdout.readline()
        return process

    live, killed = start("live"), start("killed")
    killed.kill()
    killed.communicate()
    assert len(list(tmp_path.glob("*.tmp"))) == 2
    start("later").communicate(b"\n")
    live.communicate(b"\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["later", "live"]
