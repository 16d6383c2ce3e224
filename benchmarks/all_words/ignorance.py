"""Whether ignorance rises when the right sense is taken out of the inventory."""

from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from spacy_ds_wsd.evaluation.metrics import scores
from spacy_ds_wsd.evaluation.protocols import evaluate
from spacy_ds_wsd.evidence.arrays import Bools, Floats
from spacy_ds_wsd.evidence.masses import Masses
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.loading import component_of
from spacy_ds_wsd.model.decisions import Decisions
from spacy_ds_wsd.model.ensemble import Ensemble, Policy
from spacy_ds_wsd.predictors.panel import Evidence
from spacy_ds_wsd.report.scores import print_table
from spacy_ds_wsd.training.labelled import Labelled
from spacy_ds_wsd.training.upstream import Upstream
from spacy_ds_wsd.views.contexts import Contexts

from ..common import run, save_metrics, wsd_eval
from .models import open_model


def decided(
    ensemble: Ensemble, policy: Policy, contexts: Contexts, evidence: Evidence, shown: Bools
) -> Decisions:
    """As if only the `shown` senses were listed: each source's masses are shared among those."""
    masses, support = evidence
    frames = Ragged(contexts.frames.sum(shown.astype(int)))
    singletons = frames.normalise(masses.singletons[:, shown] + 1e-300)
    masses = Masses(frames, singletons * frames.spread(1 - masses.ignorance), masses.ignorance)
    return ensemble.fuse(contexts, Evidence(masses, support[:, shown]), policy)


def main(folder: Path, models: list[str], test_set: str = "ALL") -> None:
    """Each ambiguous target is judged with its right senses, and without them."""
    figures = {}
    for name in models:
        nlp = open_model(name)
        wsd = component_of(nlp)
        (model,) = wsd.models
        labelled = Labelled.gather(
            Upstream(nlp, wsd.name, wsd.attrs).prepare(wsd_eval(folder, test_set), retag=False),
            wsd.attrs,
        )
        rows, targets = model.finder.resolve(
            labelled.tokens, labelled.starts, labelled.ends, labelled.marks
        )
        contexts, senses = model.contexts(labelled.tokens, targets), model.ensemble.inventory.senses
        golds = [
            set(map(model.finder.sense_name, labelled.marks[row].labels))
            for row in targets.readings.spread(rows)
        ]
        right = np.array(
            [senses[one] in golds[row] for one, row in zip(contexts.senses, contexts.frames.rows)]
        )
        usable = np.flatnonzero(contexts.frames.max(right) > contexts.frames.min(right))
        right, contexts = right[contexts.frames.take(usable)[1]], contexts.part(usable)
        frames, evidence = contexts.frames, model.ensemble.evidence(contexts)

        whole, hidden, one_right, one_wrong = (
            decided(model.ensemble, wsd.policy, contexts, evidence, shown)
            for shown in (right | ~right, ~right, one_of(frames, right), one_of(frames, ~right))
        )
        real = scores(evaluate(nlp, wsd_eval(folder, test_set)))
        doubts = [1 - one.masses.frames.max(one.probs) for one in (whole, hidden)]
        figures[name] = {
            "AUROC": auroc(whole.unlisted, hidden.unlisted),
            "with one sense left": auroc(one_right.unlisted, one_wrong.unlisted),
            "baseline: 1 − top probability": auroc(*doubts),
            "withheld, hidden": hidden.withheld.mean(),
            "right answers withheld": real["withheld"],
            "ECE": real["ece"],
        }
    table = [[name, *(f"{value:.3f}" for value in one.values())] for name, one in figures.items()]
    print_table(
        f"Ignorance on {len(contexts)} targets of {test_set}", ["", *figures[models[0]]], table
    )
    save_metrics("all-words-ignorance", figures)


def one_of(frames: Ragged, among: Bools) -> Bools:
    """A random one of each frame's marked senses."""
    chances = among * np.random.default_rng(0).uniform(1, 2, frames.total)
    return frames.slots == frames.spread(frames.argmax(chances))


def auroc(listed: Floats, hidden: Floats) -> float:
    return float(
        roc_auc_score(np.repeat([0, 1], [len(listed), len(hidden)]), np.append(listed, hidden))
    )


if __name__ == "__main__":
    run(main)
