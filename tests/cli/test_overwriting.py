"""A command replaces only its own unchanged output, unless told to. It never replaces an input."""

import io
import os
import shutil
import sys
from pathlib import Path

import pytest
import spacy

from spacy_ds_wsd.corpora.reading import read_labelled

XML = """<corpus><text><sentence>
<instance id="t0" lemma="bank">bank</instance>
</sentence></text></corpus>"""
WRITERS = {
    "tag notes.txt --model model -o out.csv": "out.csv",
    "tag notes.txt --model model -o out.xml": "out.key",
    "suggest notes.txt --term bank --config paper -o out.jsonl": "out.jsonl",
    "evaluate labels.csv --model model --report out.html": "out.html",
    "cv labels.csv --config paper --folds 2 --report out.html": "out.html",
    "plot labels.csv --config paper --per-sense 1 -o out.html": "out.html",
    "train labels.csv --config paper -o out": "out/meta.json",
    "export-encoder some/model -o out": "out/tokenizer.json",
}
TAG = "tag notes.txt --model model -o "
TRAIN = "train labels.csv --config paper -o "


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def run(cli, sample_model, tmp_path, tmp_path_factory, monkeypatch):
    """Runs a command line in a folder that has a text, labels and a model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DS_WSD_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setattr(
        "spacy_ds_wsd.views.export.export_encoder",
        lambda name, folder, layers: (folder / "tokenizer.json").write_text("{}"),
    )
    shutil.copytree(sample_model, "model")
    Path("notes.txt").write_text("The muddy river bank.\n")
    rows = [f"{kind} [bank] w{n},{kind}" for n in range(6) for kind in ("river", "finance")]
    Path("labels.csv").write_text("\n".join(["text,label", *rows]))
    return lambda line: cli(*line.split())


@pytest.fixture
def refusal(run):
    """Runs a line that must fail and change nothing, and gives its message."""

    def refused(line):
        before = contents()
        done = run(line)
        assert (done.code, done.out, contents()) == (1, "", before)
        return done.err

    return refused


@pytest.mark.parametrize("line", WRITERS)
def test_each_command_replaces_its_output_until_someone_edits_it(run, refusal, line):
    assert [run(line).code, run(line).code] == [0, 0]
    with (path := Path(WRITERS[line])).open("a") as stream:
        stream.write("my edit")
    error = refusal(line)
    assert str(path) in error and "--overwrite" in error
    assert run(f"{line} --overwrite").code == 0
    assert "my edit" not in path.read_text("utf-8")


@pytest.mark.parametrize("suffix", ["txt", "jsonl", "tsv", "xlsx", "html", "spacy"])
def test_an_empty_file_and_output_in_any_format_are_replaced_with_no_litter(run, suffix):
    Path(name := f"out.{suffix}").touch()
    before = contents().keys()
    assert [run(TAG + name + more).code for more in ("", " --format table", "")] == [0, 0, 0]
    assert contents().keys() == before and Path(name).stat().st_size


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("out.csv", b",river,", b",finance,"),
        ("out.jsonl", b'"label": "river"', b'"label": null'),
        ("out.jsonl", b'"spans": [{', b'"spans": [], "was": [{'),
    ],
)
def test_corrections_are_kept(run, refusal, name, old, new):
    run(TAG + name)
    written = Path(name).read_bytes()
    assert old in written
    Path(name).write_bytes(written.replace(old, new))
    assert "--overwrite" in refusal(TAG + name)


@pytest.mark.parametrize("name", ["corpus.txt", "answers.key", "a.gold.key.txt"])
def test_a_file_of_the_users_is_kept_whatever_it_holds(refusal, name):
    Path(name).write_text("t0 bank%1:14:00::\n")
    assert "--overwrite" in refusal(TAG + name)


def test_a_refusal_comes_before_the_work(refusal):
    for line in ("tag gone --model gone -o notes.txt", "train gone -o ."):
        assert "--overwrite" in refusal(line)


@pytest.mark.parametrize(
    "line",
    [
        TAG + "model/config.cfg",
        TAG + "model/vocab/key2row",
        "tag notes.txt --base model -o model/tokenizer",
        "tag . --model model -o notes.txt",
        "tag data/a.ann -o data/a.txt",
        "tag data/a.key -o data/a.xml",
        "tag notes.txt --model encoded --format csv -o encoder/tokenizer.json",
        "evaluate data/a.xml --report data/a.key",
        "evaluate data --report data/a.key",
        "evaluate data/a.xml --key notes.txt --report notes.txt",
        "cv labels.csv --inventory notes.txt --report notes.txt",
        "cv labels.csv --config encoded/config.cfg --report encoded/config.cfg",
        "suggest notes.txt --labelled labels.csv -o labels.csv",
        "plot labels.csv --unlabelled data/a.html -o data/a.html",
        "train model/ds_wsd/labels.jsonl -o model",
        "train labels.csv --base model -o model",
        "train labels.csv --unlabelled data/a.txt -o data",
        "train labels.csv --encoder encoder -o encoder",
        "train labels.csv --config encoded/config.cfg -o encoder",
        "download it --lexicon data/a.xml -o data",
        "export-encoder encoder -o encoder",
    ],
)
def test_an_input_is_never_replaced(refusal, line):
    config = '[components]\n[components.a]\nfactory = "ds_wsd"\nencoder = {"name": "encoder"}'
    files = dict.fromkeys(("data/a.ann", "data/a.txt", "data/a.key", "data/a.html"), "mine")
    files |= {"data/a.xml": XML, "encoded/config.cfg": config, "encoder/tokenizer.json": "{}"}
    for name, text in (files | {"model/ds_wsd/labels.jsonl": "{}"}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    assert "is also an input" in refusal(f"{line} --overwrite")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX links")
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_by_any_name(refusal, link):
    """A hard link is one file with two names, as NOTES.txt is where letter case is ignored."""
    link("notes.txt", "other.txt")
    assert "is also an input" in refusal(TAG + "other.txt --overwrite")


@pytest.mark.parametrize("line", ["tag -o model/mine.csv", "train - -o model"])
def test_redirected_standard_input_is_an_input(refusal, monkeypatch, line):
    with open(shutil.copy("labels.csv", "model/mine.csv")) as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert "is also an input" in refusal(f"{line} --overwrite")


def test_an_output_may_lie_beside_inputs_that_do_not_include_it(run):
    os.mkdir("data")
    Path("data/a.xml").write_text(XML)
    for line in (TAG + "model/out.csv", "tag data/a.xml --model model -o data/a.key"):
        assert [run(line).code, run(line).code] == [0, 0]
    with pytest.warns(match="skipped 1 file"):
        assert [run("tag data --model model -o data/a.html").code for _ in range(2)] == [0, 0]


def test_a_moved_model_proves_itself_on_another_machine(run):
    Path("model").rename("moved")
    Path("moved/.DS_Store").write_text("a view")
    assert run(TRAIN + "moved").code == 0
    assert spacy.load("moved").get_pipe("ds_wsd").labels == ("finance", "river")


def test_a_moved_file_is_ours_and_a_copy_by_another_name_is_not(run, refusal):
    run(TAG + "first/out.jsonl")
    Path("first").rename("second")
    assert run(TAG + "second/out.jsonl").code == 0
    assert "--overwrite" in refusal(TAG + shutil.copy("second/out.jsonl", "checked.jsonl"))


def test_overwriting_a_folder_keeps_the_users_other_files(run, refusal):
    Path("model/patient-7.txt").write_text("mine")
    Path("model/ds_wsd/stray").write_text("old")
    assert "--overwrite" in refusal(TRAIN + "model")
    assert [run(TRAIN + "model --overwrite").code, run(TRAIN + "model").code] == [0, 0]
    assert Path("model/patient-7.txt").read_text() == "mine"
    assert not Path("model/ds_wsd/stray").exists()
    assert not any(b"patient" in data for data in contents().values() if data)


def test_a_home_that_cannot_be_written_changes_nothing(run, refusal, monkeypatch):
    monkeypatch.setenv("DS_WSD_HOME", os.path.abspath("notes.txt/home"))
    assert [run(TAG + "out/a.jsonl").code for _ in range(2)] == [0, 0]
    assert [record.marks[0].labels for record in read_labelled("out")] == [("river",)]
    Path("out/a.jsonl").write_text("mine")
    assert "--overwrite" in refusal(TAG + "out/a.jsonl")


def test_csv_rows_end_once_where_standard_output_translates_line_ends(run, monkeypatch):
    windows = io.TextIOWrapper(io.BytesIO(), newline="\r\n")
    monkeypatch.setattr(sys, "stdout", windows)
    run("tag notes.txt --model model --format csv")
    written = windows.buffer.getvalue()
    assert written.count(b"\r") == written.count(b"\r\n") == 2
