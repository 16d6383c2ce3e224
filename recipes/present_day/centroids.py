"""A vector for each present-day sense, in the space of a network that was trained without it.

As in a user's glossary, the vector points from the word's usual context to the centroid of the
sense's examples. The usual context is the word in sentences that were written for other words.
"""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import spacy
from scipy.special import logsumexp, softmax

from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.keys import split_entry
from spacy_ds_wsd.model.model import Model
from spacy_ds_wsd.predictors.vectors import SenseVectors
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.tokens import Tokens

from . import corpus
from .lexicon_files import USES, WrittenSense

BACKGROUND = 16  # sentences
# A sense's score is a weighted sum of these terms. `tuning.py` fits the weights.
TERMS = (
    "pull",  # how far the context has moved towards the centroid, in standard deviations
    "distance",  # how far the centroid is
    "rival",  # the score of the WordNet senses that the examples would otherwise get
    "gap",  # how much better those suit the examples than the usual context
    "level",  # how well they suit the usual context
    "count",  # the log of the word's labels in SemCor: a common word seldom has a new sense
    *USES,
)
# How much the frequencies of WordNet's senses count beside a network's scores.
PRIOR_WEIGHT = 0.25

Example = tuple[str, int, int]


@cache
def written_examples() -> dict[str, list[Example]]:
    """The sentences of `corpus/`, by part of speech."""
    examples, part = defaultdict(list), ""
    for path in sorted(corpus.FOLDER.glob("*.txt")):
        for line in map(str.strip, path.read_text("utf-8-sig").split("\n")):
            if header := corpus.HEADER.fullmatch(line):
                part = header[2]
            elif found := corpus.SENTENCE.fullmatch(line):
                example = "".join(found.groups()[1:]), len(found[2]), len(found[2] + found[3])
                examples[part].append(example)
    return examples


@cache
def wordnet() -> WordNet:
    return WordNet(open_corpus(fetch_corpus("wordnet")))


def background(senses: Sequence[WrittenSense]) -> list[Example]:
    """An entry's word, in place of other words of its part of speech."""
    rng, examples = random.Random(senses[0].entry), []
    forms = [text[start:end] for sense in senses for text, start, end in sense.examples]
    for text, start, end in rng.sample(written_examples()[senses[0].part], BACKGROUND):
        word = rng.choice(forms)
        examples.append((text[:start] + word + text[end:], start, start + len(word)))
    return examples


def contexts_of(model: Model, examples: Sequence[Example]) -> Contexts:
    texts = list(dict.fromkeys(text for text, *_ in examples))
    docs, rows = list(spacy.blank("en").tokenizer.pipe(texts)), dict(zip(texts, range(len(texts))))
    spans = [docs[rows[text]].char_span(*at, alignment_mode="expand") for text, *at in examples]
    tokens, homes = Tokens(docs), np.array([rows[text] for text, *_ in examples])
    starts, ends = tokens.positions(homes, np.array([(one.start, one.end) for one in spans]).T)
    return Contexts(tokens, starts, ends, 0 * homes, model.ensemble.inventory)


def queries_of(model: Model, network: SenseVectors, examples: Sequence[Example]) -> Floats:
    return network.queries(contexts_of(model, examples))


def terms_of(
    model: Model, name: str, entries: Mapping[str, Sequence[WrittenSense]]
) -> dict[WrittenSense, Floats]:
    """Each sense's (1 + terms, width + 1): a fixed part and then its terms, as a vector and a bias.

    model: of WordNet alone. name: the network's.
    """
    ensemble, inventory = model.ensemble, model.ensemble.inventory
    network = ensemble.predictors[list(ensemble.sources).index(name)]
    assert isinstance(network, SenseVectors) and network.rows is not None
    groups = [
        group
        for senses in entries.values()
        for group in (background(senses), *(sense.examples for sense in senses))
    ]
    queries = queries_of(model, network, [example for group in groups for example in group])
    parts = iter(np.split(queries, Ragged(np.array([*map(len, groups)])).offsets[1:-1]))
    terms = {}
    for entry, senses in entries.items():
        listed = (
            inventory.frames.row(inventory.index[entry]) if entry in inventory.index else slice(0)
        )
        vectors = network.vectors[network.rows[listed]] * network.scales
        prior = PRIOR_WEIGHT * ensemble.arrays["sources/frequency/scores"][listed]
        usual = next(parts)
        count = sum(one.count for one in wordnet().senses.get(split_entry(entry), ()))
        for sense, examples in zip(senses, parts):
            terms[sense] = table = _centroid_terms(sense, examples, usual)
            table[1 + TERMS.index("count"), -1] = np.log1p(count)
            if sense.listed:
                table[0, :-1] = vectors[inventory.senses[listed].index(sense.synset)]
            elif len(vectors):
                scores = examples @ vectors.T + prior
                rival = softmax(scores, axis=1).mean(axis=0) @ vectors
                level = logsumexp(usual @ vectors.T + prior, axis=1).mean()
                table[3] = *rival, -rival @ usual.mean(axis=0)
                table[[0, 4, 5], -1] = level, logsumexp(scores, axis=1).mean() - level, level
    return terms


def _centroid_terms(sense: WrittenSense, examples: Floats, usual: Floats) -> Floats:
    centre = usual.mean(axis=0)
    table = np.zeros((1 + len(TERMS), len(centre) + 1))
    step, spread = examples.mean(axis=0) - centre, np.sqrt(usual.var(axis=0).mean())
    direction = step / np.linalg.norm(step) / spread
    table[1] = *direction, -direction @ centre
    table[2, -1] = np.linalg.norm(step) / spread / np.sqrt(len(centre))
    table[1 + TERMS.index(sense.use), -1] = 1
    return table
