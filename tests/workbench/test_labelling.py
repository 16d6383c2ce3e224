import threading
from contextlib import closing, contextmanager

import pytest

from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.errors import DataError
from spacy_ds_wsd.workbench.advisor import Advisor
from spacy_ds_wsd.workbench.journal import Journal
from spacy_ds_wsd.workbench.labelling import MIN_LABELS_FOR_ESTIMATE, QUEUE, Labelling, OutOfStep

TEXTS = [f"{kind} bank {n}" for n in range(QUEUE) for kind in ("river", "money")]


@pytest.fixture
def start(advise, tmp_path):
    @contextmanager
    def start():
        with closing(Journal(tmp_path / "labels.jsonl")) as journal:
            advisor, labels = advise(TEXTS, "bank", labelled=journal.records)
            with closing(Labelling(advisor, labels, journal)) as labelling:
                yield labelling

    return start


def shown(labelling):
    example = labelling.state()["example"]
    return example["before"] + example["word"] + example["after"]


def give(labelling, label):
    text = shown(labelling)
    labelling.answer(labelling.state()["example"]["row"], label)
    return text


def undo(labelling):
    labelling.undo((labelling.state()["example"] or {}).get("row"))


def senses(labelling):
    return [sense["label"] for sense in labelling.state()["example"]["senses"]]


def saved(labelling):
    return [(one.text, *one.marks[0].labels) for one in read_labelled(labelling.journal.path)]


def test_a_restart_resumes_and_can_undo(start):
    with start() as labelling:
        first, second = give(labelling, "a"), give(labelling, None)
        assert saved(labelling) == [(first, "a"), (second,)]
    with start() as labelling:
        state = labelling.state()
        assert (state["terms"][0]["left"], state["skipped"]) == (len(TEXTS) - 2, 1)
        undo(labelling)
        assert (shown(labelling), saved(labelling)) == (second, [(first, "a")])
        give(labelling, "b")
        assert shown(labelling) not in (first, second)
        assert saved(labelling) == [(first, "a"), (second, "b")]


def test_senses_keep_their_keys_and_one_spelling(start):
    with start() as labelling:
        for label in ("z", "River  side", " river side", "typo"):
            give(labelling, label)
        assert senses(labelling) == ["z", "River side", "typo"]
        undo(labelling)
        assert senses(labelling) == ["z", "River side"]


def test_refusals_change_nothing(start):
    with start() as labelling:
        for label in (" ", "*", "x" * 101):
            with pytest.raises(DataError, match="needs a name"):
                give(labelling, label)
        with pytest.raises(OutOfStep):
            labelling.answer(labelling.state()["example"]["row"] + 1, "a")
        with pytest.raises(DataError, match="nothing to undo"):
            undo(labelling)
        assert saved(labelling) == []


def test_the_estimate_appears_once_there_are_enough_labels(start):
    with start() as labelling:
        for _ in range(MIN_LABELS_FOR_ESTIMATE):
            labelling.settle()
            assert labelling.state()["terms"][0]["accuracy"] is None
            give(labelling, shown(labelling)[:5])
        labelling.settle()
        assert labelling.state()["terms"][0]["accuracy"] > 0.8


def test_no_answer_waits_for_a_refit_and_a_failed_one_is_shown(start, monkeypatch):
    release = threading.Event()

    def stuck(*_):
        release.wait(60)
        raise MemoryError("too big")

    with start() as labelling:
        monkeypatch.setattr(Advisor, "fit", stuck)
        asked = [give(labelling, "a") for _ in TEXTS]
        state = labelling.state()
        release.set()
        assert sorted(asked) == sorted(TEXTS)
        assert (state["example"], state["fitting"], state["problem"]) == (None, True, None)
        labelling.settle()
        assert "too big" in labelling.state()["problem"]
        undo(labelling)
        assert shown(labelling) == asked[-1]
