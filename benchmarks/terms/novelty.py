"""Leave one sense out of training: how well does ignorance find its examples?"""

from statistics import mean

import numpy as np
from sklearn.metrics import roc_auc_score

from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.evidence.masses import IGNORANCE
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.report.scores import print_table

from ..common import FOUR_WORDS, four_words, run, save_metrics
from ..vector_cache import remember_vectors

SIGNALS = {
    "ignorance": lambda answer: answer.bpa[IGNORANCE],
    "conflict": lambda answer: answer.conflict,
    "1 − top probability": lambda answer: 1 - answer.probs[answer.best],
}


def main(config: str = "default") -> None:
    """Train on four fifths of a word's other senses. Test on their last fifth, and the sense."""
    data = CrossValidation(new_pipeline("blank:en", config), four_words())
    remember_vectors(data)
    lemmas, senses = np.array([(m.lemma, m.labels[0]) for m in data.labelled.marks]).T
    held = data.folds(5, seed=0) == 0
    figures = {}
    for word in FOUR_WORDS:
        areas = []
        for sense in np.unique(senses[lemmas == word]):
            train = np.flatnonzero((lemmas == word) & (senses != sense) & ~held)
            test = np.setdiff1d(np.flatnonzero(lemmas == word), train)
            answers = [grade.answer for grade in data.split(train, test)]
            unseen = senses[test] == sense
            areas.append([roc_auc_score(unseen, list(map(f, answers))) for f in SIGNALS.values()])
        figures[word] = np.mean(areas, axis=0).tolist()
    figures["mean"] = [mean(column) for column in zip(*figures.values())]
    rows = [[word, *(f"{area:.3f}" for area in areas)] for word, areas in figures.items()]
    print_table(f"AUROC for the sense left out, {config}", ["", *SIGNALS], rows)
    save_metrics(f"novelty-{config}", figures)


if __name__ == "__main__":
    run(main)
