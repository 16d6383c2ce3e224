"""Print a page of the ambiguous words that most need example sentences, with their senses."""

import argparse
import json
import random
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from .held_out import read_documents

if TYPE_CHECKING:
    from .senses import Entry

ENTRIES = 2200
HOMONYMS = 300
SAMPLED_PARAGRAPHS = 5000  # from each file
# Typical words and homonyms are rare in the sample, so they count as at least these ranks.
TYPICAL_RANK = 500
HOMONYM_RANK = 1000
FEW_LABELS = 12
GLOSS_WIDTH = 60


def count_entries(folder: Path) -> Counter["Entry"]:
    """How often each lemma and part of speech occurs in a sample of the training documents."""
    # spaCy and NLTK take seconds to import, and a cached page needs neither.
    import spacy

    from .senses import POS_OF_TAG

    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    counts: Counter[Entry] = Counter()
    for path in sorted(folder.glob("*.jsonl.gz")):
        documents = read_documents(path, held_out=False)
        paragraphs = [line for _, text in documents for line in text.split("\n") if len(line) > 80]
        for doc in nlp.pipe(random.Random(0).sample(paragraphs, SAMPLED_PARAGRAPHS), batch_size=64):
            for token in doc:
                if token.pos_ not in POS_OF_TAG:
                    continue
                lemma = token.lemma_.lower()
                particles = [t for t in doc[token.i + 1 : token.i + 3] if t.tag_ == "RP"]
                if token.pos_ == "VERB" and particles:
                    lemma += "_" + particles[0].lower_
                counts[lemma, POS_OF_TAG[token.pos_]] += 1
    return counts


def typical_entries() -> set["Entry"]:
    """Words typical of the registers that the raw text lacks."""
    lines = Path(__file__).with_name("typical_lemmas.txt").read_text("utf-8").splitlines()
    groups = (line.split(": ") for line in lines)
    return {(lemma, title[-1]) for title, lemmas in groups for lemma in lemmas.split()}


def ranked_blocks(folder: Path) -> list[str]:
    """A block of text for each entry, the most useful first."""
    from .senses import describe, sense_index

    index = {e: senses for e, senses in sense_index().items() if len(senses) > 1}
    del index["be", "v"]
    counts = Counter({e: n for e, n in count_entries(folder).items() if e in index})
    by_rank = sorted(counts.values(), reverse=True)

    def homonymy(entry: "Entry") -> float:
        # The root lets many unrelated senses outweigh frequency, which has its own ranking.
        files = {sense.lexicographer_file for sense in index[entry]}
        return (len(files) - 1) * counts[entry] ** 0.25

    scarce = [
        (lemma, pos)
        for lemma, pos in counts
        if pos == "n"
        and len(lemma) > 2
        and sum(sense.semcor_count for sense in index[lemma, pos]) <= FEW_LABELS
    ]
    weights = counts.copy()
    for entry in sorted(scarce, key=homonymy, reverse=True)[:HOMONYMS]:
        weights[entry] = counts[entry] + by_rank[HOMONYM_RANK]
    for entry in sorted(typical_entries() & index.keys()):
        weights[entry] = counts[entry] + by_rank[TYPICAL_RANK]
    return [
        "\n".join(
            [f"# {' '.join(entry)}"]
            + [
                f"{sense.number} ({sense.semcor_count}) {describe(entry, sense, GLOSS_WIDTH)}"
                for sense in index[entry]
            ]
        )
        for entry, _ in weights.most_common(ENTRIES)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="file that keeps the ranking")
    parser.add_argument("--text", type=Path, help="folder of raw text, to make the ranking")
    parser.add_argument("--shares", type=int, default=1, help="number of interleaved shares")
    parser.add_argument("--share", type=int, default=1, help="which share, from 1")
    parser.add_argument("--size", type=int, default=50, help="entries on a page")
    parser.add_argument("--page", type=int, default=1, help="which page of the share, from 1")
    args = parser.parse_args()
    if not 1 <= args.share <= args.shares or min(args.size, args.page) < 1:
        parser.error("--share runs from 1 to --shares, and --size and --page start at 1")
    if not args.cache.exists():
        if args.text is None:
            parser.error(f"{args.cache} does not exist yet: pass --text to make it")
        args.cache.write_text(json.dumps(ranked_blocks(args.text)), "utf-8")
    share = json.loads(args.cache.read_text("utf-8"))[args.share - 1 :: args.shares]
    pages = -(-len(share) // args.size)
    print(f"Page {args.page} of {pages}. Each sense: number (SemCor count) synonym: gloss")
    print("\n".join(share[(args.page - 1) * args.size : args.page * args.size]))


if __name__ == "__main__":
    main()
