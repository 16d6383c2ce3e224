"""Files in the shapes that annotation tools export."""

import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ds_wsd.corpora.offsets import Recount
from spacy_ds_wsd.corpora.reading import ReadOptions, read_labelled, read_texts
from spacy_ds_wsd.errors import DataError, WsdWarning

pytestmark = pytest.mark.filterwarnings("error::spacy_ds_wsd.errors.WsdWarning")

TEXT = "By the bank."
TWO = "The bank is on the bank."
ENTITY = {"id": 4, "start_offset": 7, "end_offset": 11, "label": "river"}


@pytest.fixture
def read(save, targets):
    """The targets of some JSON values, saved as JSONL, as an array or as Label Studio's CSV."""

    def read(*values, suffix="jsonl", **options):
        content = json.dumps(values) if suffix == "json" else "\n".join(map(json.dumps, values))
        if suffix == "csv":
            writer = csv.DictWriter(table := io.StringIO(), sorted({k for v in values for k in v}))
            writer.writeheader()
            for row in values:
                writer.writerow(
                    {k: json.dumps(v) if type(v) is list else v for k, v in row.items()}
                )
            content = table.getvalue()
        return targets(read_labelled(save(f"a.{suffix}", content), ReadOptions(**options)))

    return read


@pytest.mark.parametrize(
    "document",
    [
        {"text": TEXT, "label": [[7, 11, "river"]], "Comments": []},
        {"text": TEXT, "labels": [[7, 11, "river"]], "meta": {}},
        {"id": 1, "data": TEXT, "label": [[7, 11, "river"]]},
        {"doc_id": 1, "text": TEXT, "entities": [[7, 11, "river"]], "username": "a"},
        {"text": TEXT, "cats": ["travel"], "entities": [[7, 11, "river"]]},
        {"text": TEXT, "entities": [ENTITY], "relations": [{"from_id": 4, "to_id": 4}]},
        {"text": TEXT, "annotations": [{**ENTITY, "user": 1}, {**ENTITY, "user": 2}]},
        {"text": "😀😀 bank.", "label": [[3, 7, "river"]]},
        {"text": "😀😀 bank.", "label": [[5, 9, "river"]]},
        {"text": "By\r\nthe\r\nbank.", "label": [[7, 11, "river"]]},
    ],
)
def test_doccano(read, document):
    assert read(document) == [("bank", "river")]


@pytest.mark.parametrize("spans", [[[7, 99, "a"]], [[7, 11, "a"], [7]], [["x", 11, "a"]]])
def test_a_bad_doccano_span_is_reported(read, spans):
    with pytest.raises(DataError, match=r"a\.jsonl:1: .*(offsets|whole number)"):
        read({"text": TEXT, "label": spans})


@given(st.text("ab 😀\r\n", max_size=12), st.booleans(), st.booleans())
def test_offsets_are_read_rightly_or_refused(before, in_units, joined_line_ends):
    seen = before.replace("\r\n", "\n") if joined_line_ends else before
    start = 1 + (len(seen.encode("utf-16-le")) // 2 if in_units else len(seen))
    recount, right = Recount(f"{before} bank a b"), (len(before) + 1, len(before) + 5)
    assert recount.quoted((start, start + 4), "bank") == right
    try:
        assert list(recount.unquoted([(start, start + 4)])) == [right]
    except DataError as problem:
        assert "could cover" in str(problem)


def region(start, end, **answer):
    return {"start": start, "end": end, **answer}


def task(text, *results, key="annotations"):
    """results: each a question's name and its value."""
    listed = [{"from_name": name, "to_name": "text", "value": value} for name, value in results]
    return {"data": {"text": text}, key: [{"result": listed}]}


def minimal(text, number=1, annotator=1, **answers):
    return {"text": text, "id": number, **answers, "annotator": annotator, "annotation_id": 9}


@pytest.mark.parametrize("quote", ["interest\nrate", r"interest\nrate", "interestrate", None])
def test_a_span_across_a_line_break(read, quote):
    span = region(4, 17, text=quote, labels=["money"])
    assert read(task("The interest\nrate.", ("label", span))) == [("interest\nrate", "money")]


def test_completions(read):
    old = task(TEXT, ("label", region(7, 11, labels=["river"])), key="completions")
    assert read(old, suffix="json") == [("bank", "river")]


@pytest.mark.parametrize(
    "answer", [{"choices": ["river"]}, {"taxonomy": [["nature"], ["nature", "river"]]}]
)
def test_a_choice_under_a_generic_label(read, answer):
    term = ("label", region(7, 11, text="bank", labels=["TERM"]))
    chosen = ("which", region(7, 11, text="bank", **answer))
    tasks = task(TEXT, term, chosen), task(TEXT, term), task(TEXT, chosen)
    assert read(*tasks) == [("bank", "river"), ("bank",), ("bank", "river")]


def test_a_taxonomys_leaves_that_are_alike_keep_their_paths(read):
    paths = ["land", "other"], ["money", "other"]
    found = read(*(task(TEXT, ("which", region(7, 11, taxonomy=[path]))) for path in paths))
    assert found == [("bank", "land > other"), ("bank", "money > other")]


def test_choices_that_are_no_senses(read):
    sure, topic = (("sure", region(7, 11, choices=["yes"])), ("kind", region(7, 11, choices=["a"])))
    senses = [task(TEXT, ("label", region(7, 11, labels=[name])), sure) for name in "xy"]
    with pytest.warns(WsdWarning, match='If they are in "sure"'):
        assert read(*senses) == [("bank", "x"), ("bank", "y")]
    both = task(TEXT, ("label", region(7, 11, labels=["TERM"])), sure, topic)
    with pytest.raises(DataError, match=r'"kind" or "sure".*--label-column'):
        read(both)
    assert read(both, label_column="kind") == [("bank", "a")]


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_choices_without_offsets(read, suffix):
    terms = [region(4, 8, labels=["TERM"]), region(19, 23, labels=["TERM"])]
    rows = [
        minimal(TWO, 1, label=terms, sense=["firm", "river"]),
        minimal(TWO, 2, label=terms[:1], sense="firm"),
        minimal(TWO, 3, label=terms[:1]),
    ]
    expected = [("bank", "firm"), ("bank", "river"), ("bank", "firm"), ("bank",)]
    assert read(*rows, suffix=suffix) == expected
    with pytest.raises(DataError, match="Export as JSON"):
        read(minimal(TWO, label=terms, sense="firm"), suffix=suffix)
    other = minimal(TWO, label=terms, which=["firm", "river"])
    assert read(other, suffix=suffix, label_column="which") == expected[:2]
    with pytest.warns(WsdWarning, match='"TERM".*"which"'):
        read(other, suffix=suffix)


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_several_annotators_make_one_document(read, suffix):
    def row(number, annotator, label):
        return minimal(TEXT, number, annotator, label=[region(7, 11, labels=[label])])

    rows = row(1, 1, "river"), row(2, 1, "firm"), row(1, 2, "shore"), row(1, 3, "river")
    assert read(*rows, suffix=suffix) == [("bank", "river", "shore"), ("bank", "firm")]


def test_label_studios_csv_with_other_capitals(save, targets):
    cell = json.dumps([region(7, 11, labels=["TERM"])]).replace('"', '""')
    rows = "".join(f'1,7,"{cell}", {sense} ,{TEXT}\n' for sense in "xy")
    path = save("a.csv", f"Annotation ID,ID,Label,Sense,Text\n{rows}")
    assert targets(read_labelled(path)) == [("bank", "x", "y")]


def test_browser_offsets_with_no_quote(read):
    assert read(task("😀 A bank.", ("label", region(5, 9, labels=["x"])))) == [("bank", "x")]
    with pytest.raises(DataError, match="could cover '苹果' or '果很'"):
        read(task("😀这苹果很甜", ("label", region(3, 5, labels=["x"]))))


@pytest.mark.parametrize("path", ["/data/upload/3/1a2b-my notes.txt", "s3://bucket/notes.txt"])
@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_an_uploads_path_is_no_text(read, path, suffix):
    span = region(1, 5, labels=["river"])
    row = task(path, ("label", span)) if suffix == "json" else minimal(path, label=[span])
    with pytest.raises(DataError, match="only the address of a file"):
        read(row, suffix=suffix)


def test_prodigys_label_beside_the_text(read):
    def asked(answer, span=(), **more):
        spans = [region(7, 11, **dict(span))]
        return {"text": TEXT, "spans": spans, "label": "river", "answer": answer, **more}

    generic = asked("accept", {"label": "TERM"}, _view_id="classification")
    found = read(asked("accept"), generic, asked("accept", {"label": "own"}), asked("reject"))
    assert found == [("bank", "river"), ("bank", "river"), ("bank", "own"), ("bank",)]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("The interest\nrate at a bank.", "4 12;13 17", "23 27"),
        ("The interest\r\nrate at a bank.", "4 12;13 17", "23 27"),
        ("\ufeffThe interest rate at a bank.", "5 18", "24 28"),
    ],
)
def test_brat(save, text, first, second):
    save("a.txt", text)
    lines = f"T1\tmoney {first}\tinterest rate\r\nT2\tfirm {second}\tbank"
    others = (
        "\nR1\tAt Arg1:T1 Arg2:T2\n#1\tAnnotatorNotes T1\tsure\nA1\tNegated T2\n*\tAlias T1 T2\n"
    )
    (record,) = read_labelled(path := save("a.ann", lines + others))
    found = [(record.text[m.start : m.end].split(), m.labels, m.id) for m in record.marks]
    assert found == [(["interest", "rate"], ("money",), "T1"), (["bank"], ("firm",), "T2")]
    assert record.marks[1].place == f"{path}:2"


def test_a_brat_project(save, targets, tmp_path):
    term = "T1\tTerm 7 11\tbank\n"
    for name, lines in {"a": f"{term}A1\tSense T1 river\n", "b": term, "c": ""}.items():
        save(f"{name}.txt", TEXT)
        save(f"{name}.ann", lines)
    save("annotation.conf", "[entities]\nTerm\n")
    assert targets(read_labelled(tmp_path)) == [("bank", "river"), ("bank",)]
    assert [record.text for record in read_texts(tmp_path)] == [TEXT] * 3


def test_bad_brat_lines_are_reported(save):
    path = save("a.ann", "T1\tx 0 4\tbank\nT2\tx 0 2;7 11\tBy bank\nT3\tx\nT4\tx 7 11\tbank\n")
    with pytest.raises(DataError, match=r"a\.txt, must lie beside"):
        list(read_labelled(path))
    save("a.txt", TEXT)
    problems = []
    (record,) = read_labelled(path, on_problem=problems.append)
    causes = ["a.ann:1: offsets 0-4 cover", "a.ann:2: the fragments", "a.ann:3: expected"]
    assert all(cause in str(problem) for cause, problem in zip(causes, problems, strict=True))
    assert [mark.id for mark in record.marks] == ["T4"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", '{"text": "a", "tags": [1]}'), ("a.csv", "text,label\n[a],"), ("a.jsonl", "")],
)
def test_a_file_with_no_labels_gets_a_warning(cli, save, tmp_path, name, content):
    path, good = save(name, content), save("b.csv", "text,label\n[b],x\n")
    for given_path in (path, tmp_path):
        with pytest.warns(WsdWarning, match=f"{name}: found no labels"):
            list(read_labelled(given_path))
    assert f"{path}: warning: no label was found" in cli("check", good, path).out


def workbook(path, rows, *merges):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    book.save(path)
    return path


def test_merged_cells_label_all_their_rows(tmp_path, targets):
    rows = [["Title"], ["text", "label"], ["[a]", "x"], [], ["[b]"], ["[c]"], ["[d]", "y"], ["[e]"]]
    path = workbook(tmp_path / "a.xlsx", rows, "A1:B1", "B3:B5", "B7:C8")
    assert targets(read_labelled(path)) == [("a", "x"), ("b", "x"), ("c",), ("d", "y"), ("e", "y")]


def test_errors_and_formulas_are_reported_by_cell(tmp_path, targets, save):
    rows = [["text", "label", "other"], ["[a]", "#N/A"], ["[b]", "=D1"], ["#REF!", "x"]]
    path = workbook(tmp_path / "a.xlsx", [*rows, ["[c]", "x", "#N/A"], [None, "#N/A"]])
    problems = []
    assert targets(read_labelled(path, on_problem=problems.append)) == [("c", "x")]
    assert [str(problem).removeprefix(f"{path}:").split(".")[0] for problem in problems] == [
        "2: cell B2 holds the error #N/A",
        "3: cell B3 holds a formula with no value",
        "4: cell A4 holds the error #REF!",
    ]
    with pytest.raises(DataError, match=r"a\.csv:2: .*#N/A"):
        list(read_labelled(save("a.csv", "text,label\n[a],#N/A\n")))
