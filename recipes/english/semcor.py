"""SemCor 3.0, as NLTK distributes it."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from spacy_ds_wsd.corpora.records import Mark, Record, Words
from spacy_ds_wsd.corpora.streams import open_input
from spacy_ds_wsd.corpora.xml_elements import read_units
from spacy_ds_wsd.errors import DataError
from spacy_ds_wsd.lexicon.keys import TAG_OF_PART, join_key, split_key

_PARTS = ("brown1", "brown2", "brownv")
_TAGS = {
    "ADJ": "JJ JJR JJS",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "EX PP PR PRP PRP$ WP WP$",
    "PROPN": "NNP NNPS NP NPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
_UNIVERSAL = {tag: pos for pos, tags in _TAGS.items() for tag in tags.split()}
# SemCor leaves punctuation untagged. These are the Penn Treebank's tags for it.
_PUNCTUATION = {
    **{mark: mark for mark in (",", "``", "''", "$")},
    **dict.fromkeys(".?!", "."),
    **dict.fromkeys("([", "-LRB-"),
    **dict.fromkeys(")]", "-RRB-"),
    "`": "``",
    "'": "''",
}


def read_semcor(root: Path | zipfile.Path) -> Iterator[Record]:
    """One record a file. Labels are the file's sense keys, some not in WordNet 3.0.

    Its field `names` has the start, end (in words) and kind of each name that has no sense.
    """
    parts = [part for part in _PARTS if (root / part / "tagfiles").exists()]
    if not parts:
        raise DataError(f"{root}: not SemCor's top folder, which holds brown1/tagfiles")
    for part in parts:
        folder = root / part / "tagfiles"
        for name in sorted(path.name for path in folder.iterdir() if path.name.endswith(".xml")):
            with open_input(folder / name) as source:
                sentences = (unit.element for unit in read_units(source, "s"))
                yield _record(sentences, f"{source.name}:1", f"{part}/{name.removesuffix('.xml')}")


def _record(sentences: Iterator[Element], place: str, group: str) -> Record:
    words: list[str] = []
    tags: list[str] = []
    pos: list[str] = []
    starts: list[bool] = []
    marks, names = [], []
    at = 0
    for sentence in sentences:
        first = len(words)
        for token in sentence:
            text = token.text or ""
            pieces = text.replace("_", " ").split() or text.split()
            if not pieces:
                continue
            if token.tag == "punc":
                tag, universal = _PUNCTUATION.get(text, ":"), "PUNCT"
            else:
                tag = token.get("pos", "").partition("|")[0]
                universal = _UNIVERSAL.get(tag, "X")
            for piece in pieces:
                starts.append(len(words) == first)
                words.append(piece)
                tags.append(tag)
                pos.append(universal)
            end = at + len(" ".join(pieces))
            lemma, senses = token.get("lemma"), token.get("lexsn")
            if lemma and senses and token.get("pn") is None:
                keys = tuple(dict.fromkeys(join_key(lemma, sense) for sense in senses.split(";")))
                marks.append(Mark(at, end, keys, lemma, TAG_OF_PART.get(split_key(keys[0])[1])))
            if token.get("pn") is not None:
                names.append((len(words) - len(pieces), len(words), token.get("pn")))
            at = end + 1
    spaces = [index < len(words) for index in range(1, len(words) + 1)]
    tokens = Words(words, spaces, tags, pos, sent_starts=starts)
    return Record(" ".join(words), marks, place, tokens, group=group, fields={"names": names})
