import pytest

from spacy_ds_wsd.report.excerpts import short_places


@pytest.mark.parametrize(
    "expected",
    [
        {"/d/a/x.txt:1": "x.txt:1", "/d/a/x.txt:2": "x.txt:2", "/d/b/y.txt:1": "y.txt:1"},
        {"/d/a/x.txt:1": "a/x.txt:1", "/d/b/x.txt:2": "b/x.txt:2"},
        {"d/a/n/x.txt:1": "a/n/x.txt:1", "d/b/n/x.txt:1": "b/n/x.txt:1"},
        {"x.txt:1": "x.txt:1", "a/x.txt:1": "a/x.txt:1"},
        {r"C:\a\x.txt:1": "a/x.txt:1", r"C:\b\x.txt:1": "b/x.txt:1"},
        {"": "", "<stdin>:3": "<stdin>:3"},
    ],
)
def test_only_folders_that_tell_files_apart_are_kept(expected):
    assert short_places(expected) == expected
