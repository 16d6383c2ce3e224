import pytest

from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.workbench.preparing import prepare


@pytest.fixture(scope="session")
def advise():
    """Makes an advisor over some texts, with the labels so far."""
    nlp = new_pipeline("blank:en")

    def make(texts, *only, labelled=(), terms=()):
        records = [Record(text, place=f"texts:{n}") for n, text in enumerate(texts, 1)]
        return prepare(nlp, records, labelled, terms, only)

    return make
