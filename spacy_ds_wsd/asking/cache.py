"""Replies on disk, each under a digest of its request, so that none holds a question's text."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..errors import ConfigError


class Cache:
    """SQLite lets several processes share it, and keeps it whole if one is killed."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, keys: Sequence[bytes]) -> list[Any]:
        """None where there is nothing."""
        with self._opened() as table:
            query = "SELECT value FROM replies WHERE key = ?"
            rows = [table.execute(query, (key,)).fetchone() for key in keys]
        return [row and json.loads(row[0]) for row in rows]

    def put(self, values: Mapping[bytes, Any]) -> None:
        rows = [(key, json.dumps(value)) for key, value in values.items() if value is not None]
        with self._opened() as table:
            table.executemany("REPLACE INTO replies VALUES (?, ?)", rows)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as table, table:
                table.execute("CREATE TABLE IF NOT EXISTS replies (key PRIMARY KEY, value)")
                yield table
        except (sqlite3.Error, OSError) as error:
            raise ConfigError(f"{self.path}: cannot use this cache of answers: {error}") from error
