"""Fitting an ensemble: the sources on all the labels, and again in folds for the combiner."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..evidence.arrays import Floats, Ints
from ..evidence.masses import Masses
from ..model.combiners import Learned
from ..model.ensemble import Ensemble, Policy
from ..model.held_out import HeldOut, stack_evidence
from ..sources.base import Source, Training, needs_unlabelled
from ..views.contexts import Contexts
from .folds import inner_folds

DEFAULT_WEIGHT = 0.3
# A few labels know less than an inventory's cues do, so beside those they start with less trust.
BESIDE_HINTS = 0.35


def fit_ensemble(sources: Mapping[str, Source], training: Training, n_folds: int) -> Ensemble:
    folds = inner_folds(training.contexts, training.senses, n_folds, training.seed)
    # A source may `prepare` once what all the folds share, such as a graph.
    ready = {
        name: source.prepare(training) if hasattr(source, "prepare") else source
        for name, source in sources.items()
    }
    held_out = hold_out(ready, training, folds)
    fitted = {name: source.fit(training) for name, source in ready.items()}
    inventory = training.contexts.inventory
    commonest = inventory.frames.argmax(
        np.bincount(training.senses, minlength=len(inventory.senses))
    )

    def ensemble(names: Sequence[str]) -> Ensemble:
        theirs = held_out.of_sources(np.flatnonzero([name in names for name in sources]))
        chosen = {name: sources[name] for name in names}
        return Ensemble.assemble(inventory, chosen, fitted, theirs, commonest)

    def predict(names: Sequence[str]) -> Callable[[Contexts], Floats]:
        return lambda batch: ensemble(names).decide(batch, Policy(Learned())).probs

    plain = [name for name, source in sources.items() if not needs_unlabelled(source)]
    for name, source in sources.items():
        if plain and hasattr(source, "adapt"):
            fitted[name] = source.adapt(training, predict(plain), predict(list(sources)))
    return ensemble(list(sources))


def hold_out(sources: Mapping[str, Source], training: Training, folds: Ints) -> HeldOut:
    """Judge each fold by sources fitted on the rest. Examples in fold −1 are never judged."""
    judged = np.flatnonzero(folds >= 0)
    contexts, senses = training.contexts.take(judged), training.senses
    frames, inventory = contexts.frames, contexts.inventory
    singletons, support = np.zeros((2, len(sources), frames.total))
    ignorance = np.ones((len(sources), len(frames)))
    answerable = np.zeros(len(frames), dtype=bool)
    for fold in np.unique(folds[judged]):
        rows, rest = np.flatnonzero(folds[judged] == fold), np.flatnonzero(folds != fold)
        if not len(rest):
            continue
        seen, unseen = training.take(rest), contexts.take(rows)
        answers = [source.load(source.fit(seen))(unseen) for source in sources.values()]
        flat = frames.take(rows)[1]
        masses, support[:, flat] = stack_evidence(answers)
        singletons[:, flat], ignorance[:, rows] = masses.singletons, masses.ignorance
        # A sense with a single example is unknown to its own fold, but known to the full model.
        # One that an inventory describes needs no example.
        answerable[rows] = np.isin(
            senses[judged[rows]], [*np.unique(senses[rest]), *training.hints]
        )
    return HeldOut(
        Masses(frames, singletons, ignorance),
        support,
        training.labels[judged],
        inventory.groups[contexts.lemmas],
        answerable,
        inventory.n_groups,
        np.array([_default_weight(source, training) for source in sources.values()]),
    )


def _default_weight(source: Source, training: Training) -> float:
    from_labels_alone = not hasattr(source, "needs")
    share = BESIDE_HINTS if training.hints and from_labels_alone else 1
    return share * getattr(source, "weight", DEFAULT_WEIGHT)
