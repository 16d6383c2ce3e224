"""Glossary tasks whose data is not limited to research. They have a pool, and no test."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from benchmarks.glossary.tasks import Task, acronyms, four_words_task, wordnet_glossary
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.corpora.records import Mark, Record
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.glossary import SenseEntry, Term

from ..english.semcor import read_semcor
from ..present_day.corpus import read_examples
from ..present_day.held_out import read_documents

EXAMPLES = 3000  # about this many in a task
CONTEXT_CHARS = 200  # on each side of a target in running text
_PHRASE = re.compile(r"\b(?:the|a|an|of) ([a-z]{4,} [a-z]{4,})(?= (?:of|is|was|in|and|to)\b|[,.])")


def fitting_tasks(glossaries: Path, text: Path) -> dict[str, Task]:
    wordnet = WordNet(open_corpus(fetch_corpus("wordnet")))
    semcor = [
        _passage(record.text, mark, str(record.group))
        for record in read_semcor(open_corpus(fetch_corpus("semcor")))
        for mark in record.marks
    ]
    written = [
        Record(text, [Mark(start, end, (key,), key.partition("%")[0])])
        for text, start, end, key in read_examples()
    ]
    wikipedia = acronyms(glossaries / "wikipedia")
    tasks = [
        *(replace(one, test=[]) for one in (wikipedia, four_words_task(wordnet))),
        _abbreviated(text / "wikipedia.jsonl.gz"),
        _wordnet_task("SemCor", semcor, wordnet, least=10, most=200),
        _wordnet_task("written", written, wordnet, least=2, most=20),
    ]
    return {task.name: task for task in tasks}


def _passage(text: str, mark: Mark, document: str) -> Record:
    first = text.rfind(" ", 0, max(mark.start - CONTEXT_CHARS, 0)) + 1
    last = text.find(" ", mark.end + CONTEXT_CHARS)
    moved = Mark(mark.start - first, mark.end - first, mark.labels[:1], mark.lemma)
    return Record(text[first : last if last > 0 else None], [moved], group=document)


def _wordnet_task(
    name: str, records: Iterable[Record], wordnet: WordNet, least: int, most: int
) -> Task:
    """Glossaries have coarser senses than WordNet, so a word keeps one sense of each supersense.

    least: the examples that a sense needs. most: those that a word keeps.
    """
    senses = {one.key: one for frame in wordnet.senses.values() for one in frame}
    by_key = defaultdict(list)
    for record in records:
        if record.marks[0].labels[0] in senses and str(record.marks[0].lemma).isalpha():
            by_key[record.marks[0].labels[0]].append(record)
    words: dict[tuple[str, str], dict[str, list[Record]]] = defaultdict(dict)
    apart = {key: _one_a_document(examples) for key, examples in by_key.items()}
    for key, examples in sorted(apart.items(), key=lambda item: -len(item[1])):
        synset = wordnet.synsets[senses[key].synset]
        if len(examples) >= least:
            words[str(examples[0].marks[0].lemma), synset.pos].setdefault(synset.lexname, examples)
    # Most of a glossary's terms are nouns.
    frames = {
        lemma: list(frame.values())
        for (lemma, pos), frame in sorted(words.items(), key=lambda item: item[0][1] == "n")
        if len(frame) > 1 and lemma not in STOP_WORDS and (pos == "n" or len(frame) > 2)
    }
    pool = _sampled(list(frames.values()), most)
    return Task(name, wordnet_glossary(pool, {}, wordnet), pool, [])


def _one_a_document(records: Sequence[Record]) -> list[Record]:
    """A document keeps to one sense, so more from it would make labels mislead about the rest."""
    return list({record.group or at: record for at, record in enumerate(records)}.values())


def _sampled(frames: Sequence[Sequence[Sequence[Record]]], most: int) -> list[Record]:
    """The commonest terms, each with up to `most` examples in their natural proportions."""
    random, pool = np.random.default_rng(0), []
    for frame in sorted(frames, key=lambda frame: -sum(map(len, frame))):
        examples = [record for sense in frame for record in sense]
        pool += [examples[row] for row in random.permutation(len(examples))[:most]]
        if len(pool) >= EXAMPLES:
            break
    return pool


def _abbreviated(path: Path) -> Task:
    """Common phrases of Wikipedia, replaced by their initials: acronyms with many labels."""
    found = defaultdict(list)
    for url, article in read_documents(path, held_out=False):
        for match in _PHRASE.finditer(article):
            if STOP_WORDS.isdisjoint(match[1].split()):
                found[match[1]].append((url, article, match.start(1)))
    frames: dict[str, dict[tuple[str, ...], list[Record]]] = defaultdict(dict)
    for phrase, places in sorted(found.items(), key=lambda item: -len(item[1])):
        term = "".join(word[0] for word in phrase.split()).upper()
        if len({url for url, _, _ in places}) >= 12 and len(frames[term]) < 5:
            stems = tuple(word[:4] for word in phrase.split())  # a plural is no other sense
            examples = _one_a_document([_with_initials(phrase, term, *one) for one in places])
            frames[term].setdefault(stems, examples)
    pool = _sampled([list(frame.values()) for frame in frames.values() if len(frame) > 2], 200)
    senses = defaultdict(set)
    for (mark,) in (record.marks for record in pool):
        senses[str(mark.lemma)].update(mark.labels)
    terms = [Term(one, (one,), tuple(map(SenseEntry, sorted(senses[one])))) for one in senses]
    return Task("phrases", terms, pool, [])


def _with_initials(phrase: str, term: str, url: str, article: str, start: int) -> Record:
    before, after = (part.replace(phrase, term) for part in (article[:start], article[start:]))
    mark = Mark(len(before), len(before) + len(term), (phrase,), term)
    return _passage(before + after, mark, url)
