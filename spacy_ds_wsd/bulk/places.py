"""A file or folder on any of pyarrow's file systems: a local path, or a URI such as s3://…"""

import hashlib
import io
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from pyarrow import ArrowException, fs

from ..errors import ConfigError
from ..files import is_uri


@dataclass(frozen=True)
class Place:
    """uri: what the file system was made from, or "" for the local one. It may hold a password."""

    path: PurePosixPath
    uri: str = ""

    @classmethod
    def of(cls, given: str | Path) -> "Place":
        if not is_uri(given):
            return cls(PurePosixPath(Path(given).resolve().as_posix()))
        system, path = _file_system(str(given))
        local = isinstance(system, fs.LocalFileSystem)
        return cls.of(path) if local else cls(PurePosixPath(path), str(given))

    def __truediv__(self, name: str) -> "Place":
        return replace(self, path=self.path / name)

    def __str__(self) -> str:
        return f"{self.uri.partition(':')[0]}://{self.path}" if self.uri else str(self.path)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def system(self) -> Any:
        return _file_system(self.uri)[0]

    def info(self) -> Any:
        """Its `type`, `size` and `mtime_ns`."""
        return self.system.get_file_info(str(self.path))

    def identity(self) -> object:
        """The same for all the names of a local file: through links, or in another case."""
        if not self.uri:
            with suppress(OSError):
                if (status := os.stat(self.path)).st_ino:
                    return status.st_dev, status.st_ino
        return self.path

    def lies_in(self, other: "Place") -> bool:
        around = (replace(self, path=path).identity() for path in (self.path, *self.path.parents))
        return self.system.equals(other.system) and other.identity() in around

    def digest(self) -> str:
        digest = hashlib.sha256()
        with self.open() as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
        return digest.hexdigest()

    def contents(self) -> list[tuple[str, Any]]:
        """Everything under a folder, by its path from there, with its `info`."""
        selector = fs.FileSelector(str(self.path), allow_not_found=True, recursive=True)
        found = self.system.get_file_info(selector)
        return sorted(
            ((str(PurePosixPath(one.path).relative_to(self.path)), one) for one in found),
            key=lambda pair: pair[0],
        )

    def open(self, mode: str = "rb") -> io.BufferedReader:
        """For reading only. It can seek."""
        return io.BufferedReader(self.system.open_input_file(str(self.path)), 1 << 20)

    def remove(self) -> None:
        """A file, or a folder with all that it holds, if it is there."""
        with suppress(FileNotFoundError):
            if (kind := self.info().type) != fs.FileType.NotFound:
                folder = kind == fs.FileType.Directory
                (self.system.delete_dir if folder else self.system.delete_file)(str(self.path))

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """Make this folder for as long as the context lasts. Yields a local one for drafts."""
        self.system.create_dir(str(self.path))
        try:
            if not self.uri:
                yield Path(self.path)
                return
            with TemporaryDirectory() as local:
                yield Path(local)
        finally:
            self.remove()

    def publish(self, draft: Path) -> None:
        """Put a `workspace`'s draft here. An object store shows an upload only when it is whole."""
        if not self.uri:
            with draft.open("rb+") as stream:
                os.fsync(stream.fileno())
            Path(self.path).parent.mkdir(parents=True, exist_ok=True)
            os.replace(draft, self.path)
            return
        try:
            with (
                draft.open("rb") as source,
                self.system.open_output_stream(str(self.path), compression=None) as target,
            ):
                shutil.copyfileobj(source, target)
        except BaseException:  # closing the stream has finished the upload of a part
            self.remove()
            raise


@cache
def _file_system(uri: str) -> tuple[Any, str]:
    if not uri:
        return fs.LocalFileSystem(), ""
    try:
        return fs.FileSystem.from_uri(uri)
    except (ArrowException, OSError, ValueError) as error:
        shown = re.sub(r"(?<=//)[^/@]*@|\?.*", "", uri)
        raise ConfigError(f"Cannot open {shown}: {str(error).replace(uri, shown)}") from None
