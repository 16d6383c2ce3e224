"""Write what the other languages' sources say of some of SemCor, which calibrates their models.

The lexicon is made as theirs are, of a wordnet and Wiktionary's list: here the English ones.
"""

import gzip
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import spacy
from safetensors.numpy import save

from benchmarks.common import run
from recipes.english.notices import licence_notices
from recipes.english.semcor import read_semcor
from spacy_ds_wsd.config.blocks import resolve
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.home import home
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.keys import PARTS, entry_name, plain_key, split_key
from spacy_ds_wsd.lexicon.linked import LinkedLexicon
from spacy_ds_wsd.lexicon.word_lists import WordList
from spacy_ds_wsd.model.held_out import HeldOut
from spacy_ds_wsd.pipeline.languages import omw_lists, split_lists
from spacy_ds_wsd.predictors.panel import Panel
from spacy_ds_wsd.sources.base import Revision
from spacy_ds_wsd.training.labelled import Labelled
from spacy_ds_wsd.training.linked_model import HELD_OUT, SOURCES, linked_training
from spacy_ds_wsd.training.upstream import Upstream
from spacy_ds_wsd.views.encoder import OnnxEncoder
from spacy_ds_wsd.views.multilingual import MULTILINGUAL

# Every 23rd of the 186 documents in which all words are labelled.
DOCUMENTS = (0, 186, 23)


def english(
    wordnet: WordNet, lists: list[WordList], others: list[WordList], records: Sequence[Record]
) -> LinkedLexicon:
    """With only the synsets that the records' lemmas can have, which spares encoding the rest."""
    entries = {split_key(mark.labels[0])[:2] for record in records for mark in record.marks}
    ids = sorted({sense.synset for entry in entries for sense in wordnet.senses.get(entry, ())})
    words = {wordnet.synsets[at].name: wordnet.synsets[at].lemmas for at in ids}
    cut = (replace(one, words={k: v for k, v in one.words.items() if k in words}) for one in lists)
    return LinkedLexicon(wordnet, [WordList("WordNet", "eng", "wordnet", words), *cut], others)


def hold_out(lexicon: LinkedLexicon, records: Sequence[Record], encoder: OnnxEncoder) -> HeldOut:
    labelled = Labelled.gather(Upstream(spacy.blank("en"), None, ()).prepare(records, retag=False))
    inventory, synsets = lexicon.inventory, lexicon.wordnet.synsets
    by_key = {
        plain_key(s.key): s.synset for frame in lexicon.wordnet.senses.values() for s in frame
    }
    examples = []
    for row, mark in enumerate(labelled.marks):
        if (synset := by_key.get(plain_key(mark.labels[0]))) is None:
            continue
        # WordNet's counts include these documents, which would give their answers away.
        lexicon.counts[synset] = max(lexicon.counts[synset] - 1, 0)
        entry = inventory.index.get(entry_name(*split_key(mark.labels[0])[:2]))
        if entry is not None and synsets[synset].name in (frame := inventory.senses_of(entry)):
            examples.append((row, entry, frame.index(synsets[synset].name)))
    rows, entries, labels = np.transpose(examples)
    contexts = labelled.contexts(encoder).take(rows).with_lemmas(inventory, entries)
    training, arrays = linked_training(lexicon, encoder, home() / "vectors")
    sources = {n: one for n, one in resolve(SOURCES).items() if not isinstance(one, Revision)}
    panel = Panel([one.load(arrays.get(n) or one.fit(training)) for n, one in sources.items()])
    evidence = panel(contexts)
    # No example may move the weights, since they were chosen for other languages.
    moves_weights = np.zeros(len(rows), dtype=bool)
    weights = np.array([one.weight for one in sources.values()])
    return HeldOut(*evidence, labels, inventory.groups[entries], moves_weights, len(PARTS), weights)


def main() -> None:
    encoder = OnnxEncoder(MULTILINGUAL)
    encoder.download()
    wordnet = WordNet(open_corpus(fetch_corpus("wordnet")))
    records = list(islice(read_semcor(open_corpus(fetch_corpus("semcor"))), *DOCUMENTS))
    wiktionary, others = split_lists(omw_lists(wordnet), "en")
    held_out = hold_out(english(wordnet, wiktionary, others, records), records, encoder)
    with atomic_file(HELD_OUT) as draft:
        arrays = {name: np.ascontiguousarray(one) for name, one in held_out.to_arrays().items()}
        draft.write_bytes(gzip.compress(save(arrays), mtime=0))
    HELD_OUT.with_name("LICENSES.txt").write_text(licence_notices(), encoding="utf-8")
    print(f"{len(held_out)} examples")


if __name__ == "__main__":
    run(main)
