"""Train on what `discover` makes of raw text, and score new text.

Each discovered sense is given the gold name that is commonest among its uses in the raw text.
"""

import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from spacy_ds_wsd import WsdWarning, discover, train
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evaluation.protocols import evaluate
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.loading import open_pipeline
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics
from ..glossary.tasks import acronyms, four_words_task

Said = Sequence[str | None]


def named_accuracy(pool: Sequence[Record], test: Sequence[Record], said: Said) -> float:
    """said: of the pool, then of the test. A sense that the pool lacks has its term's name."""
    marks = [record.marks[0] for record in (*pool, *test)]
    names: dict[tuple, Counter[str]] = defaultdict(Counter)
    for mark, sense in zip(marks[: len(pool)], said):
        names[mark.lemma, sense][mark.labels[0]] += 1
        names[mark.lemma,][mark.labels[0]] += 1
    return mean(
        any(
            name in mark.labels
            for name, _ in (names[mark.lemma, sense] or names[mark.lemma,]).most_common(1)
        )
        for mark, sense in list(zip(marks, said))[len(pool) :]
    )


def scores(pool: Sequence[Record], test: Sequence[Record]) -> dict[str, float]:
    terms = sorted({str(record.marks[0].lemma) for record in pool})
    glossary = discover((record.text for record in pool), terms=terms)
    sizes = [len(term["senses"]) for term in glossary.values()]
    pipelines = {
        "discover": train(inventory=glossary, closed=True),
        "WordNet's sense": open_pipeline(None),
    }
    figures = {"one sense": named_accuracy(pool, test, [""] * (len(pool) + len(test)))}
    for name, nlp in pipelines.items():
        grades = evaluate(nlp, [*pool, *test], retag=True)
        figures[name] = named_accuracy(pool, test, [grade.sense for grade in grades])
    return figures | {"mean senses": mean(sizes), "most senses": max(sizes)}


def main(glossaries: Path, dev: bool = False) -> None:
    """dev: score a third of each pool, and leave the tests alone."""
    warnings.simplefilter("ignore", WsdWarning)
    wordnet = WordNet(open_corpus(fetch_corpus("wordnet")))
    figures = {}
    for task in (
        four_words_task(wordnet),
        *(acronyms(glossaries / one) for one in ("wikipedia", "science")),
    ):
        parts = (
            ([*task.pool[1::3], *task.pool[2::3]], task.pool[::3])
            if dev
            else (task.pool, task.test)
        )
        figures[task.name] = scores(*parts)
    rows = [
        [
            name,
            *(f"{value:.1f}" if "senses" in key else percent(value) for key, value in one.items()),
        ]
        for name, one in figures.items()
    ]
    print_table("Accuracy on new text", ["", *figures["four words"]], rows)
    save_metrics("discover-senses" + "-dev" * dev, figures)


if __name__ == "__main__":
    run(main)
