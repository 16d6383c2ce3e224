"""One set of options for two kinds of file: labels and raw text. Headers say which each fits."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import DataError
from .header import plain_name
from .options import ReadOptions
from .reading import headings

# The options that both kinds take, each with its flag and what it names.
_SHARED = {
    "text_column": ("--text-column", "column or field"),
    "group_column": ("--group-column", "column or field"),
    "sheet": ("--sheet", "sheet"),
}


def options_for_each(paths: Sequence[str | Path], options: ReadOptions) -> list[ReadOptions]:
    """Each path's options, without the columns and sheet that only another path has.

    Standard input cannot be looked at twice, so it takes them all.
    """
    named = {option: name for option in _SHARED if (name := vars(options)[option])}
    if len(paths) < 2 or not named:
        return [options] * len(paths)
    lacking = [[] if str(path) == "-" else _lacking(Path(path), named, options) for path in paths]
    for option, name in named.items():
        if all(option in one for one in lacking):
            flag, kind = _SHARED[option]
            places = " nor ".join(map(str, paths))
            raise DataError(f"{flag} {name}: neither {places} has a {kind} of that name.")
    return [replace(options, **dict.fromkeys(one)) for one in lacking]  # type: ignore[arg-type]


def _lacking(path: Path, named: dict[str, str], options: ReadOptions) -> list[str]:
    columns, sheets = headings(path, options)
    return [
        option
        for option, name in named.items()
        if plain_name(name) not in map(plain_name, sheets if option == "sheet" else columns)
    ]
