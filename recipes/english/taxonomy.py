"""Write the package's table of WordNet 3.0's synsets. It holds no gloss."""

import gzip
from pathlib import Path

from benchmarks.common import run
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.lexicon.base import Relation
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.taxonomy import TABLE

NOTICES = """\
The Interlingual Index ids are from the Global WordNet Association's Collaborative Interlingual
Index, under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/). The synsets' names, words,
offsets and hypernyms are from WordNet 3.0, whose licence follows.

"""


def main(ili_map: Path) -> None:
    """ili_map: the index's ili-map-pwn30.tab, gzipped."""
    pairs = map(str.split, gzip.decompress(ili_map.read_bytes()).decode().splitlines())
    ili = {offset.replace("-s", "-a"): name for name, offset in pairs}
    root = open_corpus(fetch_corpus("wordnet"))
    wordnet = WordNet(root)
    lines = []
    for synset, offset in zip(wordnet.synsets, wordnet.offsets):
        above = [str(at) for relation, at in synset.relations if relation is Relation.BROADER]
        parents = " ".join(above if synset.pos in "nv" else ())
        fields = synset.name, offset, ili[offset], synset.lexname, parents, " ".join(synset.lemmas)
        lines.append("\t".join(fields))
    with atomic_file(TABLE) as draft:
        draft.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    licence = (root / "LICENSE").read_text(encoding="utf-8")
    TABLE.with_name("LICENSES.txt").write_text(NOTICES + licence, encoding="utf-8")


if __name__ == "__main__":
    run(main)
