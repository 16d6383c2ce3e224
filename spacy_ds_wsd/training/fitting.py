"""The one way to fit an ensemble, for a user's terms and for the shipped models alike.

Sources are fitted in folds, which gives the combiner held-out evidence (stacking, Wolpert 1992),
and then on all the labels. Corrections follow, since they need the others' fused answers.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..evidence.masses import Masses
from ..model.adapters import PluginSource, Predict
from ..model.combiners import Learned
from ..model.ensemble import Ensemble, Policy
from ..model.held_out import HeldOut, stack_evidence
from ..sources.base import Correction, Revision, Source, Training
from .trust import labels_a_sense

NEVER_HELD_OUT = -1
# With fewer labels a sense, leaving one out tips the scales against its sense, and misleads.
FAIR_LABELS = 4


def fit_ensemble(
    sources: Mapping[str, Source],
    training: Training,
    folds: Ints,
    judged: Bools | None = None,
    trust: Floats | None = None,
) -> Ensemble:
    """folds: each example's, or `NEVER_HELD_OUT`.

    judged: the held-out examples that the combiner is fitted on, if not all.
    trust: in each source before any data, of shape (groups, sources), in place of its `weight`.
    """
    everything = sources
    revisions = {name: one for name, one in sources.items() if isinstance(one, Revision)}
    sources = {name: one for name, one in sources.items() if name not in revisions}
    first = {name: one for name, one in sources.items() if not isinstance(one, Correction)}
    prepared = {name: source.prepare(training) for name, source in first.items()}
    judged = folds != NEVER_HELD_OUT if judged is None else judged
    held_out = _hold_out(sources, prepared, training, folds, np.flatnonzero(judged))
    if trust is not None:
        fair = (labels_a_sense(training) >= FAIR_LABELS)[training.contexts.lemmas[judged]]
        trust = trust[:, [name in sources for name in everything]].astype(np.float32)
        held_out = replace(held_out, answerable=held_out.answerable & fair, group_defaults=trust)
    fitted = {name: source.fit(training) for name, source in (prepared | revisions).items()}
    inventory, commonest = training.contexts.inventory, _commonest(training)

    def ensemble(chosen: Mapping[str, Source]) -> Ensemble:
        theirs = held_out.of_sources(np.flatnonzero([name in chosen for name in sources]))
        return Ensemble.assemble(inventory, chosen, fitted, theirs, commonest)

    fitted |= _corrections(sources, first, training, ensemble)
    return ensemble({name: source for name, source in everything.items() if name in fitted})


def _hold_out(
    sources: Mapping[str, Source],
    prepared: Mapping[str, Source],
    training: Training,
    folds: Ints,
    judged: Ints,
) -> HeldOut:
    """What sources fitted on the other folds say of each judged example. Corrections are silent."""
    contexts, senses = training.contexts.take(judged), training.senses
    frames, inventory = contexts.frames, contexts.inventory
    singletons, support = np.zeros((2, len(sources), frames.total))  # (sources, senses)
    ignorance = np.ones((len(sources), len(frames)))  # (sources, examples)
    # A sense with a single example is unknown to its own fold, unless the lexicon describes it.
    lexicon = training.lexicon
    answerable = np.array([bool(lexicon and lexicon.describe(s)) for s in senses[judged]], bool)
    for fold in np.unique(folds[judged]):
        rows, rest = np.flatnonzero(folds[judged] == fold), np.flatnonzero(folds != fold)
        if not len(rest):
            answerable[rows] = False
            continue
        left_out = training.contexts.take(np.flatnonzero(folds == fold))
        seen, unseen = replace(training.take(rest), held_out=left_out), contexts.take(rows)
        silence = Masses.vacuous(unseen.frames)
        said = {name: one.load(one.fit(seen))(unseen) for name, one in prepared.items()}
        flat = frames.take(rows)[1]
        masses, support[:, flat] = stack_evidence([said.get(name, silence) for name in sources])
        singletons[:, flat], ignorance[:, rows] = masses.singletons, masses.ignorance
        answerable[rows] |= np.isin(senses[judged[rows]], senses[rest])
    return HeldOut(
        Masses(frames, singletons, ignorance),
        support,
        training.labels[judged],
        inventory.groups[contexts.lemmas],
        answerable,
        inventory.n_groups,
        np.array([source.weight for source in sources.values()]),
    )


def _corrections(
    sources: Mapping[str, Source],
    first: Mapping[str, Source],
    training: Training,
    ensemble: Callable[[Mapping[str, Source]], Ensemble],
) -> dict[str, Arrays]:
    """The arrays of the sources that learn from the fused answers of the `first` ones."""

    def predictor(chosen: Mapping[str, Source]) -> Predict:
        # A batch that is taken from another shares its features, and the encoder's vectors.
        return lambda raw: (
            ensemble(chosen).decide(raw.take(np.arange(len(raw))), Policy(Learned())).probs
        )

    plain = {name: source for name, source in first.items() if source.needs != "unlabelled"}
    from_labels, from_all, raw = predictor(plain), predictor(first), training.unlabelled
    corrected = {}
    for name, source in sources.items() if plain else ():
        if isinstance(source, Correction) and raw is not None:
            corrected[name] = source.correct(training, from_labels(raw), from_all(raw))
        elif isinstance(source, PluginSource) and source.adapt is not None:
            corrected[name] = source.adapt(training, from_labels, from_all)
    return corrected


def _commonest(training: Training) -> Ints:
    """The slot of each lemma's most frequent sense."""
    frames = training.contexts.inventory.frames
    if training.lexicon is not None and training.lexicon.ranked:
        return np.zeros(len(frames), dtype=np.intp)
    return frames.argmax(np.bincount(training.senses, minlength=frames.total))
