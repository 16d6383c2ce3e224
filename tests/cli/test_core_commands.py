"""train, tag, evaluate, cv and explain, as a user runs them."""

import csv
import io
import json
import random

import pytest
import spacy
from spacy.tokens import DocBin

RIVER = "Ducks nested on the muddy bank of the river."


@pytest.fixture
def texts(tmp_path):
    path = tmp_path / "texts.txt"
    path.write_text(f"{RIVER}\nNothing here.\nThe interest rate rose.\n", "utf-8")
    return path


@pytest.fixture(scope="module")
def data(root):
    return root / "assets" / "sample.jsonl"


def test_train_saves_a_pipeline_with_its_settings(cli, data, tmp_path):
    done = cli("train", data, "--config", "paper", "--min-confidence", 0.5, "-o", tmp_path / "m")
    assert (done.code, done.out) == (0, "")
    assert "3 term(s), 8 sense(s)" in done.err
    nlp = spacy.load(tmp_path / "m")
    assert (nlp(RIVER)[5]._.sense, nlp.get_pipe("ds_wsd").min_confidence) == ("river", 0.5)


def test_train_takes_a_config_file_and_a_docbin(cli, root, gold_docs, sample_model, tmp_path):
    DocBin(docs=gold_docs(spacy.blank("en"))).to_disk(data := tmp_path / "data.spacy")
    cli("train", data, "--config", root / "configs" / "default.cfg", "-o", tmp_path / "m")
    first, second = (f / "ds_wsd" / "model.json" for f in (tmp_path / "m", sample_model))
    assert first.read_text() == second.read_text()


def test_an_encoder_folder_is_found_from_anywhere(cli, data, tiny_encoder, tmp_path, monkeypatch):
    folder = tiny_encoder().folder
    monkeypatch.chdir(folder.parent)
    assert cli("train", data, "--encoder", folder.name, "-o", tmp_path).code == 0
    scores = json.loads(cli("cv", data, "--encoder", folder.name, "--folds", 2, "--json").out)
    assert "encoder" in scores["baselines"]
    monkeypatch.chdir(tmp_path)
    assert "encoder_centroids" in cli("explain", RIVER, "--model", ".").out


def test_tag_writes_each_format(cli, texts, sample_model, tmp_path):
    def tag(*args):
        done = cli("tag", texts, "--model", sample_model, *args)
        assert (done.code, done.err) == (0, "")
        return done.out

    expected = [("bank", "river"), ("interest", "money")]
    assert [tuple(line.split()[1:3]) for line in tag().splitlines()[1:]] == expected
    rows = csv.DictReader(io.StringIO(tag("--format", "csv")))
    assert [(row["word"], row["sense"]) for row in rows] == expected
    lines = list(map(json.loads, tag("--format", "jsonl").splitlines()))
    assert [
        (o["text"][s["start"] : s["end"]], s["label"]) for o in lines for s in o["spans"]
    ] == expected
    assert tag("-o", tmp_path / "out.spacy") == ""
    docs = list(
        DocBin(store_user_data=True)
        .from_disk(tmp_path / "out.spacy")
        .get_docs(spacy.blank("en").vocab)
    )
    assert [(span.text, span.label_) for doc in docs for span in doc.spans["senses"]] == expected
    assert docs[0][5]._.sense_bpa == pytest.approx(lines[0]["spans"][0]["bpa"])


def test_tagged_jsonl_keeps_other_fields_and_can_be_trained_on(cli, sample_model, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": [1, "é"], "text": RIVER}))
    cli("tag", tmp_path / "in.jsonl", "--model", sample_model, "-o", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["id"] == [1, "é"]
    assert "1 label(s)" in cli("train", tmp_path / "out.jsonl", "-o", tmp_path / "m").err


def test_two_processes_write_what_one_does(cli, sample, sample_model, tmp_path):
    path = tmp_path / "many.txt"
    path.write_text("".join(f"{line['text']} {n}\n" for n in range(30) for line in sample), "utf-8")
    one, two = (
        cli("tag", path, "--model", sample_model, "--format", "jsonl", "--processes", n).out
        for n in (1, 2)
    )
    assert one.count("\n") == 30 * len(sample)
    assert one == two


def test_evaluate_counts_unknown_and_unanswered_targets_as_wrong(cli, sample_model, labels_file):
    river = RIVER.replace("bank", "[bank|{}|bank]")
    data = labels_file(river.format("river"), river.format("finance"), "a [crane|bird|crane]")
    scores = json.loads(cli("evaluate", data, "--model", sample_model, "--json").out)
    assert (scores["n"], scores["accuracy"]) == (3, 1 / 3)
    by_lemma = {lemma: (one["n"], one["accuracy"]) for lemma, one in scores["by_lemma"].items()}
    assert by_lemma == {"bank": (2, 0.5), "crane": (1, 0)}
    silent = cli("evaluate", data, "--model", sample_model, "--min-confidence", 1, "--json")
    assert json.loads(silent.out)["accuracy"] == 0
    assert "most frequent sense" in cli("evaluate", data, "--model", sample_model).out


def test_cv_beats_the_most_frequent_sense_and_follows_its_seed(cli, data):
    first, same, other = (
        json.loads(cli("cv", data, "--folds", 3, "--seed", seed, "--json").out)
        for seed in (0, 0, 1)
    )
    assert first == same != other
    assert first["accuracy"] > first["baselines"]["most frequent sense"] + 0.15
    assert set(first["by_lemma"]) == {"bank", "discharge", "interest"}


def test_cv_does_not_let_duplicates_leak(cli, labels_file):
    # No context says anything of another's label, so only a leak could beat chance by far.
    labels = random.Random(0).sample("ab" * 30, 60)
    lines = [f"u{n} v{n} [bank|{label}]" for n, label in enumerate(labels)]
    scores = json.loads(cli("cv", labels_file(*lines * 3), "--folds", 3, "--json").out)
    assert scores["accuracy"] <= 0.6


def test_explain_shows_the_sources_or_why_a_word_is_skipped(cli, sample_model):
    out = cli("explain", RIVER, "--model", sample_model).out
    assert all(part in out for part in ("bank → river", "reliability", "“river”"))
    assert (
        "skipped, because" in cli("explain", RIVER, "--word", "ducks", "--model", sample_model).out
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train missing.jsonl -o m", "missing.jsonl"),
        ("train -o m", "no sense labels"),
        ("train bad.jsonl -o m", "bad.jsonl:2"),
        ("train DATA -o .", "would be lost"),
        ("train DATA -o bad.jsonl", "is a file"),
        ("train DATA -o m --config papr", "paper, default, encoder"),
        ("train DATA -o m --config bad.jsonl", "bad.jsonl"),
        ("train DATA -o m --base en_core_web_xl", "spacy download en_core_web_xl"),
        ("train DATA -o m --base blank:zzz", "zzz"),
        ("train DATA -o m --encoder ./gone", "./gone does not exist"),
        ("train DATA -o m --encoder . --config paper", "uses no encoder"),
        ("tag DATA --model gone", "gone: no such model"),
        ("tag DATA --model .", "Cannot load"),
        ("tag DATA --base blank:de", "untrained"),
        ("tag bad.jsonl --model MODEL -o out.jsonl", "bad.jsonl:2"),
        ("evaluate DATA --model MODEL --encoding nonsense", "nonsense"),
        ("explain hello --word bank --model MODEL", "no token 'bank'"),
        ("download nothing", "Cannot download"),
        ("export-encoder some/model -o .", "would be lost"),
    ],
)
def test_a_mistake_is_one_error_and_leaves_no_files(
    cli, data, sample_model, tmp_path, monkeypatch, line, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.jsonl").write_text('{"text": "a", "spans": []}\n{"text": \n')
    done = cli(*({"DATA": data, "MODEL": sample_model}.get(word, word) for word in line.split()))
    assert (done.code, done.out) == (1, "")
    assert done.err.startswith("Error: ")
    assert message in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["bad.jsonl"]
