"""The corpora of the semi-supervised experiments. Each is tagged and encoded once, then kept."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from spacy.attrs import DEP, LEMMA, POS, TAG
from spacy.language import Language
from spacy.tokens import DocBin

from spacy_ds_wsd.cli.options import chosen_base
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.progress import track
from spacy_ds_wsd.training.labelled import Labelled
from spacy_ds_wsd.training.upstream import Upstream
from spacy_ds_wsd.views.contexts import Contexts, Encoder
from spacy_ds_wsd.views.encoder import OnnxEncoder

from ..common import read_senseval_word, senseval3

KEPT = Path("corpus", "semi-supervised")
UNASSIGNABLE = "U"


@cache
def pipeline(base: str) -> Language:
    return new_pipeline(chosen_base(base))


@cache
def recipe(config: str) -> Language:
    """An untrained pipeline. The examples come tagged, so it needs no base."""
    return new_pipeline("blank:en", config)


def word_examples(word: str, base: str) -> Labelled:
    """One of the four words, with its own tokens and tags. The base adds lemmas and a parse."""
    return Labelled.gather(tagged(read_senseval_word(word), base))


def senseval3_examples(folder: Path, part: str, base: str) -> list[Record]:
    return as_in_the_paper(tagged(senseval3(folder, part), base), part)


def as_in_the_paper(records: Sequence[Record], part: str) -> list[Record]:
    """Senseval-3 examples with their first answer only, and no unassignable test item."""
    records = [
        replace(one, marks=[replace(mark, labels=mark.labels[:1]) for mark in one.marks])
        for one in records
    ]
    return [one for one in records if part == "train" or one.marks[0].labels != (UNASSIGNABLE,)]


@dataclass(frozen=True)
class KeptEncoder(Encoder):
    """The default encoder, with its vectors kept on disk."""

    def __call__(self, contexts: Contexts) -> Floats:
        encoder = OnnxEncoder(threads=1)
        encoder.download()
        places = f"{encoder.fingerprint} {contexts.starts.tolist()} {contexts.ends.tolist()}"
        path = _kept([places, *(doc.text for doc in contexts.tokens.docs)], ".npy")
        if not path.exists():
            vectors = encoder(contexts)
            with atomic_file(path) as draft:
                np.save(draft, vectors)
        return np.load(path)


def tagged(records: Sequence[Record], base: str) -> list[Record]:
    nlp = pipeline(base)
    path = _kept(
        [nlp.lang, nlp.meta["name"], nlp.meta["version"], *(r.text for r in records)], ".spacy"
    )
    if not path.exists():
        upstream = Upstream(nlp, "ds_wsd", (TAG, POS, LEMMA, DEP))
        prepared = upstream.prepare(track(records, "Tagging"), retag=False)
        docs = DocBin(docs=(record.doc for record in prepared))
        with atomic_file(path) as draft:
            docs.to_disk(draft)
    kept = DocBin().from_disk(path).get_docs(nlp.vocab)
    return [replace(record, doc=doc, words=None) for record, doc in zip(records, kept)]


def _kept(keys: Sequence[str], suffix: str) -> Path:
    return KEPT / (hashlib.sha256("\n".join(keys).encode()).hexdigest()[:16] + suffix)
