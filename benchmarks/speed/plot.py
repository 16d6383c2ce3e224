"""Accuracy against speed."""

from collections.abc import Mapping
from pathlib import Path

from spacy_ds_wsd.files import atomic_file

PEERS = ("scikit-learn", "nearest centroid", "Lesk")
OURS, THEIRS = "#1f6fb2", "#777777"
# F1 on ALL, with no time: BEM (Blevins and Zettlemoyer 2020), and ConSeC (Barba et al. 2021).
PUBLISHED = {"All words": {"BEM": 79.0, "ConSeC, on SemCor alone": 82.0}}


def draw(title: str, table: Mapping[str, Mapping[str, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, one in table.items():
        place = one["targets_per_second"], 100 * one["accuracy"]
        colour = THEIRS if name in PEERS else OURS
        axes.scatter(*place, color=colour, marker="s" if name in PEERS else "o")
        label = name.replace(", ", ",\n")
        axes.annotate(
            label, place, (0, -7), textcoords="offset points", ha="center", va="top", color=colour
        )
    speeds = [one["targets_per_second"] for one in table.values()]
    for name, score in PUBLISHED.get(title, {}).items():
        axes.axhline(score, color=THEIRS, linestyle=":", linewidth=1)
        axes.text(
            max(speeds) * 4,
            score,
            f"{name} (published)",
            color=THEIRS,
            ha="right",
            va="bottom",
            size=8,
        )
    axes.set(title=title, xscale="log", xlim=(min(speeds) / 4, max(speeds) * 4))
    axes.set(xlabel="targets a second, one core", ylabel="accuracy, %")
    axes.margins(y=0.15)
    axes.spines[["top", "right"]].set_visible(False)
    with atomic_file(path) as draft:
        figure.savefig(draft, format="png", dpi=110)
