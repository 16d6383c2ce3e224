"""The paper's Isomap picture: the verb *use* of Senseval-3, with one label a sense."""

from functools import partial
from pathlib import Path

from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evaluation.picture import picture
from spacy_ds_wsd.report.plots import check_plot_path, save_picture
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import METRICS, run, save_metrics, senseval3
from .data import as_in_the_paper, recipe, tagged

PUBLISHED = {
    "SVM": 21.4,
    "nearest-neighbour bootstrapping": 42.9,
    "propagation as published": 71.4,
}


def is_use(record: Record) -> bool:
    return record.marks[0].lemma in ("use", "use.v")


def main(folder: Path, base: str = "auto", trials: int = 20) -> None:
    """The first draw is the one drawn. The paper, too, shows a single draw."""
    path = METRICS / "semi-supervised-picture.png"
    check_plot_path(path)
    train, test = (
        as_in_the_paper(tagged([r for r in senseval3(folder, part) if is_use(r)], base), part)
        for part in ("train", "test")
    )
    places, records = {record.place for record in test}, [*train, *test]
    draw = partial(picture, recipe("default"), records, is_test=lambda one: one.place in places)
    drawn = [draw(per_sense=1, seed=seed) for seed in range(trials)]
    save_picture(path, drawn[0])
    scores = {name: [one.accuracy(name) or 0 for one in drawn] for name in drawn[0].answers}
    save_metrics("semi-supervised-picture", scores)
    print_table(
        f"Accuracy on {len(test)} test examples, of the {len(records)} drawn in {path}",
        ["", "pictured", f"mean of {trials} draws", "best draw", "published, one draw"],
        (
            [name, *map(percent, (one[0], sum(one) / trials, max(one))), PUBLISHED.get(name, "–")]
            for name, one in scores.items()
        ),
    )


if __name__ == "__main__":
    run(main)
