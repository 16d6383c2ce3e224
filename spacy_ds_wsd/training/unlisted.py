"""Teaching a model of a user's terms when none of the listed senses is meant.

Each term starts from a share of unlisted uses that suits its kind. Labels lower that. A corpus
keeps to few senses of a term, so how well its raw occurrences suit the list moves it either way.
"""

from collections.abc import Sequence

import numpy as np

from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..evidence.masses import IGNORANCE
from ..finders.terms import Terms
from ..learn.linear import logit
from ..learn.settings import learned_settings
from ..model.combiners import Learned
from ..model.ensemble import Ensemble, Policy
from ..model.unlisted import LISTS, sign_names
from ..sources.base import Training
from ..sources.field import field_of
from ..views.static_vectors import vocabulary
from .trust import CELLS, situations, table_name

# Assumed shares of unlisted uses. No data says how complete a user's list is, so they were chosen
# to keep the right answers of complete lists. A phrase or a rare word seldom has another meaning.
SPECIAL_TERM = 0.01
# A short or everyday word has many. These are for one listed sense, and fall as 1 / senses².
SHORT_SHARE, EVERYDAY_SHARE = 0.2, 0.3
# Within a glossary's field, and where `rest: wordnet` says that the other meanings do occur.
IN_FIELD, REST = 0.1, 0.5
SHORT_TERM = 4  # letters
# One label shows that a listed sense occurs in this corpus. So many more halve the share again.
LABELLED, PRIOR_LABELS = 0.3, 20.0
# What the mean over a term's raw occurrences counts, and that over all terms. A mean of so few
# counts half. Expectation-maximisation counts each occurrence, and runs away on poor descriptions.
TERM_WEIGHT, CORPUS_WEIGHT, HALF_COUNT = 1.0, 3.0, 3.0
MOST_CORPUS_SHIFT = 1.0  # in log odds: a list that suits nothing may only be badly worded


def with_unlisted(ensemble: Ensemble, finder: Terms, training: Training, named: bool) -> Ensemble:
    """named: whether the sources are a named config's, for which weights were learned."""
    described = training.english and training.descriptions
    in_field = field_of(training)[1] if described else np.zeros(len(finder.inventory.lemmas), bool)
    prior = logit(_assumed_shares(finder, training, in_field))
    arrays: Arrays = {"unlisted/prior": prior}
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
        # The field tells more of its terms than their own descriptions do.
        rows = ~in_field[raw.lemmas]
        shifts = _shifts(raw.lemmas[rows], (logit(chances) - prior[raw.lemmas])[rows], len(prior))
        ensemble.arrays["unlisted/prior"] = prior + shifts * ~in_field
    return ensemble


def _shifts(lemmas: Ints, ratios: Floats, n_lemmas: int) -> Floats:
    """By lemma: the mean log ratio of its raw occurrences, and the mean of those means."""
    counts = np.bincount(lemmas, minlength=n_lemmas)
    means = np.bincount(lemmas, ratios, n_lemmas) / (counts + HALF_COUNT)
    corpus = means.sum() / (np.count_nonzero(counts) + HALF_COUNT)
    return TERM_WEIGHT * means + min(CORPUS_WEIGHT * corpus, MOST_CORPUS_SHIFT)


def _assumed_shares(finder: Terms, training: Training, in_field: Bools) -> Floats:
    inventory = finder.inventory
    frames, names = inventory.frames, inventory.lemmas
    short = np.array([sum(map(str.isalnum, name)) <= SHORT_TERM for name in names])
    one_word = np.array([len(name.replace("_", " ").split()) == 1 for name in names])
    everyday = one_word & ~short
    if training.english:
        everyday = np.array([vocabulary().is_everyday(name) for name in names])
        everyday &= [
            at not in finder.capitals.get(name.lower(), ()) for at, name in enumerate(names)
        ]
    listed = frames.sum(np.array([name != IGNORANCE for name in inventory.senses]) * 1)
    shares = np.select(
        [in_field, np.array([name in training.rest for name in names]), everyday | short],
        [IN_FIELD, REST, np.where(everyday, EVERYDAY_SHARE, SHORT_SHARE) / listed**2],
        SPECIAL_TERM,
    )
    labels = frames.sum(training.counts)
    return shares * np.where(labels, LABELLED * PRIOR_LABELS / (PRIOR_LABELS + labels), 1)


def _learned_weights(names: Sequence[str], training: Training) -> Floats:
    """(lemmas, 2, signs), as `log_ratios` takes them."""
    cells, signs = situations(training), sign_names(names)
    # Of a term with neither descriptions nor labels, no context can be told not to suit.
    told = training.descriptions.contexts.lemmas if training.descriptions else ()
    cells[~np.isin(np.arange(len(cells)), np.append(training.contexts.lemmas, told))] = 0
    tables = (learned_settings()["unlisted"][f"{table_name(names)}, {one}"] for one in LISTS)
    weights = [[np.broadcast_to(one.get(sign, 0), CELLS) for sign in signs] for one in tables]
    by_cell = np.reshape(weights, (len(LISTS), len(signs), -1))
    return np.einsum("lc,ksc->lks", cells, by_cell).astype(np.float32)
