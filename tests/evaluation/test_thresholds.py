import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from spacy_ds_wsd import WsdWarning
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.evaluation.thresholds import Thresholds, wilson_interval
from spacy_ds_wsd.pipeline.bundled import bundled_model

outcomes = st.lists(st.tuples(st.integers(0, 999), st.booleans()), min_size=1, max_size=30)


@given(outcomes, st.sampled_from([0.5, 0.9]))
def test_no_threshold_answers_more_at_that_precision(outcomes, wanted):
    grades = [(level / 1000, right) for level, right in outcomes]
    kept = [[right for level, right in outcomes if level >= least] for least, _ in outcomes]
    most = max((len(one) for one in kept if sum(one) / len(one) >= wanted), default=None)
    row = Thresholds([*grades, None]).lowest_for(wanted)
    assert (row and row["n"]) == most
    assert not row or row["answered"] == most / (len(grades) + 1)


def test_thresholds_get_finer_near_certainty():
    grades = [(0.99985, False), (0.99996, True), (1.0, True)]
    assert Thresholds(grades).lowest_for(0.99)["threshold"] == 0.99996


@pytest.mark.parametrize(("right", "n"), [(0, 5), (7, 9), (40, 40)])
def test_the_interval_is_wilsons(right, n):
    expected = binomtest(right, n).proportion_ci(method="wilson")
    assert wilson_interval(right / n, n) == pytest.approx(tuple(expected), abs=1e-4)


def test_each_printed_threshold_gives_what_it_promises(cli, root, sample_model):
    command = "evaluate", root / "assets" / "sample-test.jsonl", "--model", sample_model
    summary = json.loads(cli(*command, "--json").out)
    abstaining = (row for row in summary["thresholds"] if row["answered"] < 1)
    for row in (*summary["for_precision"].values(), next(abstaining)):
        got = json.loads(cli(*command, "--json", "--min-confidence", row["threshold"]).out)
        assert (got["precision"], got["answered"]) == (row["precision"], row["answered"])
        assert got["for_precision"] == summary["for_precision"]
        assert got["accuracy_at_100"] == summary["accuracy"]
    table = cli(*command, "--min-confidence", row["threshold"]).out
    assert "for 95% precision" in table and "on those answered" in table
    assert f"Precision, on those answered: {row['precision']:.1%}" in table


def tagged_precision(cli, data, folder, threshold, *options):
    """Of `tag` on the bare texts, over the labelled marks that it answers; and their number."""
    records, texts = list(read_labelled(data)), folder / "texts.jsonl"
    texts.write_text("".join(json.dumps({"text": one.text}) + "\n" for one in records))
    done = cli("tag", texts, "--format", "jsonl", "--min-confidence", threshold, *options)
    right = []
    for record, line in zip(records, done.out.splitlines(), strict=True):
        spans = json.loads(line)["spans"]
        for mark in record.marks:
            span = next((s for s in spans if s["start"] < mark.end and mark.start < s["end"]), None)
            if span and span["label"]:
                right.append(span["label"] in map(bundled_model().finder.sense_name, mark.labels))
    return sum(right) / len(right), len(right)


def test_an_all_words_threshold_holds_in_tagging(cli, shared, tmp_path):
    data = shared / "wsd-eval" / "semeval2007" / "semeval2007.data.xml"
    row = json.loads(cli("evaluate", data, "--json").out)["for_precision"]["0.9"]
    assert tagged_precision(cli, data, tmp_path, row["threshold"]) == (row["precision"], row["n"])
    assert row["precision"] >= 0.9


def test_a_threshold_for_own_terms_counts_only_what_tagging_finds(
    cli, labels_file, sample_model, tmp_path
):
    data = labels_file(
        "Reeds line the muddy river [bank|river].", "Reeds line the muddy river [bnak|river|bank]."
    )
    summary = json.loads(cli("evaluate", data, "--model", sample_model, "--json").out)
    row = summary["for_precision"]["0.95"]
    assert (summary["answered"], row["answered"]) == (1, 0.5)
    assert summary["precision_curve"] == [[0.5, 1]]
    assert tagged_precision(cli, data, tmp_path, row["threshold"], "--model", sample_model) == (
        1,
        1,
    )


def test_the_report_is_written_though_nobody_reads_the_tables(root, sample_model, tmp_path):
    data, report = root / "assets" / "sample-test.jsonl", tmp_path / "report.html"
    command = [sys.executable, "-m", "spacy_ds_wsd", "evaluate", data, "--model", sample_model]
    with subprocess.Popen([*command, "--report", report], stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert report.read_text("utf-8").rstrip().endswith("</html>")


def test_a_label_in_another_case_is_pointed_out(cli, labels_file, sample_model):
    data = labels_file("The muddy river [bank|river].", "Reeds line the [bank|River].")
    with pytest.warns(WsdWarning, match=":2: the model spells 'River' as 'river'"):
        done = cli("evaluate", data, "--model", sample_model)
    assert "9.5 to 90.5" in done.out  # Wilson's interval for one of two
