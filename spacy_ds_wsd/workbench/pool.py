"""The occurrences of some terms in raw text, in one batch with those already labelled."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from spacy.attrs import IDX, LENGTH, LOWER

from ..corpora.records import LABELLER, Mark, Record
from ..corpora.spans import VERDICT_FIELDS
from ..errors import WsdWarning
from ..evidence.arrays import Bools, Floats, Ints
from ..finders.base import Finder
from ..finders.cutting import found_in
from ..training.labelled import Labelled
from ..training.upstream import Upstream, batches
from ..views.contexts import Contexts, Encoder
from ..views.tokens import Tokens

# Two occurrences are duplicates if this many tokens on each side match, as in boilerplate.
DUPLICATE_WINDOW = 12
MAX_OCCURRENCES = 100_000
# A longer document is handed to the user as an excerpt, wider than any default view looks.
MAX_WHOLE_CHARS = 2000
EXCERPT_TOKENS = 60
# Stands in for a label where `Labelled` would pass over a mark without one.
PENDING = "\0"

# A reader would take these for the new label's verdict or labeller.
_OF_AN_OLD_LABEL = (*VERDICT_FIELDS, "tokens", LABELLER)

Labels = Mapping[int, tuple[str, ...]]  # by row; empty for a row that the user skipped


@dataclass(frozen=True)
class Pool:
    """rows: every occurrence, with a lemma. Their marks' labels mean nothing.

    whole: their contexts, which cache features across all refits.
    given: how many of the first rows came with labels, and were not found in the text.
    """

    rows: Labelled
    whole: Contexts
    given: int = 0

    @classmethod
    def of(
        cls, records: Iterable[Record], given: int, attrs: Iterable[int], encoder: Encoder | None
    ) -> "Pool":
        """From prepared records whose marks have lemmas. Rows follow the marks' order."""
        rows = Labelled.gather(map(pending, records), attrs)
        return cls(rows, rows.contexts(encoder), given)

    def __len__(self) -> int:
        return len(self.rows)

    def lemma(self, row: int) -> str:
        return str(self.rows.marks[row].lemma)

    @cached_property
    def by_lemma(self) -> dict[str, Ints]:
        rows: dict[str, list[int]] = {}
        for row in range(len(self)):
            rows.setdefault(self.lemma(row), []).append(row)
        return {lemma: np.array(rows[lemma]) for lemma in sorted(rows)}

    @cached_property
    def lemmas(self) -> list[str]:
        return list(self.by_lemma)

    @cached_property
    def terms(self) -> Ints:
        """Each row's index in `lemmas`."""
        index = {lemma: at for at, lemma in enumerate(self.lemmas)}
        return np.array([index[self.lemma(row)] for row in range(len(self))], dtype=np.intp)

    def per_term(self, values: Bools | Floats) -> Floats:
        """The sums of one value a row."""
        return np.bincount(self.terms, values, len(self.lemmas)).astype(float)

    @cached_property
    def originals(self) -> Ints:
        """For each row, the first one that it duplicates, which may be itself."""
        firsts: dict[tuple[str, bytes], int] = {}
        windows = enumerate(self.whole.window(LOWER, DUPLICATE_WINDOW))
        keys = ((row, (self.lemma(row), words.tobytes())) for row, words in windows)
        return np.array([firsts.setdefault(key, row) for row, key in keys], dtype=np.intp)

    def still_open(self, answered: Iterable[int]) -> Bools:
        """The rows that are neither answered nor duplicates."""
        is_open = self.originals == np.arange(len(self))
        is_open[self.originals[np.fromiter(answered, np.intp)]] = False
        return is_open

    def labelled(self, labels: Labels) -> tuple[Labelled, Contexts]:
        """The rows that have labels, as a trainer takes them."""
        rows, kept = self.rows, np.array([row for row in labels if labels[row]], dtype=np.intp)
        marks = [replace(rows.marks[row], labels=labels[row]) for row in kept.tolist()]
        records = [rows.records[row] for row in kept.tolist()]
        labelled = Labelled(rows.tokens, rows.starts[kept], rows.ends[kept], marks, records)
        return labelled, self.whole.take(kept)

    def record(self, row: int, labels: tuple[str, ...] = ()) -> Record:
        """One occurrence as a document of its own."""
        record, mark = self.rows.records[row], self.rows.marks[row]
        low, high, group = 0, len(record.text), record.group
        if high > MAX_WHOLE_CHARS:
            places = self.whole.part(np.array([row]))
            first, end = (int(bound[0]) for bound in places.bounds)
            token = self.rows.tokens.token
            low = token(max(int(places.starts[0]) - EXCERPT_TOKENS, first)).idx
            last = token(min(int(places.ends[0]) + EXCERPT_TOKENS, end) - 1)
            high, group = last.idx + len(last), group or record.place
        mark = Mark(mark.start - low, mark.end - low, labels, mark.lemma)
        fields = {k: v for k, v in record.fields.items() if k not in _OF_AN_OLD_LABEL}
        return Record(record.text[low:high], [mark], record.place, group=group, fields=fields)


def pending(record: Record) -> Record:
    marks = [replace(mark, labels=mark.labels or (PENDING,)) for mark in record.marks]
    return replace(record, marks=marks)


def find_occurrences(
    texts: Iterable[Record], upstream: Upstream, finder: Finder, lemmas: Sequence[str | None]
) -> list[Record]:
    """The documents that hold a term, prepared and marked.

    lemmas: the name of each of the finder's lemmas, or None for one that is not wanted.
    """
    found: list[Record] = []
    total = 0
    for batch in batches(texts, lambda record: len(record.text)):
        if total >= MAX_OCCURRENCES:
            message = f"Stopped reading at {batch[0].place}, after {total:,} occurrences."
            warnings.warn(message, WsdWarning, stacklevel=2)
            break
        docs = list(upstream.read(record.text for record in batch))
        tokens, (targets,) = found_in([finder], Tokens(docs, (IDX, LENGTH, *finder.attrs)))
        offsets, lasts = tokens.column(IDX), targets.ends - 1
        columns = (
            tokens.by_doc.rows[targets.starts],
            offsets[targets.starts],
            offsets[lasts] + tokens.column(LENGTH)[lasts],
            targets.lemmas[targets.readings.starts],
        )
        marks: dict[int, list[Mark]] = {}
        for doc, start, end, lemma in zip(*(column.tolist() for column in columns)):
            if lemmas[lemma] is not None:
                marks.setdefault(doc, []).append(Mark(start, end, (), lemmas[lemma]))
                total += 1
        for doc in marks:
            docs[doc].tensor = np.zeros((0,), dtype=np.float32)  # most of a tagged Doc's memory
            found.append(replace(batch[doc], marks=marks[doc], doc=docs[doc], words=None))
    return found
