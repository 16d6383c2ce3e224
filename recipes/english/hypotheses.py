"""Fit the classifiers that tell names from words, and expressions from words side by side.

They learn from SemCor's fully labelled documents, and see each three times: with all that
`en_core_web_sm` says of it, with its tags alone, and with nothing.
"""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import spacy
from safetensors.numpy import save
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, POS, TAG
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc

from benchmarks.common import run
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.corpora.records import Mark, Record
from spacy_ds_wsd.evidence.arrays import Arrays, Bools, Ints, prefixed, under
from spacy_ds_wsd.finders import classifier
from spacy_ds_wsd.finders.english import EnglishFinder
from spacy_ds_wsd.finders.expressions import NOUN, ExpressionGuesser, Trait
from spacy_ds_wsd.finders.names import COUNTABLE, TODAYS_NAME, Habit, Listing, NameGuesser
from spacy_ds_wsd.learn.index import KeyIndex
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.keys import PARTS, split_key
from spacy_ds_wsd.pipeline.bundled import wordnet_model
from spacy_ds_wsd.views.tokens import Tokens

from ..present_day.held_out import read_documents
from .assembling import word_table
from .lexicon import WordNetLexicon
from .names import MIN_SIGHTINGS, SHARES
from .semcor import read_semcor
from .texts import split_semcor

PRESENT_DAY = Path(__file__).parent.parent / "present_day"
HIDDEN = ((), (DEP, ENT_IOB, ENT_TYPE), (DEP, ENT_IOB, ENT_TYPE, POS, TAG))
# scikit-learn's C, and how often a feature must be seen.
NAMES_STRENGTH, EXPRESSIONS_STRENGTH, LEAST_COUNT = 0.1, 0.15, 2
# WordNet's verb frames in which no object follows the verb.
NO_OBJECT = {1, 2, 3, 4, 6, 7, 12, 13, 22, 23, 26, 27, 28, 29, 32, 33, 34, 35}
# A word between these stands bare: it has no article, and modifies no noun.
BARE = re.compile(
    r"\b(?:that|but|when|because|while|if|said|although|by|with|from|for)\s(\w+)"
    r"(?=[,.]|\s(?:is|was|has|had|will|would|can|said|says|and|in|to|on|[a-z]+ed)\b)"
)
ARTICLED = re.compile(
    r"\b(?:a|an|the|his|her|its|their)\s([a-z]+)(?=[,.]|\s(?:is|was|and|in|to|on|of)\b)"
)
# A noun is countable if it has an article so many times as often as it stands bare.
ARTICLES_TO_BARE = 12
# The counts of labels at which each level of `Trait.COUNTED` begins.
COUNTS = (1, 3, 10)
# A model-labelled sentence counts as this many of SemCor's.
WRITTEN_WEIGHT = 6


def traits_of(lexicon: WordNetLexicon) -> Ints:
    synsets, traits = lexicon.wordnet.synsets, []
    for (lemma, part), senses in lexicon.wordnet.senses.items():
        frames = {frame for one in senses for frame in synsets[one.synset].frames}
        traits.append(
            Trait.HYPHENATED * ("-" in lemma)
            + Trait.NO_OBJECT * (part == "v" and frames <= NO_OBJECT)
            + Trait.NEEDS_OBJECT * (part == "v" and frames.isdisjoint(NO_OBJECT))
            + Trait.NAME * all(one.cased != lemma for one in senses)
        )
    counts = lexicon.inventory.frames.sum(lexicon.counts)
    # The last is for the present-day lexicon's entries, which were chosen for being common.
    return (np.append(traits, 0) + counted(np.append(counts, COUNTS[1]))).astype(np.uint8)


def counted(counts: Ints) -> Ints:
    """As `Trait.COUNTED` has it."""
    return np.searchsorted(COUNTS, counts, "right") * (2 * Trait.NAME.value)


def bare_habits(texts: Iterable[str]) -> Arrays:
    bare, articled = Counter[str](), Counter[str]()
    for text in texts:
        bare.update(BARE.findall(text))
        articled.update(ARTICLED.findall(text))
    names = (PRESENT_DAY / "names.txt").read_text("utf-8").lower().split()
    words = sorted({word.lower() for word in (*bare, *articled, *names)} - STOP_WORDS)
    capital, small, counted = (
        np.array([counts[case(one)] for one in words])
        for counts, case in ((bare, str.title), (bare, str), (articled, str))
    )
    habits = np.searchsorted(SHARES, capital / np.maximum(capital + small, 1), "right")
    habits *= capital >= MIN_SIGHTINGS
    habits += COUNTABLE * (counted >= ARTICLES_TO_BARE * (small + 1))
    habits += TODAYS_NAME * np.isin(words, names)
    kept = habits.nonzero()[0]
    keys, rows = word_table([words[at] for at in kept])
    return {"bare_words": keys, "bare_habits": np.append(habits[kept], 0)[rows].astype(np.uint8)}


def written_records() -> list[Record]:
    """A sentence has its expression, if any, in brackets: with its part of speech if no verb."""
    records = []
    for line in (PRESENT_DAY / "expressions.txt").read_text("utf-8").splitlines():
        marks = []
        if found := re.search(r"\[(.+?)(?::([nar]))?]", line):
            key = f"%{PARTS.index(found[2] or 'v') + 1}"
            marks.append(Mark(found.start(), found.start() + len(found[1]), (key,)))
            line = line.replace(found[0], found[1])
        records.append(Record(line, marks))
    return records


class Gold:
    """SemCor's verdicts, by position. marks: the part of speech of each span that has a sense."""

    def __init__(self, tokens: Tokens, records: Sequence[Record]) -> None:
        self.named, self.sensed = np.zeros((2, len(tokens)), dtype=bool)
        self.names: dict[tuple[int, int], str] = {}
        self.marks: dict[tuple[int, int], int] = {}
        for at, doc, record in zip(tokens.by_doc.starts.tolist(), tokens.docs, records):
            words = record.words.words if record.words else ()
            offsets = np.cumsum([0, *(len(word) + 1 for word in words)]).tolist()
            for first, last, kind in record.fields.get("names", ()):
                if span := doc.char_span(offsets[first], offsets[last] - 1):
                    self.named[at + span.start : at + span.end] = True
                    self.names[at + span.start, at + span.end] = kind
            for mark in record.marks:
                if span := doc.char_span(mark.start, mark.end):
                    part = split_key(mark.labels[0])[1] or "n"
                    self.sensed[at + span.start : at + span.end] = True
                    self.marks[at + span.start, at + span.end] = PARTS.index(part)


def expression_examples(
    finder: EnglishFinder, tokens: Tokens, gold: Gold, counts: Ints
) -> tuple[Ints, Bools]:
    """The features of each reading of each match, and whether it is meant. counts: by entry."""
    starts, ends, rows = finder.spellings(tokens).spans
    layout, flat = finder.spellings.readings.take(rows)
    table = np.array([layout.spread(starts), layout.spread(ends), finder.spellings.entries[flat]])
    spans = list(map(tuple, table[:2].T.tolist()))
    parts = np.array([gold.marks.get(one, NOUN if one in gold.names else -1) for one in spans])
    labels = parts == finder.inventory.groups[table[2]]
    classes = finder.with_tags(tokens, finder.classes(tokens).argmax(axis=1))
    columns = finder.expressions.columns(tokens, classes, table)
    # WordNet's counts hold this very label, and would give it away.
    columns["counted"] = counted(counts[table[2]] - labels)
    # SemCor says nothing of the words within a name.
    judged = (parts >= 0) | ~(gold.named[table[0]] & gold.named[table[1] - 1])
    return finder.expressions.classifier.keys(columns)[judged], labels[judged]


def name_examples(
    finder: EnglishFinder, tokens: Tokens, gold: Gold, roles: Bools
) -> tuple[Ints, Bools]:
    """The features of the suspects that SemCor has a verdict on, and whether each is a name."""
    spans = finder.names.suspects(tokens, finder.hypotheses(tokens).spans)
    spans = spans[:, (gold.named | gold.sensed)[spans[0]]]
    labels = gold.named[spans[0]]
    persons = {start: end for (start, end), kind in gold.names.items() if kind == "person"}
    # SemCor often marks a name as unlisted although WordNet has just that place or person.
    for row, (start, end, spelling) in enumerate(spans.T.tolist()):
        listing, kind = (
            finder.names.listings[spelling] % Listing.COMMON,
            gold.names.get((start, end)),
        )
        famous = end - start > 1 or finder.names.habits[spelling] == Habit.FAMOUS
        if kind and listing and (famous if listing == Listing.PERSON else kind != "person"):
            labels[row] = False
        # It also takes a title for part of the name, as in "President Lee".
        if roles[spelling] and end < persons.get(start, 0):
            labels[row] = False
    return finder.names.classifier.keys(finder.names.columns(tokens, spans)), labels


def roles_of(finder: EnglishFinder, lexicon: WordNetLexicon) -> Bools:
    """Whether each spelling is usually a common word for a person."""
    synsets, spellings = lexicon.wordnet.synsets, finder.spellings
    roles = [
        one.count > 1 and one.cased.islower() and synsets[one.synset].lexname == "noun.person"
        for one, *_ in lexicon.wordnet.senses.values()
    ]
    weights = np.array(roles)[spellings.entries]
    return np.bincount(spellings.readings.rows, weights, len(spellings.readings)) > 0


def fitted(examples: Iterable[tuple[Ints, Bools]], strength: float) -> Arrays:
    features, labels = map(np.concatenate, zip(*examples))
    keys, counts = np.unique(features, return_counts=True)
    keys = keys[counts >= len(HIDDEN) * LEAST_COUNT]
    offsets = np.arange(0, features.size + 1, features.shape[1])
    cells = np.ones(features.size), KeyIndex(keys)(features.ravel()), offsets
    matrix = csr_array(cells, (len(labels), len(keys) + 1))[:, : len(keys)]
    weights = LogisticRegression(C=strength, fit_intercept=False, max_iter=500).fit(matrix, labels)
    return {"keys": keys, "weights": np.append(weights.coef_[0], 0).astype(np.float16)}


def fit(
    lexicon: WordNetLexicon, records: Sequence[Record], docs: Sequence[Doc], bare: Arrays
) -> Arrays:
    finder = wordnet_model("fast").finder
    assert isinstance(finder, EnglishFinder)
    gold, roles = Gold(Tokens(docs), records), roles_of(finder, lexicon)

    counts = lexicon.inventory.frames.sum(lexicon.counts)

    def views() -> Iterator[Tokens]:
        for hidden in HIDDEN:
            tokens = Tokens(docs, finder.attrs)
            yield finder.recased(tokens.changed(np.arange(len(tokens)), dict.fromkeys(hidden, 0)))

    by_entry = finder.expressions.parts, finder.expressions.present_day
    unfitted = {"keys": np.empty(0, np.uint32), "weights": np.zeros(1)}
    arrays = prefixed("expressions", unfitted | {"traits": traits_of(lexicon)})
    arrays |= prefixed("names", unfitted | bare)
    finder.expressions = ExpressionGuesser(arrays, *by_entry)
    finder.names = NameGuesser(under("names", finder.state()[1]), arrays, finder.spellings)
    examples = (expression_examples(finder, tokens, gold, counts) for tokens in views())
    arrays |= prefixed("expressions", fitted(examples, EXPRESSIONS_STRENGTH))
    finder.expressions = ExpressionGuesser(arrays, *by_entry)
    examples = (name_examples(finder, tokens, gold, roles) for tokens in views())
    return arrays | prefixed("names", fitted(examples, NAMES_STRENGTH))


def main(raw_text: Path) -> None:
    """raw_text: the folder of Wikipedia and Wikinews."""
    lexicon = WordNetLexicon(WordNet(open_corpus(fetch_corpus("wordnet"))))
    semcor = list(read_semcor(open_corpus(fetch_corpus("semcor"))))
    records = [one for one, whole, held in zip(semcor, *split_semcor(semcor)) if whole and not held]
    records += written_records() * WRITTEN_WEIGHT
    docs = list(spacy.load("en_core_web_sm").pipe((one.text for one in records), batch_size=4))
    paths = sorted(raw_text.glob("*.jsonl.gz"))
    bare = bare_habits(text for path in paths for _, text in read_documents(path, held_out=False))
    arrays = fit(lexicon, records, docs, bare)
    classifier.FILE.write_bytes(gzip.compress(save(arrays), mtime=0))


if __name__ == "__main__":
    run(main)
