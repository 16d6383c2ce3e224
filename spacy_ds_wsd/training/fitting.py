"""The one way to fit an ensemble, for a user's terms, for English and for other languages.

Sources are fitted in folds, which gives the combiner held-out evidence (stacking, Wolpert 1992),
and then on all the labels. Corrections follow, since they need the others' fused answers.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..evidence.arrays import Arrays, Bools, Floats, Ints, prefixed
from ..evidence.masses import Masses
from ..model.adapters import as_predictor
from ..model.calibration import Calibration
from ..model.combiners import Learned
from ..model.ensemble import Ensemble, Policy
from ..model.held_out import HeldOut
from ..predictors.panel import Panel
from ..sources.base import Correction, Fitted, Revision, Source, Training, weight_of
from .trust import labels_a_sense

NEVER_HELD_OUT = -1
# With fewer labels a sense, leaving one out tips the scales against its sense, and misleads.
FAIR_LABELS = 4


@dataclass(frozen=True)
class Supplied:
    """What was learned elsewhere, and so is not fitted here.

    arrays: of some sources, by name. They must not have seen what is held out.
    trust: in each fused source before any data, (groups, sources), in place of its `weight`.
    held_out: evidence to calibrate on, for a lexicon that has no labels of its own.
    """

    arrays: Mapping[str, Arrays] = field(default_factory=dict)
    trust: Floats | None = None
    held_out: HeldOut | None = None
    calibration: Calibration = Calibration()  # noqa: RUF009


def fit(
    sources: Mapping[str, Source],
    training: Training,
    folds: Ints,
    judged: Bools,
    supplied: Supplied,
) -> Ensemble:
    """folds: each example's, or `NEVER_HELD_OUT`. judged: those that the combiner is fitted on."""
    fused = {name: one for name, one in sources.items() if not isinstance(one, Revision)}
    prepared = {
        name: Fitted(one, supplied.arrays[name])
        if name in supplied.arrays
        else one.prepare(training)
        for name, one in sources.items()
        if not isinstance(one, Correction)
    }
    held_out = supplied.held_out
    if held_out is None:
        held_out = _hold_out(fused, prepared, training, folds, np.flatnonzero(judged))
    if supplied.trust is not None:
        fair = (labels_a_sense(training) >= FAIR_LABELS)[training.contexts.lemmas[judged]]
        trust = supplied.trust.astype(np.float32)
        held_out = replace(held_out, answerable=held_out.answerable & fair, group_defaults=trust)
    fitted = {name: source.fit(training) for name, source in prepared.items()}

    def ensemble(chosen: Mapping[str, Source]) -> Ensemble:
        theirs = held_out.of_sources(np.flatnonzero([name in chosen for name in fused]))
        arrays = prefixed("held_out", theirs.to_arrays()) | {"leaders": _leaders(training)}
        for name in chosen:
            arrays |= prefixed(f"sources/{name}", fitted[name])
        return Ensemble(training.contexts.inventory, chosen, arrays, supplied.calibration)

    corrections = {name: one for name, one in fused.items() if isinstance(one, Correction)}
    first = {name: one for name, one in fused.items() if name in prepared}
    plain = {name: one for name, one in first.items() if one.needs != "unlabelled"}
    if corrections and plain and (raw := training.unlabelled) is not None:
        # A batch that is taken from another shares its features, and the encoder's vectors.
        raw, policy = raw.take(np.arange(len(raw))), Policy(Learned())
        probs = [ensemble(chosen).decide(raw, policy).probs for chosen in (plain, first)]
        fitted |= {name: one.correct(training, *probs) for name, one in corrections.items()}
    return ensemble({name: source for name, source in sources.items() if name in fitted})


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
    heard = {at: prepared[name] for at, name in enumerate(sources) if name in prepared}
    speakers = np.array(list(heard))
    # A sense with a single example is unknown to its own fold, unless the lexicon describes it.
    lexicon = training.lexicon
    answerable = np.array([bool(lexicon and lexicon.describe(s)) for s in senses[judged]], bool)
    for fold in np.unique(folds[judged]):
        rows, rest = np.flatnonzero(folds[judged] == fold), np.flatnonzero(folds != fold)
        if not len(rest):
            answerable[rows] = False
            continue
        left_out = training.contexts.take(np.flatnonzero(folds == fold))
        seen = replace(training.take(rest), held_out=left_out)
        panel = Panel([as_predictor(one.load(one.fit(seen))) for one in heard.values()])
        cells = np.ix_(speakers, frames.take(rows)[1])
        masses, support[cells] = panel(contexts.take(rows))
        singletons[cells], ignorance[np.ix_(speakers, rows)] = (
            masses.singletons,
            masses.ignorance,
        )
        answerable[rows] |= np.isin(senses[judged[rows]], senses[rest])
    return HeldOut(
        Masses(frames, singletons, ignorance),
        support,
        training.labels[judged],
        inventory.groups[contexts.lemmas],
        answerable,
        inventory.n_groups,
        np.array([weight_of(source) for source in sources.values()]),
    )


def _leaders(training: Training) -> Bools:
    """By sense id, whether it is its lemma's most frequent sense, or ties for that."""
    frames = training.contexts.inventory.frames
    if training.lexicon is not None and training.lexicon.ranked:
        return frames.slots == 0
    return training.counts == frames.spread(frames.max(training.counts))
