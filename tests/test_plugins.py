"""The package in tests/plugin is found by its entry points alone."""

import json
import os
import re
import subprocess
import sys

import pytest

SCRIPT = """
import json, sys, spacy, spacy_ds_wsd

sources = {
    "capitals": {"@misc": "ds_wsd.NaiveBayes.v1", "view": {"@misc": "example.Capitals.v1"}},
    "length": {"@misc": "example.TextLength.v1"},
}
combiner = {"@misc": "example.MostReliable.v1"}
spacy_ds_wsd.train(sys.argv[1], sources=sources).to_disk(sys.argv[2])
nlp = spacy.load(sys.argv[2], config={"components.ds_wsd.combiner": combiner})
docs = nlp.pipe(["New Bank and so on", "new bank", "new line", "new line and so on and on"])
print(json.dumps([(doc[1]._.sense, doc[1]._.sense_conflict) for doc in docs]))
"""


@pytest.fixture(scope="module")
def installed(root, tmp_path_factory):
    """An environment with what pip would write of the package's metadata."""
    package, site = root / "tests" / "plugin", tmp_path_factory.mktemp("site")
    points = re.findall(r'"(example\..*)" = "(.*)"', (package / "pyproject.toml").read_text())
    info = site / "ds_wsd_example-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: ds-wsd-example\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("\n".join(["[spacy_misc]", *map(" = ".join, points)]))
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (site, package)))}


def test_a_package_adds_a_view_a_source_and_a_combiner(installed, labels_file, tmp_path, cli):
    # Only capitals tell the senses of "bank" apart, and only length those of "line".
    lines = ["W{} [Bank|firm]", "w{} [bank|shore]", "w{} [line|short]", "w{} [line|long] a b c d e"]
    data = labels_file(*(line.format(number) for line in lines for number in range(10)))
    command = [sys.executable, "-c", SCRIPT, data, tmp_path]
    done = subprocess.run(command, env=installed, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [["firm", 0], ["shore", 0], ["short", 0], ["long", 0]]

    without = cli("explain", "new bank", "--model", tmp_path)
    assert without.code == 1
    assert "example." in without.err
