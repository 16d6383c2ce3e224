"""Fit the weights of `sources/field.py`: Git's terms in Git's manual, against the same in news."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.unlisted.manuals import Mention, draw, read_manual, read_news
from spacy_ds_wsd.corpora.inventory import read_inventory
from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.sources.field import field_of, field_signs
from spacy_ds_wsd.training.trainer import without_labels

MENTIONS = 600  # in the manual, and again in the news
ODDS = 2.5  # that a user's text is of their glossary's field, before it is read


def fit_field(manuals: Path, text: Path) -> Floats:
    manual = read_manual("git", manuals)
    inside, outside = draw(manual, read_news(text, held_out=False), MENTIONS)
    places = Mention.in_document, Mention.alone, Mention.in_snippet
    records = [one.record(place, "?") for place in places for one in (*inside, *outside)]
    data = CrossValidation(new_pipeline("blank:en"), records, terms=read_inventory(manual.glossary))
    nothing = np.arange(0)
    finder = data.trainer.finder(data.labelled, nothing)
    direction, _ = field_of(data.trainer.training(finder, data.labelled, data.whole, nothing, None))
    rows = np.arange(len(records))
    signs = field_signs(
        without_labels(data.labelled, data.whole, rows, finder.inventory), direction
    )
    labels = np.tile(np.repeat([1, 0], [len(inside), len(outside)]), len(places))
    regression = LogisticRegression(C=100, fit_intercept=False, class_weight={0: 1, 1: ODDS})
    return regression.fit(signs, labels).coef_[0]
