"""What in labelled data would spoil training, and which labels a model disputes."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from spacy.language import Language

from ..corpora.locate import fold_label
from ..corpora.reading import NoLabels, ReadOptions, read_labelled
from ..corpora.records import Record, reviewed
from ..errors import DataError, WsdWarning
from ..evaluation.grading import Grade
from ..evaluation.protocols import CrossValidation
from ..evidence.masses import IGNORANCE
from ..lexicon.glossary import Term
from ..training.folds import text_ids
from ..training.labelled import Labelled

MIN_EXAMPLES = 5
FOLDS = 10
# A label is disputed when another sense is this many times as likely.
DISPUTE_ODDS = 3.0
ERROR, WARNING = "error", "warning"

Senses = dict[str, dict[str, list[int]]]  # each lemma's labels, and the rows that have them


@dataclass(frozen=True)
class Finding:
    """An error would stop or mislead training. A warning leaves a weaker model."""

    severity: str
    kind: str
    place: str
    message: str


@dataclass(frozen=True)
class Audit:
    n_labels: int
    findings: list[Finding]
    disputed: list[Grade]  # most confidently first


def audit(
    nlp: Language,
    paths: Sequence[Path],
    options: ReadOptions,
    terms: Sequence[Term] = (),
    *,
    dispute: bool = True,
) -> Audit:
    """`nlp` has an untrained component, whose tokenizer and recipe training will use."""
    findings: list[Finding] = []

    def unreadable(problem: DataError) -> None:
        place, _, message = str(problem).partition(": ")
        findings.append(Finding(ERROR, "unreadable", place, message))

    records: list[Record] = []
    for path in paths:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", NoLabels)  # it comes after the last record
                for record in read_labelled(path, options, unreadable):
                    findings += _of_record(record)
                    # "None of these" is no sense, so no count or dispute is about it.
                    usable = [mark for mark in record.marks if IGNORANCE not in mark.labels]
                    records.append(replace(record, marks=usable))
        except DataError as problem:
            unreadable(problem)
        except NoLabels as warning:
            message = "no label was found in this file, so training leaves it out"
            findings += [Finding(WARNING, "unused-file", file, message) for file in warning.files]
    records = reviewed(records)
    if not any(mark.labels for record in records for mark in record.marks):
        findings = [finding for finding in findings if finding.kind != "unused-file"]
        if not any(finding.severity == ERROR for finding in findings):
            findings.append(Finding(ERROR, "no-labels", str(paths[0]), "there is no usable label"))
        return Audit(0, findings, [])

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*inside a token", WsdWarning)  # each is a finding
        validation = CrossValidation(nlp, records, retag=True, terms=terms)
    labelled = validation.labelled
    senses: Senses = defaultdict(lambda: defaultdict(list))
    for row, mark in enumerate(labelled.marks):
        for label in mark.labels:
            senses[str(mark.lemma)][label].append(row)
    findings += _off_boundary(labelled)
    strays = validation.trainer.stray_marks(labelled)
    findings += [Finding(ERROR, "other-word", *stray) for stray in strays]
    findings += _duplicates(labelled, text_ids(validation.whole).tolist())
    findings += _of_senses(labelled, senses, terms)
    disputed = []
    if dispute:
        try:
            disputed = _disputed(validation.run(FOLDS))
        except DataError as problem:
            findings.append(Finding(WARNING, "not-validated", str(paths[0]), str(problem)))
    return Audit(len(labelled), sorted(findings, key=_by_place), disputed)


def _by_place(finding: Finding) -> tuple[str, int]:
    file, _, line = finding.place.rpartition(":")
    return (file, int(line)) if line.isdecimal() else (finding.place, 0)


def _place(labelled: Labelled, row: int) -> str:
    return labelled.marks[row].place or labelled.records[row].place


def _of_record(record: Record) -> Iterator[Finding]:
    for mark in record.marks:
        word = record.text[mark.start : mark.end]
        if not mark.labels:
            message = f"{word!r} has no label, so training leaves it out"
            yield Finding(WARNING, "unlabelled", mark.place or record.place, message)
    for one, other in pairwise(sorted(record.marks, key=lambda mark: mark.start)):
        if other.start < one.end:
            message = f"the targets at {one.start}-{one.end} and {other.start}-{other.end} overlap"
            yield Finding(WARNING, "overlap", record.place, message)


def _off_boundary(labelled: Labelled) -> Iterator[Finding]:
    for mark, span, record in zip(labelled.marks, labelled.spans, labelled.records):
        if span.start_char < mark.start or span.end_char > mark.end:
            message = (
                f"offsets {mark.start}-{mark.end} cover {record.text[mark.start : mark.end]!r}, "
                f"off a token boundary. Training would use {span.text!r}, at "
                f"{span.start_char}-{span.end_char}"
            )
            yield Finding(ERROR, "boundary", mark.place or record.place, message)


def _duplicates(labelled: Labelled, texts: Sequence[int]) -> Iterator[Finding]:
    by_doc = labelled.tokens.by_doc
    firsts = by_doc.starts[by_doc.rows[labelled.starts]]
    places = zip(texts, (labelled.starts - firsts).tolist(), (labelled.ends - firsts).tolist())
    seen: dict[tuple[int, int, int], int] = {}
    for row, key in enumerate(places):
        if (first := seen.setdefault(key, row)) == row:
            continue
        here, there = labelled.marks[row].labels, labelled.marks[first].labels
        place, earlier = _place(labelled, row), _place(labelled, first)
        if set(here) & set(there):
            yield Finding(WARNING, "duplicate", place, f"repeats {earlier}, so it counts twice")
        else:
            message = (
                f"{labelled.spans[row].text!r} is {here[0]!r} here, but {there[0]!r} in the same "
                f"text at {earlier}"
            )
            yield Finding(ERROR, "conflict", place, message)


def _of_senses(labelled: Labelled, senses: Senses, terms: Sequence[Term]) -> Iterator[Finding]:
    listed = {term.lemma: [sense.label for sense in term.senses] for term in terms}
    for lemma, rows_of in senses.items():
        known = listed.get(lemma, [])
        # Of several spellings, the inventory's is the right one, or else the commonest.
        usual: dict[str, str] = {}
        for label in [*known, *sorted(rows_of, key=lambda one: -len(rows_of[one]))]:
            usual.setdefault(fold_label(label), label)
        for label, rows in rows_of.items():
            places = [_place(labelled, row) for row in rows]
            if (spelling := usual[fold_label(label)]) != label and label not in known:
                message = f"the label {label!r} differs from {spelling!r} only by case or spaces"
                yield from (Finding(ERROR, "spelling", place, message) for place in places)
                continue
            if known and label not in known:
                message = f"the inventory has no sense {label!r} of {lemma!r}"
                yield Finding(WARNING, "unlisted", places[0], message)
            if len(rows) < MIN_EXAMPLES:
                yield Finding(WARNING, "few-examples", places[0], _too_few(lemma, label, len(rows)))
        first = _place(labelled, min(rows[0] for rows in rows_of.values()))
        for label in known:
            if label not in rows_of:
                yield Finding(WARNING, "few-examples", first, _too_few(lemma, label, 0))
        if len(usual) == 1:
            message = f"{lemma!r} has one sense, which a model will give to every occurrence"
            yield Finding(WARNING, "one-sense", first, message)


def _too_few(lemma: str, label: str, count: int) -> str:
    return (
        f"the sense {label!r} of {lemma!r} has {count} example(s); aim for {MIN_EXAMPLES} or more"
    )


def _disputed(grades: Sequence[Grade]) -> list[Grade]:
    """A sense that its fold never saw had no chance, so its labels are not disputed."""
    disputed = [
        one
        for one in grades
        if one.answer is not None
        and (chances := [one.answer.probs[gold] for gold in one.gold if gold in one.answer.probs])
        and one.confidence >= DISPUTE_ODDS * max(chances)
    ]
    return sorted(disputed, key=lambda one: -one.confidence)
