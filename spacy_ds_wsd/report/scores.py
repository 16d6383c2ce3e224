"""Scores as tables for the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# With more lemmas than these, their rows are left to `--json`.
MAX_LEMMAS = 60
MAX_LEMMAS_WITH_SENSES = 10


def percent(value: float | None) -> str:
    return "–" if value is None else f"{100 * value:.1f}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """The first column is text and the others are figures. No cell is read as markup."""
    table = Table(title=Text(title), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(Text(name), justify="right" if index else "left")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    Console(width=console.width if console.is_terminal else 200).print(table)


def print_summary(summary: Mapping[str, Any]) -> None:
    lemmas = summary["by_lemma"]
    groups = lemmas if len(lemmas) <= MAX_LEMMAS else summary["by_pos"]
    print_table(
        "Scores",
        ["", "n", "accuracy", "macro-F1", "ECE", "top 80%", "set coverage", "set size"],
        (
            [
                name,
                scores["n"],
                percent(scores["accuracy"]),
                percent(scores.get("macro_f1")),
                f"{scores['ece']:.3f}",
                percent(scores["accuracy_at_80"]),
                percent(scores["set_coverage"]),
                f"{scores['set_size']:.2f}",
            ]
            for name, scores in [*groups.items(), ("all", summary)]
        ),
    )
    _print_sources(summary)
    if len(lemmas) <= MAX_LEMMAS_WITH_SENSES:
        print_table(
            "Senses",
            ["", "n", "precision", "recall"],
            (
                [f"{lemma}: {sense}", one["n"], percent(one["precision"]), percent(one["recall"])]
                for lemma, scores in lemmas.items()
                for sense, one in scores["senses"].items()
            ),
        )
    print_table(
        "Thresholds, from raw text" if "found" in summary else "Thresholds, for given targets",
        ["", "--min-confidence", "precision", "95% interval", "answered"],
        (
            [name, *(_threshold_cells(row) if row else ("out of reach", "–", "–", "–"))]
            for name, row in named_thresholds(summary)
        ),
    )
    if "found" in summary:
        print(
            f"In raw text, {percent(summary['found'])}% of the targets are found, and "
            f"{percent(summary['end_to_end'])}% get the right sense."
        )
    if summary["withheld"]:
        print(f"Right answers withheld as none of the senses: {percent(summary['withheld'])}%")
    if summary["answered"] < 1:
        print(f"Unanswered, and counted as wrong: {percent(1 - summary['answered'])}%")
        if summary["precision"] is not None:
            print(f"Precision, on those answered: {percent(summary['precision'])}%")


def _threshold_cells(row: Mapping[str, Any]) -> list[Any]:
    interval = " to ".join(map(percent, row["interval"])) if row["interval"] else "–"
    return [row["threshold"], percent(row["precision"]), interval, percent(row["answered"])]


def named_thresholds(summary: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """The row of each wanted precision, or None if it is out of reach; then the round ones."""
    wanted = summary["for_precision"].items()
    return [
        *((f"for {float(precision):.0%} precision", row) for precision, row in wanted),
        *(("", row) for row in summary["thresholds"]),
    ]


def _print_sources(summary: Mapping[str, Any]) -> None:
    """A source never abstains, so each column scores it and the model on the same examples."""
    columns = {"accuracy": {**summary["baselines"], "combined": summary["accuracy_at_100"]}}
    if 0 < summary["answered"] < 1:
        columns = {
            "answering all": columns["accuracy"],
            "on those answered": summary["baselines_answered"] | {"combined": summary["precision"]},
        }
    names = [*summary["baselines"], "combined"]
    rows = ([name, *(percent(one.get(name)) for one in columns.values())] for name in names)
    print_table("Each source alone", ["", *columns], rows)
