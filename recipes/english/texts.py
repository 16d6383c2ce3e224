"""SemCor, WordNet's own sentences and the written ones, as targets with senses."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evidence.arrays import Bools
from spacy_ds_wsd.lexicon.base import Form
from spacy_ds_wsd.sources.base import Training
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.tokens import Tokens

from ..present_day.corpus import Example
from .lexicon import WordNetLexicon

# No network learns from every twelfth fully tagged document, or from one written sentence in 20.
# Those are for choosing settings.
SEMCOR_STEP, WRITTEN_STEP = 12, 20


@dataclass(frozen=True, kw_only=True)
class WordNetTraining(Training):
    """n_running: how many of the documents are running text. The rest are example sentences,
        which say nothing of how common a sense is.
    fully_tagged: for each document, whether all its content words have senses.
    written: for each document, whether it is of the model-labelled corpus.
    kept_back: for each document, whether the networks never saw it.
    """

    lexicon: WordNetLexicon
    n_running: int
    fully_tagged: Bools
    written: Bools
    kept_back: Bools

    def in_running_text(self, contexts: Contexts) -> Bools:
        return contexts.docs < self.n_running


def split_semcor(records: Sequence[Record]) -> tuple[Bools, Bools]:
    """Which documents are fully tagged, and which are held out."""
    whole = np.array([not str(record.group).startswith("brownv") for record in records])
    return whole, whole & (np.arange(len(records)) % SEMCOR_STEP == SEMCOR_STEP // 2)


def is_held_out(written: str) -> bool:
    return zlib.crc32(written.encode()) % WRITTEN_STEP == 0


def gather_training(
    lexicon: WordNetLexicon, semcor: Sequence[Record], written: Iterable[Example]
) -> WordNetTraining:
    nlp, frames = spacy.blank("en"), lexicon.inventory.frames
    docs: list[Doc] = []
    rows = []

    def mark(doc: Doc, start: int, end: int, keys: Iterable[str]) -> None:
        sense = next((one for one in map(lexicon.find, keys) if one is not None), None)
        span = doc.char_span(start, end, alignment_mode="expand")
        if sense is not None and span:
            rows.append((len(docs), span.start, span.end, sense))

    for record in semcor:
        assert record.words is not None
        doc = Doc(nlp.vocab, record.words.words, record.words.spaces, pos=record.words.pos)
        for one in record.marks:
            mark(doc, one.start, one.end, one.labels)
        docs.append(doc)
    examples: dict[str, Doc] = {}
    for sense in range(len(lexicon.senses)):
        for example in lexicon.describe(sense).examples:
            if example not in examples:
                examples[example] = nlp.make_doc(example)
            spellings = lexicon.spellings.by_entry[frames.rows[sense]]
            if place := find_spelling(examples[example], spellings):
                rows.append((len(docs), *place, sense))
                docs.append(examples[example])
    whole, held_out = (np.pad(one, (0, len(docs) - len(one))) for one in split_semcor(semcor))
    kept_back = held_out.tolist()
    for text, start, end, key in written:
        mark(doc := nlp.make_doc(text), start, end, [key])
        docs.append(doc)
        kept_back.append(is_held_out(text))
    in_doc, firsts, ends, senses = np.array(rows).T
    tokens = Tokens(docs)
    starts, stops = tokens.positions(in_doc, firsts), tokens.positions(in_doc, ends)
    return WordNetTraining(
        Contexts(tokens, starts, stops, frames.rows[senses], lexicon.inventory),
        frames.slots[senses],
        lexicon=lexicon,
        n_running=len(semcor),
        fully_tagged=np.pad(whole, (0, len(docs) - len(whole))),
        written=np.arange(len(docs)) >= len(whole),
        kept_back=np.array(kept_back),
    )


def find_spelling(doc: Doc, spellings: Mapping[Form, float]) -> tuple[int, int] | None:
    tokens = [token for token in doc if token.text != "-" and not token.is_space]
    words = tuple(token.lower_ for token in tokens)
    for length in sorted({len(spelling) for spelling in spellings}):
        for first in range(len(tokens) - length + 1):
            if words[first : first + length] in spellings:
                return tokens[first].i, tokens[first + length - 1].i + 1
    return None
