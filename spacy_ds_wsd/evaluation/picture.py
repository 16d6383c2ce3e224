"""One word's examples on a plane, with what each method makes of a few of their labels."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..corpora.records import Record
from ..errors import ConfigError, DataError, WsdWarning
from ..evidence.arrays import Bools, Floats, Ints
from ..finders.terms import Terms
from ..learn.bootstrapping import UNKNOWN
from ..loading import component_of
from ..model.ensemble import Policy
from ..training.labelled import Labelled
from ..training.trainer import Trainer
from ..training.upstream import Upstream
from ..views.contexts import Contexts
from .few_labels import Examples, draw_per_sense
from .rivals import Rivals, published_propagation

# Isomap holds every pair's distance, and more points than these are a blur anyway.
MAX_POINTS = 1500
MIN_POINTS = 4
# The paper's settings for its picture: neighbours in the graph of propagation, and of Isomap.
K = 5
ISOMAP_NEIGHBOURS = 39


@dataclass(frozen=True)
class Picture:
    """Each array has a row per example. Senses are indices into `senses`, or `UNKNOWN`.

    seeds: the labels that the methods were shown.
    scored: the examples whose labels were hidden, and that accuracy is taken on.
    places: "file:line".
    """

    lemma: str
    senses: Sequence[str]
    points: Floats
    gold: Ints
    seeds: Ints
    scored: Bools
    answers: Mapping[str, Ints]
    spans: Sequence[Span]
    places: Sequence[str]

    def accuracy(self, method: str) -> float | None:
        right = (self.answers[method] == self.gold)[self.scored]
        return float(right.mean()) if len(right) else None

    def panels(self) -> dict[str, Ints]:
        """By title, each way to colour the points."""
        panels = {"labels shown": self.seeds, "gold": self.gold}
        for name, answers in self.answers.items():
            accuracy = self.accuracy(name)
            panels[name if accuracy is None else f"{name}: {accuracy:.1%}"] = answers
        return panels


def picture(
    nlp: Language,
    records: Iterable[Record],
    *,
    term: str | None = None,
    texts: Iterable[Record] = (),
    per_sense: int = 5,
    seed: int = 0,
    is_test: Callable[[Record], bool] | None = None,
) -> Picture:
    """Show each method `per_sense` labels of each sense, and score it on the others.

    texts: raw text, whose occurrences of the term are drawn too.
    is_test: picks records that are never shown. Only they are then scored.
    """
    wsd, rng = component_of(nlp), np.random.default_rng(seed)
    trainer = wsd.settings.trainer(nlp)
    upstream = Upstream(
        nlp, wsd.name, (*Terms.attrs, *trainer.attrs, *published_propagation().attrs)
    )
    labelled = trainer.gather(upstream.prepare(_mentioning(records, term), retag=False))
    lemma = _chosen_lemma(labelled, term)
    rows = np.flatnonzero([mark.lemma == lemma for mark in labelled.marks])
    examples = Examples(labelled.take(_at_most(MAX_POINTS, rows, rng)), trainer.encoder)
    senses = examples.inventory.senses
    if len(senses) < 2:
        raise DataError(f"{lemma!r} has labels of one sense only. A picture needs two.")

    batches, raw = [examples.contexts], list(texts)
    if raw:
        found = trainer.occurrences(
            trainer.finder(examples.labelled, examples.rows), _with_records(upstream, raw)
        )
        room = MAX_POINTS - len(examples.rows)
        if len(kept := _at_most(room, np.arange(len(found)), rng)):
            batches.append(found.part(kept))
    gold = np.concatenate([examples.slots, *(np.full(len(one), UNKNOWN) for one in batches[1:])])
    if len(gold) < MIN_POINTS:
        raise DataError(f"{lemma!r} has {len(gold)} examples. A picture needs {MIN_POINTS}.")
    test = np.zeros(len(gold), dtype=bool)
    test[examples.rows] = [bool(is_test and is_test(one)) for one in examples.labelled.records]
    choices = examples.rows[~test[examples.rows]]
    shown = choices[draw_per_sense(examples.senses[choices], per_sense, rng)]
    seeds = np.where(np.isin(np.arange(len(gold)), shown), gold, UNKNOWN)

    rivals = Rivals(batches, K)
    answers = {
        "SVM": rivals.svm(seeds),
        "nearest-neighbour bootstrapping": rivals.nearest_neighbour(seeds),
        "propagation as published": rivals.propagated(rivals.graph(seeds, "js")),
        "ds_wsd": _own_answers(trainer, wsd.policy, examples, shown, batches),
    }
    answers = {name: np.where(seeds == UNKNOWN, one, seeds) for name, one in answers.items()}
    scored = test if is_test else gold != seeds
    spans = [span for batch in batches for span in _spans(batch)]
    marked = zip(examples.labelled.marks, examples.labelled.records)
    places = [mark.place or record.place for mark, record in marked]
    places += map(_raw_place, spans[len(places) :])
    points = isomap(rivals.distances)
    return Picture(lemma, senses, points, gold, seeds, scored, answers, spans, places)


def _with_records(upstream: Upstream, records: Sequence[Record]) -> Iterator[Doc]:
    for doc, record in zip(upstream.read(one.text for one in records), records):
        doc.user_data["record"] = record
        yield doc


def _raw_place(span: Span) -> str:
    """In a document that is a whole text file, the span has a line of its own."""
    record = span.doc.user_data["record"]
    if record.group is None or not record.place.replace("\\", "/").endswith(f"{record.group}:1"):
        return record.place
    breaks = record.text.count("\n", 0, span.start_char)
    return f"{record.place.removesuffix(':1')}:{1 + breaks}"


def _spans(contexts: Contexts) -> Iterator[Span]:
    for start, end in zip(contexts.starts.tolist(), contexts.ends.tolist()):
        first, last = contexts.tokens.token(start), contexts.tokens.token(end - 1)
        yield first.doc[first.i : last.i + 1]


def _own_answers(
    trainer: Trainer, policy: Policy, examples: Examples, shown: Ints, batches: Sequence[Contexts]
) -> Ints:
    """Of a model trained on the labels shown, with all the documents as unlabelled text."""
    docs = [one.tokens.docs[index] for one in batches for index in np.unique(one.docs)]
    with warnings.catch_warnings():
        # With every label shown there is no unlabelled example, which is no fault here.
        warnings.filterwarnings("ignore", "No label was propagated")
        raw = docs if trainer.propagates else None
        ensemble = trainer.fit(examples.labelled, examples.whole, shown, raw).ensemble
    slots = np.array([examples.inventory.senses.index(one) for one in ensemble.inventory.senses])
    known = (batch.with_lemmas(ensemble.inventory, batch.lemmas) for batch in batches)
    decided = [ensemble.decide(batch, policy) for batch in known]
    return slots[np.concatenate([one.frames.argmax(one.probs) for one in decided])]


def isomap(distances: Floats) -> Floats:
    """Two coordinates per example, from the distances between every two."""
    from scipy.sparse import SparseEfficiencyWarning
    from sklearn.manifold import Isomap

    distances = (distances.astype(float) + distances.T) / 2
    np.fill_diagonal(distances, 0)
    neighbours = min(ISOMAP_NEIGHBOURS, len(distances) - 1)
    with warnings.catch_warnings():
        # scikit-learn joins a graph's islands itself, and says so.
        warnings.filterwarnings("ignore", "The number of connected components")
        warnings.simplefilter("ignore", SparseEfficiencyWarning)
        method = Isomap(n_neighbors=neighbours, metric="precomputed", eigen_solver="dense")
        return method.fit_transform(distances)


def _mentioning(records: Iterable[Record], term: str | None) -> list[Record]:
    """Leave out what the data itself gives to other lemmas, which then needs no tagging."""
    marked = [record for record in records if any(mark.labels for mark in record.marks)]
    if term is None:
        return marked

    def names(record: Record) -> set[str]:
        return {(mark.lemma or "").casefold() for mark in record.marks}

    if not any(term.casefold() in names(record) for record in marked):
        return marked
    return [record for record in marked if names(record) & {term.casefold(), ""}]


def _chosen_lemma(labelled: Labelled, term: str | None) -> str:
    counts = Counter(str(mark.lemma) for mark in labelled.marks)
    matches = [lemma for lemma in counts if term is None or lemma.casefold() == term.casefold()]
    if len(matches) == 1:
        return matches[0]
    problem = "The data has several terms" if term is None else f"The data has no term {term!r}"
    names = ", ".join(lemma for lemma, _ in counts.most_common(10)) + ", ..." * (len(counts) > 10)
    raise ConfigError(f"{problem}. Name one with --term: {names}")


def _at_most(count: int, rows: Ints, rng: np.random.Generator) -> Ints:
    if len(rows) <= count:
        return rows
    message = f"A picture holds {MAX_POINTS:,} examples, so this one shows a random sample."
    warnings.warn(message, WsdWarning, stacklevel=3)
    return np.sort(rng.choice(rows, count, replace=False))
