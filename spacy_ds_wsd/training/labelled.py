"""Labelled documents, gathered into one batch of targets."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, Token

from ..corpora.limits import MAX_SENSES
from ..corpora.records import Mark, Record
from ..errors import DataError, WsdWarning
from ..evidence.arrays import Ints
from ..evidence.masses import IGNORANCE
from ..finders.atoms import atoms_of
from ..finders.cutting import cut
from ..lexicon.base import Form
from ..lexicon.inventory import Inventory
from ..lexicon.morphology import Morphology
from ..lexicon.spelling import plain_spelling, term_identity, term_key
from ..sources.base import Training
from ..views.contexts import Contexts, Encoder
from ..views.tokens import Tokens
from .term_forms import Inflect


def form_of(tokens: Iterable[Token]) -> Form:
    return tuple(filter(None, (plain_spelling(one.lower_) for one in tokens if not one.is_space)))


def _cut_at_marks(record: Record) -> Doc:
    """Its Doc, cut where the finder would cut it for these marks: around "PT" in "PT=12"."""
    doc, places = record.doc, set()
    assert doc is not None
    for mark in record.marks:
        if doc.char_span(mark.start, mark.end) is None and (
            span := doc.char_span(mark.start, mark.end, alignment_mode="expand")
        ):
            first, last = span[0], span[-1]
            opens = {first.idx + one.start for one in atoms_of(first.text) if one.opens}
            closes = {last.idx + one.end for one in atoms_of(last.text) if one.closes}
            if mark.start in opens and mark.end in closes:
                places |= {mark.start, mark.end} - {span.start_char, span.end_char}
    if places:
        cut(doc := doc.copy(), places)
    return doc


@dataclass(frozen=True)
class Labelled:
    """One row per labelled mark: `marks[i]` of `records[i]` covers `starts[i]:ends[i]`."""

    tokens: Tokens
    starts: Ints
    ends: Ints
    marks: Sequence[Mark]
    records: Sequence[Record]

    @classmethod
    def gather(cls, records: Iterable[Record], attrs: Iterable[int] = ()) -> "Labelled":
        """From records whose `doc` is as the component will meet it."""
        kept = [record for record in records if any(mark.labels for mark in record.marks)]
        docs = [_cut_at_marks(record) for record in kept]
        tokens = Tokens(docs, (IDX, LENGTH, *attrs))
        firsts = tokens.column(IDX).astype(np.intp)
        lasts = firsts + tokens.column(LENGTH).astype(np.intp)
        places, marks, owners, widened = [], [], [], []
        for index, record in enumerate(kept):
            span = tokens.by_doc.row(index)
            for mark in record.marks:
                if not mark.labels:
                    continue
                start = span.start + lasts[span].searchsorted(mark.start, "right")
                end = span.start + firsts[span].searchsorted(mark.end)
                if start >= end:
                    raise DataError(f"{record.place}: a labelled span covers no word.")
                if firsts[start] < mark.start or lasts[end - 1] > mark.end:
                    widened.append(record.place)
                places.append((start, end))
                marks.append(mark)
                owners.append(record)
        if widened:
            warnings.warn(
                f"{len(widened)} labelled span(s) start or end inside a token, and now cover all "
                f"of it. The first is at {widened[0]}. Is the base pipeline (--base) in the "
                "text's language?",
                WsdWarning,
                stacklevel=2,
            )
        starts, ends = np.array(places, dtype=np.intp).reshape(-1, 2).T
        return cls(tokens, starts, ends, marks, owners)

    def __len__(self) -> int:
        return len(self.marks)

    def take(self, rows: Ints) -> "Labelled":
        marks, records = [self.marks[row] for row in rows], [self.records[row] for row in rows]
        return Labelled(self.tokens, self.starts[rows], self.ends[rows], marks, records)

    @cached_property
    def spans(self) -> list[Span]:
        indices, docs = self.tokens.indices, self.tokens.by_doc.rows[self.starts].tolist()
        bounds = zip(docs, indices[self.starts].tolist(), indices[self.ends - 1].tolist())
        return [self.tokens.docs[doc][first : last + 1] for doc, first, last in bounds]

    @cached_property
    def forms(self) -> list[Form]:
        return list(map(form_of, self.spans))

    @cached_property
    def spellings(self) -> list[str]:
        """Each row as it is written, or "" amid text that is all capitals."""
        near = (
            record.text[max(mark.start - 30, 0) : mark.end + 30]
            for record, mark in zip(self.records, self.marks)
        )
        return ["" if text.isupper() else span.text for span, text in zip(self.spans, near)]

    @cached_property
    def classes(self) -> list[str]:
        """Each row's part of speech, or "" where that is unknown."""
        return [
            mark.pos or (span[0].pos_ if len(span) == 1 else "")
            for mark, span in zip(self.marks, self.spans)
        ]

    def with_lemmas(
        self,
        inflect: Inflect,
        listed: Iterable[tuple[Form, str]] = (),
        morphology: Morphology | None = None,
    ) -> "Labelled":
        """Give every mark a lemma, and every lemma one spelling.

        A mark without one joins a lemma that its form has elsewhere or is `listed` under, or
        one that it is an inflection of. Otherwise the pipeline's lemma, or the form, serves.
        """
        given: dict[Form, Counter[str]] = defaultdict(Counter)
        guessed: dict[Form, Counter[str]] = defaultdict(Counter)
        terms = {}
        for form, lemma in listed:
            given[form][lemma] += 1
            terms[term_identity(lemma)] = lemma
        for mark, span, form in zip(self.marks, self.spans, self.forms):
            if mark.lemma:
                given[form][mark.lemma] += 1
            else:
                words = plain_spelling(span.lemma_ or span.text).lower().split()
                if morphology and not span[0].lemma and len(words) == 1 and not span.text.isupper():
                    base = morphology.base(words[0])
                    words = words if term_key(base) == term_key(words[0]) else [base]
                guessed[form][" ".join(words)] += 1
        by_form = {form: tally.most_common(1)[0][0] for form, tally in (guessed | given).items()}
        named = [name for tally in given.values() for name in tally]
        spelling = {term_key(name): name for name in reversed([*named, *by_form.values()])}
        given_names = set(map(term_key, named))
        for folded in sorted(spelling, key=len):
            *head, last = folded.split(" ")
            for word in inflect(last, ()):
                if (
                    inflected := " ".join([*head, word])
                ) in spelling and inflected not in given_names:
                    spelling[inflected] = spelling[folded]
        marks = []
        for mark, span, form in zip(self.marks, self.spans, self.forms):
            lemma = spelling[term_key(mark.lemma or by_form[form])]
            # Where a glossary has both "Ca" and "CA", the spelling decides.
            written = (term_identity(one) for one in (mark.lemma or "", span.text, span.text[:-1]))
            exact = (terms[one] for one in written if one in terms)
            lemma = next((one for one in exact if term_key(one) == term_key(lemma)), lemma)
            marks.append(replace(mark, lemma=lemma))
        return replace(self, marks=marks)

    def contexts(self, encoder: Encoder | None) -> Contexts:
        """All the rows, with no lemmas yet. Batches taken from it share their features."""
        lemmas = np.zeros(len(self), dtype=np.intp)
        nothing = Inventory.from_senses({})
        return Contexts(self.tokens, self.starts, self.ends, lemmas, nothing, encoder)

    def inventory(self, rows: Ints, listed: Iterable[tuple[str, str]] = ()) -> Inventory:
        """The senses that some rows show, and `listed` (lemma, sense) pairs.

        "None of these" is learned as one more sense, of a lemma that has others.
        """
        senses = defaultdict(set)
        for lemma, sense in listed:
            senses[lemma].add(sense)
        for row in rows.tolist():
            mark = self.marks[row]
            frame = senses[str(mark.lemma)]
            frame.update(mark.labels)
            if len(frame) > MAX_SENSES:
                raise DataError(
                    f"{self.records[row].place}: {mark.lemma!r} has more than {MAX_SENSES} "
                    "senses. Are the labels in the right column?"
                )
        return Inventory.from_senses({k: v for k, v in senses.items() if v != {IGNORANCE}})

    def training(self, whole: Contexts, rows: Ints, inventory: Inventory, seed: int) -> Training:
        """Some rows of `whole`, once for each of their labels."""
        slots = {
            (name, sense): (lemma, slot)
            for lemma, name in enumerate(inventory.lemmas)
            for slot, sense in enumerate(inventory.senses_of(lemma))
        }
        table = [
            (row, *slots[str(self.marks[row].lemma), label])
            for row in rows.tolist()
            for label in self.marks[row].labels
            if self.marks[row].lemma in inventory.index
        ]
        repeated, lemmas, labels = np.array(table, dtype=np.intp).reshape(-1, 3).T
        return Training(whole.take(repeated).with_lemmas(inventory, lemmas), labels, seed=seed)
