"""Teaching a model of a user's terms when none of the listed senses is meant.

Each term starts from a share of unlisted uses that suits its kind. Labels lower that, and raw text
corrects it by expectation-maximisation (Saerens et al. 2002), for all terms together and for each.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.masses import IGNORANCE
from ..finders.terms import Terms
from ..learn.linear import logit, sigmoid
from ..learn.settings import learned_settings
from ..model.combiners import Learned
from ..model.ensemble import Ensemble, Policy
from ..model.unlisted import SHARED_SIGNS, USUAL_SHARE
from ..sources.base import Training
from ..sources.field import field_of
from ..views.static_vectors import vocabulary
from .trust import situations, table_name

# Assumed shares of unlisted uses. No data says how complete a user's list is, so they were chosen
# to keep the right answers of complete lists. A phrase or a rare word seldom has another meaning.
SPECIAL_TERM = 0.01
# A short or everyday word has many. If only one is listed, nobody has looked for the others.
ONLY_SENSE, ONLY_SENSE_OF_WORD = 0.25, 0.4
# `rest: wordnet` says that the others do occur.
REST = 0.5
SHORT_TERM = 4  # letters
# The assumed share counts as this many labels, and as this many raw occurrences of the term.
PRIOR_LABELS, PRIOR_OCCURRENCES = 20.0, 10.0
ROUNDS = 30


def with_unlisted(ensemble: Ensemble, finder: Terms, training: Training, named: bool) -> Ensemble:
    """named: whether the sources are a named config's, for which weights were learned."""
    arrays: Arrays = {"unlisted/prior": logit(assumed_shares(finder, training))}
    names = list(ensemble.sources)
    if named:
        arrays["unlisted/all"] = _learned_weights(names, training)
        if ensemble.uses_encoder:
            cheap = [names[at] for at in ensemble.cheap]
            arrays["unlisted/cheap"] = _learned_weights(cheap, training)
    ensemble.arrays |= arrays
    if raw := training.unlabelled:
        # A batch that is taken from another shares its features, and the encoder's vectors.
        chances = ensemble.decide(raw.take(np.arange(len(raw))), Policy(Learned())).unlisted
        prior = arrays["unlisted/prior"]
        ensemble.arrays["unlisted/prior"] = _corrected(prior, raw.lemmas, logit(chances))
    return ensemble


def assumed_shares(finder: Terms, training: Training) -> Floats:
    """By lemma. In a glossary of one field, they are shares of the uses within that field."""
    inventory = finder.inventory
    frames, names = inventory.frames, inventory.lemmas
    short = np.array([sum(map(str.isalnum, name)) <= SHORT_TERM for name in names])
    one_word = np.array([len(name.replace("_", " ").split()) == 1 for name in names])
    everyday = one_word & ~short
    in_field = np.zeros(len(names), dtype=bool)
    if training.english:
        everyday = np.array([vocabulary().is_everyday(name) for name in names])
        everyday &= [name.lower() not in finder.capitals for name in names]
        in_field = field_of(training)[1] if training.descriptions else in_field
    alone = frames.sum(np.array([name != IGNORANCE for name in inventory.senses]) * 1) == 1
    shares = np.select(
        [in_field, np.isin(np.arange(len(names)), finder.rest), ~(everyday | short), ~alone],
        [USUAL_SHARE, REST, SPECIAL_TERM, USUAL_SHARE],
        np.where(everyday, ONLY_SENSE_OF_WORD, ONLY_SENSE),
    )
    return shares * PRIOR_LABELS / (PRIOR_LABELS + frames.sum(training.counts))


def _learned_weights(names: Sequence[str], training: Training) -> Floats:
    """(lemmas, 2, signs), as `log_ratios` takes them."""
    table = learned_settings()["unlisted"][table_name(names)]
    signs = [f"{kind} {name}" for kind in ("expected", "greatest") for name in names]
    signs += [f"shared {number}" for number in range(SHARED_SIGNS)]
    cells = situations(replace(training, unlabelled=None))
    cells = cells.reshape(len(cells), 2, 2, -1)[:, :, 0].reshape(len(cells), -1)
    weights = np.array([np.ravel(table.get(sign, np.zeros(cells.shape[1]))) for sign in signs])
    return np.repeat((cells @ weights.T)[:, None], 2, axis=1).astype(np.float32)


def _corrected(prior: Floats, lemmas: Ints, log_odds: Floats) -> Floats:
    """The lemmas' log odds, given those of their raw occurrences under the `prior`."""
    ratios, counts = log_odds - prior[lemmas], np.bincount(lemmas, minlength=len(prior))
    shift = 0.0
    for _ in range(ROUNDS):
        expected = sigmoid(prior + shift)
        found = sigmoid(ratios + (prior + shift)[lemmas]).sum()
        usual = PRIOR_OCCURRENCES * sigmoid(prior).mean()
        shift += logit((found + usual) / (len(lemmas) + PRIOR_OCCURRENCES)) - logit(
            (expected @ counts + PRIOR_OCCURRENCES * expected.mean())
            / (len(lemmas) + PRIOR_OCCURRENCES)
        )
    shares = expected
    for _ in range(ROUNDS):
        found = np.bincount(lemmas, sigmoid(ratios + logit(shares)[lemmas]), len(prior))
        shares = (found + PRIOR_OCCURRENCES * expected) / (counts + PRIOR_OCCURRENCES)
    return logit(shares)
