"""WebAnno TSV, offsets in bytes, and brat's Reference lines."""

import json

import pytest

from spacy_ds_wsd.corpora.reading import ReadOptions, read_labelled
from spacy_ds_wsd.errors import DataError

WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=webanno.custom.Word|value


#Text=🙂 cold tea
1-1\t0-2\t🙂\tSYM\t_\t
1-2\t3-7\tcold\tADJ\tnot\\_warm\t
1-3\t8-11\ttea\t_\t*\t

#Text=A cold start
2-1\t12-13\tA\t_\t_\t
2-2\t14-18\tcold\t_\tno history[1]\t
2-3\t19-24\tstart\t_\tno history[1]\t
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_webanno_spans_escapes_and_offsets(save, targets, line_end):
    records = list(read_labelled(save("a.tsv", WEBANNO.replace("\n", line_end))))
    assert [record.text for record in records] == ["🙂 cold tea\nA cold start"]
    assert targets(records) == [("cold", "not_warm"), ("tea",), ("cold start", "no history")]


def test_webanno_asks_which_of_two_layers_has_the_senses(save, targets):
    path = save("a.tsv", WEBANNO.replace("de.tudarmstadt", "webanno.custom"))
    with pytest.raises(DataError, match=r"POS \(PosValue\), Word \(value\).*--label-column"):
        list(read_labelled(path))
    named = read_labelled(path, ReadOptions(label_column="POS"))
    assert targets(named) == [("🙂", "SYM"), ("cold", "ADJ")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\t3-7", " three", ":8: expected a token's line"),
        ("\tstart\t", "\tstart\t\t", ":14: a cell is empty"),
        ("8-11", "8-99", ":9: offsets 8-99 are not in the text"),
        ("12-13", "2-13", ":12: the sentence cannot start at 2"),
    ],
)
def test_webanno_mistakes_name_their_line(save, old, new, cause):
    with pytest.raises(DataError, match=cause):
        list(read_labelled(save("a.tsv", WEBANNO.replace(old, new))))


TEXT = "Zoë’s café by the bank is open"
START = TEXT.encode().index(b"bank")


def labelled(save, kind, start):
    if kind == "brat":
        save("a.txt", TEXT)
        return save("a.ann", f"T1\triver {start} {start + 4}\tbank\n")
    if kind == "table":
        return save("a.csv", f"text,word,start,end,label\n{TEXT},bank,{start},{start + 4},river\n")
    span = {"start": start, "end": start + 4, "text": "bank", "label": "river"}
    return save("a.jsonl", json.dumps({"text": TEXT, "spans": [span]}))


@pytest.mark.parametrize("kind", ["jsonl", "table", "brat"])
def test_offsets_are_bytes_only_where_that_fits_the_stated_word(save, targets, kind):
    for start in (START, TEXT.index("bank")):
        assert targets(read_labelled(labelled(save, kind, start))) == [("bank", "river")]
    with pytest.raises(DataError, match=r":[12]: "):
        list(read_labelled(labelled(save, kind, START + 1)))


def test_brat_says_when_the_senses_are_in_reference_lines(save, targets):
    save("a.txt", "The bank is shut.")
    path = save("a.ann", "T1\tTerm 4 8\tbank\nN1\tReference T1 Senses:lender\tbank\n")
    with pytest.raises(DataError, match=r"Reference lines.*--label-column Reference"):
        list(read_labelled(path))
    for column, label in [("Reference", "Senses:lender"), ("type", "Term")]:
        assert targets(read_labelled(path, ReadOptions(label_column=column))) == [("bank", label)]
