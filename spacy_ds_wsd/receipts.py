"""Proof that we wrote a file or folder, and that it has not changed. Receipts hold no user text."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .home import home

# Inside the folder, so that it goes wherever the folder is moved or copied.
FOLDER_RECEIPT = ".ds-wsd-receipt.json"
_KEPT = "kept"


def record_file(draft: Path, path: Path) -> None:
    """Note that `draft` is about to become `path`. Failing to only costs a later --overwrite."""
    digest = _digest(draft, path.name)
    for receipt in _file_receipts(path, digest):
        with suppress(OSError):
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.write_text(digest)
            return


def is_our_file(path: Path) -> bool:
    digest = _digest(path, path.name)
    for receipt in _file_receipts(path, digest):
        with suppress(OSError):
            if receipt.read_bytes() == digest.encode():
                return True
    return False


def record_folder(draft: Path, kept: list[str]) -> None:
    """kept: the names of the user's entries that will lie beside ours."""
    listed = dict.fromkeys(map(_key, kept), _KEPT)
    listed |= {_key(one.relative_to(draft)): _state(one) for one in sorted(draft.rglob("*"))}
    (draft / FOLDER_RECEIPT).write_text(json.dumps(listed, indent=0))


def unproven_entries(folder: Path, draft: Path | None) -> Iterator[Path]:
    """What is not as we wrote it, except entries that we kept before and `draft` would not hit."""
    listed = _listed(folder)
    for top in sorted(folder.iterdir()):
        is_kept = listed.get(_key(top.name)) == _KEPT
        if top.name == FOLDER_RECEIPT or (is_kept and not (draft and (draft / top.name).exists())):
            continue
        yield from _unproven(top, folder, listed)


def others_in(folder: Path, draft: Path) -> list[str]:
    """The names in `folder` that we did not write, and that `draft` has nothing in place of."""
    listed = _listed(folder)
    return [
        one.name
        for one in sorted(folder.glob("*"))
        if listed.get(_key(one.name), _KEPT) == _KEPT
        and not (one.name == FOLDER_RECEIPT or (draft / one.name).exists())
    ]


def _unproven(path: Path, folder: Path, listed: dict[str, str]) -> Iterator[Path]:
    if path.name == ".DS_Store":  # macOS adds it to any folder that is looked at
        return
    written = listed.get(_key(path.relative_to(folder)))
    if written is None or written != _state(path):
        yield path
    elif path.is_dir():
        for inner in sorted(path.iterdir()):
            yield from _unproven(inner, folder, listed)


def _file_receipts(path: Path, digest: str) -> list[Path]:
    """In our home, and failing that, hidden beside the file."""
    return [home() / "receipts" / digest, path.with_name(f".{path.name}.ds-wsd-receipt")]


def _listed(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / FOLDER_RECEIPT).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _key(name: str | Path) -> str:
    """Hashed, since the name of a user's file may be private, and a model is shipped."""
    return hashlib.sha256(ascii(Path(name).as_posix()).encode()).hexdigest()


def _state(path: Path) -> str:
    if path.is_symlink():
        return "link"
    return _digest(path) if path.is_file() else "folder"


def _digest(path: Path, name: str = "") -> str:
    """With its name, since a copy that the user saved under another name is theirs."""
    digest = hashlib.sha256(ascii(name.casefold()).encode())
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
