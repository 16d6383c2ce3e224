import openpyxl
import pytest

from spacy_ds_wsd.corpora.reading import ReadOptions, read_labelled, read_texts
from spacy_ds_wsd.corpora.records import Mark
from spacy_ds_wsd.errors import DataError, WsdWarning


@pytest.mark.parametrize(
    "table",
    [
        'text,label\n"Oh, a [bank]",01\n',
        "\ufeffSentence;SENSE;Target Word\r\n\r\nOh, a bank;01;bank\r\n;;\r\n",
        "My notes, March\n\nlabel\ttext\tstart\tend\n01\tOh, a bank\t6\t10\n",
        "sep=;\ntext;label;start_char;end_char\nOh, a bank;01;6.0;1.0E+01\n",
        'text, label, word, start\n"Oh, a bank", 01 , bank, 6\n',
        "text|label\rOh, a [bank]|01\rtext|label\r",
    ],
)
def test_ways_to_save_a_table(save, table):
    (record,) = read_labelled(save("a.csv", table))
    assert (record.text, record.marks) == ("Oh, a bank", [Mark(6, 10, ("01",))])


def test_labels_stay_strings_and_may_be_empty(save, targets):
    labels = ["1", "01", "1.0", "NA", "None", "null"]
    table = "text,label\n" + "".join(f"[x],{label}\n" for label in [*labels, ""])
    assert targets(read_labelled(save("a.csv", table))) == [*(("x", x) for x in labels), ("x",)]


def test_named_columns_and_other_fields(save):
    path = save("a.csv", "satz,text,sinn,wort,akte\nDie Bänke,x,sitz,Bänke,7\n", "cp1252")
    options = ReadOptions(
        "cp1252", text_column="Satz", label_column="sinn", word_column="wort", group_column="akte"
    )
    (record,) = read_labelled(path, options)
    assert record.marks == [Mark(4, 9, ("sitz",))]
    assert (record.group, record.fields) == ("7", {"text": "x", "akte": "7"})


@pytest.mark.parametrize(
    ("text", "word", "expected", "mark"),
    [
        ("A banker's Bank", "bank", "A banker's Bank", Mark(11, 15)),
        ("bank [1] on [banks]", "bank", "bank [1] on banks", Mark(12, 17, lemma="bank")),
        ("a bank [sic]", "bank", "a bank [sic]", Mark(2, 6)),
        ("他是MS患者", "MS", "他是MS患者", Mark(2, 4)),
        ("我去银行了", "银行", "我去银行了", Mark(2, 4)),
        ("un cafe\u0301", "café", "un cafe\u0301", Mark(3, 8)),
    ],
)
def test_finding_the_target(save, text, word, expected, mark):
    (record,) = read_labelled(save("a.csv", f"text,word,label\n{text},{word},\n"))
    assert (record.text, record.marks) == (expected, [mark])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("bank to bank,x,bank,,", "occurs 2 times"),
        ("a banker,x,bank,,", "not a word of"),
        ("[a] [bank],x,,,", "several words"),
        ("a bank,x,,,", "no target"),
        (",x,bank,,", "no text"),
        ("a bank,x,bank,3,6", "cover 'ank'"),
        ("a bank,x,bank,2,5", "cover 'ban'"),
        ("a bank,x,,two,6", "whole number"),
        ("oh, a bank,x,bank,6,10", "6 cells"),
        ('"a" bank,x,bank,,', "quote"),
    ],
)
def test_bad_rows_are_named_and_set_aside(save, targets, row, cause):
    path = save("a.csv", f'text,label,word,start,end\n"two\n[lines]",a\n{row}\n[last],b\n')
    problems = []
    found = targets(read_labelled(path, on_problem=problems.append))
    assert found == [("lines", "a"), ("last", "b")]
    (problem,) = map(str, problems)
    assert problem.startswith(f"{path}:4: ") and cause in problem


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("Title\ntext,kind\n", ":2: .*'kind'.*--label-column"),
        ("text,label,Label\n", ":1: two columns"),
        ("", ":1: the table is empty"),
    ],
)
def test_bad_headers(save, table, cause):
    with pytest.raises(DataError, match=cause):
        list(read_labelled(save("a.csv", table)))


def test_quotes_in_an_unquoted_tsv_are_text(save):
    texts = ['"Hi," he said', '"It began', 'and ended."', '"Never closed', "plain", '"So" there']
    path = save("a.tsv", "text\tid\n" + "".join(f"{text}\t1\n" for text in texts))
    assert [record.text for record in read_texts(path)] == texts


def test_one_column_needs_no_quotes(save):
    records = read_texts(save("a.csv", 'Text\none, two\n"three, four"\n'))
    assert [record.text for record in records] == ["one, two", "three, four"]


def test_xlsx(tmp_path, targets):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    first, second = book.create_sheet("First"), book.create_sheet("Second")
    for row in [["Title"], [], [None, "Text", "Label", "Start", "End"]]:
        first.append(row)
        second.append(row)
    for label in (1, 2, "NA"):
        first.append([None, "a bank", label, 2.0, 6])
    first["C5"].number_format = "00"
    second.append([None, "[b]", "x"])
    path = tmp_path / "a.xlsx"
    book.save(path)

    with pytest.warns(WsdWarning, match="--sheet"):
        records = list(read_labelled(path))
    assert targets(records) == [("bank", "1"), ("bank", "02"), ("bank", "NA")]
    assert (records[0].place, records[0].fields) == (f"{path}:4", {})
    assert targets(read_labelled(path, ReadOptions(sheet="second"))) == [("b", "x")]
    with pytest.raises(DataError, match="no sheet is called"):
        list(read_labelled(path, ReadOptions(sheet="third")))
