"""Questions of our own, whose answers are known."""

import re
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..evidence.masses import IGNORANCE
from .questions import Question, shuffled

# Each passage has sentences on this many words, as real ones have several questions.
TOGETHER = 4


def quiz() -> tuple[list[Question], list[str]]:
    """The questions, and their right answers."""
    blocks = Path(__file__).with_name("quiz.txt").read_text("utf-8").strip().split("\n\n")[1:]
    items = []
    for word, *lines in map(str.splitlines, blocks):
        senses = {line[2:]: "" for line in lines if line[0] == "-"}
        uses = [line.split(" ", 1) for line in lines if line[0] != "-"]
        items.append([(word, senses, [IGNORANCE, *senses][int(n)], text) for n, text in uses])
    ordered = [item for turn in zip(*items) for item in turn]
    questions = []
    for first in range(0, len(ordered), TOGETHER):
        passage = ordered[first : first + TOGETHER]
        words = re.findall(r"\[.*?]|\S+", " ".join(text for *_, text in passage))
        spaces = [one[0].isalnum() or one[0] == "[" for one in words[1:]] + [False]
        doc = Doc(Vocab(), [one.strip("[]") for one in words], spaces)
        spans = (doc[at : at + 1] for at, one in enumerate(words) if one[0] == "[")
        for span, (word, senses, *_) in zip(spans, passage):
            questions.append(Question(span, word, shuffled(senses, span)))
    return questions, [answer for _, _, answer, _ in ordered]
