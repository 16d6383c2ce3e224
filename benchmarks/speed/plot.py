"""Accuracy against speed."""

from collections.abc import Mapping
from pathlib import Path

from spacy_ds_wsd.files import atomic_file

PEERS = ("scikit-learn", "nearest centroid", "Lesk")
OURS, THEIRS = "#1f6fb2", "#777777"


def draw(tables: Mapping[str, Mapping[str, Mapping[str, float]]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.6 * len(tables), 3.3), layout="constrained")
    for axes, (title, table) in zip(
        figure.subplots(1, len(tables), squeeze=False)[0], tables.items()
    ):
        for name, one in table.items():
            place = one["targets_per_second"], 100 * one["accuracy"]
            colour = THEIRS if name in PEERS else OURS
            axes.scatter(*place, color=colour, marker="s" if name in PEERS else "o")
            label = name.replace(", ", ",\n")
            axes.annotate(
                label, place, (0, 6), textcoords="offset points", ha="center", color=colour
            )
        speeds = [one["targets_per_second"] for one in table.values()]
        axes.set(title=title, xscale="log", xlim=(min(speeds) / 4, max(speeds) * 4))
        axes.set(xlabel="targets a second, one core", ylabel="accuracy, %")
        axes.margins(y=0.2)
        axes.spines[["top", "right"]].set_visible(False)
    with atomic_file(path) as draft:
        figure.savefig(draft, format="png", dpi=110)
