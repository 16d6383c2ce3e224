import csv
import io
import json
import shlex
import sys

import openpyxl
import pytest

from spacy_ds_wsd.corpora.reading import read_labelled

FORMULAS = ["=bank +1", '=HYPERLINK("x") bank', "+1 bank, é", "@x bank\r\n-2", "- 😀 bank"]


@pytest.fixture
def notes(root):
    return root / "assets" / "notes.txt"


def fill_in(path, labels):
    """As a person would, in an editor or a spreadsheet."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        assert "f" not in {cell.data_type for row in book.active for cell in row}
        for cell, label in zip(book.active["A"][1:], labels):
            cell.value = label
        book.save(path)
    elif path.suffix == ".jsonl":
        text = path.read_text("utf-8")
        for label in labels:
            text = text.replace('"label": null', f'"label": "{label}"', 1)
        path.write_text(text, "utf-8")
    else:
        with path.open(encoding="utf-8", newline="") as stream:
            header, *rows = csv.reader(stream, delimiter="," if path.suffix == ".csv" else "\t")
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
        with path.open("w", encoding="utf-8-sig", newline="") as stream:
            filled = ([label, *row[1:]] for label, row in zip(labels, rows))
            csv.writer(stream, delimiter=";").writerows([header, *filled])


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".tsv", ".xlsx"])
def test_a_batch_is_filled_in_and_trained_on(cli, tmp_path, suffix):
    texts, batch = tmp_path / "texts.jsonl", tmp_path / f"batch{suffix}"
    texts.write_text("\n".join(json.dumps({"text": text}) for text in FORMULAS))
    assert cli("suggest", texts, "--term", "bank", "-o", batch).code == 0
    labels = ["1", "01", "NA", "None", "1"]
    fill_in(batch, labels)
    records = list(read_labelled(batch))
    assert sorted(one.text.split() for one in records) == sorted(map(str.split, FORMULAS))
    marks = [(one.text[m.start : m.end], *m.labels) for one in records for m in one.marks]
    assert marks == [("bank", label) for label in labels]
    assert "4 sense(s), 5 label(s)" in cli("train", batch, "-o", tmp_path / "model").err
    assert "would be lost" in cli("suggest", texts, "--term", "bank", "-o", batch).err


def test_the_next_batch_builds_on_the_last_whatever_the_texts_layout(cli, notes, tmp_path):
    table, batch = tmp_path / "notes.csv", tmp_path / "batch.csv"
    lines = [f'{n};"é {line}"' for n, line in enumerate(notes.read_text().splitlines())]
    table.write_text("\n".join(["Visit;Free text", *lines]), "cp1252")
    layout = "--text-column", "Free text", "--group-column", "Visit", "--encoding", "cp1252"
    cli("suggest", table, *layout, "--term", "bank", "-n", 6, "-o", batch)
    fill_in(batch, "ababab")
    first = list(read_labelled(batch))
    out = cli("suggest", table, *layout, "--labelled", batch, "-n", 100).out
    second = [json.loads(line) for line in out.splitlines()]
    assert len(second) > 10
    assert not {one.group for one in first} & {one["doc"] for one in second}
    assert {tuple(one["choices"]) for one in second} == {("a", "b")}


def test_labels_that_are_not_utf8_are_reported_by_line(cli, notes, tmp_path):
    (batch := tmp_path / "batch.csv").write_text("text,label\né [bank],x\n", "cp1252")
    done = cli("suggest", notes, "--labelled", batch, "--encoding", "cp1252")
    assert done.code == 1
    assert f"{batch}:2: the text is not valid utf-8. Save a --labelled file as" in done.err


def test_a_model_suggests_from_standard_input(cli, notes, sample_model, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(notes.read_bytes())))
    out = cli("suggest", "--model", sample_model, "--term", "bank", "--format", "csv", "-n", 3).out
    rows = [(row["lemma"], row["choices"]) for row in csv.DictReader(io.StringIO(out))]
    assert rows == [("bank", "finance | river")] * 3


def test_a_folders_documents_keep_their_names(cli, tmp_path):
    (tmp_path / "a.txt").write_text("History\r\nShe has MS.\r\n")
    (tmp_path / "b.txt").write_text("Echo: severe MS of the valve.")
    batch = [json.loads(line) for line in cli("suggest", tmp_path, "--term", "MS").out.splitlines()]
    assert {(one["doc"], one["spans"][0]["lemma"]) for one in batch} == {
        ("a.txt", "MS"),
        ("b.txt", "MS"),
    }


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["suggest"], "Say which terms"),
        (["suggest", "--term", "yak"], "no occurrence of 'yak'"),
        (["suggest", "--term", "bank", "-o", "batch.xls"], "name a .jsonl"),
        (["suggest", "--model", "m", "--inventory", "i"], "not both"),
    ],
)
def test_mistakes_get_one_clear_error(cli, notes, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments, notes)
    assert (result.code, result.out, list(tmp_path.iterdir())) == (1, "", [])
    assert words in result.err


@pytest.mark.parametrize(
    ("text", "term", "base"),
    [
        ("我喜欢吃苹果。", "苹果", "zh"),
        ("他是MS患者。", "MS", "zh"),
        ("私は銀行に行きます。", "銀行", "ja"),
    ],
)
def test_text_without_spaces_gets_the_right_base(cli, tmp_path, text, term, base):
    (path := tmp_path / "a.txt").write_text(text, "utf-8")
    error = cli("suggest", path, "--term", term).err
    assert f"no occurrence of {term!r}" in error and f"--base blank:{base}" in error
    assert cli("suggest", path, "--term", term, "--base", "blank:zh").code == 0
    assert "--base" not in cli("suggest", path, "--term", "香蕉", "--base", "blank:zh").err


def test_the_train_command_works_as_it_is_given(flask, cli, root, tmp_path, monkeypatch):
    def answer(server):
        client = server.app.test_client()
        example = client.get("/state").json["state"]["example"]
        client.post("/answer", json={"id": example["id"], "label": "river"})
        server.server_close()

    monkeypatch.setattr("werkzeug.serving.BaseWSGIServer.serve_forever", answer)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("Satz\nDie bank am Fluss\nEine bank hier\n")
    (tmp_path / "old.csv").write_text("Satz,Sinn\nDie [bank] zahlt,finance\n")
    options = "--text-column", "Satz", "--label-column", "Sinn", "--labelled", "old.csv"
    options += "--inventory", root / "assets" / "inventory.yml", "--term", "bank"
    done = cli("label", "a.csv", *options, "--base", "blank:de", "-o", "it's $x.jsonl", "--port", 0)
    monkeypatch.chdir(root)
    _, *command = shlex.split(done.err.splitlines()[-1])
    assert command[command.index("--base") + 1] == "blank:de" and "--inventory" in command
    assert "2 label(s)" in cli(*command).err
    assert (tmp_path / "it's $x-model").is_dir()


def test_label_does_not_write_into_its_own_text(cli, tmp_path):
    path = tmp_path / "texts.jsonl"
    assert "is the text to label" in cli("label", path, "-o", path).err


def test_check_fails_on_errors_and_with_strict_on_warnings(cli, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("text,label\na [bank],x\nb [bank],y\n")
    assert [cli("check", path, *flags).code for flags in ([], ["--strict"])] == [0, 1]
    path.write_text("text,label\na [bank],x\nb [bank],y\nno target,y\n")
    result = cli("check", path)
    assert result.code == 1
    assert f"{path}:4: error: the row has no target" in result.out
    report = json.loads(cli("check", path, "--json").out)
    assert (report["n"], report["findings"][-1]["kind"]) == (2, "unreadable")


def test_check_shows_a_disputed_label_in_context(cli, tmp_path):
    rows = [f"{kind} [bank] {n},{kind}" for n in range(8) for kind in ("river", "money")]
    (tmp_path / "a.csv").write_text("\n".join(["text,label", "river [bank] \x1b,money", *rows]))
    result = cli("check", tmp_path / "a.csv")
    assert "a.csv:2: disputed: labelled 'money', but the model says 'river'" in result.out
    assert "\n    river [bank]  \n" in result.out
    assert result.code == 0
