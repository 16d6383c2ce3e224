"""The output formats of `ds-wsd tag`."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from spacy.language import Language
from spacy.tokens import DocBin

from ..bulk.documents import tag_documents
from ..bulk.sections import Section, start_of
from ..bulk.streaming import Job
from ..corpora.records import Record
from ..corpora.writing import write_table
from ..errors import ConfigError
from ..evidence.masses import IGNORANCE
from ..model.answers import TIED, UNLISTED, UNSURE
from ..outputs import OutputFile, text_output
from ..training.upstream import Upstream
from .all_words_output import key_text, tagged_records, write_corpus
from .tagged_page import Shown, explained_documents, tagged_page

CONTEXT_CHARS = 40
_REASONS = {UNLISTED: "none of the listed senses", TIED: "a tie", UNSURE: "below --min-confidence"}
COLUMNS = (
    *("place", "start", "end", "word", "lemma", "sense", "confidence", "ignorance", "context"),
    *("definition", "synonyms", "reason", "exact"),
)


@dataclass(frozen=True)
class Format:
    """`job` renders a batch, perhaps in another process; `write` takes all that it rendered.

    sections: whether the job can take a very long document in sections.
    """

    job: Job[Any]
    write: Callable[[Iterable[Any], OutputFile | None], None]
    sections: bool = False


def jsonl_parts(nlp: Language, records: Sequence[Record]) -> list[tuple[str, str, str]]:
    """Each line, or a section's part of its line: what opens it, its spans, and what closes it."""
    dump = partial(json.dumps, ensure_ascii=False, default=str)
    parts = []
    for record, document in zip(records, tag_documents(nlp, records)):
        if not isinstance(record, Section):
            parts.append(("", "", dump(document) + "\n"))
            continue
        spans, at = document.pop("spans"), record.start
        moved = [{**one, "start": one["start"] + at, "end": one["end"] + at} for one in spans]
        opening = "" if at else dump({**document, "text": record.whole})[:-1] + ', "spans": ['
        parts.append((opening, dump(moved)[1:-1], "]}\n" * record.is_last))
    return parts


def target_rows(nlp: Language, records: Sequence[Record]) -> list[dict[str, Any]]:
    return [
        {
            **span,
            "start": span["start"] + start_of(record),
            "end": span["end"] + start_of(record),
            "place": record.place,
            "word": record.text[span["start"] : span["end"]],
            "sense": span["label"] or "",
            "confidence": round(span["confidence"], 4),
            "ignorance": round(span["bpa"][IGNORANCE], 4),
            "context": record.text[
                max(span["start"] - CONTEXT_CHARS, 0) : span["end"] + CONTEXT_CHARS
            ],
            "exact": span.get("exact", True) if span["label"] else "",
            "definition": span.get("definition") or "",
            "synonyms": ", ".join(span.get("synonyms") or ()),
        }
        for record, document in zip(records, tag_documents(nlp, records, definitions=True))
        for span in document["spans"]
    ]


def table_text(nlp: Language, records: Sequence[Record]) -> str:
    return "".join(
        _table_line(
            f"{row['place'].rpartition('/')[2]}:{row['start']}",
            row["word"],
            "< " * (row["exact"] is False) + (row["sense"] or "?"),
            f"{row['confidence']:.2f}",
            f"{row['ignorance']:.2f}",
            _REASONS.get(row.get("reason", ""))
            or " ".join(
                filter(None, (row["definition"], row["synonyms"] and f"({row['synonyms']})"))
            ),
        )
        for row in target_rows(nlp, records)
    )


def docbin_bytes(nlp: Language, records: Sequence[Record]) -> bytes:
    docs = Upstream(nlp, None, ()).read(record.text for record in records)
    return DocBin(docs=docs, store_user_data=True).to_bytes()


def _table_line(place: str, word: str, sense: str, chance: str, doubt: str, meaning: str) -> str:
    line = f"{place:18} {word:16} {sense:28} {chance:>5} {doubt:>9}  {meaning}".rstrip()
    # Control characters in the text must not reach the terminal.
    return "".join(char if char.isprintable() else " " for char in line) + "\n"


def _write_text(chunks: Iterable[str], output: OutputFile | None) -> None:
    with text_output(output) as stream:
        stream.writelines(chunks)


def _write_jsonl(chunks: Iterable[list[tuple[str, str, str]]], output: OutputFile | None) -> None:
    with text_output(output) as stream:
        has_spans = False
        for opening, spans, closing in chain.from_iterable(chunks):
            stream.writelines([opening, ", " if spans and has_spans else "", spans, closing])
            has_spans = not closing and (has_spans or bool(spans))


def _write_table_text(chunks: Iterable[str], output: OutputFile | None) -> None:
    chunks = iter(chunks)
    first = next(chunks, "")  # an error should come before the header, not after it
    header = _table_line("place", "word", "sense", "conf.", "ignorance", "")
    _write_text(chain([header, first], chunks), output)


def _write_rows(chunks: Iterable[list[dict[str, Any]]], output: OutputFile | None) -> None:
    write_table(chain.from_iterable(chunks), COLUMNS, output)


def _write_page(chunks: Iterable[list[Shown]], output: OutputFile | None) -> None:
    _write_text([tagged_page(chunks)], output)


def _write_docbin(chunks: Iterable[bytes], output: OutputFile | None) -> None:
    if output is None and sys.stdout.isatty():
        raise ConfigError("A DocBin is binary. Name a file with --output.")
    merged = DocBin(store_user_data=True)
    for chunk in chunks:
        merged.merge(DocBin(store_user_data=True).from_bytes(chunk))
    with text_output(output) as stream:
        stream.buffer.write(merged.to_bytes())


FORMATS = {
    "table": Format(table_text, _write_table_text, sections=True),
    "jsonl": Format(jsonl_parts, _write_jsonl, sections=True),
    "csv": Format(target_rows, _write_rows, sections=True),
    "html": Format(explained_documents, _write_page),
    "docbin": Format(docbin_bytes, _write_docbin),
    "key": Format(key_text, _write_text),
    "xml": Format(tagged_records, write_corpus),
}
