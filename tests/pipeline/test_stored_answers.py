"""Spans and token values stay one answer, whatever is done to the Doc."""

import gc
import pickle
import tracemalloc

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_ds_wsd import ConfigError, is_a, records, same_sense

TEXT = "The wild geese left New York for the muddy bank of the river."


def senses(doc):
    return {span.text: span.label_ for span in doc.spans["senses"]}


def test_merging_afterwards_moves_the_spans(english):
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "New York"}])
    nlp.add_pipe("merge_entities")
    doc = nlp(TEXT)
    assert doc[4].text == "New York" and senses(doc) == senses(english(TEXT))
    assert {row["text"]: row["sense"] for row in records(doc)} == senses(doc)


@pytest.mark.parametrize("read_first", [False, True])
def test_retokenizing_moves_the_spans(english, read_first):
    doc, before = english(TEXT), senses(english(TEXT))
    assert not read_first or senses(doc) == before
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
    after = senses(doc)
    assert after["The wild geese"] == doc[0]._.sense == "goose.n.01"
    assert [after[word] for word in ("bank", "river")] == [before["bank"], before["river"]]


def test_merging_in_a_reopened_doc_is_mended_when_a_token_is_read(english):
    doc = Doc(english.vocab).from_bytes(english(TEXT).to_bytes())
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
    assert doc[0]._.sense == "goose.n.01" and senses(doc)["river"] == "river.n.01"


def test_a_default_docbin_keeps_the_answers(english):
    doc = english(TEXT)
    (back,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert records(back) == records(doc) != []
    assert is_a(back[2], "animal.n.01") == is_a(doc[2], "animal.n.01") > 0.5


@pytest.mark.parametrize(
    "stored",
    [lambda doc: doc, lambda doc: pickle.loads(pickle.dumps(doc)), Doc.copy],
    ids=["fresh", "pickled", "copied"],
)
def test_a_tokens_sense_and_its_spans_label_agree(english, stored):
    doc = stored(english(TEXT))
    doc[9]._.sense = "bank.n.02"
    assert senses(doc)["bank"] == "bank.n.02"
    doc[9]._.sense = None
    assert "bank" not in senses(doc)
    at = list(senses(doc)).index("river")
    doc.spans["senses"][at] = Span(doc, 12, 13, "stream.n.01")
    assert doc[12]._.sense == "stream.n.01"


@pytest.mark.parametrize("index", [0, 2, -1])
def test_deleting_a_span_removes_that_answer(english, index):
    doc = english(TEXT)
    expected, gone = senses(doc), doc.spans["senses"][index]
    del doc.spans["senses"][index], expected[gone.text]
    assert senses(doc) == expected and gone[0]._.sense is None


def test_setting_none_of_these_withholds(english):
    doc = english(TEXT)
    doc[9]._.sense = "*"
    assert doc[9]._.sense is None and "bank" not in senses(doc)


def test_one_doc_does_not_keep_its_batch(english):
    texts = [TEXT] * 250 + ["The muddy bank."]
    list(english.pipe(texts))
    tracemalloc.start()
    kept = list(english.pipe(texts))[-1]
    gc.collect()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept[2]._.sense and size < 100_000


@pytest.mark.parametrize("kind", ["animal", "noun.animal", "animal%1:03:00::", "animal.n.01"])
def test_is_a_takes_every_name_of_a_kind(english, kind):
    doc = english(TEXT)
    assert is_a(doc[2], kind) > 0.8 and is_a(doc[12], kind) == 0


@pytest.mark.parametrize("kind", ["aniimal", "noun.aniimal", "animal.n.99", "animal%9:99:99::"])
def test_is_a_refuses_a_name_that_no_model_knows(english, kind):
    with pytest.raises(ConfigError, match="no sense of your models"):
        is_a(english(TEXT)[2], kind)


def test_mentions_in_one_document_agree_more_than_in_two(english):
    together = english("It was a fine line. It was a fine line.")
    apart = same_sense(together[4], english(together.text)[10])
    assert apart + 0.2 < same_sense(together[4], together[10]) <= 1
