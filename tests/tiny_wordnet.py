"""A made-up WordNet and SemCor of a few words, from which an all-words model builds in a second."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from recipes.wordnet.models import ENCODER_SOURCES, build_model
from recipes.wordnet.texts import gather_training
from spacy_ds_wsd.corpora.records import Mark, Record, Words
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.wordnet import WordNetLexicon

PARTS = {"n": ("noun", "NOUN"), "v": ("verb", "VERB"), "a": ("adj", "ADJ"), "r": ("adv", "ADV")}
# Part of speech, lemma, hypernym and gloss. The corpus has no example of the crane that flies.
SYNSETS = [
    ("n", "bird", 0, "a wild animal that can fly"),
    ("n", "machine", 1, "a heavy tool that can lift"),
    ("n", "crane", 1, 'a heavy machine that can lift; "the crane can lift"'),
    ("n", "crane", 0, "a wild bird that can fly"),
    ("n", "kite", 0, "a wild bird"),
    ("n", "kite", 1, "a machine on a string"),
    ("n", "tower_crane", 2, "a heavy crane"),
    ("v", "fly", 7, "go as a wild bird does"),
    ("v", "lift", 8, "raise a heavy load"),
    ("a", "wild", 9, "not tame"),
    ("a", "heavy", 10, "hard to lift"),
    ("r", "slowly", 11, "at no speed"),
    ("n", "can", 12, "a tin"),
]
# A number stands for that synset's lemma.
SENTENCES = [
    ("the", 9, 4, "can", 7, "."),
    ("the", 10, 5, "can", 8, 11, "."),
    ("the", 10, 2, "can", 8, "the", 1, "."),
    ("the", 9, 0, "can", 7, 11, "."),
    ("the", 6, "can", 8, "."),
]
TEXTS = ["the wild crane can fly .", "the heavy kite can lift .", "the tower cranes lift slowly ."]


def key(index):
    pos, lemma, _, _ = SYNSETS[index]
    return f"{lemma}%{list(PARTS).index(pos) + 1}:00:{index:02}::"


def write_wordnet(folder: Path):
    files, frames = defaultdict(list), defaultdict(list)
    for index, (pos, lemma, parent, gloss) in enumerate(SYNSETS):
        line = f"{index:08} 00 {pos} 01 {lemma} 0 001 @ {parent:08} {pos} 0000 | {gloss}"
        files[f"data.{PARTS[pos][0]}"].append(line)
        files["index.sense"].append(f"{key(index)} {index:08} 1 0")
        frames[lemma, pos].append(f"{index:08}")
    for (lemma, pos), offsets in frames.items():
        files[f"index.{PARTS[pos][0]}"].append(f"{lemma} {pos} {len(offsets)} {' '.join(offsets)}")
    files |= {f"{name}.exc": [] for name, _ in PARTS.values()} | {"lexnames": ["00 noun.made 1"]}
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines))


def document(items):
    words, tags, marks = [], [], []
    for item in items:
        pos, lemma = SYNSETS[item][:2] if isinstance(item, int) else (None, item)
        if pos:
            start = sum(len(word) + 1 for word in words)
            marks.append(Mark(start, start + len(lemma), (key(item),)))
        words += lemma.split("_")
        tags += [PARTS[pos][1] if pos else "X"] * (len(words) - len(tags))
    return Record(" ".join(words) + " ", marks, words=Words(words, [True] * len(words), pos=tags))


def build(folder: Path, encoder):
    write_wordnet(folder)
    lexicon, semcor = WordNetLexicon(WordNet(folder)), [document(sum(SENTENCES, ()))] * 12
    training = gather_training(lexicon, semcor, encoder)
    fully_tagged = np.arange(len(training.contexts.tokens.docs)) < len(semcor)
    return build_model(training, fully_tagged, ENCODER_SOURCES)
