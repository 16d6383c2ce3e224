import warnings

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_ds_wsd import ConfigError, DataError, ModelError, WsdWarning, named_config, train

RIVER = "Ducks nested on the muddy bank of the river."
MONEY = "The bank approved our loan and opened an account."
TOPICAL = {"@misc": "ds_wsd.TopicalWords.v1"}


@pytest.fixture
def nlp(sample_model):
    return spacy.load(sample_model)


def senses(doc):
    return [(span.text, span.label_) for span in doc.spans["senses"]]


def test_a_target_has_every_value_and_other_tokens_have_none(nlp):
    doc = nlp(RIVER)
    bank = doc[5]._
    assert senses(doc) == [("bank", "river")]
    assert (bank.sense, bank.sense_key, list(bank.sense_probs)) == (
        "river",
        None,
        ["river", "finance"],
    )
    assert set(bank.sense_bpa) == {"river", "finance", "*"}
    assert sum(bank.sense_bpa.values()) == pytest.approx(1)
    assert "river" in bank.sense_set
    numbers = [*bank.sense_bpa.values(), *bank.sense_probs.values(), bank.sense_conflict]
    assert {type(number) for number in numbers} == {float}
    stored = len(doc.user_data)
    for name in ("sense", "sense_bpa", "sense_probs", "sense_set", "sense_conflict", "sense_key"):
        assert doc[0]._.get(name) is None
    assert len(doc.user_data) == stored


@pytest.mark.parametrize("config", ["paper", "default"])
def test_the_training_data_is_learned(root, sample, config):
    nlp = train(root / "assets" / "sample.jsonl", config=config)
    right = [
        doc.char_span(span["start"], span["end"])[0]._.sense == span["label"]
        for line, doc in zip(sample, nlp.pipe(line["text"] for line in sample))
        for span in line["spans"]
    ]
    assert sum(right) >= 0.95 * len(right)


def test_inflected_and_capitalised_forms_are_targets(labels_file):
    nlp = train(labels_file("a river [bank|river]", "a savings [bank|money]"))
    doc = nlp("Banks, BANK and banks, but no banker or embankment")
    found = doc.spans["senses"]
    assert [(span.text, span.id_) for span in found] == [
        (w, "bank") for w in ("Banks", "BANK", "banks")
    ]


def test_forms_without_a_lemma_are_one_term(labels_file):
    nlp = train(labels_file("river [banks|river]", "a savings [Bank|money]"))
    assert set(nlp("banks")[0]._.sense_probs) == {"river", "money"}


def test_the_longest_term_wins_and_all_its_tokens_carry_its_values(labels_file):
    nlp = train(labels_file("eat a [hot dog|food]", "pant, [hot dog|pet]", "a [dog|animal] barks"))
    doc = nlp("We eat Hot\nDogs with the dog")
    assert senses(doc) == [("Hot\nDogs", "food"), ("dog", "animal")]
    assert doc[2]._.sense_bpa == doc[4]._.sense_bpa is not None
    assert [senses(doc) for doc in nlp.pipe(["so hot", "dog"])] == [[], [("dog", "animal")]]


def test_a_language_without_spaces_or_a_tagger(labels_file):
    data = labels_file("吃了一个[苹果|fruit]", "新鲜的[苹果|fruit]很甜", "[苹果|firm]公司发布手机")
    nlp = train(data, base="blank:zh", config="paper")
    assert senses(nlp("苹果公司的股票")) == [("苹果", "firm")]
    assert senses(nlp("这个苹果很甜")) == [("苹果", "fruit")]


def test_another_language_needs_training():
    nlp = spacy.blank("de")
    nlp.add_pipe("ds_wsd")
    with pytest.raises(ModelError, match="--base blank:de"):
        nlp("die Bank")


@pytest.mark.parametrize("config", ["paper", "default"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["[bank|river]"], "river"),
        (["the river [bank|river]"] * 3, "river"),
        (["the river [bank|river]", "my savings [bank|money]"], "river"),
        (["the river [bank|river]", "my savings [bank|money]", "a [line|cord]"], "river"),
        (["the river [bank|river]", *(f"loan {n} [bank|money] now" for n in range(3))], "river"),
    ],
)
def test_thin_data_trains(labels_file, tmp_path, config, lines, expected):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        train(labels_file(*lines), config=config).to_disk(tmp_path)
        bank = spacy.load(tmp_path)("the river bank")[2]._
    assert bank.sense == expected
    assert sum(bank.sense_bpa.values()) == pytest.approx(1)
    assert set(bank.sense_set) == set(bank.sense_probs)  # too few labels to rule anything out


def test_data_without_labels_says_where_they_belong(tmp_path):
    (tmp_path / "data.jsonl").write_text('{"text": "the bank", "spans": []}\n')
    with pytest.raises(DataError, match=r"no sense labels.*doc.spans\['senses'\]"):
        train(tmp_path / "data.jsonl")


def test_none_of_these_alone_lists_no_sense(labels_file):
    with pytest.raises(DataError, match=r'Every label is "\*"'):
        train(labels_file("the [bank|*]"))


def test_abstaining_keeps_the_masses(nlp, sample_model):
    sure, unsure = (max(nlp(t)[1]._.sense_probs.values()) for t in (MONEY, "Zzz bank zzz"))
    assert unsure < sure
    config = {"components.ds_wsd.min_confidence": (sure + unsure) / 2}
    careful = spacy.load(sample_model, config=config)
    assert careful(MONEY)[1]._.sense == "finance"
    doc = careful("Zzz bank zzz")
    assert (doc[1]._.sense, senses(doc)) == (None, [])
    assert doc[1]._.sense_bpa == nlp("Zzz bank zzz")[1]._.sense_bpa


def test_a_second_run_replaces_the_first(nlp, sample_model):
    doc = nlp(MONEY)
    doc.user_data["mine"] = 1
    doc = spacy.load(sample_model, config={"components.ds_wsd.min_confidence": 1.0})(doc)
    assert (doc[1]._.sense, senses(doc), doc.user_data["mine"]) == (None, [], 1)


@pytest.mark.parametrize("name", ["Dempster", "Average"])
def test_swapping_the_combiner_equals_training_with_it(root, nlp, sample_model, results, name):
    combiner = {"@misc": f"ds_wsd.{name}.v1"}
    swapped = spacy.load(sample_model, config={"components.ds_wsd.combiner": combiner})
    trained = train(root / "assets" / "sample.jsonl", combiner=combiner)
    assert results(swapped(RIVER)) == results(trained(RIVER)) != results(nlp(RIVER))


def test_explaining_agrees_with_tagging_and_names_the_words(nlp):
    doc = nlp(RIVER)
    explanation = nlp.get_pipe("ds_wsd").explain(doc[5])
    assert (explanation.sense, explanation.bpa) == ("river", doc[5]._.sense_bpa)
    reports = {report.name: report for report in explanation.sources}
    assert "river" in dict(reports["topical_words"].features)
    assert 0.5 < reports["topical_words"].reliability <= 1
    assert reports["dependencies"].masses["*"] == 1
    assert "bank → river" in str(explanation)
    assert "has nothing to say" in str(explanation)


def test_explaining_a_skipped_token_gives_the_reason(nlp):
    doc, wsd = nlp("Ducks \n bank"), nlp.get_pipe("ds_wsd")
    assert "not a form of any term" in wsd.explain(doc[0]).reason
    assert "whitespace" in wsd.explain(doc[1]).reason


def test_tags_are_used_and_missed_with_one_warning():
    nlp = spacy.blank("en")
    wsd = nlp.add_pipe("ds_wsd", config=named_config("paper"))
    examples = []
    for number in range(20):
        tag, sense = [("DT", "noun"), ("TO", "verb")][number % 2]
        doc = Doc(nlp.vocab, [f"w{number}", "bank"], tags=[tag, "X"])
        doc.spans["senses"] = [spacy.tokens.Span(doc, 1, 2, sense)]
        examples.append(Example(doc.copy(), doc))
    wsd.initialize(lambda: examples, nlp=nlp)
    for tag, sense in [("DT", "noun"), ("TO", "verb")]:
        assert wsd(Doc(nlp.vocab, ["new", "bank"], tags=[tag, "X"]))[1]._.sense == sense
    with pytest.warns(WsdWarning, match="trained with part-of-speech tags") as caught:
        nlp("new bank")
        nlp("old bank")
    assert len(caught) == 1


def test_the_lemma_finds_irregular_forms_of_the_trained_word_class(labels_file):
    nlp = train(labels_file("sie [geht|walk|gehen] heim"), base="blank:de")
    wsd = nlp.get_pipe("ds_wsd")
    assert wsd(Doc(nlp.vocab, ["ging"], lemmas=["gehen"]))[0]._.sense == "walk"
    assert nlp("ging")[0]._.sense is None


def test_a_users_sources_replace_the_default_ones(root):
    sources = {"only": {"@misc": "ds_wsd.NaiveBayes.v1", "view": TOPICAL | {"window": 1}}}
    nlp = train(root / "assets" / "sample.jsonl", sources=sources)
    near, far = (nlp.get_pipe("ds_wsd").explain(nlp(t)[-1]) for t in ("river bank", "river q bank"))
    assert [report.name for report in near.sources] == ["only"]
    assert near.sources[0].masses["*"] == 0
    assert far.sources[0].masses["*"] == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"coverage": 1.0}, "coverage"),
        ({"coverage": "most"}, "coverage"),
        ({"min_confidence": 2}, "min_confidence"),
        ({"folds": 1}, "folds"),
        ({"seed": 2**40}, "seed"),
        ({"colour": "red"}, "colour"),
        ({"sources": "papr"}, "paper, default, encoder"),
        ({"sources": {}}, "empty"),
        ({"sources": [{"@misc": "ds_wsd.Prior.v1"}]}, "sources"),
        ({"sources": {"a": TOPICAL}}, "sources.a. is not a source"),
        ({"sources": {"a": {"@misc": "ds_wsd.Nothing.v1"}}}, "ds_wsd.Nothing.v1"),
        ({"sources": {"a": {"@misc": "ds_wsd.Linear.v1", "views": {"b": 3}}}}, "not a view"),
        (
            {"sources": {"a": {"@misc": "ds_wsd.NaiveBayes.v1", "view": TOPICAL | {"window": 0}}}},
            "window",
        ),
        ({"combiner": "Dempster"}, "combiner"),
        ({"combiner": {"@misc": "ds_wsd.Prior.v1"}}, "combiner"),
        ({"encoder": "bert"}, "encoder"),
    ],
)
def test_a_bad_setting_is_named(root, settings, message):
    with pytest.raises(ConfigError, match=message):
        train(root / "assets" / "sample.jsonl", **settings)
