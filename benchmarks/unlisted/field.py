"""A glossary of one field: are its terms' true uses kept, and their everyday uses rejected?

`mentions.jsonl` holds model-labelled mentions, each found by the CRC-32 of its paragraph.
"""

import json
import warnings
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_curve
from spacy.language import Language

from spacy_ds_wsd import train
from spacy_ds_wsd.corpora.inventory import read_inventory
from spacy_ds_wsd.errors import WsdWarning
from spacy_ds_wsd.evaluation.metrics import ece
from spacy_ds_wsd.evidence.arrays import Bools, Floats
from spacy_ds_wsd.report.scores import print_table

from ..common import run, save_metrics
from ..glossary.cosine import cosines
from ..glossary.mixes import Prepared
from ..glossary.tasks import Task
from .manuals import Glossary, Manual, Mention, read_manual, read_news

LABELS = Path(__file__).with_name("mentions.jsonl")
PLACES = {"document": Mention.in_document, "paragraph": Mention.alone}
RAW_PARAGRAPHS = 5000


def labelled(
    name: str, manual: Manual, news: Sequence[Sequence[str]]
) -> Iterator[tuple[Mention, bool, bool]]:
    """Each mention, whether it is in the manual, and whether it has a listed sense."""
    places = {
        zlib.crc32(paragraph.encode()): (document, number)
        for document in (*manual.pages, *news)
        for number, paragraph in enumerate(document)
    }
    for row in map(json.loads, LABELS.read_text("utf-8").splitlines()):
        if row["glossary"] == name:
            mention = Mention(row["term"], *places[row["paragraph"]], row["start"], row["end"])
            yield mention, row["in"] == "manual", row["listed"]


def judged(
    nlp: Language, glossary: Glossary, places: Sequence[tuple[str, int, int]]
) -> tuple[Bools, Floats]:
    """Whether each mention gets one of the glossary's senses, and with what confidence."""
    senses = {sense for term in glossary.values() for sense in term["senses"]}
    kept, confidences = [], []
    for doc, (_, start, end) in zip(nlp.pipe(text for text, _, _ in places), places):
        token = doc.char_span(start, end, alignment_mode="expand")[0]  # type: ignore[index]
        kept.append(token._.sense in senses)
        ours = not senses.isdisjoint(token._.sense_probs or ())
        confidences.append(token._.sense_confidence if ours else np.nan)
    return np.array(kept), np.array(confidences)


def main(manuals: Path, text: Path, names: list[str], config: str = "default") -> None:
    """manuals: the `usr/share/doc` folder of Debian's packages, which `GLOSSARIES` lists."""
    warnings.simplefilter("ignore", WsdWarning)
    news, sides, results = read_news(text, held_out=True), [], {}
    plain: list[float] = []
    for name in names:
        manual = read_manual(name, manuals)
        mentions, inside, listed = zip(*labelled(name, manual, news))
        sides += zip(inside, listed)
        rest = {term: {**entry, "rest": "wordnet"} for term, entry in manual.glossary.items()}
        pages = ["\n".join(page) for page in manual.pages]
        raw = pages[:: 1 + sum(map(len, manual.pages)) // RAW_PARAGRAPHS]
        for kind, terms in (("glossary", manual.glossary), ("`rest: wordnet`", rest)):
            for more, unlabelled in (("", None), (" + raw text", raw)):
                nlp = train(inventory=terms, unlabelled=unlabelled, config=config)
                for where, place in PLACES.items():
                    found = judged(nlp, manual.glossary, list(map(place, mentions)))
                    results.setdefault(f"{kind}{more}, in its {where}", []).append(found)
        records = [mention.record(Mention.alone, "?") for mention in mentions]
        data = Prepared(Task(name, read_inventory(manual.glossary), [], records), config)
        plain += cosines(data, data.pool)[0].tolist()
    in_manual, true = np.transpose(sides)
    everyday, figures = ~true & ~in_manual, {}
    for name, parts in results.items():
        kept, confidence = map(np.concatenate, zip(*parts))
        ours = np.isfinite(confidence)
        shares = kept[true].mean(), 1 - kept[everyday].mean(), 1 - kept[~true & in_manual].mean()
        figures[name] = [*shares, ece(confidence[ours], true[ours])]
    # The baseline gets the best threshold for these very mentions.
    _, _, cuts = curve = roc_curve(true[true | everyday], np.array(plain)[true | everyday])
    kept = plain >= cuts[(curve[1] - curve[0]).argmax()]
    shares = kept[true].mean(), 1 - kept[everyday].mean(), 1 - kept[~true & in_manual].mean()
    figures["plain cosine"] = [*shares, np.nan]
    columns = [
        f"{true.sum()} true uses kept",
        f"{everyday.sum()} in news rejected",
        f"{(~true & in_manual).sum()} others in the manual rejected",
        "ECE",
    ]
    rows = [[name, *(f"{x:.3f}" for x in one)] for name, one in figures.items()]
    print_table(f"{', '.join(names)}, `{config}`", ["", *columns], rows)
    save_metrics(f"unlisted-{'-'.join(names)}-{config}", figures)


if __name__ == "__main__":
    run(main)
