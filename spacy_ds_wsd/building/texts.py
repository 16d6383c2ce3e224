"""SemCor and WordNet's own sentences, as targets with senses."""

from collections.abc import Iterable, Mapping

import numpy as np
import spacy
from spacy.tokens import Doc

from ..corpora.records import Record
from ..evidence.arrays import Ints
from ..lexicon.entries import Entries
from ..lexicon.forms import Forms, Words
from ..sources.background import Background
from ..sources.base import Training
from ..views.contexts import Contexts, Encoder
from ..views.tokens import Tokens


def gather_training(
    entries: Entries, forms: Forms, semcor: Iterable[Record], encoder: Encoder | None
) -> Training:
    """SemCor's documents come first, and WordNet's examples follow."""
    nlp = spacy.blank("en")
    docs: list[Doc] = []
    rows = []
    for record in semcor:
        assert record.words is not None
        doc = Doc(nlp.vocab, record.words.words, record.words.spaces, pos=record.words.pos)
        for mark in record.marks:
            found = (entries.find(key) for key in mark.labels)
            sense = next((sense for sense in found if sense is not None), None)
            span = doc.char_span(mark.start, mark.end, alignment_mode="expand")
            if sense is not None and span:
                rows.append((len(docs), span.start, span.end, sense))
        docs.append(doc)
    n_running = len(docs)
    examples: dict[str, Doc] = {}
    for index, listed in enumerate(entries.senses):
        spellings = forms.by_entry[entries.inventory.frames.rows[index]]
        for example in entries.wordnet.synsets[listed.synset].examples:
            if example not in examples:
                examples[example] = nlp.make_doc(example)
            if place := _find(examples[example], spellings):
                rows.append((len(docs), *place, index))
                docs.append(examples[example])
    in_doc, firsts, ends, senses = np.array(rows).T
    contexts = contexts_at(Tokens(docs), in_doc, firsts, ends, senses, entries, encoder)
    background = Background(entries, forms, gloss_contexts(entries, encoder), n_running)
    return Training(contexts, entries.inventory.frames.slots[senses], wordnet=background)


def gloss_contexts(entries: Entries, encoder: Encoder | None) -> Contexts:
    """Each synset as "lemma, lemma: definition", with its first lemma as the target."""
    nlp, synsets = spacy.blank("en"), entries.wordnet.synsets
    names = [[lemma.replace("_", " ") for lemma in synset.lemmas[:4]] for synset in synsets]
    # Full stops would end the sentence early.
    texts = [f"{', '.join(n)}: {s.definition}".replace(".", "") for n, s in zip(names, synsets)]
    docs = [nlp.make_doc(text) for text in texts]
    ends = np.array([max(len(nlp.make_doc(one[0].replace(".", ""))), 1) for one in names])
    zeros = np.zeros_like(ends)
    return contexts_at(Tokens(docs), np.arange(len(docs)), zeros, ends, zeros, entries, encoder)


def contexts_at(
    tokens: Tokens,
    docs: Ints,
    firsts: Ints,
    ends: Ints,
    senses: Ints,
    entries: Entries,
    encoder: Encoder | None,
) -> Contexts:
    inventory = entries.inventory
    starts, stops = tokens.positions(docs, firsts), tokens.positions(docs, ends)
    return Contexts(tokens, starts, stops, inventory.frames.rows[senses], inventory, encoder)


def _find(doc: Doc, spellings: Mapping[Words, float]) -> tuple[int, int] | None:
    tokens = [token for token in doc if token.text != "-" and not token.is_space]
    words = tuple(token.lower_ for token in tokens)
    for length in sorted({len(spelling) for spelling in spellings}):
        for first in range(len(tokens) - length + 1):
            if words[first : first + length] in spellings:
                return tokens[first].i, tokens[first + length - 1].i + 1
    return None
