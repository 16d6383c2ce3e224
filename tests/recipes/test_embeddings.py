import numpy as np
from scipy.sparse import csr_array, eye_array

from recipes.wordnet.bilinear import fit_bilinear
from recipes.wordnet.factors import Choices, fit_factors
from spacy_ds_wsd.evidence.ragged import Ragged

SIZE, KINDS = 4000, 4


def choices(labels):
    frames = Ragged(np.full(SIZE, KINDS))
    return Choices(frames, frames.slots, labels, np.zeros(frames.total))


def test_bilinear_recovers_a_hidden_map():
    random = np.random.default_rng(0)
    examples, hidden, candidates = (random.normal(size=s) for s in [(SIZE, 5), (5, 6), (KINDS, 6)])
    labels = (examples @ hidden @ candidates.T).argmax(axis=1)
    fitted = fit_bilinear(examples, candidates, choices(labels), np.zeros((5, 6)), epochs=40)
    assert ((examples @ fitted @ candidates.T).argmax(axis=1) == labels).mean() > 0.95


def test_factors_learn_which_feature_goes_with_which_candidate():
    features = np.arange(SIZE) % 12
    examples = csr_array(np.eye(12, dtype="f4")[features])
    candidates = eye_array(KINDS, format="csr", dtype="f4")
    left, right = fit_factors(examples, candidates, choices(features % KINDS), width=8)
    assert ((left @ right.T).argmax(axis=1) == np.arange(12) % KINDS).all()
