"""Whatever the page called saved can be got back, whatever an editor does to the file."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from spacy_ds_wsd.errors import DataError
from spacy_ds_wsd.workbench.advisor import Advisor
from spacy_ds_wsd.workbench.journal import Journal
from spacy_ds_wsd.workbench.labelling import Labelling
from spacy_ds_wsd.workbench.page_state import state

STEPS = 25
# The page is asked about the first kind. The others are typed in an editor.
TEXTS = [f"{kind} bank {n}" for kind in ("the", "own", "new") for n in range(STEPS + 1)]
LABELS = st.sampled_from("abc")
PLACES = st.integers(0, 9)


def line(text, label):
    return json.dumps({"text": text, "spans": [{"start": 4, "end": 8, "label": label}]})


class Desk(RuleBasedStateMachine):
    """saved: the labels that the page acknowledged, by text. None is an answer taken back."""

    def __init__(self, advisor):
        super().__init__()
        self.advisor, self.folder = advisor, TemporaryDirectory()
        self.path = Path(self.folder.name, "labels.jsonl")
        # Enough sound lines that one typo never makes it look like some other kind of file.
        self.path.write_text("".join(line(f"own bank {n}", "a") + "\n" for n in range(2)))
        self.copies, self.saved, self.typed, self.mend = [self.path.read_text()], {}, 0, None
        self.start()

    def start(self):
        self.journal = Journal(self.path)
        entries = self.journal.entries.values()
        labels = {TEXTS.index(one.record.text): one.mark.labels for one in entries}
        self.labelling = Labelling(self.advisor, labels, self.journal)

    def stop(self):
        self.labelling.close()
        self.journal.close()

    def teardown(self):
        try:
            if self.mend:
                self.mend_the_typo()
            self.put_back()
        finally:
            self.stop()
            self.folder.cleanup()

    def in_file(self):
        sound = (one for one in self.path.read_text().splitlines() if one.endswith("]}"))
        pairs = [(one["text"], one["spans"][0]["label"]) for one in map(json.loads, sound)]
        assert len(dict(pairs)) == len(pairs), "an example is there twice"
        return dict(pairs)

    def act(self, action, *arguments):
        before = self.in_file()
        try:
            action(*arguments)
        except DataError:
            assert self.in_file() == before
        after = self.in_file()
        changed = (text for text in before | after if before.get(text) != after.get(text))
        self.saved |= {text: after.get(text) for text in changed}

    def save(self, content, server_is_down):
        if server_is_down:
            self.stop()
        self.path.write_text(content)
        self.start() if server_is_down else self.labelling.refresh()

    @rule(label=LABELS)
    def answer(self, label):
        self.act(
            self.labelling.answer, self.labelling.id_of(int(self.labelling.is_open.argmax())), label
        )

    @rule(place=PLACES, label=LABELS)
    def correct(self, place, label):
        name, entry = list(self.journal.entries.items())[place % len(self.journal.entries)]
        self.act(self.labelling.change, name, label, entry.mark.labels)

    @rule(old=LABELS, new=LABELS)
    def rename(self, old, new):
        self.act(self.labelling.rename, "bank", old, new)

    @precondition(lambda self: len(self.journal.entries) > 3)
    @rule()
    def undo(self):
        self.act(self.labelling.undo)

    @rule()
    def redo(self):
        self.act(self.labelling.redo)

    @precondition(lambda self: not self.mend and len(self.journal.entries) > 1)
    @rule()
    def open_in_an_editor(self):
        self.copies.append(self.path.read_text())

    @rule(copy=PLACES, adds=st.booleans(), typo=st.none() | PLACES, down=st.booleans())
    def save_an_old_copy(self, copy, adds, typo, down):
        lines, self.mend = self.copies[-1 - copy % len(self.copies)].splitlines(), None
        if adds:
            self.typed += 1
            lines.append(line(f"new bank {self.typed}", "b"))
        if typo is not None:
            self.mend = lines[typo % len(lines)]
            lines[typo % len(lines)] = self.mend[:-2]
        self.save("\n".join(lines), down)

    @precondition(lambda self: self.mend)
    @rule()
    def mend_the_typo(self):
        content, self.mend = self.path.read_text().replace(self.mend[:-2], self.mend), None
        self.save(content, server_is_down=False)

    @rule()
    def restart(self):
        self.save(self.path.read_text(), server_is_down=True)

    @precondition(lambda self: not self.mend)
    @rule()
    def put_back(self):
        expected = self.in_file() | self.saved
        if self.journal.missing:
            self.act(self.labelling.restore)
        after = self.in_file()
        assert {text: after.get(text) for text in expected} == expected

    @invariant()
    def the_page_never_hides_a_loss(self):
        page, now = state(self.labelling), self.in_file()
        if self.mend:
            assert (page["unreadable"], page["missing"]) == (1, 0)
            assert self.mend[:-2] in self.path.read_text().splitlines()
        else:
            assert page["missing"] >= sum(now.get(t) != label for t, label in self.saved.items())


def test_whatever_was_acknowledged_can_be_got_back(flask, advise, monkeypatch):
    monkeypatch.setattr(Advisor, "fit", lambda *_: None)
    monkeypatch.setattr("os.fsync", lambda _: None)
    advisor, _ = advise(TEXTS, "bank")
    quick = settings(max_examples=80, stateful_step_count=STEPS, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Desk(advisor), settings=quick)
