"""Opening input, and turning its bytes into lines."""

import codecs
import gzip
import io
import itertools
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Protocol

from ..errors import DataError
from . import limits

_SURROGATE = re.compile("[\ud800-\udfff]")
_HEAD_LINES = 1000


class Undecodable(DataError):
    """A line is not in the encoding that it was read in."""


class _Raw(io.RawIOBase):
    """A stream over a read function, which counts the bytes that it hands out."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


class Input:
    """An open file, unpacked if it was gzipped, with the name that messages call it by."""

    def __init__(self, name: str, stream: Any, encoding: str) -> None:
        self.name = name
        self.stream = stream
        self.encoding = encoding
        try:
            "".encode(encoding)
        except (LookupError, ValueError):
            raise DataError(f"{name}: --encoding {encoding} is not a known encoding") from None
        self.is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
        self._codec = "utf-8-sig" if self.is_utf8 else encoding

    def first_line(self) -> str:
        """Look at the first line that is not blank, without using it up."""
        head = b""
        line = ""
        for _ in range(_HEAD_LINES):
            piece = self.stream.readline(limits.MAX_RECORD)
            head += piece
            try:
                line = head.decode(self._codec, "ignore").strip()
            except UnicodeError:
                break
            if line or not piece or len(head) >= limits.MAX_RECORD:
                break
        seen, rest = io.BytesIO(head), self.stream
        self.stream = io.BufferedReader(_Raw(lambda size: seen.read(size) or rest.read1(size)))
        return line.partition("\r")[0]

    def lines(self) -> Iterator[tuple[int, str | DataError]]:
        """Number the lines, keeping their ends. A line that cannot be read is an error value."""
        raw = io.BufferedReader(_Raw(self.stream.read1))
        text = io.TextIOWrapper(raw, self._codec, errors="surrogateescape", newline="")
        for number in itertools.count(1):
            try:
                line = text.readline(limits.MAX_RECORD + 1)
            except UnicodeError:
                raise self._undecodable(number) from None
            if not line:
                return
            if len(line) > limits.MAX_RECORD:
                raise DataError(
                    f"{self.name}:{number}: the line is longer than the limit of "
                    f"{limits.MAX_RECORD:,} characters"
                )
            if line.isascii() or not _SURROGATE.search(line):
                yield number, line
            elif line.startswith(("\udcff\udcfe", "\udcfe\udcff")):
                # Later lines of UTF-16 would pass as UTF-8 full of NULs.
                raise self._undecodable(number)
            else:
                yield number, self._undecodable(number)

    def strict_lines(self) -> Iterator[str]:
        for _, line in self.lines():
            if isinstance(line, DataError):
                raise line
            yield line

    def read_text(self, limit: int) -> str:
        text = io.StringIO(newline="")
        for number, line in enumerate(self.strict_lines(), 1):
            text.write(line)
            if text.tell() > limit:
                raise DataError(
                    f"{self.name}:{number}: the file is longer than the limit of "
                    f"{limit:,} characters"
                )
        return text.getvalue()

    def read_bytes(self) -> bytes:
        data = io.BytesIO()
        while piece := self.stream.read(1 << 20):
            data.write(piece)
            if data.tell() > limits.MAX_WHOLE_FILE:
                raise DataError(
                    f"{self.name}: larger than the limit of {limits.MAX_WHOLE_FILE:,} bytes"
                )
        return data.getvalue()

    def _undecodable(self, number: int) -> DataError:
        advice = "Name the file's encoding with --encoding, such as cp1252 or utf-16"
        if not self.is_utf8:
            advice = "--encoding applies to every input file, so save them all in one encoding"
        return Undecodable(f"{self.name}:{number}: the text is not valid {self.encoding}. {advice}")


class Openable(Protocol):
    @property
    def name(self) -> str: ...

    def open(self, mode: Any) -> Any: ...


@contextmanager
def open_input(path: Openable, encoding: str = "utf-8") -> Iterator[Input]:
    """Open a file, a member of a zip, or standard input for "-"."""
    name = "<stdin>" if str(path) == "-" else without_surrogates(str(path))
    with ExitStack() as stack:
        try:
            stream: Any = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
            )
        except OSError as error:
            raise DataError(f"{name}: {error.strerror or 'no such file'}") from None
        packed = _Raw(lambda size: stream.read1(min(size, 4096)))  # small, for a true count
        unpacked = gzip.GzipFile(fileobj=packed) if path.name.lower().endswith(".gz") else None

        ahead, total = io.BytesIO(), 0

        def read(size: int) -> bytes:
            nonlocal ahead, total
            try:
                if unpacked is None:
                    return stream.read1(size)
                if data := ahead.read(size):
                    return data
                # Unpacking runs ahead, as a bomb's first lines alone could take minutes to tag.
                ahead = io.BytesIO(block := unpacked.read(2 * limits.FREE_EXPANSION))
            except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
                raise DataError(f"{name}: the file is damaged or unreadable: {error}") from None
            total += len(block)
            if limits.expands_too_far(packed.count, total):
                raise DataError(
                    f"{name}: unpacks to more than the limit of {limits.MAX_EXPANSION} times "
                    "its size. If that is expected, unpack it first"
                )
            return ahead.read(size)

        yield Input(name, io.BufferedReader(_Raw(read)), encoding)


def without_surrogates(text: str) -> str:
    """Replace lone surrogates, which spaCy cannot take, and keep every offset."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
