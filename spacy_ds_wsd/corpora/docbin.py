"""spaCy's .spacy files."""

import zlib
from collections.abc import Iterator

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import DataError
from . import limits
from .marks import merge_marks
from .records import Mark, Record
from .streams import Input

SPANS_KEY = "senses"


def read_docbin(source: Input) -> Iterator[Record]:
    """One record a Doc. Its place counts documents, since the file has no lines."""
    for number, doc in enumerate(_docs(source), 1):
        yield record_of(doc, f"{source.name}:{number}")


def record_of(doc: Doc, place: str) -> Record:
    marks = merge_marks(
        Mark(
            span.start_char,
            span.end_char,
            (span.label_,) if span.label_ else (),
            span.id_ or None,
        )
        for span in doc.spans.get(SPANS_KEY, ())
        if len(span)
    )
    return Record(doc.text, marks, place, doc=doc)


def _docs(source: Input) -> Iterator[Doc]:
    data = source.read_bytes()
    try:
        _check_size(data, source.name)
        yield from DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab())
    except DataError:
        raise
    except Exception as error:  # spaCy raises many kinds on a damaged file
        raise DataError(f"{source.name}: not a readable .spacy file ({error})") from None


def _check_size(data: bytes, name: str) -> None:
    unpacker = zlib.decompressobj()
    size = 0
    for at in range(0, len(data), 1 << 14):
        size += len(unpacker.decompress(data[at : at + (1 << 14)]))
        if size > limits.MAX_WHOLE_FILE:
            raise DataError(
                f"{name}: unpacks to more than the limit of {limits.MAX_WHOLE_FILE:,} bytes. "
                "Split it into a folder of smaller files"
            )
