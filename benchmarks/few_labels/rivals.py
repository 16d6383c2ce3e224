"""The methods that `ds-wsd plot` draws, and the paper's other bootstrapping baselines."""

from functools import cached_property
from typing import Any

from spacy_ds_wsd.evaluation.rivals import Rivals
from spacy_ds_wsd.evidence.arrays import Ints
from spacy_ds_wsd.views.topical import Topical

from . import bootstrapping

ENSEMBLE_WINDOWS = (1, 3, 5, 7, 9)
PER_ROUND = 15


class AllRivals(Rivals):
    def decision_list(self, seeds: Ints) -> Ints:
        classify = bootstrapping.decision_list(self.examples.sets[self.nodes])
        return bootstrapping.bootstrap(classify, seeds, PER_ROUND)

    def naive_bayes(self, seeds: Ints) -> Ints:
        classify = bootstrapping.naive_bayes_ensemble(self._windows)
        return bootstrapping.bootstrap(classify, seeds, PER_ROUND)

    @cached_property
    def _windows(self) -> list[Any]:
        return [self._sets([Topical(window)]) for window in ENSEMBLE_WINDOWS]
