"""From what Label Studio and brat export to records: which of a region's answers is its sense.

A project may mark every target with one generic label, such as TERM, and ask for the sense in a
second question. Only the whole export shows which kind of project it was.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..errors import DataError, WsdWarning
from .header import plain_name
from .locate import fold
from .marks import merge_marks
from .records import Mark, Record

# A taxonomy's choice is a path from its root. Any other choice is a path of one name.
Choice = tuple[str, ...]
SENSE_QUESTIONS = ("sense", "senses", "wordsense", "senselabel", "senseid", "meaning")


@dataclass(frozen=True)
class Region:
    """One annotator's span. `mark` has its labels, and the rest its answers by question.

    choices: to questions that could ask for its sense under any name.
    notes: to those that do so only if their name says it. None where it is unknown which of a
    task's answers is this region's.
    """

    mark: Mark
    choices: Mapping[str, Sequence[Choice]] = field(default_factory=dict)
    notes: Mapping[str, Sequence[Choice] | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    """Tasks with the same `id` and text are several annotators' work on one document."""

    record: Record
    regions: Sequence[Region]
    id: str | None = None


def task_records(tasks: Sequence[Task], named: str | None) -> Iterator[Record | DataError]:
    """named: the question that the user says has the sense."""
    regions = [(task.record, region) for task in tasks for region in task.regions]
    question = _sense_question(regions, named)
    names = _names(regions, question)
    documents: dict[object, tuple[Record, list[Mark]]] = {}
    for index, task in enumerate(tasks):
        marks = [region.mark for region in task.regions]
        if question is not None:
            answers = [_answer(region, question) for region in task.regions]
            if None in answers:
                yield DataError(
                    f'{task.record.place}: the answers in "{question}" cannot be matched to the '
                    "spans, as this format leaves out their offsets. Export as JSON"
                )
                continue
            marks = [
                replace(
                    mark, labels=tuple(names[_word(task.record, mark), one] for one in answer or ())
                )
                for mark, answer in zip(marks, answers)
            ]
        key = index if task.id is None else (task.id, task.record.text)
        documents.setdefault(key, (task.record, []))[1].extend(marks)
    for record, marks in documents.values():
        yield replace(record, marks=merge_marks(marks))


def _sense_question(regions: Sequence[tuple[Record, Region]], named: str | None) -> str | None:
    """None if the labels themselves are the senses."""
    choices = {name for _, region in regions for name in region.choices}
    notes = {name for _, region in regions for name in region.notes}
    wanted = [plain_name(named)] if named else SENSE_QUESTIONS
    fitting = [
        name for one in wanted for name in sorted(choices | notes) if plain_name(name) == one
    ]
    if named or not (choices or notes):
        return next(iter(fitting), None)
    place, generic = regions[0][0].place, _are_generic(regions)
    if fitting and (generic or fitting[0] in choices):
        return fitting[0]
    if generic and len(choices) > 1:
        raise DataError(
            f"{place}: the spans have answers to {_listed(choices)}. Name the one that is the "
            "sense with --label-column"
        )
    if generic and choices:
        return choices.pop()
    if generic and "Reference" in notes:
        raise DataError(
            f"{place}: no word has two labels, and the senses seem to be in brat's Reference "
            "lines. To read them, give --label-column Reference. To ignore them, give "
            "--label-column type"
        )
    labels = {label for _, region in regions for label in region.mark.labels}
    if choices or fitting or (len(labels) == 1 and len(regions) > 1):
        message = (
            f"{place}: the senses are taken to be the spans' labels, such as {_listed(labels)}. "
            f"If they are in {_listed(choices or notes)}, name it with --label-column."
        )
        warnings.warn(message, WsdWarning, stacklevel=2)
    return None


def _are_generic(regions: Sequence[tuple[Record, Region]]) -> bool:
    """Whether no word has two labels, so that they cannot be telling senses apart."""
    labels: dict[str, set[str]] = defaultdict(set)
    for record, region in regions:
        labels[_word(record, region.mark)].update(region.mark.labels)
    return all(len(one) <= 1 for one in labels.values())


def _names(
    regions: Sequence[tuple[Record, Region]], question: str | None
) -> dict[tuple[str, Choice], str]:
    """Each word's choices go by their last name, or by their whole path if two end alike."""
    paths = defaultdict(set)
    for record, region in regions if question else ():
        for choice in _answer(region, str(question)) or ():
            paths[_word(record, region.mark), choice[-1]].add(choice)
    return {
        (word, choice): leaf if len(alike) == 1 else " > ".join(choice)
        for (word, leaf), alike in paths.items()
        for choice in alike
    }


def _answer(region: Region, question: str) -> Sequence[Choice] | None:
    return region.choices.get(question) or region.notes.get(question, ())


def _word(record: Record, mark: Mark) -> str:
    return fold(record.text[mark.start : mark.end])


def _listed(names: set[str]) -> str:
    return " or ".join(f'"{name}"' for name in sorted(names)[:6])
