"""What each source says of unseen pool examples, for every mix of evidence. No test is read."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.glossary.mixes import Mix, Prepared
from spacy_ds_wsd.config.blocks import resolve
from spacy_ds_wsd.config.presets import source_blocks
from spacy_ds_wsd.evidence.arrays import Bools, Floats, Ints
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.predictors.panel import Panel
from spacy_ds_wsd.sources.base import Correction, Revision, Training
from spacy_ds_wsd.training.trainer import without_labels
from spacy_ds_wsd.training.trust import situations
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.tokens import Tokens

PARTS = 3  # a part of a pool is scored, and the others give labels and raw text
# The two configs propagate differently.
DEFAULT_PROPAGATION = "propagation without the encoder"
CHECKPOINTS = Path("training", "trust")


@dataclass(frozen=True)
class Case:
    """training, contexts: without their text.

    right: for each of the scored senses, whether it is a right answer.
    cells: each lemma's shares of a table's cells.
    scored, raw: each source's weights of evidence, laid out by those contexts' frames.
    support: each source's, for the scored senses.
    """

    task: str
    mix: Mix
    training: Training
    contexts: Contexts
    right: Bools
    cells: Floats
    scored: dict[str, Floats]
    raw: dict[str, Floats]
    support: dict[str, Floats]
    weight: float = 1.0


def kept(name: str, make: Callable[[], Iterable[Case]]) -> list[Case]:
    """From a checkpoint, if an earlier run left one. Delete it when a source changes."""
    if not (path := CHECKPOINTS / f"{name}.pickle").exists():
        content = pickle.dumps(list(make()))
        with atomic_file(path) as draft:
            draft.write_bytes(content)
    return pickle.loads(path.read_bytes())


def cases_of(
    data: Prepared, mixes: Sequence[Mix], turns: int, *, listed: bool = True
) -> Iterator[Case]:
    """data: for `encoder`. listed: whether to score only the examples whose sense is."""
    sources = resolve(source_blocks("default") | source_blocks("encoder"))
    sources[DEFAULT_PROPAGATION] = resolve(source_blocks("default"))["propagation"]
    parts = data.parts(PARTS)
    for mix in mixes:
        for part in range(turns):
            trainer, shown, raw = data.given(mix, data.pool[parts != part], draw=part + 1)
            finder = trainer.finder(data.labelled, shown)
            training = trainer.training(finder, data.labelled, data.whole, shown, raw)
            contexts, right = _scored(data, data.pool[parts == part], training, listed)
            heard = {
                name: source.load(source.fit(training))
                for name, source in sources.items()
                if training.suits(source) and not isinstance(source, Correction | Revision)
            }
            panel, raw = Panel(list(heard.values())), training.unlabelled
            masses, support = panel(contexts)
            said = masses.weights(), panel(raw).masses.weights() if raw else (), support
            bare = Training(_bare(training.contexts), training.labels, raw and _bare(raw))
            yield Case(
                data.name,
                mix,
                bare,
                _bare(contexts),
                right,
                situations(training),
                *(dict(zip(heard, np.float32(one))) for one in said),
            )


def _scored(data: Prepared, rows: Ints, training: Training, listed: bool) -> tuple[Contexts, Bools]:
    """The examples, and which of their senses are right."""
    inventory, marks = training.contexts.inventory, data.labelled.marks

    def right(row: int) -> list[bool]:
        lemma = inventory.index.get(str(marks[row].lemma))
        return [] if lemma is None else [s in marks[row].labels for s in inventory.senses_of(lemma)]

    rows = np.array([row for row in rows if (any(right(row)) if listed else right(row))])
    contexts = without_labels(data.labelled, data.whole, rows, inventory)
    return contexts, np.concatenate([right(row) for row in rows])


def _bare(contexts: Contexts) -> Contexts:
    return replace(contexts, tokens=Tokens([]), encoder=None, _origin=None, _cache={})
