import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from spacy_ds_wsd import WsdWarning
from spacy_ds_wsd.evaluation.thresholds import Thresholds, wilson_interval
from tests.evaluation.test_metrics import grade

outcomes = st.lists(st.tuples(st.integers(0, 999), st.booleans()), min_size=1, max_size=30)


@given(outcomes, st.sampled_from([0.5, 0.9]))
def test_no_threshold_answers_more_at_that_precision(outcomes, wanted):
    grades = [grade("a", "a" if right else "b", level / 1000) for level, right in outcomes]
    kept = [[right for level, right in outcomes if level >= least] for least, _ in outcomes]
    most = max((len(one) for one in kept if sum(one) / len(one) >= wanted), default=None)
    row = Thresholds([*grades, grade("a", None)]).lowest_for(wanted)
    assert (row and row["n"]) == most
    assert not row or row["answered"] == most / (len(grades) + 1)


def test_thresholds_get_finer_near_certainty():
    grades = [grade("a", "b", 0.99985), grade("a", "a", 0.99996), grade("a", "a", 1.0)]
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
