"""A labelling run as the JSON values that its page draws."""

from dataclasses import asdict
from itertools import islice
from typing import Any

from ..corpora.locate import fold
from ..corpora.records import Mark, Record
from ..evidence.masses import IGNORANCE
from .entries import Entry
from .labelling import Labelling
from .steps import Step

# The text on each side of a target in the history's list.
HISTORY_CHARS = 45


def state(labelling: Labelling, shown: str | None = None) -> dict[str, Any]:
    """shown: the example on the page, which stays there until it has an answer."""
    journal, refitter = labelling.journal, labelling.refitter
    row = labelling.row_of(shown) if shown else None
    if row is None or not labelling.awaits_answer(row):
        row = labelling.current
    advice, given = refitter.advice, [*labelling.labels.values(), *labelling.proposed.values()]
    last = next(reversed(journal.entries.items()), None)
    unreadable = [f"{one}. Mend it, or `train` will refuse the file." for one in journal.problems]
    return {
        "digest": journal.digest,
        "example": None if row is None else _example(labelling, row),
        "last": last and _listed(labelling, *last),
        "undo": _step(labelling, labelling.steps.to_undo()),
        "redo": _step(labelling, labelling.steps.to_redo()),
        "estimate": advice.estimate and asdict(advice.estimate),
        "fit": advice.number,
        "focus": labelling.focus,
        "reviewing": labelling.reviewing,
        "to_review": len(labelling.to_review),
        "can_train": any(set(one) - {IGNORANCE} for one in given)
        or any(term.senses for term in labelling.advisor.trainer.terms),
        "labelled": sum(map(bool, labelling.labels.values())),
        "skipped": sum(not labels for labels in labelling.labels.values()),
        "fitting": refitter.is_behind,
        "problem": next(iter(unreadable), refitter.problem),
        "unreadable": len(unreadable),
        "missing": len(journal.missing),
        "rescue": journal.rescue.name,
        "file": journal.path.name,
        "path": str(journal.path.resolve()),
    }


def history(labelling: Labelling, search: str, limit: int) -> dict[str, Any]:
    """The answers and skips whose text or labels hold all the words of `search`, latest first."""
    words = fold(search).split()

    def fits(entry: Entry) -> bool:
        names = ["none of these" if one == IGNORANCE else one for one in entry.mark.labels]
        text = fold(" ".join([entry.record.text, *(names or ["skipped"])]))
        return all(word in text for word in words)

    entries = reversed(labelling.journal.entries.items())
    found = list(islice(((n, one) for n, one in entries if not words or fits(one)), limit + 1))
    return {
        "items": [_listed(labelling, *one) for one in found[:limit]],
        "more": len(found) > limit,
    }


def earlier_example(labelling: Labelling, name: str) -> dict[str, Any] | None:
    """An answered example, to be changed. The model has learned its label, so has no say."""
    if (entry := labelling.journal.entries.get(name)) is None:
        return None
    listed = _listed(labelling, name, entry)
    return {
        **listed,
        **_parts(entry.record, entry.mark),
        "place": f"{labelling.journal.path.name}:{entry.line + 1}",
        "senses": [{**one, "chance": None} for one in labelling.senses.of(listed["term"])],
    }


def _example(labelling: Labelling, row: int) -> dict[str, Any]:
    record, lemma = labelling.pool.record(row), labelling.pool.lemma(row)
    assessment = labelling.refitter.advice.assessment
    # The model has learned a proposed label, so its chances would only repeat that.
    proposed = labelling.to_review.get(row)
    answer = None if proposed else assessment.answer(row)
    return {
        "id": labelling.id_of(row),
        "term": lemma,
        "place": record.place,
        "reason": assessment.reason(row),
        "proposed": proposed
        and {"by": labelling.pool.rows.records[row].labeller, "labels": proposed},
        **_parts(record, record.marks[0]),
        "senses": [
            {**sense, "chance": answer and answer.probs.get(sense["label"])}
            for sense in labelling.senses.of(lemma)
        ],
    }


def _listed(labelling: Labelling, name: str, entry: Entry) -> dict[str, Any]:
    before, word, after = _parts(entry.record, entry.mark).values()
    if len(before) > HISTORY_CHARS:
        before = "…" + before[-HISTORY_CHARS:].split(" ", 1)[-1]
    if len(after) > HISTORY_CHARS:
        after = after[:HISTORY_CHARS].rsplit(" ", 1)[0] + "…"
    return {
        "id": name,
        "term": labelling.term_of(name, entry.record, entry.mark),
        "labels": entry.mark.labels,
        "excerpt": [before, word, after],
    }


def _parts(record: Record, mark: Mark) -> dict[str, str]:
    """Cut here, since JavaScript counts offsets in other units."""
    text = record.text
    return {
        "before": text[: mark.start],
        "word": text[mark.start : mark.end],
        "after": text[mark.end :],
    }


def _step(labelling: Labelling, step: Step | None) -> dict[str, Any] | None:
    if step is None:
        return None
    edit = step.edits[0]
    before, after = step.renamed or (edit.before, edit.after)
    term = labelling.term_of(edit.id, edit.record, edit.mark)
    return {"kind": step.kind, "term": term, "before": before, "after": after, "n": len(step.edits)}
