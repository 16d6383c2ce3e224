"""Table 1 of Le, Huynh and Shimazu (2005) beside ours: ten folds of the `paper` config."""

import time
from dataclasses import replace
from pathlib import Path
from statistics import mean

from spacy_ds_wsd.cli.options import chosen_base
from spacy_ds_wsd.config.presets import PAPER_VIEWS
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.evaluation.metrics import summarise
from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.model.combiners import Average
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import FOUR_WORDS, four_words, peak_megabytes, run, save_metrics

PUBLISHED = {
    "best single view": (86.8, 82.8, 90.2, 84.4),
    "averaging": (90.7, 85.6, 91.0, 89.0),
    "Dempster": (90.9, 87.2, 91.5, 89.7),
}


def main(
    data: Path | None = None, base: str = "blank:en", retag: bool = False, tags: bool = True
) -> None:
    """By default the four words, with their own tokens and tags."""
    started = time.perf_counter()
    records = four_words() if data is None else list(read_labelled(data))
    if not tags:
        records = [
            replace(one, words=one.words and replace(one.words, tags=None, pos=None))
            for one in records
        ]
    nlp = new_pipeline(chosen_base(base), "paper")
    grades = CrossValidation(nlp, records, retag=retag, combiners={"averaging": Average()}).run()
    words = summarise(grades)["by_lemma"]
    ours = {view: [one["baselines"][view] for one in words.values()] for view in PAPER_VIEWS}
    ours["best single view"] = [max(column) for column in zip(*ours.values())]
    ours["averaging"] = [one["baselines"]["averaging"] for one in words.values()]
    ours["Dempster"] = [one["accuracy"] for one in words.values()]
    rows = []
    for name, scores in ours.items():
        rows.append([name, *map(percent, [*scores, mean(scores)])])
        if name in PUBLISHED and tuple(words) == FOUR_WORDS:
            rows.append(["  in the paper", *PUBLISHED[name], f"{mean(PUBLISHED[name]):.1f}"])
    source = "the corpus's" if tags else "no"
    if retag or data:
        source = "the base pipeline's" if nlp.has_pipe("tagger") else "no"
    print_table(f"Accuracy in ten folds, with {source} tags", ["", *words, "mean"], rows)
    print(f"{time.perf_counter() - started:.0f} s, {peak_megabytes():.0f} MB")
    save_metrics(f"table-one-{data.stem if data else 'retag' if retag else tags}", ours)


if __name__ == "__main__":
    run(main)
