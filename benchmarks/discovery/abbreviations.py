"""How well `discover` finds the abbreviations that a text defines.

`abbreviations.jsonl` labels brackets that were drawn at random from news, Wikipedia and a manual.
"""

import json
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from recipes.present_day.held_out import read_documents
from spacy_ds_wsd.discovery.definitions import defined_in
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics
from ..unlisted.manuals import read_manual

LABELS = Path(__file__).with_name("abbreviations.jsonl")
BRACKETS = re.compile(r"\S* ?\([^()]*\)")
DRAWN, BEFORE = 330, 200  # brackets from each source, and characters before each


def excerpts(text: Path, manuals: Path) -> Iterator[tuple[str, int, str]]:
    """Each source's name, a number, and a text that ends in a bracket.

    The bracket, or the word before it, has a word with two capitals or a capital after its start.
    """
    sources: dict[str, Iterable[str]] = {
        name: (one for _, one in read_documents(text / f"{name}.jsonl.gz", held_out=True))
        for name in ("wikinews", "wikipedia")
    }
    sources["postgresql"] = (
        one for page in read_manual("postgresql", manuals).pages for one in page
    )
    for name, texts in sources.items():
        found = {
            match[0]: one[max(match.start() - BEFORE, 0) : match.end()]
            for one in texts
            for match in BRACKETS.finditer(one)
            if re.search(r"\w[A-Z]", match[0]) and len(match[0]) < BEFORE
        }
        drawn = random.Random(0).sample(list(found.values()), min(DRAWN, len(found)))
        yield from ((name, number, one) for number, one in enumerate(drawn))


def _letters(text: str) -> str:
    return re.sub(r"^the\W|\W", "", text.lower()).removesuffix("s")


def initials(excerpt: str) -> tuple[str, str] | None:
    """The plainest rival: capitals in brackets, after as many words with those initials."""
    if found := re.search(r"\(([A-Z]{2,})\)$", excerpt):
        words = excerpt[: found.start()].split()[-len(found[1]) :]
        if "".join(word[0] for word in words).upper() == found[1]:
            return found[1], " ".join(words)
    return None


def ours(excerpt: str) -> tuple[str, str] | None:
    last = (one for one in defined_in(excerpt) if one.end == len(excerpt))
    return next(((one.short, one.long) for one in last), None)


def main(text: Path, manuals: Path, split: str = "test", errors: bool = False) -> None:
    """A pair is right if both forms are, but for case, punctuation and a plural."""
    labels = map(json.loads, LABELS.read_text("utf-8").splitlines())
    gold = {
        (one["source"], one["number"]): one.get("pair") for one in labels if one["split"] == split
    }
    cases = [
        (one, gold[name, at]) for name, at, one in excerpts(text, manuals) if (name, at) in gold
    ]
    figures, defined = {}, sum(bool(pair) for _, pair in cases)
    for name, method in {"discover": ours, "initials": initials}.items():
        right = given = 0
        for excerpt, pair in cases:
            said = method(excerpt)
            truth = pair and [_letters(excerpt[start:end]) for start, end in pair]
            agrees = (said and [*map(_letters, said)]) == truth
            given, right = given + bool(said), right + bool(said and agrees)
            if errors and method is ours and not agrees:
                print(said, truth, repr(excerpt[-110:]))
        figures[name] = {"precision": right / given, "recall": right / defined}
    rows = [[name, *map(percent, one.values())] for name, one in figures.items()]
    print_table(
        f"{defined} definitions in {len(cases)} brackets", ["", "precision", "recall"], rows
    )
    save_metrics(f"discover-abbreviations-{split}", figures)


if __name__ == "__main__":
    run(main)
