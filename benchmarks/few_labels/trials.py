"""Training many times on the same examples, as Niu, Ji and Tan (2005) do."""

from dataclasses import replace

import numpy as np
from spacy.language import Language

from spacy_ds_wsd.evaluation.few_labels import Examples
from spacy_ds_wsd.evidence.arrays import Floats, Ints
from spacy_ds_wsd.learn.bootstrapping import UNKNOWN
from spacy_ds_wsd.loading import component_of
from spacy_ds_wsd.sources.base import rows_by_lemma
from spacy_ds_wsd.sources.propagation import Propagation
from spacy_ds_wsd.training.labelled import Labelled
from spacy_ds_wsd.training.trainer import Trainer, without_labels
from spacy_ds_wsd.views.contexts import Encoder


def draw_share(senses: Ints, share: float, rng: np.random.Generator) -> Ints:
    """The sorted indices of a random share of one word's examples, with every sense among them.

    The paper redraws until every sense is there, which never ends if the share is too small.
    Here a random sample gives up examples of its commoner senses for those that it lacks.
    """
    order = rng.permutation(len(senses))
    firsts = np.unique(senses[order], return_index=True)[1]
    ranked = np.concatenate([order[firsts], np.delete(order, firsts)])
    return np.sort(ranked[: max(round(share * len(senses)), len(firsts))])


def paired_p_value(first: Floats, second: Floats) -> float | None:
    """Of a two-sided paired t-test. None for a single pair."""
    from scipy.stats import ttest_1samp

    gaps = np.subtract(first, second)
    if len(gaps) < 2:
        return None
    if np.allclose(gaps, gaps[0]):
        return float(np.isclose(gaps[0], 0))
    return float(ttest_1samp(gaps, 0).pvalue)


class Trials(Examples):
    """The graphs, too, are computed once."""

    def __init__(self, labelled: Labelled, encoder: Encoder | None = None) -> None:
        super().__init__(labelled, encoder)
        self.by_lemma = dict(rows_by_lemma(self.contexts))
        self._graph_examples: dict = {}

    def answers(
        self, nlp: Language, shown: Ints, scored: Ints, unlabelled: Ints | None = None
    ) -> Ints:
        """Train the pipeline's sources on the `shown` rows, and give a sense to the `scored`."""
        wsd = component_of(nlp)
        model = self._trainer(nlp).fit(self.labelled, self.whole, shown, unlabelled)
        learned = model.ensemble.inventory
        ids = [
            self.inventory.frames.starts[lemma] + self.inventory.senses_of(lemma).index(sense)
            for at, lemma in enumerate(map(self.inventory.index.__getitem__, learned.lemmas))
            for sense in learned.senses_of(at)
        ]
        contexts = without_labels(self.labelled, self.whole, scored, learned)
        decisions = model.ensemble.decide(contexts, wsd.policy)
        best = decisions.frames.starts + decisions.frames.argmax(decisions.probs)
        answers = np.full(len(scored), UNKNOWN)
        known = np.isin(self.contexts.lemmas[scored], self.contexts.lemmas[shown])
        answers[known] = np.array(ids)[contexts.senses[best]]
        return answers

    def seeds(self, rows: Ints, shown: Ints) -> Ints:
        """For each of `rows`, its sense's slot if it is `shown`, and otherwise `UNKNOWN`."""
        return np.where(np.isin(rows, shown), self.slots[rows], UNKNOWN)

    def accuracy(self, answers: Ints, scored: Ints) -> float:
        return float(np.mean(answers == self.senses[scored]))

    def _trainer(self, nlp: Language) -> Trainer:
        trainer = component_of(nlp).settings.trainer(nlp)
        sources = {
            name: replace(source, memo=self._graph_examples)
            if isinstance(source, Propagation)
            else source
            for name, source in trainer.sources.items()
        }
        return replace(trainer, sources=sources)
