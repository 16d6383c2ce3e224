"""Slips that would lose a file or give a meaningless result."""

import shutil

import pytest

from spacy_ds_wsd.errors import WsdWarning


@pytest.fixture
def labels(root, tmp_path):
    return shutil.copy(root / "assets" / "sample.jsonl", tmp_path / "labels.jsonl")


@pytest.mark.parametrize("in_folder", [False, True])
@pytest.mark.parametrize(
    ("command", "option"), [("tag", "--output"), ("evaluate", "--report"), ("cv", "--report")]
)
def test_an_input_is_not_written_over(cli, labels, command, option, in_folder):
    before = labels.read_bytes()
    done = cli(command, labels.parent if in_folder else labels, option, labels)
    assert done.code == 1
    assert "is also an input" in done.err
    assert labels.read_bytes() == before


@pytest.mark.parametrize("name", ["out.jsonl.gz", "out.json", "out.parquet"])
def test_no_file_is_named_for_a_format_that_it_lacks(cli, labels, sample_model, name):
    done = cli("tag", labels, "--model", sample_model, "--output", labels.with_name(name))
    assert done.code == 1
    assert name in done.err
    assert not labels.with_name(name).exists()


def test_scoring_the_wrong_model_warns(cli, labels, sample_model):
    assert "only 0 of" in cli("evaluate", labels).err
    assert cli("evaluate", labels, "--model", sample_model).err == ""


def test_a_base_in_another_language_warns(cli, labels, sample_model):
    with pytest.warns(WsdWarning, match="language en, and blank:de is de"):
        cli("tag", labels, "--model", sample_model, "--base", "blank:de")


def test_labels_that_differ_only_by_case_warn(cli, labels_file, tmp_path):
    labels = labels_file("A [jaguar|Animal] ran.", "The [jaguar|animal] ate.")
    with pytest.warns(WsdWarning, match="'Animal' and 'animal'"):
        cli("train", labels, "--output", tmp_path / "model")


def test_files_in_two_encodings_name_the_cause(cli, labels, tmp_path):
    (raw := tmp_path / "raw.txt").write_text("the “bank”", "utf-8")
    done = cli("train", labels, "--unlabelled", raw, "--encoding", "cp1252", "-o", tmp_path / "m")
    assert "raw.txt:1" in done.err
    assert "applies to every input file" in done.err
