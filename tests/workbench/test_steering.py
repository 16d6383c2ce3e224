from contextlib import closing, contextmanager
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit

from spacy_ds_wsd import WsdWarning
from spacy_ds_wsd.corpora.inventory import read_inventory
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.corpora.records import LABELLER, Mark, Record, reviewed
from spacy_ds_wsd.workbench.entries import line_of
from spacy_ds_wsd.workbench.journal import Journal
from spacy_ds_wsd.workbench.labelling import Labelling
from spacy_ds_wsd.workbench.page_state import state
from spacy_ds_wsd.workbench.progress import MENDED, SHIFT_SPREAD, TermProgress, shift_of
from spacy_ds_wsd.workbench.term_list import term_list

pytestmark = pytest.mark.filterwarnings("ignore:.*(found no labels|no occurrence)")

COUNTS = {"bank": 12, "bat": 3, "crane": 6}
TEXTS = [f"a {term} {n}" for term, count in COUNTS.items() for n in range(count)]
TERMS = read_inventory({term: {"senses": {"x": {}, "y": {}}} for term in (*COUNTS, "yak")})


@pytest.fixture
def start(advise, tmp_path):
    @contextmanager
    def start(*only, terms=TERMS):
        with closing(Journal(tmp_path / "labels.jsonl")) as journal:
            earlier = [*journal.proposals, *journal.records]
            advisor, labels = advise(TEXTS, *only, labelled=earlier, terms=terms)
            with closing(Labelling(advisor, labels, journal)) as labelling:
                yield labelling

    return start


def give(labelling, label):
    example = state(labelling)["example"]
    labelling.answer(example["id"], label)
    labelling.refitter.settle()
    return example


def listed(labelling, search="", only="", limit=10, current=""):
    return [one["term"] for one in term_list(labelling, search, only, limit, current)["items"]]


def test_each_turn_goes_to_the_term_that_it_mends_most():
    counts = np.array([100, 30, 500]), np.zeros(3, int), np.array([9, 9, 0])
    progress = TermProgress(*counts, np.full(3, 0.5), np.zeros(3))
    terms, mended = zip(*islice(progress.turns(), 3))
    assert terms == (0, 0, 1)
    assert mended == pytest.approx([50 * MENDED, 50 * (1 - MENDED) * MENDED / 2, 15 * MENDED])
    assert len(list(progress.turns())) == 18


def test_the_shift_is_near_the_most_probable_one():
    rng = np.random.default_rng(0)
    confidence = rng.uniform(0.4, 0.9, 300)
    right = rng.random(300) < confidence - 0.15

    def loss(shift):
        chances = expit(logit(confidence) + shift)
        return (
            -np.log(np.where(right, chances, 1 - chances)).sum() + (shift / SHIFT_SPREAD) ** 2 / 2
        )

    assert shift_of(confidence, right)[0] == pytest.approx(minimize_scalar(loss).x, abs=0.05)


def test_terms_come_by_their_expected_errors(start):
    with start() as labelling:
        assert listed(labelling) == ["bank", "crane", "bat", "yak"]
        assert (
            listed(labelling, "BA") == listed(labelling, limit=1, current="bat") == ["bank", "bat"]
        )
        assert listed(labelling, only="absent") == ["yak"]
        now = state(labelling)
        assert now["example"]["term"] == "bank"
        assert now["estimate"]["before"] == pytest.approx(now["estimate"]["accuracy"])
        assert now["estimate"]["low"] < 0.5 < now["estimate"]["high"] < 0.8


def test_a_chosen_term_is_asked_about_until_it_is_done(start):
    with start() as labelling:
        labelling.turn_to("bat", False)
        assert [give(labelling, "*")["term"] for _ in range(4)] == ["bat"] * 3 + ["bank"]
        assert "bat" in listed(labelling, only="unlisted")
        assert (listed(labelling, only="done"), labelling.focus) == (["bat"], None)


def test_keys_and_undo_outlast_a_restart(start):
    def senses(labelling):
        return [one["label"] for one in labelling.senses.of("bank")]

    with start("bank", terms=()) as labelling:
        first, *_ = (give(labelling, label) for label in ("a", "b", "a", "c"))
        labelling.rename("bank", "b", "d")
        labelling.change(first["id"], "c", ("a",))
        assert senses(labelling) == ["a", "d", "c"]
    for expected in (["a", "d", "a", "c"], ["a", "b", "a", "c"], ["a", "b", "a"]):
        with start("bank", terms=()) as labelling:
            assert senses(labelling)[0] == "a"
            labelling.undo()
            assert [one.mark.labels[0] for one in labelling.journal.entries.values()] == expected


def test_skips_alone_cannot_train(start):
    with start("bank", terms=()) as labelling:
        give(labelling, None)
        assert not state(labelling)["can_train"]
        give(labelling, "a")
        assert state(labelling)["can_train"]


def test_a_models_labels_are_reviewed_and_never_become_a_persons(start, tmp_path):
    records = [Record(f"a bat {n}", [Mark(2, 5, ("x",))], fields={LABELLER: "m"}) for n in (0, 1)]
    (path := tmp_path / "labels.jsonl").write_bytes(models := b"".join(map(line_of, records)))
    with start() as labelling:
        now = state(labelling)
        assert (now["labelled"], now["to_review"], now["undo"]) == (0, 2, None)
        labelling.turn_to(None, True)
        assert give(labelling, "y")["proposed"] == {"by": "m", "labels": ("x",)}
    with start() as labelling:
        assert (state(labelling)["labelled"], state(labelling)["to_review"]) == (1, 1)
    assert path.read_bytes().startswith(models)
    used = [(r.text, *m.labels, r.labeller) for r in reviewed(read_labelled(path)) for m in r.marks]
    assert used == [("a bat 1", "x", "m"), ("a bat 0", "y", "")]


def test_the_warning_counts_the_absent_terms_that_it_leaves_out(advise):
    with pytest.warns(WsdWarning, match="and 3 more"):
        advise(TEXTS, "bank", *(f"yak{letter}" for letter in "abcdefghijklm"))
