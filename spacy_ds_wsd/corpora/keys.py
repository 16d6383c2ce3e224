"""Key files: the answers to an XML data set, one instance a line."""

from pathlib import Path

from ..errors import DataError
from .streams import open_input


def find_key(data: Path) -> Path | None:
    """The key that lies beside a data file, if there is one."""
    name = data.name.removesuffix(".gz")
    stems = [name, name.removesuffix(".xml")]
    names = [f"{stem}.key" for stem in stems]
    if name.endswith(".data.xml"):
        names.insert(0, name.removesuffix(".data.xml") + ".gold.key.txt")
    candidates = (data.parent / (name + packing) for name in names for packing in ("", ".gz"))
    return next((path for path in candidates if path.is_file()), None)


def read_key(path: Path, encoding: str, *, lexelts: bool) -> dict[tuple[str, ...], tuple[str, ...]]:
    """Map (id,), or (lexelt, id) in a lexical sample, to the senses that count as right."""
    width = 2 if lexelts else 1
    answers: dict[tuple[str, ...], tuple[str, ...]] = {}
    with open_input(path, encoding) as source:
        for number, line in enumerate(source.strict_lines(), 1):
            parts = line.partition("!!")[0].split()  # "!!" starts a comment
            if not parts:
                continue
            if len(parts) <= width:
                shape = "LEXELT ID SENSE..." if lexelts else "ID SENSE..."
                raise DataError(f"{source.name}:{number}: expected a line of the form {shape}")
            instance = tuple(parts[:width])
            answers[instance] = tuple(dict.fromkeys([*answers.get(instance, ()), *parts[width:]]))
    return answers
