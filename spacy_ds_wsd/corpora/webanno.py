"""WebAnno TSV 3, as INCEpTION exports it: one document, with a token on each line."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..errors import DataError
from .header import plain_name
from .marks import merge_marks
from .offsets import WIDE, Counting
from .records import Mark, Record
from .regions import SENSE_QUESTIONS
from .streams import Input

HEADER = "#FORMAT=WebAnno TSV 3"
_TOKEN = re.compile(r"\d+-\d+(?:\.\d+)?\t(\d{1,9})-(\d{1,9})\t[^\t]*\t?(.*)")
_VALUE = re.compile(r"((?:\\.|[^\\|[])+)(?:\[(\d+)])?")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_BUILT_IN = "de.tudarmstadt"
MAX_GAP = 100_000  # characters between two sentences


def read_webanno(source: Input, named: str | None) -> Iterator[Record | DataError]:
    """named: the feature that the user says has the sense."""
    features: list[tuple[str, str]] = []  # each column's layer and feature
    text, sentence, units, column = [], [], 0, None
    spans: dict[object, list] = defaultdict(list)
    for number, line in enumerate((one.rstrip("\r\n") for one in source.strict_lines()), 1):
        place = f"{source.name}:{number}"
        if line.startswith("#T_SP="):
            layer, *names = line[6:].split("|")
            features += [(layer, name) for name in names or [""]]
        elif line.startswith("#Text="):
            sentence.append(_unescaped(line[6:]))
        elif token := _TOKEN.fullmatch(line):
            column = _sense_column(features, named, source.name) if column is None else column
            start, end = int(token[1]), int(token[2])
            if sentence:  # it starts where its first token does
                if not 0 <= start - units <= MAX_GAP:
                    raise DataError(f"{place}: the sentence cannot start at {start}")
                text += ["\n" * (start - units), "\n".join(sentence)]
                units, sentence = start + len(text[-1].encode("utf-16-le")) // 2, []
            cells = token[3].rstrip().split("\t")
            if "" in cells[: column + 1] and any(cells):
                yield DataError(f"{place}: a cell is empty. Is there a tab too many?")
                continue
            cell = "".join(cells[column : column + 1])
            for at, (label, span) in enumerate(_VALUE.findall(cell) if cell != "_" else ()):
                spans[span or (number, at)].append((start, end, label, place))
        elif line.strip() and not line.startswith("#"):
            yield DataError(
                f"{place}: expected a token's line, such as: 1-2<tab>4-8<tab>cold<tab>_"
            )
    whole, marks = "".join(text), []
    counting = Counting(whole, WIDE)
    for parts in spans.values():
        (start, _, label, place), end = parts[0], parts[-1][1]
        labels = () if label == "*" else (_unescaped(label),)
        if start < end <= units:
            marks.append(Mark(*counting((start, end)), labels, place=place))
        else:
            yield DataError(f"{place}: offsets {start}-{end} are not in the text")
    yield Record(whole, merge_marks(marks), f"{source.name}:1", group=source.name)


def _sense_column(features: list[tuple[str, str]], named: str | None, name: str) -> int:
    """The named feature; one called sense or the like; or the only one of the user's own."""
    wanted = [plain_name(named)] if named else SENSE_QUESTIONS
    names = [
        {plain_name(feature), plain_name(layer.rpartition(".")[2])} for layer, feature in features
    ]
    choices = (
        [at for at, (_, feature) in enumerate(features) if plain_name(feature) in wanted],
        [at for at, both in enumerate(names) if not both.isdisjoint(wanted)],
        []
        if named
        else [at for at, one in enumerate(features) if not one[0].startswith(_BUILT_IN)],
    )
    if found := next((one for one in choices if len(one) == 1), None):
        return found[0]
    listed = ", ".join(f"{layer.rpartition('.')[2]} ({feature})" for layer, feature in features)
    raise DataError(
        f"{name}:2: which layer or feature has the senses is not clear, among: {listed or 'none'}. "
        "Name it with --label-column"
    )


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
