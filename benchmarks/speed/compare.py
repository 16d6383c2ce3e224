"""Ours beside its peers: accuracy, throughput, latency, start-up time and memory."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc, Span

from recipes.present_day.held_out import read_documents
from spacy_ds_wsd.config.presets import block
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evaluation.protocols import CrossValidation, evaluate
from spacy_ds_wsd.lexicon.keys import PART_OF_TAG, PARTS
from spacy_ds_wsd.loading import component_of, new_pipeline
from spacy_ds_wsd.pipeline import bundled
from spacy_ds_wsd.report.scores import percent, print_table
from spacy_ds_wsd.training.settings import train_model

from ..common import four_words, run, save_metrics, wsd_eval
from .cold_start import cold_start
from .peers import Lesk, NearestCentroid, ScikitLearn, WordsOnly
from .plot import draw
from .timing import on_copies, seconds

ALONE = 300  # documents that are also tagged one at a time
ARTICLES, SENTENCES = 100, 10  # of Wikipedia, and of each article


@dataclass(frozen=True)
class Result:
    accuracy: float | None
    targets_per_second: float
    words_per_second: float
    latency_ms: float
    start_up_seconds: float
    megabytes: float


def measure(
    tools: dict[str, Any], docs: list[Doc], accuracy: dict[str, float], rounds: int
) -> dict[str, Result]:
    """A tool is a pipeline or a peer. Of a pipeline, the components are timed."""

    def batched(tool: Any) -> Any:
        return on_copies(tool.pipe, docs)

    def alone(tool: Any) -> Any:
        one = tool if callable(tool) else lambda doc: tool.pipe([doc])
        return on_copies(lambda copies: map(one, copies), docs[:ALONE])

    # Counting the targets also warms every cache.
    found = {
        name: sum(len(doc.spans.get("senses", ())) for doc in tool.pipe([d.copy() for d in docs]))
        for name, tool in tools.items()
    }
    times = seconds({name: batched(tool) for name, tool in tools.items()}, rounds)
    latency = seconds({name: alone(tool) for name, tool in tools.items()}, rounds)
    results = {}
    for name, tool in tools.items():
        with TemporaryDirectory() as folder:
            results[name] = Result(
                accuracy.get(name),
                found[name] / times[name],
                sum(map(len, docs)) / times[name],
                1000 * latency[name] / len(docs[:ALONE]),
                *cold_start(tool, docs, Path(folder)),
            )
    return results


def trained_words(rounds: int, encoders: bool) -> dict[str, Result]:
    """Train on nine tenths of the four words, and tag the rest."""
    data = CrossValidation(new_pipeline("blank:en"), four_words())
    labelled, held = data.labelled, data.folds(10, seed=0) == 0
    examples = [(s, str(m.lemma), m.labels[0]) for s, m in zip(labelled.spans, labelled.marks)]
    train, test = ([examples[row] for row in np.flatnonzero(held == h)] for h in (False, True))
    tools: dict[str, Any] = {"scikit-learn": ScikitLearn(train), "words only": WordsOnly(train)}
    for config in ("paper", "default", *(["encoder"] if encoders else [])):
        settings = {"encoder": block("OnnxEncoder", threads=1)} if config == "encoder" else {}
        tools[config] = nlp = new_pipeline("blank:en", config, **settings)
        wsd = component_of(nlp)
        trainer, blocks = (
            wsd.settings.trainer(nlp),
            wsd.settings.blocks(nlp, wsd.name),
        )
        records = [labelled.records[row] for row in np.flatnonzero(~held)]
        wsd.trained = train_model(trainer, data.upstream, records, None, blocks)
    if encoders:
        tools["encoder, cascade 0.9"] = nlp = new_pipeline(
            "blank:en", config, **settings, cascade=0.9
        )
        component_of(nlp).trained = wsd.trained
        tools["nearest centroid"] = NearestCentroid(train)
    docs, accuracy = [span.doc for span, _, _ in test], {}
    for name, tool in tools.items():
        tagged = zip(tool.pipe([doc.copy() for doc in docs]), test)
        accuracy[name] = np.mean(
            [
                (span.start, gold) in {(one.start, one.label_) for one in doc.spans["senses"]}
                for doc, (span, _, gold) in tagged
            ]
        )
    return measure(tools, docs, accuracy, rounds)


def sentences(records: Sequence[Record]) -> list[str]:
    texts: list[list[str]] = []
    for record in records:
        assert record.words is not None and record.words.sent_starts is not None
        for word, first in zip(record.words.words, record.words.sent_starts):
            texts += [[]] * first
            texts[-1] = [*texts[-1], word]
    return list(map(" ".join, texts))


def lesk_accuracy(records: Sequence[Record], golds: Sequence[Sequence[str]]) -> float:
    """With the data's lemmas and parts of speech, as ours is scored."""
    from nltk.wsd import lesk

    chosen = []
    for record in records:
        assert record.words is not None
        numbers = np.cumsum(record.words.sent_starts)
        starts = np.cumsum([0, *(len(word) + 1 for word in record.words.words)])
        words = np.array(record.words.words)
        for mark in record.marks:
            context = words[numbers == numbers[starts.searchsorted(mark.start)]].tolist()
            chosen.append(lesk(context, mark.lemma, PARTS[PART_OF_TAG[str(mark.pos)]]))
    return float(np.mean([bool(one) and one.name() in gold for one, gold in zip(chosen, golds)]))


def all_words(folder: Path, text: Path, rounds: int) -> tuple[dict[str, Result], dict[str, float]]:
    """On the sentences of the all-words test sets, as `en_core_web_sm` tags them."""
    records, small = wsd_eval(folder), spacy.load("en_core_web_sm")
    tools = {name: spacy.blank("en", vocab=small.vocab) for name in bundled.NAMES}
    parts = {name: nlp.add_pipe("ds_wsd", config={"model": name}) for name, nlp in tools.items()}
    grades = {name: evaluate(nlp, records) for name, nlp in tools.items()}
    accuracy = {name: np.mean([one.right for one in found]) for name, found in grades.items()}
    accuracy["Lesk"] = lesk_accuracy(records, [one.gold for one in grades["fast"]])
    texts = sentences(records)
    docs = list(small.pipe(texts))
    for doc, tagged in zip(docs, tools["fast"].pipe([doc.copy() for doc in docs])):
        doc.spans["targets"] = [
            Span(doc, one.start, one.end, one.label_[-4].replace("s", "a"), span_id=one.id_)
            for one in tagged.spans["senses"]
        ]
    results = measure(tools | {"Lesk": Lesk()}, docs, accuracy, rounds)
    blank = spacy.blank("en")
    articles = islice(read_documents(text / "wikipedia.jsonl.gz", held_out=True), ARTICLES)
    wiki = [one for _, page in articles for one in re.split(r"(?<=\.)\s+", page)[:SENTENCES]]
    blank.add_pipe("ds_wsd")
    times = seconds(
        {
            "small": lambda: lambda: list(small.pipe(texts)),
            **{name: on_copies(wsd.pipe, docs) for name, wsd in parts.items()},
            "small, Wikipedia": lambda: lambda: list(small.pipe(wiki)),
            "fast, Wikipedia": on_copies(parts["fast"].pipe, list(small.pipe(wiki))),
            "fast, read": on_copies(partial(_with_spans_read, parts["fast"]), docs),
            "blank": lambda: lambda: list(blank.pipe(texts)),
            "small alone": lambda: lambda: list(map(small, texts[:ALONE])),
            **{
                f"{name} alone": on_copies(partial(map, wsd), docs[:ALONE])
                for name, wsd in parts.items()
            },
        },
        rounds,
    )
    with TemporaryDirectory() as scratch:
        bare = cold_start(spacy.blank("en"), docs, Path(scratch))
    ratios = {
        "fast: blank pipeline, times as fast": (times["small"] + times["fast"]) / times["blank"],
        "fast: share on Wikipedia": times["fast, Wikipedia"] / times["small, Wikipedia"],
        "fast: share if every span is read": times["fast, read"] / times["small"],
    }
    for name in parts:
        ratios |= {
            f"{name}: share of en_core_web_sm's time": times[name] / times["small"],
            f"{name}: the same, one sentence at a time": times[f"{name} alone"]
            / times["small alone"],
            f"{name}: seconds added to start-up": results[name].start_up_seconds - bare[0],
            f"{name}: megabytes added": results[name].megabytes - bare[1],
        }
    return results, ratios


def _with_spans_read(wsd: Any, docs: list[Doc]) -> list[Doc]:
    """The component makes a document's spans only when they are asked for."""
    return [doc for doc in wsd.pipe(docs) if [span.label for span in doc.spans["senses"]]]


def show(title: str, results: dict[str, Result], peer: str) -> None:
    header = ["accuracy", "targets/s", "words/s", f"× {peer}", "latency, ms", "start-up, s", "MB"]
    rows = [
        [
            name,
            percent(one.accuracy),
            f"{one.targets_per_second:,.0f}",
            f"{one.words_per_second:,.0f}",
            f"{one.words_per_second / results[peer].words_per_second:.2f}",
            f"{one.latency_ms:.2f}",
            f"{one.start_up_seconds:.1f}",
            f"{one.megabytes:.0f}",
        ]
        for name, one in results.items()
    ]
    print_table(title, ["", *header], rows)


def main(
    folder: Path | None = None,
    text: Path | None = None,
    words: bool = True,
    encoders: bool = True,
    rounds: int = 5,
    plots: Path | None = None,
) -> None:
    """folder, text: of the all-words test sets and of raw text, for the bundled models."""
    os.environ["OMP_NUM_THREADS"] = "1"  # which onnxruntime's sessions follow
    tables, ratios = {}, {}
    if words:
        tables["Four words"] = trained_words(rounds, encoders)
        show("Four words", tables["Four words"], "scikit-learn")
    if folder and text:
        # `fast` takes a fraction of a second here, so a steady median needs more rounds.
        tables["All words"], ratios = all_words(folder, text, 2 * rounds)
        show("All words", tables["All words"], "Lesk")
        print_table("", ["", ""], [[name, f"{value:.3f}"] for name, value in ratios.items()])
    figures = {title: {k: asdict(v) for k, v in table.items()} for title, table in tables.items()}
    save_metrics("speed", figures | {"ratios": ratios})
    for title, table in figures.items() if plots else ():
        draw(title, table, plots / f"{title.lower().replace(' ', '-')}.png")


if __name__ == "__main__":
    run(main)
