"""Choose how much each term of a present-day sense's score counts, and write `weights.json`.

This is a conditional logit on labelled words of development text. `mentions.jsonl` has
model-labelled words of the lexicon, each with the lexicon's senses that it has: none means another
of WordNet's. SemCor stands for everyday text, and single sentences for text with little of a field
to go by.
"""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize

from benchmarks.common import run
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.evidence.arrays import Bools, Floats
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.finders.base import Finder
from spacy_ds_wsd.lexicon.keys import split_key
from spacy_ds_wsd.pipeline.bundled import bundled_model, wordnet_model
from spacy_ds_wsd.sources.wordnet.frequency import Fields

from ..english.semcor import read_semcor
from ..english.texts import split_semcor
from .build import NETWORKS, WEIGHTS, boost_of, by_entry, kind_of
from .centroids import TERMS, contexts_of, terms_of, wordnet
from .lexicon_files import WrittenSense, read_senses
from .real_text import labelled_texts

HERE = Path(__file__).parent
BENCHMARKS = HERE.parent.parent / "benchmarks" / "all_words"
KINDS, PENALTY = ("new", "listed"), 0.5
# Half of the single sentences have a new sense, however rare that is, so they count for less.
SENTENCE_COUNT = 0.4


def sentences(senses: Sequence[WrittenSense]) -> list[dict[str, Any]]:
    """Labelled alike: a sense's last example, and one of WordNet's for the same word."""
    database, labels = wordnet(), []
    for sense in random.Random(0).sample(
        [one for one in senses if not one.listed], len(senses) // 2
    ):
        lemma, word = sense.entry[:-2], re.compile(rf"\b{re.escape(sense.word)}\b")
        others = [
            ((text, *found.span()), synset.name)
            for synset in (
                database.synsets[one.synset] for one in database.senses.get((lemma, sense.part), ())
            )
            for text in synset.examples
            if (found := word.search(text))
        ]
        for example, name in ((sense.examples[-1], sense.synset), others[0]) if others else ():
            place = dict(zip(("text", "start", "end"), example))
            about = {"lemma": lemma, "pos": sense.part, "senses": [name], "count": SENTENCE_COUNT}
            labels.append(place | about)
    return labels


def running_text(finder: Finder, real_text: Path, text: Path) -> list[dict[str, Any]]:
    """The mentions, the benchmarks' development words, and the words of held-out SemCor."""
    labels = list(map(json.loads, (HERE / "mentions.jsonl").read_text("utf-8").splitlines()))
    for name in ("real-text", "present-day"):
        for one in map(json.loads, (BENCHMARKS / f"{name}.jsonl").read_text("utf-8").splitlines()):
            added = [sense.partition(":")[2] for sense in one.get("present_day", ())]
            if one["split"] == "dev" and (senses := [*map(finder.sense_name, one["keys"]), *added]):
                labels.append(one | {"senses": senses})
    texts = labelled_texts(labels, "dev", real_text, text)
    labels = [one | {"text": texts[one["url"]]} for one in labels]
    semcor = list(read_semcor(open_corpus(fetch_corpus("semcor"))))
    for record in compress(semcor, split_semcor(semcor)[1]):
        for mark in record.marks:
            place = {"text": record.text, "start": mark.start, "end": mark.end}
            lemma, part, _ = split_key(mark.labels[0])
            senses = [*map(finder.sense_name, mark.labels)]
            labels.append({**place, "lemma": lemma, "pos": part, "senses": senses})
    return labels


def fitted(frames: Ragged, fixed: Floats, features: Floats, right: Bools, counts: Floats) -> Floats:
    """counts: what each mention counts for."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        probs = frames.softmax(fixed + features @ weights)
        total = frames.sum(probs * right)
        errors = (probs - probs * right / frames.spread(total)) * frames.spread(counts)
        slope = features.T @ errors + PENALTY * weights
        return PENALTY * weights @ weights / 2 - counts @ np.log(total), slope

    weights = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
    best = frames.starts + frames.argmax(fixed + features @ weights)
    print(f"{right[best].mean():.1%} of {len(frames)} mentions are right")
    return weights.round(2)


def main(real_text: Path, text: Path) -> None:
    """The folders of the real text and of Wikipedia. Build the lexicon before this, and after."""
    every = read_senses()
    entries = by_entry([replace(one, examples=one.examples[:-1]) for one in every])
    model, plain = bundled_model("accurate"), wordnet_model("accurate")
    labels = running_text(plain.finder, real_text, text) + sentences(every)
    labels = [one for one in labels if f"{one['lemma']}.{one['pos']}" in entries]
    names = [f"{one['lemma']}.{one['pos']}" for one in labels]
    inventory, arrays = model.ensemble.inventory, model.ensemble.arrays
    contexts = contexts_of(model, [(one["text"], one["start"], one["end"]) for one in labels])
    contexts = contexts.with_lemmas(inventory, np.array([inventory.index[one] for one in names]))
    frames, groups = contexts.frames, inventory.groups[contexts.lemmas]
    cells = [(row, inventory.senses[sense]) for row, sense in zip(frames.rows, contexts.senses)]
    senses = [
        next((one for one in entries[names[row]] if one.synset == name), None)
        for row, name in cells
    ]
    right = np.array(
        [
            name in labels[row]["senses"] if labels[row]["senses"] else sense is None
            for (row, name), sense in zip(cells, senses)
        ]
    )
    kept, flat = frames.take(np.flatnonzero(frames.max(right)))
    counts = np.array([one.get("count", 1) for one in labels])[frames.max(right)]
    fields = Fields({k.rpartition("/")[2]: v for k, v in arrays.items() if "/frequency/" in k})
    in_field, boosts = fields.of_senses(contexts), list(WEIGHTS["boosts"])
    frequency, collocations, *networks = model.ensemble.predictors
    prior = frequency.score(contexts).values - fields(contexts)
    # `fast` has the first network. In `accurate`, the second is fitted beside it.
    weights, earlier = {}, np.zeros(frames.total)
    for name, network, owner in zip(NETWORKS, networks, ("fast", "accurate")):
        trust = frames.spread(bundled_model(owner).ensemble.arrays["learned/trust"][groups].T)
        terms = terms_of(plain, name, {one: entries[one] for one in names})
        queries = np.pad(network.queries(contexts), ((0, 0), (0, 1)), constant_values=1)
        support = network.support(contexts, queries[:, :-1])
        features = np.zeros((frames.total, len(KINDS), len(TERMS)))
        boosted = np.zeros((frames.total, len(boosts)))
        for cell, sense in ((cell, sense) for cell, sense in enumerate(senses) if sense):
            support[cell], *values = terms[sense] @ queries[frames.rows[cell]]
            features[cell, KINDS.index(kind_of(sense))] = values
            boosted[cell, boosts.index(boost_of(sense))] = in_field[cell]
        features = features.reshape(frames.total, -1)
        fixed = trust[0] * prior + trust[1] * collocations.score(contexts).values
        fixed += trust[-1] * support + trust[2] * earlier
        table = np.hstack([trust[-1, :, None] * features, boosted])
        if weights:
            fixed, table = fixed + boosted @ [*weights["boosts"].values()], table[:, : -len(boosts)]
        own, rest = np.split(
            fitted(kept, fixed[flat], table[flat], right[flat], counts), [features.shape[1]]
        )
        weights.setdefault("boosts", dict(zip(boosts, rest.tolist())))
        weights[name] = dict(zip(KINDS, own.reshape(len(KINDS), -1).tolist()))
        earlier = support + features @ own
    (HERE / "weights.json").write_text(json.dumps(weights) + "\n", "utf-8")


if __name__ == "__main__":
    run(main)
