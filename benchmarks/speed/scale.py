"""Memory and time of `ds-wsd tag` and `ds-wsd bulk` as the input grows, and what 10⁹ words cost.

Each figure is of a whole command in its own process, from text to JSONL, on one thread a process.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from spacy_ds_wsd.errors import WsdError
from spacy_ds_wsd.loading import (
    BLANK_ENGLISH,
    SMALL_ENGLISH,
    best_english_base,
    component_of,
    new_pipeline,
)

from ..common import four_words, run, save_metrics

SHARDS = 20
LONG_LINE = 10_000_000  # characters
# A child starts with its parent's peak memory, so the parent must be a small process.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
sys.exit(status)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # of the largest process


def measure(*args: Any) -> Cost:
    command = [sys.executable, "-c", METER, sys.executable, "-m", "spacy_ds_wsd", *map(str, args)]
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    done = subprocess.run(command, env=os.environ | threads, capture_output=True, text=True)
    if done.returncode:
        raise WsdError(f"ds-wsd {args[0]} failed: {done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def lines(texts: Sequence[str], n_words: int) -> Iterator[str]:
    """The texts over and over. Each gets a new word, since a real vocabulary never stops growing.

    A word is what stands between spaces and holds a letter or a digit.
    """
    sizes = [1 + sum(any(map(str.isalnum, word)) for word in text.split()) for text in texts]
    for number, (text, size) in enumerate(cycle(zip(texts, sizes))):
        if n_words <= 0:
            return
        n_words -= size
        yield f"{text} ref{number}x"


def write(path: Path, texts: Iterable[str]) -> Path:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(json.dumps({"text": text}) + "\n" for text in texts)
    return path


def growth(
    model: list[Any], files: dict[str, Path], sizes: dict[str, int], rounds: int
) -> dict[str, Any]:
    def tag(name: str, *more: Any) -> Cost:
        cost = measure("tag", files[name], *model, "--format", "jsonl", *more)
        label = f"{name} {' '.join(map(str, more))}"
        print(f"  {label:22} {sizes[name]:>12,} {cost.seconds:8.1f} s {cost.megabytes:6.0f} MB")
        return cost

    costs = {name: tag(name) for name in files if name != "medium"}
    # A shared machine's speed drifts over minutes, so one and two processes take turns.
    speed_ups = [
        tag("medium").seconds / tag("medium", "--processes", 2).seconds for _ in range(rounds)
    ]

    def net(name: str) -> float:
        return costs[name].seconds - costs["start"].seconds

    def per_word(name: str) -> float:
        return net(name) / sizes[name]

    return {
        "runs": {name: asdict(cost) for name, cost in costs.items()},
        "memory, large over small": costs["large"].megabytes / costs["small"].megabytes,
        "time a word, large over small": per_word("large") / per_word("small"),
        "time, one document over its tenths": net("one document") / net("its tenths"),
        "megabytes for one line of 10 MB": costs["long line"].megabytes,
        "speed-up of two processes, median": median(speed_ups),
        "the same, lowest": min(speed_ups),
        "the same, highest": max(speed_ups),
        "words a second": 1 / per_word("large"),
        "core-hours for a billion words": 1e9 * per_word("large") / 3600,
    }


def with_tagger(folder: Path, texts: Sequence[str], n_words: int) -> dict[str, float]:
    start, end = (
        measure("tag", path, "--base", SMALL_ENGLISH, "--format", "jsonl").seconds
        for path in (write(folder / f"{n}.jsonl", lines(texts, n)) for n in (1, n_words))
    )
    rate = n_words / (end - start)
    return {"words a second": rate, "core-hours for a billion words": 1e9 / rate / 3600}


def on_ray(folder: Path, texts: Sequence[str], n_words: int, model: Path) -> dict[str, float]:
    everything = list(lines(texts, n_words))
    for shard in range(SHARDS):
        write(folder / "shards" / f"{shard}.jsonl", everything[shard::SHARDS])
    arguments = folder / "shards", "--model", model, "--workers", 2, "--output", folder / "tagged"
    seconds = measure("bulk", *arguments).seconds
    written = sum(path.stat().st_size for path in (folder / "tagged").glob("*.jsonl"))
    return {
        "seconds": seconds,
        "words a second, start included": n_words / seconds,
        "gigabytes written for a billion words": written / n_words,
        "seconds to rerun": measure("bulk", *arguments).seconds,
    }


def main(
    words: int = 10_000_000, characters: int = 1_000_000, ray: bool = True, rounds: int = 3
) -> None:
    """words: the large input's; the others have 30% and 10%. characters: the one document's."""
    records = four_words()
    nlp = new_pipeline(BLANK_ENGLISH)
    component_of(nlp).fit(records[::5], nlp=nlp)
    # Interleaved, so that every size has the same mix of the four corpora.
    texts = [" ".join(one.text.split()) for first in range(101) for one in records[first::101]]
    document = "\n".join(lines(texts, characters // 2))[:characters]
    n_words = len(document.split())
    sizes = {"start": 1, "small": words // 10, "medium": 3 * words // 10, "large": words}
    figures = {}
    with TemporaryDirectory() as name:
        folder = Path(name)
        nlp.to_disk(model := folder / "model")
        files = {n: write(folder / f"{n}.jsonl", lines(texts, size)) for n, size in sizes.items()}
        files["one document"] = write(folder / "document.jsonl", [document])
        step = characters // 10
        tenths = (document[at : at + step] for at in range(0, characters, step))
        files["its tenths"] = write(folder / "tenths.jsonl", tenths)
        line = " ".join(lines(texts, LONG_LINE // 4))[:LONG_LINE]
        files["long line"] = write(folder / "line.jsonl", [line])
        sizes |= {"one document": n_words, "its tenths": n_words, "long line": len(line.split())}
        runs: dict[str, list[Any]] = {"four terms": ["--model", model], "all words": []}
        for title, options in runs.items():
            print(f"{title}, blank pipeline (words, time, peak memory)")
            figures[title] = growth(options, files, sizes, rounds)
        if best_english_base() == SMALL_ENGLISH:
            figures[f"all words, {SMALL_ENGLISH}"] = with_tagger(folder, texts, words // 200)
        if ray and find_spec("ray"):
            figures["four terms, two Ray workers"] = on_ray(folder, texts, words // 2, model)
    for title, values in figures.items():
        print(f"\n{title}")
        for label, value in values.items():
            if label != "runs":
                print(f"  {label:40} {value:12,.2f}")
    save_metrics("scale", {"words": sizes, **figures})


if __name__ == "__main__":
    run(main)
