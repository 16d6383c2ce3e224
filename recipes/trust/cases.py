"""What each source says of unseen pool examples, for every mix of evidence. No test is read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.glossary.mixes import Mix, Prepared, all_mixes
from benchmarks.glossary.tasks import Task
from spacy_ds_wsd.config.blocks import resolve
from spacy_ds_wsd.config.presets import source_blocks
from spacy_ds_wsd.evidence.arrays import Bools, Floats
from spacy_ds_wsd.sources.base import Correction, Revision, Training
from spacy_ds_wsd.training.trainer import without_labels
from spacy_ds_wsd.training.trust import situations
from spacy_ds_wsd.views.contexts import Contexts

PARTS = 3  # each part of a pool is scored in turn, and the others give labels and raw text
# The two configs propagate differently.
DEFAULT_PROPAGATION = "propagation without the encoder"


@dataclass(frozen=True)
class Case:
    """scored, raw: each source's weights of evidence, laid out by those contexts' frames.

    right: for each of the scored senses, whether it is a right answer.
    cells: each lemma's shares of a table's cells.
    """

    task: str
    mix: Mix
    training: Training
    contexts: Contexts
    right: Bools
    cells: Floats
    scored: dict[str, Floats]
    raw: dict[str, Floats]


def cases_of(task: Task, base: str = "blank:en") -> Iterator[Case]:
    data = Prepared(task, "encoder", base)
    plain = resolve(source_blocks("default"))["propagation"]
    sources = {**data.trainer.sources, DEFAULT_PROPAGATION: plain}
    parts = np.random.default_rng(0).integers(PARTS, size=len(data.pool))
    # Only the sets that are drawn from at random have many examples a sense.
    for mix in all_mixes((0, 1, 5, 25) if task.draws > 1 else (0, 1, 5)):
        for part in range(PARTS):
            trainer, shown, raw = data.given(mix, data.pool[parts != part], draw=part + 1)
            finder = trainer.finder(data.labelled, shown)
            training = trainer.training(finder, data.labelled, data.whole, shown, raw)
            contexts, right = _answerable(data, data.pool[parts == part], training)
            case = Case(task.name, mix, training, contexts, right, situations(training), {}, {})
            for name, source in sources.items():
                if training.suits(source) and not isinstance(source, Correction | Revision):
                    predict = source.load(source.fit(training))
                    case.scored[name] = predict(contexts).weights()
                    if training.unlabelled:
                        case.raw[name] = predict(training.unlabelled).weights()
            yield replace(case, task=f"{task.name}, {base}")


def _answerable(data: Prepared, rows: np.ndarray, training: Training) -> tuple[Contexts, Bools]:
    """The examples with a right answer among their senses, and which those are."""
    inventory, marks = training.contexts.inventory, data.labelled.marks

    def right(row: int) -> list[bool]:
        lemma = inventory.index.get(str(marks[row].lemma))
        return [] if lemma is None else [s in marks[row].labels for s in inventory.senses_of(lemma)]

    rows = np.array([row for row in rows if any(right(row))])
    contexts = without_labels(data.labelled, data.whole, rows, inventory)
    return contexts, np.concatenate([right(row) for row in rows])
