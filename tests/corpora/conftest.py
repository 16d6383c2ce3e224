import gzip

import pytest


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, gzipped if its name says so."""

    def save(name, content, encoding="utf-8"):
        data = content.encode(encoding) if isinstance(content, str) else content
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return save


@pytest.fixture
def targets():
    """Each mark of some records, as its text followed by its labels."""
    return lambda records: [
        (record.text[mark.start : mark.end], *mark.labels)
        for record in records
        for mark in record.marks
    ]
