"""How well `is_a` and `same_sense` are calibrated, on SemCor documents that no network saw."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise

import numpy as np
from spacy.language import Language
from spacy.tokens import Token

from recipes.english.semcor import read_semcor
from recipes.english.texts import split_semcor
from spacy_ds_wsd import is_a, same_sense
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evaluation.metrics import ece
from spacy_ds_wsd.lexicon.taxonomy import lineage, node
from spacy_ds_wsd.loading import component_of
from spacy_ds_wsd.report.scores import print_table

from ..common import run, save_metrics
from .models import BASES, open_model

KINDS = (
    *("person.n.01", "animal.n.01", "food.n.01", "artifact.n.01", "location.n.01"),
    *("body_part.n.01", "organization.n.01", "time_period.n.01", "act.n.02", "travel.v.01"),
)

Known = tuple[Token, str]  # a tagged token, and its true sense
Trial = tuple[float, bool, bool]  # our probability, what the top senses say, and the truth


def tagged(nlp: Language, records: Sequence[Record]) -> Iterator[Known]:
    """From raw text, so the model chooses each word's lemma and part of speech too."""
    name_of = component_of(nlp).models[0].finder.sense_name
    for record, doc in zip(records, nlp.pipe(record.text for record in records)):
        for mark in record.marks:
            token = doc.char_span(mark.start, mark.end, alignment_mode="expand")[0]
            if token._.sense and node(sense := name_of(mark.labels[0])):
                yield token, sense


def kind_trials(known: Sequence[Known]) -> Iterator[Trial]:
    """Only where some candidates are of the kind and some not: the rest would flatter."""
    for token, sense in known:
        for kind in KINDS:
            if len({kind in lineage(one) for one in token._.sense_probs}) > 1:
                yield is_a(token, kind), kind in lineage(token._.sense), kind in lineage(sense)


def pairs(known: Sequence[Known], one_document: bool) -> Iterator[tuple[Token, Token, bool]]:
    """Each ambiguous word with another mention of it, and whether they have one sense."""
    mentions = defaultdict(list)
    for row in np.random.default_rng(0).permutation(len(known)):
        token = known[row][0]
        if len(token._.sense_probs) > 1:
            mentions[token.lower, one_document and id(token.doc)].append(known[row])
    for group in mentions.values():
        for (a, first), (b, second) in pairwise(group):
            if (a.doc is b.doc) == one_document:
                yield a, b, first == second


def pair_trials(known: Sequence[Known], one_document: bool) -> Iterator[Trial]:
    for a, b, same in pairs(known, one_document):
        yield same_sense(a, b), a._.sense == b._.sense, same


def best_coupling(known: Sequence[Known]) -> float:
    """By least squares, as the answer is linear in it."""
    rows = [(same_sense(a, b, 0), same_sense(a, b, 1), same) for a, b, same in pairs(known, True)]
    apart, together, same = np.transpose(rows)
    return float((same - apart) @ (together - apart) / np.square(together - apart).sum())


def calibration(trials: Iterator[Trial]) -> dict[str, float]:
    chances, by_top, truth = np.array(list(trials), dtype=float).T
    return {
        "n": len(truth),
        "true": truth.mean(),
        "mean answer": chances.mean(),
        "ECE": ece(chances, truth > 0),
        "Brier": np.square(chances - truth).mean(),
        "Brier, top senses only": np.square(by_top - truth).mean(),
    }


def main(models: list[str]) -> None:
    """Half of the documents fit the coupling, and the others are scored with the package's."""
    semcor = list(read_semcor(open_corpus(fetch_corpus("semcor"))))
    records, figures = list(compress(semcor, split_semcor(semcor)[1])), {}
    for model in models:
        nlp = open_model(model, BASES[0])
        print(f"{model}: coupling {best_coupling(list(tagged(nlp, records[::2]))):.2f}")
        known = list(tagged(nlp, records[1::2]))
        figures |= {
            f"{model}: is_a": calibration(kind_trials(known)),
            f"{model}: same_sense, two documents": calibration(pair_trials(known, False)),
            f"{model}: same_sense, one document": calibration(pair_trials(known, True)),
        }
    rows = [[name, *(round(value, 3) for value in one.values())] for name, one in figures.items()]
    print_table(f"{len(records[1::2])} documents", ["", *next(iter(figures.values()))], rows)
    save_metrics("all-words-relations", figures)


if __name__ == "__main__":
    run(main)
