"""Pictures, drawn with matplotlib and no display."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import ConfigError, WsdWarning
from ..files import atomic_file
from ..learn.bootstrapping import UNKNOWN
from .definitions import in_words

if TYPE_CHECKING:
    from ..evaluation.picture import Picture

SUFFIXES = (".png", ".svg", ".pdf")
COLUMNS = 3
# Senses differ in shape as well as colour, for print and for colour-blind readers.
MARKERS = "os^DvP<X>ph"
# What fits across the legend, in two columns or in four.
LEGEND_CHARS = 140

Curves = Mapping[str, Mapping[int, float]]


def check_plot_path(path: Path, *, page: bool = False) -> None:
    """Fail before the work is done, if the picture, or with `page` its HTML, cannot be saved."""
    suffixes = (*SUFFIXES, ".html") if page else SUFFIXES
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise ConfigError(f"{path}: a picture needs a file that ends in {', '.join(suffixes)}.")
    if path.suffix.lower() == ".html":
        return
    try:
        import matplotlib  # noqa: F401
    except ImportError as error:
        raise ConfigError('Plots need an extra: pip install "spacy-ds-wsd[plots]"') from error


def save_picture(path: Path, picture: "Picture") -> None:
    """The same points in each panel: coloured by the labels shown, by gold, and by each method."""
    from matplotlib.lines import Line2D

    panels = picture.panels()
    n_rows = -(-len(panels) // COLUMNS)
    names = {UNKNOWN: "no sense given"}
    for slot, label in enumerate(picture.senses):
        name, meaning = in_words(picture.lemma, label)
        names[slot] = f"{name} ({meaning})" if meaning else name
    n_columns = 4 if 4 * max(map(len, names.values())) <= LEGEND_CHARS else 2
    figure = _figure(4 * COLUMNS, 3.5 * n_rows + 0.8 + 0.2 * -(-len(names) // n_columns))
    size, shown = np.clip(6000 / len(picture.points), 6, 40), picture.seeds != UNKNOWN
    for index, (title, slots) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(n_rows, COLUMNS, index, xticks=[], yticks=[])
        axes.set_title(_literal(title))
        for slot in np.unique(slots):
            chosen = slots == slot
            axes.scatter(*picture.points[chosen & ~shown].T, size, **_style(slot), lw=0, alpha=0.8)
            axes.scatter(*picture.points[chosen & shown].T, 60, **_style(slot), ec="k", zorder=2)
    handles = [Line2D([], [], linestyle="", **_style(slot)) for slot in names]
    room = LEGEND_CHARS // n_columns
    # matplotlib would leave out a label that starts with an underscore.
    labels = [" " + _literal(name[:room]) + "…" * (len(name) > room) for name in names.values()]
    figure.legend(handles, labels, loc="outside lower center", ncols=n_columns, frameon=False)
    figure.suptitle(_literal(f"Isomap of {len(picture.points):,} examples of “{picture.lemma}”"))
    _save(figure, path)


def save_learning_curves(path: Path, ours: Curves, published: Curves, commonest: float) -> None:
    """Accuracy against the share of the labels, all in percent."""
    figure = _figure(7, 5)
    axes = figure.add_subplot(xlabel="Labelled examples (%)", ylabel="Accuracy (%)")
    for index, (name, curve) in enumerate(ours.items()):
        axes.plot(*zip(*curve.items()), **_style(index), label=name)
        if name in published:
            points = zip(*published[name].items())
            axes.plot(*points, color=f"C{index}", linestyle=":", label=f"{name}, published")
    axes.axhline(commonest, color="grey", linestyle="--", label="most frequent sense")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    _save(figure, path)


def _figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=120, layout="constrained")


def _style(slot: int) -> dict[str, Any]:
    if slot == UNKNOWN:
        return {"color": "silver", "marker": "o"}
    return {"color": f"C{slot}", "marker": MARKERS[slot % len(MARKERS)]}


def _literal(text: str) -> str:
    """Users' text, which must not be read as a formula, nor break an SVG file."""
    return "".join(char if char.isprintable() else " " for char in text).replace("$", r"\$")


def _save(figure: Any, path: Path) -> None:
    with atomic_file(path) as draft, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(draft, format=path.suffix[1:].lower())
    if any("missing from" in str(one.message) for one in caught):
        message = "The font lacks some of the letters. Set font.family in a matplotlibrc file."
        warnings.warn(message, WsdWarning, stacklevel=2)
