"""The tools that ours is measured against. Each goes from `Doc`s to annotated `Doc`s."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, Token

Example = tuple[Span, str, str]  # a target, its lemma and its sense

Token.set_extension("peer_sense", default=None, force=True)


class PerWordPeer:
    """Finds the forms that it was trained on, and asks their lemma's classifier."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.lemmas = {span[0].lower: lemma for span, lemma, _ in examples}
        by_lemma = defaultdict(list)
        for span, lemma, sense in examples:
            by_lemma[lemma].append((span[0], sense))
        self.classifiers = {}
        for lemma, pairs in by_lemma.items():
            tokens, senses = zip(*pairs)
            self.classifiers[lemma] = self.classifier().fit(self.inputs(tokens), senses)

    def classifier(self) -> Any:
        raise NotImplementedError

    def inputs(self, tokens: Sequence[Token]) -> Any:
        raise NotImplementedError

    def pipe(self, docs: Sequence[Doc]) -> Iterable[Doc]:
        by_lemma = defaultdict(list)
        for doc in docs:
            doc.spans["senses"] = []
            for token in doc:
                if lemma := self.lemmas.get(token.lower):
                    by_lemma[lemma].append(token)
        for lemma, tokens in by_lemma.items():
            for token, sense in zip(tokens, self.classifiers[lemma].predict(self.inputs(tokens))):
                _annotate(token.doc[token.i : token.i + 1], str(sense))
        return docs


class ScikitLearn(PerWordPeer):
    """The paper's five views as strings, `DictVectorizer` and `LinearSVC`."""

    def classifier(self) -> Any:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import FunctionTransformer
        from sklearn.svm import LinearSVC

        narrow = FunctionTransformer(_with_32_bit_indices)
        return make_pipeline(DictVectorizer(), narrow, LinearSVC(C=0.1))

    def inputs(self, tokens: Sequence[Token]) -> list[dict[str, int]]:
        return [dict.fromkeys(_features(token), 1) for token in tokens]


class WordsOnly(ScikitLearn):
    """A leaner one: the words within 20 tokens, and of the two neighbours by side."""

    def inputs(self, tokens: Sequence[Token]) -> list[dict[str, int]]:
        rows = []
        for token in tokens:
            doc, at = token.doc, token.i
            words = [one.lower_ for one in doc[max(at - 20, 0) : at + 21]]
            sides = [f"{i - at}={doc[i].lower_}" for i in (at - 1, at + 1) if 0 <= i < len(doc)]
            rows.append(dict.fromkeys(words + sides, 1))
        return rows


class NearestCentroid(PerWordPeer):
    """On the same encoder's vector of the target."""

    def classifier(self) -> Any:
        from sklearn import neighbors

        return neighbors.NearestCentroid()

    def inputs(self, tokens: Sequence[Token]) -> np.ndarray:
        from spacy_ds_wsd.lexicon.inventory import Inventory
        from spacy_ds_wsd.views.contexts import Contexts
        from spacy_ds_wsd.views.encoder import OnnxEncoder
        from spacy_ds_wsd.views.tokens import Tokens

        docs = {id(token.doc): token.doc for token in tokens}
        numbers = dict(zip(docs, range(len(docs))))
        batch = Tokens(list(docs.values()))
        starts = batch.positions(*np.array([(numbers[id(one.doc)], one.i) for one in tokens]).T)
        contexts = Contexts(batch, starts, starts + 1, starts * 0, Inventory.from_senses({}))
        return OnnxEncoder(threads=1)(contexts)[:, 0]


class Lesk:
    """NLTK's, on each sentence. It is handed its targets, in `doc.spans["targets"]`."""

    def pipe(self, docs: Sequence[Doc]) -> Iterable[Doc]:
        from nltk.wsd import lesk

        for doc in docs:
            doc.spans["senses"] = []
            words = [token.text for token in doc]
            for span in doc.spans["targets"]:
                if synset := lesk(words, span.id_, span.label_):
                    _annotate(span, synset.name())
        return docs


def _features(token: Token) -> Iterator[str]:
    first = max(token.i - 50, 0)
    window = token.doc[first : token.i + 51]
    at, words = token.i - first, [one.lower_ for one in window]
    yield from (f"topic={word}" for word in words[:at] + words[at + 1 :])
    low = max(at - 3, 0)
    padding = [""] * (3 - at + low)
    tags = [one.tag_ for one in window[low : at + 4]]
    for kind, values in ("word", words[low : at + 4]), ("tag", tags):
        values = [*padding, *values, "", "", ""]
        for offset in (-3, -2, -1, 1, 2, 3):
            yield f"{kind}{offset}={values[3 + offset]}"
        for size in (1, 2, 3):
            for left in range(size + 1):
                yield f"{kind}s{left}={' '.join(values[3 - left : 4 - left + size])}"


def _with_32_bit_indices(matrix: Any) -> Any:
    matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    return matrix


def _annotate(span: Span, sense: str) -> None:
    span[0]._.peer_sense = sense
    span.doc.spans["senses"].append(Span(span.doc, span.start, span.end, sense))
