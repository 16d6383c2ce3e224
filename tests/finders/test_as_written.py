"""A glossary's terms are matched as people write them."""

import json

import pytest
import spacy

from spacy_ds_wsd import train

TERMS = "ToM", "A", "CHARGE", "AID", "Ca", "CA", "head", "HEAD", "warm boot", "check-in", "platelet"


@pytest.fixture(scope="module")
def nlp():
    return train(inventory={term: [f"<{term}>"] for term in TERMS}, closed=True)


def found(nlp, text):
    doc = nlp(text)
    return [(span.text, span.label_.strip("<>")) for span in doc.spans["senses"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We asked Tom about ToM.", [("ToM", "ToM")]),
        ("It is a vitamin, like A or D.", [("A", "A")]),
        ("A nurse came.", []),
        ("They charged no charge for CHARGE tests.", [("CHARGE", "CHARGE")]),
        ("Two AIDs, no aid and no AIDS.", [("AIDs", "AID")]),
        ("Low Ca is seen in CA, ca 1990.", [("Ca", "Ca"), ("CA", "CA")]),
        ("Move HEAD to the head.", [("HEAD", "HEAD"), ("head", "head")]),
    ],
)
def test_an_abbreviation_keeps_its_case(nlp, text, expected):
    assert found(nlp, text) == expected


@pytest.mark.parametrize("gap", [" ", "-", "‐", "‑", "–", "\n", "\r\n", "-\n", "\u00a0", "  "])
def test_hyphens_spaces_and_line_breaks_are_alike(nlp, gap):
    assert found(nlp, f"Do a warm{gap}boot after check{gap}in today.") == [
        (f"warm{gap}boot", "warm boot"),
        (f"check{gap}in", "check-in"),
    ]


@pytest.mark.parametrize("gap", ["-\n", "-\r\n", "\u00ad\n", "-\n  "])
def test_a_word_split_at_a_lines_end_is_found(nlp, gap):
    assert found(nlp, f"The plate{gap}let count fell.") == [(f"plate{gap}let", "platelet")]


@pytest.mark.parametrize("text", ["It is warm\n\nboot it", "It is warm, boot it", "a plate\nlet"])
def test_other_gaps_part_a_term(nlp, text):
    assert found(nlp, text) == []


def test_glossary_cases(shared, tmp_path):
    answers, expected = {}, {}
    for line in (shared / "cases" / "glossaries.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        files = case.get("files", {})
        for name, content in files.items():
            (tmp_path / name).write_text(content, "utf-8")
        if "model" in case:
            nlp = spacy.blank("en")
            nlp.add_pipe("ds_wsd", config={"model": case["model"], "closed": True})
        else:
            given = {key: case[key] for key in ("inventory", "data") if key in case}
            paths = {key: tmp_path / name for key, name in given.items() if files}
            nlp = train(**given | paths, closed=True)
        wanted = expected[case["id"]] = [(one["text"], one["sense"]) for one in case["expected"]]
        answers[case["id"]] = [
            span
            for span in found(nlp, case["text"])
            if not case.get("only_these_spans") or span[0] in dict(wanted)
        ]
    assert expected and answers == expected
