import os
from pathlib import Path

import pytest

from spacy_ds_wsd.errors import ConfigError
from spacy_ds_wsd.outputs import OutputFile, OutputFolder, text_output
from spacy_ds_wsd.receipts import FOLDER_RECEIPT


def save(folder, *names, overwrite=False):
    with OutputFolder(folder, overwrite=overwrite).draft() as draft:
        for name in names:
            (draft / name).write_text("ours")


def test_a_file_that_is_saved_during_the_work_is_kept(tmp_path):
    path = tmp_path / "out"
    with pytest.raises(ConfigError, match="--overwrite"), text_output(OutputFile(path)) as stream:
        stream.write("ours")
        path.write_text("mine")
    assert [one.read_text() for one in tmp_path.iterdir()] == ["mine"]


def test_a_folder_that_is_edited_during_the_work_is_kept(tmp_path):
    save(folder := tmp_path / "out", "a")
    with pytest.raises(ConfigError, match="--overwrite"), OutputFolder(folder).draft():
        (folder / "a").write_text("mine")
    assert (folder / "a").read_text() == "mine"


def test_our_stale_files_go_and_a_kept_file_is_never_taken_for_ours(tmp_path):
    save(tmp_path, "stale")
    (tmp_path / "notes").write_text("mine")
    save(tmp_path, "a", overwrite=True)
    with pytest.raises(ConfigError, match="notes"):
        save(tmp_path, "notes")
    assert {one.name for one in tmp_path.iterdir()} == {"a", "notes", FOLDER_RECEIPT}
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("damage", ["", "[1]", "7", "{}"])
def test_a_damaged_receipt_proves_nothing(tmp_path, damage):
    save(tmp_path, "a")
    (tmp_path / FOLDER_RECEIPT).write_text(damage)
    with pytest.raises(ConfigError, match="--overwrite"):
        OutputFolder(tmp_path)


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_a_descriptor_such_as_standard_output_is_appended_to(tmp_path):
    (path := tmp_path / "log").write_text("earlier ")
    with path.open("a") as log, text_output(OutputFile(Path(f"/dev/fd/{log.fileno()}"))) as stream:
        stream.write("later")
    assert path.read_text() == "earlier later"
