"""Time and memory of `ds-wsd train --unlabelled` on very many occurrences of one word."""

import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import srsly

from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evaluation.few_labels import draw_per_sense
from spacy_ds_wsd.evaluation.metrics import summarise
from spacy_ds_wsd.evaluation.protocols import evaluate
from spacy_ds_wsd.loading import open_pipeline
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import read_senseval_word, run, save_metrics

WORD = "line"
PER_SENSE = 15


def spliced(records: Sequence[Record], count: int, rng: np.random.Generator) -> Iterator[str]:
    """Distinct texts: the left context of one example, and the rest of another of its sense.

    No corpus at hand has enough occurrences, and plain copies would share a node of the graph.
    """
    by_sense = defaultdict(list)
    for record in records:
        by_sense[record.marks[0].labels].append(record)
    seen: set[str] = set()
    while len(seen) < count:
        left = records[rng.integers(len(records))]
        alike = by_sense[left.marks[0].labels]
        right = alike[rng.integers(len(alike))]
        text = left.text[: left.marks[0].start] + right.text[right.marks[0].start :]
        if text not in seen:
            seen.add(text)
            yield text


def train(folder: Path, test: Sequence[Record], *flags: str) -> dict[str, float]:
    """In a process of its own. The peak is that of the largest so far."""
    command = [sys.executable, "-m", "spacy_ds_wsd", "train", str(folder / "labels.jsonl")]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([*command, "--output", str(folder / "model"), *flags], check=True)
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    grades = evaluate(open_pipeline(folder / "model"), test, retag=True)
    return {
        "seconds": seconds,
        "CPU seconds": after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime,
        "peak MB": after.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
        "model MB": sum(one.stat().st_size for one in (folder / "model").rglob("*")) / 1e6,
        "accuracy": summarise(grades)["accuracy"],
    }


def main(occurrences: int = 50_000, config: str = "default", base: str = "blank:en") -> None:
    """A quarter of *line* is held out and scored. The rest gives the labels and the raw text."""
    records, rng = list(read_senseval_word(WORD)), np.random.default_rng(0)
    test = records[::4]
    del records[::4]
    senses = np.array([record.marks[0].labels[0] for record in records])
    lines = (
        {"text": one.text, "spans": [{"start": m.start, "end": m.end, "label": m.labels[0]}]}
        for one in map(records.__getitem__, draw_per_sense(senses, PER_SENSE, rng))
        for m in one.marks
    )
    with tempfile.TemporaryDirectory() as name:
        folder, flags = Path(name), ["--config", config, "--base", base]
        srsly.write_jsonl(folder / "labels.jsonl", lines)
        (folder / "raw.txt").write_text("\n".join(spliced(records, occurrences, rng)), "utf-8")
        results = {0: train(folder, test, *flags)}
        results[occurrences] = train(folder, test, *flags, "--unlabelled", str(folder / "raw.txt"))
    save_metrics(f"semi-supervised-scale-{config}", results)
    print_table(
        f"Training `{config}` on {base}, with {PER_SENSE} labels a sense of {WORD}",
        ["unlabelled texts", *results[0]],
        (
            [f"{count:,}", *(percent(v) if k == "accuracy" else f"{v:.1f}" for k, v in one.items())]
            for count, one in results.items()
        ),
    )


if __name__ == "__main__":
    run(main)
