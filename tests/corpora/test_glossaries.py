"""Glossaries in the layouts that people publish them in."""

import json
import sys

import pytest

from spacy_ds_wsd import is_a, meaning, train
from spacy_ds_wsd.corpora import inventory
from spacy_ds_wsd.corpora.inventory import read_inventory
from spacy_ds_wsd.corpora.options import ReadOptions
from spacy_ds_wsd.errors import ConfigError, DataError, WsdWarning

pytestmark = pytest.mark.filterwarnings("error::spacy_ds_wsd.errors.WsdWarning")

PAIRS = {"PR": "pull request", "CI": "continuous integration"}
LONG = "A copy of the files as they were at one moment; it is never changed after it has been made."


def each(line):
    return "".join(line.replace("TERM", term).replace("TEXT", text) for term, text in PAIRS.items())


def senses(terms):
    return {term.lemma: [sense.label for sense in term.senses] for term in terms}


RECORDS = [{"id": n, "name": term, "description": PAIRS[term]} for n, term in enumerate(PAIRS)]
LAYOUTS = {
    "definition.csv": "Term,Definition\n" + each("TERM,TEXT\n"),
    "meaning.csv": "Title,Meaning\n" + each("TERM,TEXT\n"),
    "compound.csv": "No.,Acronym/Short form,Description,Owner\n" + each("1,TERM,TEXT,Ann\n"),
    "long-form.csv": "Term,Acronym\n" + each("TEXT,TERM\n"),
    "tabs.tsv": "Our glossary\n\nAbbreviation\tStands for\n" + each("TERM\tTEXT\n"),
    "packed.csv.gz": "Term,Definition\n" + each("TERM,TEXT\n"),
    "flat.yml": each("TERM: TEXT\n"),
    "records.yml": each("- term: TERM\n  definition: TEXT\n"),
    "under-terms.yml": each("TERM:\n  definition: TEXT\n  added: 2020\n"),
    "wrapped.yml": "title: Ours\nglossary:\n" + each("  TERM: TEXT\n"),
    "flat.json": json.dumps(PAIRS),
    "records.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"version": "2", "items": RECORDS}),
    "records.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "table.md": "# Ours\n\n| Term | Meaning |\n| - | - |\n" + each("| **TERM** | [TEXT](x) |\n"),
    "definitions.md": "---\ntitle: Ours\n---\n" + each("TERM\n: TEXT\n\n"),
    "bullets.md": each("- **TERM**: TEXT\n"),
    "headings.md": "# Ours\n\nSome words.\n\n" + each("## TERM\n\nTEXT\n\n"),
    "definitions.html": "<dl>" + each("<dt>TERM</dt><dd><p>TEXT</p><p>More.</p></dd>") + "</dl>",
    "table.html": "<table><tr><th>Term<th>Definition" + each("<tr><td>TERM<td>TEXT") + "</table>",
    "lines.txt": each("TERM - TEXT\n"),
    "table.txt": "| Term | Meaning |\n|:--|--:|\n" + each("| TERM | TEXT |\n"),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_senses(save, name):
    expected = {term: [text] for term, text in PAIRS.items()}
    assert senses(read_inventory(save(name, LAYOUTS[name]))) == expected


@pytest.mark.parametrize("field", ["meanings", "definitions", "expansion"])
def test_a_records_list_of_meanings_is_several_senses(field):
    meanings = ["overtime", "therapy at work"]
    for given in ([{"acronym": "OT", field: meanings}], {"OT": {field: meanings}}):
        assert senses(read_inventory(given)) == {"OT": meanings}


def test_large_json_reads_as_small_json_does(save, monkeypatch):
    small = read_inventory(path := save("a.json", LAYOUTS["records.json"]))
    monkeypatch.setattr(inventory, "JSON_WITH_LINES", 10)
    assert read_inventory(path) == small


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("PR,pull request\nPR,pull request", {"PR": ["pull request"]}),
        ("Ca,calcium\nCA,cancer", {"Ca": ["calcium"], "CA": ["cancer"]}),
        ("head,a tip\nHEAD,this commit", {"head": ["a tip"], "HEAD": ["this commit"]}),
        ("Bank,a shore\nbank,a lender", {"Bank": ["a shore", "a lender"]}),
        ("MM.,myeloma\nMM,market maker", {"MM": ["myeloma", "market maker"]}),
        ("OT,overtime; Old Testament", {"OT": ["overtime", "Old Testament"]}),
        ("ER,emergency room or error rate", {"ER": ["emergency room", "error rate"]}),
        ('ER,"emergency room\nerror rate"', {"ER": ["emergency room", "error rate"]}),
        ('ER,"emergency\nroom"', {"ER": ["emergency room"]}),
        ("branch,1. a limb 2. an office", {"branch": ["a limb", "an office"]}),
        ("TTL,time to live; in seconds", {"TTL": ["time to live; in seconds"]}),
        ("cache,cheap copy; can be stale", {"cache": ["cheap copy; can be stale"]}),
        (f"snapshot,{LONG}", {"snapshot": ["snapshot"]}),
        ("MR,See PR.\nPR,pull request", {"MR": ["pull request"], "PR": ["pull request"]}),
        ("MR,See merge request", {"MR": ["merge request"]}),
        ("up,See down\ndown,See up", {"up": ["up"], "down": ["down"]}),
        (
            "page (disk),a block\npage (web),a document",
            {"page": ["page (disk)", "page (web)"]},
        ),
        (
            "work item (WI),a task\nweb index (WI),a list",
            {"work item": ["a task"], "web index": ["a list"], "WI": ["a task", "a list"]},
        ),
    ],
)
def test_rows_become_terms_and_senses(save, rows, expected):
    assert senses(read_inventory(save("a.csv", f"Term,Definition\n{rows}\n"))) == expected


@pytest.mark.parametrize("space", [" ", "\u00a0"])
def test_a_long_definition_is_kept_whole(save, space):
    (term,) = read_inventory(save("a.csv", f"Term,Definition\nsnapshot,{LONG.replace(' ', space)}"))
    assert term.senses[0].definition == LONG


@pytest.mark.parametrize(
    ("heading", "forms"),
    [
        ("work item (WI)", ("work item", "WI")),
        ("WI (work item)", ("WI", "work item")),
        ("work item (also ticket)", ("work item", "ticket")),
        ("work item / ticket", ("work item", "ticket")),
        ("work item(s)", ("work item",)),
    ],
)
def test_aliases_in_a_heading_are_forms(heading, forms):
    assert [term.forms for term in read_inventory({heading: "a task"})] == [forms]


def test_repeated_rows_add_up(save):
    (term,) = read_inventory(save("a.csv", "term,sense,cues\nPR,pull,git\nPR,pull,review\n"))
    assert [sense.cues for sense in term.senses] == [("git", "review")]


def test_a_term_with_no_meaning_is_left_out_with_a_warning(save):
    with pytest.warns(WsdWarning, match=r"'QA' at .*a.csv:3"):
        terms = read_inventory(save("a.csv", "Term,Definition\nPR,pull request\nQA,\n"))
    assert senses(terms) == {"PR": ["pull request"]}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "Wort,Sinn\nPR,x\n", ":1: .*--term-column.*--sense-column or --definition-c"),
        ("a.csv", "Term,Sinn\nPR,x\n", ":1: .*with --sense-column or --definition-column$"),
        ("a.md", "Hi.\n\n| Wort | Sinn |\n| - | - |\n| PR | x |\n", ":3: .*--term-column"),
        ("a.md", "Only prose.\n", "found no table, definition list or list of terms"),
        ("a.html", "", "lists no terms"),
        ("a.csv", "term,sense,is_a\nPR,x,dgo.n.01\n", ":2: is_a must be a WordNet 3.0 synset"),
        ("a.csv", "term,sense\nPR,*\n", ":2: .*none of the listed senses"),
    ],
)
def test_mistakes_are_named(save, name, text, cause):
    with pytest.raises(DataError, match=cause):
        read_inventory(save(name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Wort,Sinn,Term,Text\nPR,pull,x,a change\n"),
        ("a.json", '[{"Wort": "PR", "Sinn": "pull", "Term": "x", "Text": "a change"}]'),
        ("a.md", "Wort|Sinn|Term|Text\n-|-|-|-\nPR|pull|x|a change\n"),
    ],
)
def test_options_name_the_columns(save, name, text):
    options = ReadOptions(term_column="Wort", sense_column="Sinn", definition_column="Text")
    (term,) = read_inventory(save(name, text), options)
    assert (term.forms, term.senses[0].label, term.senses[0].definition) == (
        ("PR",),
        "pull",
        "a change",
    )


def test_train_says_what_it_read_and_from_which_columns(cli, save, tmp_path):
    path = save("a.csv", "Wort,Sinn,Text\nPR,pull,a change\nPR,press,publicity\n")
    options = "--term-column", "Wort", "--sense-column", "Sinn", "--definition-column", "Text"
    assert (
        "Read 1 term(s) and 2 sense(s) in a.csv: "
        "term from 'Wort', sense from 'Sinn', definition from 'Text'."
    ) in cli("train", "--inventory", path, *options, "-o", tmp_path / "model").err


TURTLE = """@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:boats:> .
:all a s:ConceptScheme ; s:prefLabel "Boats"@en .
:vessel a s:Concept ; s:prefLabel "vessel"@en ; s:narrower :boat .
:boat a s:Concept ; s:prefLabel "boat"@en, "Boot"@de .
:dinghy a s:Concept ; s:prefLabel "dinghy"@en-GB ; s:altLabel "tender"@en ; s:broader :boat ;
    s:definition "a small open boat"@en, "ein Beiboot"@de .
"""


@pytest.mark.parametrize(("name", "syntax"), [("a.ttl", "turtle"), ("a.rdf", "xml")])
def test_skos_gives_labels_definitions_and_parents(save, name, syntax):
    graph = pytest.importorskip("rdflib").Graph().parse(data=TURTLE, format="turtle")
    path = save(name, graph.serialize(format=syntax))
    boat, dinghy, vessel = read_inventory(path)
    assert (boat.lemma, dinghy.forms, vessel.lemma) == ("boat", ("dinghy", "tender"), "vessel")
    assert dinghy.senses[0].definition == "a small open boat"
    assert dinghy.senses[0].broader == ("boat", "vessel")
    assert senses(read_inventory(path, language="de")) == {"Boot": ["Boot"]}


def test_skos_parents_reach_the_answers(save):
    pytest.importorskip("rdflib")
    token = train(inventory=save("a.ttl", TURTLE), closed=True)("We rowed the tender ashore.")[3]
    assert (token._.sense, meaning(token).hypernyms) == ("dinghy", ("boat",))
    assert is_a(token, "vessel") > 0.5


def test_skos_mistakes_are_named(save, monkeypatch):
    pytest.importorskip("rdflib")
    with pytest.raises(DataError, match=r"a\.ttl: not valid RDF"):
        read_inventory(save("a.ttl", TURTLE[:-10]))
    with pytest.raises(DataError, match="language, it"):
        read_inventory(path := save("a.ttl", TURTLE), language="it")
    monkeypatch.setitem(sys.modules, "rdflib", None)
    with pytest.raises(ConfigError, match="skos extra"):
        read_inventory(path)


BOTH = {"PT": ["physical therapy", "prothrombin time"]}
ITEMS = "<li>physical therapy<li>prothrombin time"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", f"<table><tr><th>Abbr.<th>Meaning<tr><td>PT<td><ul>{ITEMS}</ul></table>"),
        ("a.html", f"<dl><dt>PT<dd><ol>{ITEMS}</ol></dl>"),
        ("a.md", "|Term|Meaning|\n|-|-|\n|PT|physical therapy<br>prothrombin time|\n"),
        ("a.md", "- **PT**\n  - physical therapy\n  - prothrombin time\n- **CI**: x\n"),
        ("a.md", "## PT {#pt}\n\n1. physical therapy\n2. prothrombin time\n\n## CI\n\nx\n"),
        ("a.csv", "Term,Definition\nPT,a) physical therapy b) prothrombin time\n"),
        ("a.csv", 'Term,Meaning\nA,physical therapy\nB,prothrombin time\nPT,"(see A, B)"\n'),
        (
            "a.yml",
            "X: physical therapy; x\nA:\n  definition: 1. physical therapy 2. prothrombin "
            "time\nPT: See A for details.\n",
        ),
    ],
)
def test_listed_senses_stay_apart(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    assert senses(read_inventory(tmp_path / name))["PT"] == BOTH["PT"]
