import threading
from contextlib import closing, contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.errors import DataError
from spacy_ds_wsd.workbench.advisor import Advisor
from spacy_ds_wsd.workbench.journal import Journal
from spacy_ds_wsd.workbench.labelling import Labelling, OutOfStep
from spacy_ds_wsd.workbench.page_state import history, state
from spacy_ds_wsd.workbench.refitting import QUEUE
from spacy_ds_wsd.workbench.term_list import term_list

pytestmark = pytest.mark.filterwarnings("ignore:.*found no labels")

TEXTS = [f"{kind} bank {n}" for n in range(QUEUE) for kind in ("river", "money")]


@pytest.fixture
def start(flask, advise, tmp_path):
    @contextmanager
    def start():
        with closing(Journal(tmp_path / "labels.jsonl")) as journal:
            advisor, labels = advise(TEXTS, "bank", labelled=journal.records)
            with closing(Labelling(advisor, labels, journal)) as labelling:
                yield labelling

    return start


def shown(labelling):
    example = state(labelling)["example"]
    return example["before"] + example["word"] + example["after"]


def give(labelling, label):
    text = shown(labelling)
    labelling.refresh()
    labelling.answer(state(labelling)["example"]["id"], label)
    return text


def senses(labelling):
    return [sense["label"] for sense in state(labelling)["example"]["senses"]]


def left(labelling):
    return term_list(labelling, "", "", 1, "")["items"][0]["left"]


def saved(labelling):
    return [(one.text, *one.marks[0].labels) for one in read_labelled(labelling.journal.path)]


def test_a_restart_resumes_and_can_undo(start):
    with start() as labelling:
        first, second = give(labelling, "a"), give(labelling, None)
        assert saved(labelling) == [(first, "a"), (second,)]
    with start() as labelling:
        now = state(labelling)
        assert (left(labelling), now["skipped"]) == (len(TEXTS) - 2, 1)
        labelling.undo()
        assert (shown(labelling), saved(labelling)) == (second, [(first, "a")])
        give(labelling, "b")
        assert shown(labelling) not in (first, second)
        assert saved(labelling) == [(first, "a"), (second, "b")]


def test_senses_keep_their_keys_and_one_spelling(start):
    with start() as labelling:
        for label in ("z", "River  side", " river side", "typo"):
            give(labelling, label)
        assert senses(labelling) == ["z", "River side", "typo"]
        labelling.undo()
        assert senses(labelling) == ["z", "River side"]


def test_refusals_change_nothing(start):
    with start() as labelling:
        for label in (" ", "x" * 101):
            with pytest.raises(DataError, match="needs a name"):
                give(labelling, label)
        with pytest.raises(OutOfStep):
            labelling.answer("no-such", "a")
        with pytest.raises(DataError, match="nothing to undo"):
            labelling.undo()
        assert saved(labelling) == []


def test_the_estimate_appears_once_there_are_senses(start):
    with start() as labelling:
        assert state(labelling)["estimate"] is None
        for _ in range(20):
            labelling.refitter.settle()
            give(labelling, shown(labelling)[:5])
        labelling.refitter.settle()
        assert state(labelling)["estimate"]["accuracy"] > 0.8


def test_no_answer_waits_for_a_refit_and_a_failed_one_is_shown(start, monkeypatch):
    release = threading.Event()

    def stuck(*_):
        release.wait(60)
        raise MemoryError("too big")

    with start() as labelling:
        monkeypatch.setattr(Advisor, "fit", stuck)
        asked = [give(labelling, "a") for _ in TEXTS]
        now = state(labelling)
        release.set()
        assert sorted(asked) == sorted(TEXTS)
        assert (now["example"], now["fitting"], now["problem"]) == (None, True, None)
        labelling.refitter.settle()
        assert "too big" in state(labelling)["problem"]
        labelling.undo()
        assert shown(labelling) == asked[-1]


def test_renaming_and_merging_keep_the_keys_and_can_be_undone(start):
    with start() as labelling:
        for label in ("rivr", "money", "shore", "rivr"):
            give(labelling, label)
        before = saved(labelling)
        labelling.rename("bank", "rivr", "river")
        assert senses(labelling) == ["river", "money", "shore"]
        labelling.rename("bank", "shore", " RIVER")
        labelling.rename("bank", "money", "Money")
        assert [one[1] for one in saved(labelling)] == ["river", "Money", "river", "river"]
        for _ in range(3):
            labelling.undo()
        assert (saved(labelling), senses(labelling)) == (before, ["rivr", "money", "shore"])


def test_an_outside_edit_reaches_the_model_and_asks_nothing_twice(start):
    with start() as labelling:
        for label in ("rivr", "money"):
            give(labelling, label)
        path = labelling.journal.path
        path.write_text(path.read_text().replace("rivr", "river"))
        labelling.refresh()
        now = state(labelling)
        assert (now["missing"], left(labelling)) == (0, len(TEXTS) - 2)
        assert sorted(labelling.labels.values()) == [("money",), ("river",)]


def test_a_line_with_another_text_is_another_example(start):
    with start() as labelling:
        text, path = give(labelling, "a"), labelling.journal.path
        path.write_text(path.read_text().replace(text, f"{text}00"))
        labelling.refresh()
        now = state(labelling)
        assert (now["missing"], now["skipped"], left(labelling)) == (1, 0, len(TEXTS) - 1)
        labelling.dismiss()
        assert left(labelling) == len(TEXTS)
    with start() as labelling:
        assert (state(labelling)["missing"], saved(labelling)) == (0, [(f"{text}00", "a")])


@pytest.mark.parametrize("kept", [0, 1])
def test_answers_that_an_old_copy_wipes_out_are_rescued(start, kept):
    with start() as labelling:
        answers = [(give(labelling, label), label) for label in "abc"]
        path = labelling.journal.path
        path.write_text(path.read_text().splitlines()[0]) if kept else path.unlink()
        labelling.refresh()
        assert state(labelling)["missing"] == 3 - kept
        rescued = [one.text for one in read_labelled(labelling.journal.rescue) if one.marks]
        assert rescued == [text for text, _ in answers]
        labelling.restore()
        assert (saved(labelling), state(labelling)["missing"]) == (answers, 0)


def test_what_was_undone_can_be_redone_after_other_answers(start):
    with start() as labelling:
        first, second = give(labelling, "a"), give(labelling, "b")
        labelling.undo()
        labelling.undo()
        give(labelling, "c")
        labelling.redo()
        assert saved(labelling) == [(first, "c"), (second, "b")]


ACTIONS = st.tuples(st.sampled_from(["answer", "change", "undo", "edit"]), st.sampled_from("ab"))


@settings(max_examples=12)
@given(st.lists(ACTIONS, min_size=5, max_size=15))
def test_the_file_follows_a_plain_list(start, tmp_path, monkeypatch, actions):
    monkeypatch.setattr(Advisor, "fit", lambda *_: None)
    (path := tmp_path / "labels.jsonl").write_text("")
    with start() as labelling:
        expected = []
        for action, label in actions:
            labelling.refresh()
            labelling.dismiss()
            if action == "answer" or not expected:
                expected.append((give(labelling, label), label))
            elif action == "change":
                item = history(labelling, "", 99)["items"][-1]
                labelling.change(item["id"], label, item["labels"])
                expected[0] = expected[0][0], label
            elif action == "undo":
                labelling.undo()
                assert saved(labelling) != expected
                labelling.redo()
            else:
                path.write_text(path.read_text().replace(f'"{label}"', '"c"').rstrip())
                expected = [(text, "c" if old == label else old) for text, old in expected]
            assert saved(labelling) == expected
