"""Every command that asks, against a real local server and a small model."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from spacy_ds_wsd.corpora.writing import write_jsonl
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics
from ..glossary.tasks import acronyms
from ..workbench.label_page import DS_WSD
from .llama import llama_server


def main(
    glossary: Path, model: str = "HuggingFaceTB/SmolLM2-135M-Instruct", questions: int = 100
) -> None:
    task, inventory = acronyms(glossary), glossary / "inventory.csv"
    with llama_server(model) as url, tempfile.TemporaryDirectory() as name:
        folder, ask = Path(name), ("--ask", url, "--ask-model", model)
        test, pool, labels = (folder / f"{part}.jsonl" for part in ("test", "pool", "labels"))
        for path, records in {test: task.test[: 3 * questions], pool: task.pool}.items():
            with path.open("w", encoding="utf-8") as stream:
                write_jsonl(records, stream)

        def ds_wsd(*words: object) -> str:
            command, home = [*DS_WSD, *map(str, words)], os.environ | {"DS_WSD_HOME": name}
            return subprocess.check_output(command, env=home, text=True)

        def accuracy(trained: str, *more: str) -> float:
            scores = ds_wsd("evaluate", test, "--model", folder / trained, "--json", *more)
            return json.loads(scores)["accuracy"]

        ds_wsd("train", "--inventory", inventory, "-o", folder / "plain")
        figures = {"never asked": accuracy("plain"), "asked": accuracy("plain", *ask)}
        ds_wsd("suggest", pool, "--inventory", inventory, "-n", questions, "-o", labels, *ask)
        gold = {(one.text, one.marks[0].lemma): one.marks[0].labels[0] for one in task.pool}
        lines = map(json.loads, labels.read_text("utf-8").splitlines())
        pairs = [(gold.get((d["text"], s["lemma"])), s["label"]) for d in lines for s in d["spans"]]
        judged = [truth == label for truth, label in pairs if truth and label]
        figures["its own labels"] = sum(judged) / len(judged)
        ds_wsd("train", labels, "--inventory", inventory, "-o", folder / "taught")
        figures["trained on them"] = accuracy("taught")
        ds_wsd(
            "discover", pool, "--term", task.pool[0].marks[0].lemma, "-o", folder / "g.csv", *ask
        )
    print_table(model, ["", "accuracy"], ([name, percent(one)] for name, one in figures.items()))
    save_metrics("asking-local", figures)


if __name__ == "__main__":
    run(main)
