"""The present-day lexicon's text files, and what the package ships of them."""

import json
from pathlib import Path

import numpy as np
import pytest

from recipes.present_day import build
from recipes.present_day.lexicon_files import read_senses
from spacy_ds_wsd.pipeline.bundled import present_day_senses

SENSE = """# blorp n
is_a: dog.n.01
use: usual
means: a made-up dog
also: blorper, blorp hound
A [blorp] barked.
Two [blorps] ran.
Feed the [blorp].
[Blorps] shed.
"""


def test_the_package_has_what_the_files_say(monkeypatch):
    stale = "run: python -m recipes.present_day.build"
    monkeypatch.setattr(build, "terms_of", lambda _, __, new: pytest.fail(f"{[*new]}: {stale}"))
    pytest.importorskip("onnxruntime")
    words, arrays = present_day_senses()
    built_words, built = build.addition(read_senses(), arrays)
    assert [[list(x) if isinstance(x, tuple) else x for x in one] for one in built_words] == words
    assert built.keys() == arrays.keys()
    for name, array in arrays.items():
        if array.dtype.kind == "f" or name.endswith("by_word"):
            # Another processor may round a quantised weight the other way.
            step = 0.01 if array.dtype.kind == "f" else 1
            np.testing.assert_allclose(built[name], array, atol=step, err_msg=f"{name}: {stale}")
        else:
            np.testing.assert_array_equal(built[name], array, f"{name}: {stale}")


@pytest.mark.parametrize("name", ["real-text", "present-day"])
def test_labels_name_only_senses_that_the_lexicon_has(name):
    lines = (Path(__file__).parents[2] / "benchmarks" / "all_words" / f"{name}.jsonl").read_text()
    named = {one for line in lines.splitlines() for one in json.loads(line).get("present_day", ())}
    assert named and named <= {f"{one.entry[:-2]}:{one.synset}" for one in read_senses()}


def test_a_sense_is_read_with_its_field_and_offsets(tmp_path):
    (tmp_path / "pets.txt").write_text(SENSE)
    (sense,) = read_senses(tmp_path)
    assert (sense.entry, sense.field, sense.synset) == ("blorp.n", "pets", "dog.n.01")
    assert sense.synonyms == ("blorper", "blorp hound")
    assert sense.examples[1] == ("Two blorps ran.", 4, 10)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("blorp n", "blorp noun", "a sense starts with"),
        ("dog.n.01", "dog.n.99", "no WordNet 3.0 synset"),
        ("dog.n.01", "run.v.01", "of this part of speech"),
        ("is_a:", "is:", "WordNet lacks this sense: write is_a:"),
        ("blorp n", "dog n", "WordNet has this sense: write is:"),
        ("usual", "often", "`use` must be one of"),
        ("means: a made-up dog", "", "needs `means`"),
        ("Feed the [blorp].", "A [blorp] barked.", "4 different sentences"),
        ("the [blorp]", "the blorp", "no sentence with one word in brackets"),
        ("the [blorp]", "the [cat]", "'cat' is not a whole form"),
        ("Feed", "Pat", "pets.txt:1 gives this word the same synset"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, old, new, cause):
    (path := tmp_path / "pets.txt").write_text(f"{SENSE}\n{SENSE.replace(old, new)}")
    with pytest.raises(SystemExit) as stop:
        read_senses(tmp_path)
    assert stop.value.code.startswith(f"{path}:11: ") and cause in stop.value.code
