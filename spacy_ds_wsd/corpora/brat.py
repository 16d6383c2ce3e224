"""brat's standoff format: X.ann marks spans of X.txt."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..errors import DataError
from . import limits
from .marks import check_offsets
from .offsets import Recount
from .records import Mark, Record
from .regions import Choice, Region, Task
from .streams import open_input

# brat puts a tab after the id and before the quote. An editor may have made spaces of them.
_SPAN = re.compile(r"(T\S+)\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_ATTRIBUTE = re.compile(r"[AMN]\S+\s+(\S+) (T\S+) (\S+)(?:\s.*)?")
_OTHER = re.compile(r"([AMNER]\S+|#\S*|\*)(\s.*)?")  # events, relations, notes and flags


def text_path(annotations: Path) -> Path:
    name = re.sub(r"\.ANN(?=(\.gz)?$)", ".TXT", annotations.name)
    return annotations.with_name(re.sub(r"(?i)\.ann(?=(\.gz)?$)", ".txt", name))


def read_brat(path: Path, encoding: str) -> Iterator[Task | DataError]:
    """Yield the problem of each bad line, then the document with its other spans."""
    if not text_path(path).is_file():
        raise DataError(f"{path}: brat's text, {text_path(path).name}, must lie beside it")
    with open_input(text_path(path), encoding) as source:
        recount = Recount(source.read_text(limits.MAX_RECORD))
    marks = []
    notes: dict[str | None, dict[str, list[Choice]]] = defaultdict(lambda: defaultdict(list))
    with open_input(path, encoding) as source:
        for number, line in enumerate(map(str.strip, source.strict_lines()), 1):
            place = f"{source.name}:{number}"
            if span := _SPAN.fullmatch(line):
                try:
                    start, end = _offsets(recount, span[3], span[4])
                except DataError as problem:
                    yield DataError(f"{place}: {problem}")
                else:
                    marks.append(Mark(start, end, (span[2],), id=span[1], place=place))
            elif attribute := _ATTRIBUTE.fullmatch(line):
                notes[attribute[2]][attribute[1]].append((attribute[3],))
            elif line and not _OTHER.fullmatch(line):
                yield DataError(f"{place}: expected a line such as: T1<tab>LABEL 7 11<tab>bank")
        record = Record(recount.text, place=f"{source.name}:1", group=str(text_path(path)))
    yield Task(record, [Region(mark, notes=notes[mark.id]) for mark in marks])


def _offsets(recount: Recount, fragments: str, quote: str | None) -> tuple[int, int]:
    """A span across a line break comes in fragments, which are joined."""
    edges = [int(number) for number in re.split("[ ;]", fragments)]
    whole = min(edges), max(edges)
    try:
        found = recount.quoted(whole, quote) if quote else recount.unquoted([whole])[0]
    except DataError:
        if len(edges) == 2:
            raise
        raise DataError(
            f"the fragments {fragments} do not make one stretch of text that reads {quote!r}. "
            "Mark only the target's main word"
        ) from None
    return check_offsets(recount.text, *found)
