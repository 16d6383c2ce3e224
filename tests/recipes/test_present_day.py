import json
from collections import Counter

import pytest

from recipes.present_day import corpus
from recipes.present_day.held_out import read_documents
from recipes.present_day.senses import sense_index


@pytest.fixture(autouse=True)
def wordnet(shared, monkeypatch):
    # NLTK reads NLTK_DATA once, on import.
    monkeypatch.setattr("nltk.data.path", [str(shared / "nltk_data")])


def test_examples_have_offsets_and_keys(tmp_path):
    lines = "# bug n\n2 Two [bugs] remain.\n\n# turn off v\n1 She [turned] the tap off.\n"
    (tmp_path / "a.txt").write_text(lines)
    assert corpus.read_examples(tmp_path) == [
        ("Two bugs remain.", 4, 8, "bug%1:26:00::"),
        ("She turned the tap off.", 4, 10, "turn_off%2:35:00::"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("9 A [bug].", "no sense 9"),
        ("1 A [bug] and a [bug].", "one target"),
        ("1 An [insect].", "not a form"),
        ("1 A [bug]bear.", "whole words"),
        ("# florbix n", "does not list"),
        ("1 A [bug] bit me!", "repeats"),
        ("2 We fixed the [bug] in the build today.", "test case"),
    ],
)
def test_the_check_names_the_line_and_cause(tmp_path, line, cause):
    path = tmp_path / "a.txt"
    path.write_text(f"# bug n\n1 A [bug] bit me.\n{line}\n")
    examples, [problem] = corpus.check([path], ["We fixed the bug in the build on Friday."])
    assert len(examples) == 1
    assert problem.startswith(f"{path}:3: ") and cause in problem


def test_targets_are_words_of_held_out_documents(root, shared):
    lines = (root / "benchmarks/all_words/present-day.jsonl").read_text().splitlines()
    targets = [json.loads(line) for line in lines]
    paths = (shared / "text").glob("*.jsonl.gz")
    texts = {url: text for path in paths for url, text in read_documents(path, held_out=True)}
    keys = {sense.key for senses in sense_index().values() for sense in senses}
    for target in targets:
        assert texts[target["url"]][target["start"] : target["end"]].replace(".", "").isalpha()
        assert keys.issuperset(target["keys"] + target.get("literal_keys", []))
    assert Counter(target["split"] for target in targets) == {"dev": 750, "test": 750}
    assert len({(t["url"], t["split"]) for t in targets}) == len({t["url"] for t in targets})
