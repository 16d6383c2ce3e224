"""A made-up WordNet and SemCor of a few words, from which an all-words model builds in a second."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from recipes.english.assembling import assemble, quantised, word_table
from recipes.english.finder import finder_arrays, finder_of
from recipes.english.lexicon import WordNetLexicon
from recipes.english.texts import gather_training
from spacy_ds_wsd.corpora.records import Mark, Record, Words
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.sources.wordnet.convolutions import DILATIONS

PARTS = {"n": ("noun", "NOUN"), "v": ("verb", "VERB"), "a": ("adj", "ADJ"), "r": ("adv", "ADV")}
# Part of speech, lemma, hypernym and gloss.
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


def network(lexicon):
    """In place of a trained one: a query is the sentence's "wild" and "heavy", and a little of
    the topic's. A sense's vector says which of the two its gloss has."""
    keys, rows = word_table(["wild", "heavy"])
    glosses = [[word in one[-1] for word in ("bird", "machine")] for one in SYNSETS]
    first = np.eye(2, 6)
    return {
        "rows": lexicon.synsets,
        **quantised("senses", 8.0 * np.array(glosses), 20),
        "senses_bias": np.zeros(len(glosses)),
        "mentions": np.array([0.3]),
        "keys": keys,
        **quantised("words", np.eye(3, 2)[rows], 20),
        "rarity": np.ones(3),
        "convolutions": np.zeros((len(DILATIONS), 3, 2, 2)),
        "convolutions_bias": np.zeros((len(DILATIONS), 2)),
        "gate": np.zeros(2),
        "gate_bias": np.zeros(1),
        "target": 0 * first,
        "sentence": 8 * first,
        "topic": first / 4,
        "bias": np.zeros(6),
        "outer": np.zeros((4, 2)),
    }


def build(folder: Path):
    write_wordnet(folder)
    lexicon, semcor = WordNetLexicon(WordNet(folder)), [document(sum(SENTENCES * 3, ()))] * 12
    training = gather_training(lexicon, semcor, [])
    finder = finder_of(lexicon, finder_arrays(training))
    raw_counts = np.zeros(len(lexicon.senses))
    return assemble(training, finder, raw_counts, {"convolutions": network(lexicon)})
