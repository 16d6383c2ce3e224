"""Fit one vector a word, so that a sentence's sum points where MiniLM's vector of it does.

Each starts as MiniLM's vector of the word alone, weighted by rarity (Arora et al. 2017). Ridge
regression on whole sentences corrects it, and principal components shorten it.
"""

import gzip
import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, cg

from benchmarks.common import run
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.learn.linear import unit
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.inflection import IRREGULAR
from spacy_ds_wsd.lexicon.keys import entry_name
from spacy_ds_wsd.views import static_vectors
from spacy_ds_wsd.views.encoder import OnnxEncoder
from spacy_ds_wsd.views.word_pieces import pieces_of, plain_words

from ..english.forms import Forms
from .texts import all_sentences, varied, whole_words

# Chosen on the pools of the glossary benchmark.
WIDTH, RARITY, PENALTY, WHITENING = 256, 1e-3, 1.0, 0.15
LEVELS = 3.0  # for each standard deviation of a vector's values
MAX_PIECES, STEPS = 64, 8
NOTICES = """\
The vectors are fitted to imitate sentence-transformers/all-MiniLM-L6-v2, whose word pieces they
use (Apache License 2.0, https://www.apache.org/licenses/LICENSE-2.0). They were fitted on text by
the contributors to Wikipedia (CC BY-SA 3.0) and Wikinews (CC BY 2.5), and on the glosses of
WordNet 3.0. They hold none of that text. The irregular forms are WordNet's. Its licence follows.

"""


def main(text: Path, work: Path = Path("corpus", "static-vectors")) -> None:
    """text: the folder of wikipedia.jsonl.gz and wikinews.jsonl.gz. A second run resumes."""
    encoder = OnnxEncoder(file="onnx/model_quantized.onnx")
    encoder.download()
    ids = json.loads(encoder.paths(download=False)[1].read_text("utf-8"))["model"]["vocab"]
    root = open_corpus(fetch_corpus("wordnet"))
    wordnet = WordNet(root)
    sentences = all_sentences(text, wordnet)
    counts = Counter(word for sentence in sentences for word in plain_words(sentence))
    pieces = [piece for piece in ids if re.fullmatch(r"(##)?[a-z0-9]+", piece)]
    words = whole_words(counts, ids)
    sentences = varied(sentences, {*pieces, *words})

    def encoded(name: str, texts: Sequence[str]) -> Floats:
        if not (path := work / f"{name}.npy").exists():
            split = encoder.network.split
            rows = [[ids[one]] if name == "pieces" else split(one)[:MAX_PIECES] for one in texts]
            means = np.zeros((len(rows), encoder.network.width), dtype=np.float16)
            for index, states in encoder.encode(rows):
                means[index] = states.mean(axis=0)
            with atomic_file(path) as draft:
                np.save(draft, means)
        return unit(np.load(path).astype(np.float32))

    alone = np.vstack([encoded("pieces", pieces), encoded("words", words)])
    vocabulary = {word: row for row, word in enumerate([*pieces, *words])}
    frequencies = np.array(list(counts.values())) @ (_bags(list(counts), vocabulary) > 0)
    weights = RARITY / (RARITY + (frequencies + 2) / frequencies.sum())
    bags = _bags(sentences, vocabulary) @ diags_array(weights.astype(np.float32))
    vectors = _fitted(bags, _centred(alone), _centred(encoded("sentences", sentences)))
    _write(list(vocabulary), _shortened(vectors, bags) * weights[:, None])
    irregular = {entry_name(*entry): forms for entry, forms in Forms(wordnet).irregular.items()}
    _pack(IRREGULAR, json.dumps(irregular, separators=(",", ":")).encode())
    licence = (root / "LICENSE").read_text(encoding="utf-8")
    (static_vectors.FOLDER / "LICENSES.txt").write_text(NOTICES + licence, encoding="utf-8")


def _centred(vectors: Floats) -> Floats:
    return unit(vectors - vectors.mean(axis=0))


def _bags(texts: Sequence[str], vocabulary: dict[str, int]) -> Any:
    """A sparse (texts, vocabulary) matrix that sums vectors as tagging does."""
    cells = [
        (len(rows) ** -0.5, index, row)
        for index, text in enumerate(texts)
        for rows in (pieces_of(word, vocabulary) for word in plain_words(text))
        for row in rows
    ]
    values, *places = zip(*cells)
    return csr_array((np.float32(values), places), shape=(len(texts), len(vocabulary)))


def _fitted(bags: Any, start: Floats, targets: Floats) -> Floats:
    """Ridge regression around `start`, by preconditioned conjugate gradients."""
    rows = csr_array(diags_array(1 / (np.linalg.norm(bags @ start, axis=1) + 1e-3)) @ bags)
    columns, diagonal = rows.T.tocsr(), (rows * rows).sum(axis=0)[:, None] + PENALTY

    def operator(apply: Any) -> LinearOperator:
        def on_flat(flat: Floats) -> Floats:
            return apply(flat.reshape(start.shape)).ravel()

        return LinearOperator((start.size, start.size), on_flat, dtype=np.float32)

    normal = operator(lambda change: columns @ (rows @ change) + PENALTY * change)
    errors = (columns @ (targets - rows @ start)).ravel()
    change, _ = cg(normal, errors, maxiter=STEPS, M=operator(lambda one: one / diagonal))
    return start + change.reshape(start.shape)


def _shortened(vectors: Floats, bags: Any) -> Floats:
    """Onto the sentences' principal axes, with the strongest toned down a little."""
    sentences = unit(bags @ vectors)
    strengths, axes = np.linalg.eigh(sentences.T @ sentences)
    strengths = strengths[::-1][:WIDTH] / strengths[-WIDTH]
    return vectors @ axes[:, ::-1][:, :WIDTH] * strengths**-WHITENING


def _write(words: Sequence[str], vectors: Floats) -> None:
    scales = np.sqrt((vectors**2).mean(axis=1)) / LEVELS
    steps = np.rint(vectors / scales[:, None]).clip(-127, 127).astype(np.int8)
    scales = (scales / np.median(scales)).astype(np.float16)
    _pack(static_vectors.WORDS, "\n".join(words).encode())
    _pack(static_vectors.ARRAYS, save({"vectors": steps, "scales": scales}))


def _pack(path: Path, content: bytes) -> None:
    with atomic_file(path) as draft:
        draft.write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    run(main)
