import pytest

from spacy_ds_wsd import train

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
    assert nlp("Die Bank ist alt")[1]._.sense_bpa["*"] == pytest.approx(1)
