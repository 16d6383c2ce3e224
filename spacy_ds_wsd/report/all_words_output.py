"""Answers in the all-words format: a key for a corpus's instances, or a whole new corpus."""

import io
from collections.abc import Iterable, Sequence
from itertools import chain

from spacy.language import Language
from spacy.tokens import Doc

from ..corpora.all_words import write_all_words, write_key
from ..corpora.records import Mark, Record, Words
from ..errors import ConfigError, DataError
from ..evaluation.protocols import answer_marks
from ..lexicon.keys import TAG_OF_PART, split_key
from ..loading import component_of
from ..outputs import OutputFile, text_output
from ..training.upstream import Upstream


def key_text(nlp: Language, records: Sequence[Record]) -> str:
    for record in records:
        if record.words is None or not all(mark.id for mark in record.marks):
            raise DataError(
                f"{record.place}: a key answers the instances of all-words XML, and this is none. "
                "For raw text, use --format xml."
            )
    stream = io.StringIO()
    write_key(((str(mark.id), [key]) for mark, key in answer_marks(nlp, records)), stream)
    return stream.getvalue()


def tagged_records(nlp: Language, records: Sequence[Record]) -> list[Record]:
    docs = Upstream(nlp, None, ()).read(record.text for record in records)
    spans_key = component_of(nlp).spans_key
    return [_record(doc, record.place, spans_key) for doc, record in zip(docs, records)]


def write_corpus(chunks: Iterable[list[Record]], output: OutputFile | None) -> None:
    """The key of X.xml is X.key, which is not the name of a gold key."""
    if output is None or output.path.suffix.lower() == ".key":
        raise ConfigError("This format has two files. Name the XML one with --output.")
    beside = OutputFile(output.path.with_suffix(".key"), output.inputs, output.overwrite)
    with text_output(output) as xml, text_output(beside) as key:
        write_all_words(chain.from_iterable(chunks), xml, key)
        output.check()  # before the key is replaced, so that the two stay a pair


def _record(doc: Doc, place: str, spans_key: str) -> Record:
    marks = []
    for span in doc.spans[spans_key]:
        key = span[0]._.sense_key
        pos = TAG_OF_PART[split_key(key)[1]] if key else span[-1].pos_
        marks.append(Mark(span.start_char, span.end_char, (key or span.label_,), span.id_, pos))
    words = Words(
        [token.text for token in doc],
        [bool(token.whitespace_) for token in doc],
        pos=[token.pos_ for token in doc],
        lemmas=[token.lemma_ for token in doc],
        sent_starts=[bool(token.is_sent_start) for token in doc],
    )
    return Record(doc.text, marks, place, words)
