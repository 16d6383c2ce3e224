"""SemCor and WordNet's own sentences, as targets with senses."""

from collections.abc import Iterable, Mapping

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evidence.arrays import Ints
from spacy_ds_wsd.lexicon.base import Form
from spacy_ds_wsd.lexicon.wordnet import WordNetLexicon
from spacy_ds_wsd.views.contexts import Contexts, Encoder
from spacy_ds_wsd.views.tokens import Tokens

from .training_set import WordNetTraining


def gather_training(
    lexicon: WordNetLexicon, semcor: Iterable[Record], encoder: Encoder | None
) -> WordNetTraining:
    """SemCor's documents come first, and WordNet's examples follow."""
    nlp = spacy.blank("en")
    docs: list[Doc] = []
    rows = []
    for record in semcor:
        assert record.words is not None
        doc = Doc(nlp.vocab, record.words.words, record.words.spaces, pos=record.words.pos)
        for mark in record.marks:
            found = (lexicon.find(key) for key in mark.labels)
            sense = next((sense for sense in found if sense is not None), None)
            span = doc.char_span(mark.start, mark.end, alignment_mode="expand")
            if sense is not None and span:
                rows.append((len(docs), span.start, span.end, sense))
        docs.append(doc)
    n_running = len(docs)
    examples: dict[str, Doc] = {}
    for index in range(len(lexicon.senses)):
        spellings = lexicon.spellings.by_entry[lexicon.inventory.frames.rows[index]]
        for example in lexicon.describe(index).examples:
            if example not in examples:
                examples[example] = nlp.make_doc(example)
            if place := _find(examples[example], spellings):
                rows.append((len(docs), *place, index))
                docs.append(examples[example])
    in_doc, firsts, ends, senses = np.array(rows).T
    contexts = contexts_at(Tokens(docs), in_doc, firsts, ends, senses, lexicon, encoder)
    labels, glosses = lexicon.inventory.frames.slots[senses], gloss_contexts(lexicon, encoder)
    return WordNetTraining(contexts, labels, lexicon=lexicon, glosses=glosses, n_running=n_running)


def gloss_contexts(lexicon: WordNetLexicon, encoder: Encoder | None) -> Contexts:
    """Each synset as "lemma, lemma: definition", with its first lemma as the target."""
    nlp, synsets = spacy.blank("en"), lexicon.wordnet.synsets
    names = [[lemma.replace("_", " ") for lemma in synset.lemmas[:4]] for synset in synsets]
    # Full stops would end the sentence early.
    texts = [f"{', '.join(n)}: {s.definition}".replace(".", "") for n, s in zip(names, synsets)]
    docs = [nlp.make_doc(text) for text in texts]
    ends = np.array([max(len(nlp.make_doc(one[0].replace(".", ""))), 1) for one in names])
    zeros = np.zeros_like(ends)
    return contexts_at(Tokens(docs), np.arange(len(docs)), zeros, ends, zeros, lexicon, encoder)


def contexts_at(
    tokens: Tokens,
    docs: Ints,
    firsts: Ints,
    ends: Ints,
    senses: Ints,
    lexicon: WordNetLexicon,
    encoder: Encoder | None,
) -> Contexts:
    inventory = lexicon.inventory
    starts, stops = tokens.positions(docs, firsts), tokens.positions(docs, ends)
    return Contexts(tokens, starts, stops, inventory.frames.rows[senses], inventory, encoder)


def _find(doc: Doc, spellings: Mapping[Form, float]) -> tuple[int, int] | None:
    tokens = [token for token in doc if token.text != "-" and not token.is_space]
    words = tuple(token.lower_ for token in tokens)
    for length in sorted({len(spelling) for spelling in spellings}):
        for first in range(len(tokens) - length + 1):
            if words[first : first + length] in spellings:
                return tokens[first].i, tokens[first + length - 1].i + 1
    return None
