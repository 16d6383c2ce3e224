import pytest
import spacy

from spacy_ds_wsd import DataError, records, train
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.evaluation.protocols import evaluate
from spacy_ds_wsd.lexicon.glossary import name_of

SEAL = """
seal:
  senses:
    animal: {definition: a marine mammal that swims and eats fish, cues: [flipper, pup]}
    stamp: {definition: a mark that proves a document genuine, cues: [wax, envelope]}
"""


def model(tmp_path, inventory, **settings):
    (path := tmp_path / "terms.yml").write_text(inventory, encoding="utf-8")
    return train(inventory=path, **settings)


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("Seals have flippers.", "animal"),  # an inflected cue
        ("Seals are made of wax.", "stamp"),
        ("Seals make it genuine.", "stamp"),  # a word of the definition
        ("Seals and whales live in the ocean.", "animal"),  # only related words
    ],
)
def test_an_inventory_alone_gives_a_model(tmp_path, text, sense):
    assert model(tmp_path, SEAL)(text)[0]._.sense == sense


def test_a_nearer_cue_counts_more_and_is_named(tmp_path):
    nlp = model(tmp_path, SEAL)
    token = nlp("wax seal , which is not at all like a pup")[1]
    assert token._.sense == "stamp"
    (cues,) = [one for one in nlp.get_pipe("ds_wsd").explain(token).sources if one.name == "cues"]
    assert cues.features[0][0] == "wax"


def test_in_another_language_only_the_listed_words_count(tmp_path):
    inventory = "Bank:\n  senses:\n    Geld: {cues: [Kredit]}\n    Sitz: {cues: [Park]}\n"
    nlp = model(tmp_path, inventory, base="blank:de")
    assert nlp("Die Bank im Park")[1]._.sense == "Sitz"
    assert nlp("Die Bank gibt Kredit")[1]._.sense == "Geld"
    assert [(one["sense"], one["reason"]) for one in records(nlp("Die Bank ist alt"))] == [
        (None, "tie")
    ]


MM = "MM: [mindful memoization, multiple myeloma]"
FILLER = " It is what it was, and so on." * 40


def senses(nlp, text):
    return [token._.sense for token in nlp(text) if token._.sense_bpa]


@pytest.fixture(scope="module")
def mm(tmp_path_factory):
    return model(tmp_path_factory.mktemp("mm"), MM)


def test_a_name_counts_by_its_meaning(mm):
    assert senses(mm, "Chemotherapy for MM shrank the bone tumours.") == ["multiple myeloma"]
    assert senses(mm, "With MM the function's results are cached.") == ["mindful memoization"]


def test_example_sentences_count(tmp_path):
    rows = "bat,s1,The bat flew from its cave.", "bat,s2,He hit the ball | Swing the bat"
    inventory = "\n".join(["term,sense,examples", *rows])
    (path := tmp_path / "terms.csv").write_text(inventory)
    nlp = train(inventory=path)
    assert senses(nlp, "A bat has wings and hunts moths at night.") == ["s1"]
    assert senses(nlp, "The pitcher broke his bat in the ninth inning.") == ["s2"]


@pytest.mark.parametrize(
    "label", ["bank_2", "BANK1", "sense 3", "B", "C0026764", "bank.n.01", "17"]
)
def test_a_code_is_no_name(label):
    assert name_of(label, "bank") == ()


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("river_bank", "river bank"),
        ("SavingsBank", "Savings Bank"),
        ("slope.n.01", "slope"),
        ("河", "河"),
    ],
)
def test_a_name_is_read_as_words(label, name):
    assert name_of(label, "bank") == (name,)


@pytest.mark.parametrize("combiner", ["Learned", "Dempster", "Average"])
def test_no_evidence_is_no_answer(tmp_path, combiner):
    block = {"@misc": f"ds_wsd.{combiner}.v1"}
    codes = model(tmp_path, "bank: [bank_1, bank_2]", combiner=block)
    doc = codes("The bank of the river")
    assert doc[1]._.sense is None and not doc.spans["senses"]
    assert doc[1]._.sense_probs == pytest.approx({"bank_1": 0.5, "bank_2": 0.5})
    assert senses(model(tmp_path, MM, combiner=block), "MM") == [None]


def test_one_label_moves_a_sense(tmp_path, labels_file):
    inventory, text = "PT: [physical therapy, patient]", "The PT in bed four needs an insulin dose."
    labels = labels_file(
        "The [PT|physical therapy] stretches the knee.", "The diabetic [PT|patient] in bed two"
    )
    before, after = (model(tmp_path, inventory, data=data)(text)[1] for data in ((), labels))
    assert after._.sense_probs["patient"] > max(before._.sense_probs["patient"], 0.6)


def test_the_encoder_compares_definitions_with_no_label(tmp_path, encoder):
    sources = {"meaning": {"@misc": "ds_wsd.Definitions.v1", "vectors": "encoder"}}
    nlp = model(tmp_path, MM, sources=sources)
    assert senses(nlp, "Chemotherapy for MM shrank the bone tumours.") == ["multiple myeloma"]
    assert senses(nlp, "With MM the function's results are cached.") == ["mindful memoization"]


@pytest.mark.parametrize(
    "defined",
    [
        "mindful memoization (MM)",
        "MM (Mindful Memoizations, see below)",
        "mindful-memoisation [MM]",
        "mindful memoization (**MM**)",
        "<i>mindful memoization</i> (<b>MM</b>)",
        "mindful memoization (“MM”)",
        "`MM` ('mindful memoization')",
        "<b>MM</b> (<i>mindful memoization</i>)",
    ],
)
def test_a_document_that_defines_an_abbreviation_decides_it(mm, defined):
    against = "Chemotherapy for MM shrank the myeloma's tumours."
    text = f"{against}{FILLER} We use {defined}.{FILLER} {against}"
    assert senses(mm, text) == ["mindful memoization"] * 3
    told = mm.get_pipe("ds_wsd").explain(mm(text)[2])
    assert told.sense == "mindful memoization" and told.sources[-1].name == "abbreviations"
    assert told.probs[told.sense] > 0.999 and sum(told.bpa.values()) == pytest.approx(1)


def test_a_second_definition_holds_from_there_on(mm):
    text = f"Multiple myeloma (MM).{FILLER} MM. Mindful memoization (MM).{FILLER} MM."
    assert senses(mm, text) == ["multiple myeloma"] * 2 + ["mindful memoization"] * 2


def test_other_mentions_count_but_a_clear_context_wins(mm):
    cancer, cache = (
        "Chemotherapy shrank the MM tumours in the bone marrow.",
        "MM caches and memoizes results.",
    )
    assert senses(mm, f"{cancer}{FILLER} The MM.{FILLER}") == ["multiple myeloma"] * 2
    assert senses(mm, f"{cache}{FILLER} The MM.{FILLER}") == ["mindful memoization"] * 2
    assert senses(mm, f"{cancer}{FILLER}{cache.replace('MM', ' Mindful MM')}") == [
        "multiple myeloma",
        "mindful memoization",
    ]


def test_documents_never_affect_each_other(mm, results):
    texts = ["We use mindful memoization (MM).", "The MM is back.", "Bone MM and more MM."]
    assert [results(doc, 6) for doc in mm.pipe(texts)] == [results(mm(text), 6) for text in texts]


def test_evaluate_hears_the_mentions_that_the_data_does_not_mark(mm, labels_file):
    data = labels_file(
        f"Mindful memoization (MM).{FILLER} Cancer of the [MM|mindful memoization] bone"
    )
    assert [grade.right for grade in evaluate(mm, read_labelled(data))] == [True]


SHELL = "Shell:\n  senses:\n    company: {definition: an oil firm, case: title, pos: noun}\n"


@pytest.mark.parametrize("tagged", [False, True])
def test_a_sense_can_be_limited_by_case_and_part_of_speech(tmp_path, request, tagged):
    nlp = model(
        tmp_path, SHELL, base=request.getfixturevalue("small_english") if tagged else "blank:en"
    )
    for text in ("Troops shelled the town.", "They Shelled the town.", "A shell lay there."):
        assert senses(nlp, text) == []
    assert senses(nlp, "She works for Shell.") == ["company"]
    assert "another case" in nlp.get_pipe("ds_wsd").explain(nlp("A shell")[1]).reason


def test_wordnet_stands_for_the_rest(tmp_path, shared):
    inventory = (
        SHELL
        + "  rest: wordnet\ndeveloper:\n  rest: wordnet\n  senses: {programmer: writes software}\n"
    )
    model(tmp_path, inventory).to_disk(tmp_path / "model")
    nlp = spacy.load(tmp_path / "model")
    assert senses(nlp, "Shares in Shell rose.") == ["company"]
    assert senses(nlp, "The developer fixed a bug in the code.") == ["programmer"]
    assert senses(nlp, "A developer bought land to build homes.") == ["developer.n.01"]
    verb = nlp("Troops shelled the town with explosives.")[1]
    assert verb._.sense_key.startswith("shell%2") and "company" not in verb._.sense_probs


@pytest.mark.parametrize("field", ["case: big", "pos: nown"])
def test_a_wrong_limit_is_named_with_its_line(tmp_path, field):
    with pytest.raises(DataError, match=r"terms\.yml:3: (case|pos) must be among"):
        model(tmp_path, f"Shell:\n  senses:\n    company: {{{field}}}\n")
