"""Making Docs look as they will when they reach the component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile, tee
from typing import Any, TypeVar

from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, LEMMA, POS, TAG
from spacy.language import Language
from spacy.tokens import Doc

from ..corpora.records import Record, Words
from ..views.tokens import STEM

T = TypeVar("T")

# A longer text passes through the pipeline in pieces, as a parser's memory grows with length.
PIECE_CHARS = 20_000
BATCH_CHARS = 20_000
BATCH_DOCS = 1000
# Factories whose output no view reads unless it asks for entities.
UNREAD = {"ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat"}


class Upstream:
    """The tokenizer and the components that come before the one called `name`.

    With no name, it is the whole pipeline. Frozen and disabled components count, since
    they will run when the pipeline is used.
    """

    def __init__(self, nlp: Language, name: str | None, attrs: Sequence[int]) -> None:
        self.nlp = nlp
        self.attrs = {LEMMA if attr == STEM else attr for attr in attrs}
        if name is None:
            self.names = nlp.pipe_names
            return
        earlier = list(takewhile(lambda other: other != name, nlp.component_names))
        # Trained pipelines carry a disabled spare for the parser's sentences.
        earlier = [one for one in earlier if one != "senter" or one not in nlp.disabled]
        if not self.attrs & {ENT_IOB, ENT_TYPE}:
            while earlier and nlp.get_pipe_meta(earlier[-1]).factory in UNREAD:
                earlier.pop()
        self.names = earlier

    def run(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        components: list[Any] = [self.nlp.get_pipe(name) for name in self.names]
        for batch in batches(docs, lambda doc: 5 * len(doc)):
            for one in components:
                batch = list(one.pipe(batch) if hasattr(one, "pipe") else map(one, batch))
            yield from batch

    def read(self, texts: Iterable[str]) -> Iterator[Doc]:
        """One Doc for each text, of any length."""
        counted, uncut = tee(map(pieces_of, texts))
        docs = self.run(self.nlp.tokenizer(piece) for pieces in uncut for piece in pieces)
        for pieces in counted:
            parts = [next(docs) for _ in pieces]
            yield parts[0] if len(parts) == 1 else Doc.from_docs(parts, ensure_whitespace=False)

    def prepare(self, records: Iterable[Record], *, retag: bool) -> Iterator[Record]:
        """Give each record its `doc`.

        Without `retag`, the data's own tokens and annotations stay, and the pipeline adds only
        what the data lacks.
        """
        for batch in batches(records, lambda record: len(record.text)):
            docs = [None if retag else self._own_doc(record) for record in batch]
            raw = self.read(record.text for record, doc in zip(batch, docs) if doc is None)
            self._complete([doc for doc in docs if doc is not None])
            for record, doc in zip(batch, docs):
                ready = next(raw) if doc is None else doc
                yield replace(record, doc=ready, words=None)

    def _own_doc(self, record: Record) -> Doc | None:
        if record.doc is not None:
            return Doc(self.nlp.vocab).from_bytes(record.doc.to_bytes(exclude=["user_data"]))
        words: Words | None = record.words
        if words is None:
            return None
        return Doc(
            self.nlp.vocab,
            words=words.words,
            spaces=words.spaces,
            tags=words.tags,
            pos=words.pos,
            lemmas=words.lemmas,
        )

    def _complete(self, docs: list[Doc]) -> None:
        wanted = [attr for attr in (TAG, POS, LEMMA, DEP) if attr in self.attrs and self.names]
        lacking = [(doc, [a for a in wanted if not doc.has_annotation(a)]) for doc in docs]
        lacking = [(doc, attrs) for doc, attrs in lacking if attrs]
        bare = (
            Doc(doc.vocab, [token.text for token in doc], [bool(t.whitespace_) for t in doc])
            for doc, _ in lacking
        )
        for (doc, attrs), done in zip(lacking, self.run(bare)):
            attrs = [attr for attr in attrs if done.has_annotation(attr)]
            if attrs and len(done) == len(doc):
                columns = [*attrs, HEAD] if DEP in attrs else attrs
                doc.from_array(columns, done.to_array(columns))  # type: ignore[arg-type]


def batches(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """Runs of items that hold about `BATCH_CHARS` characters, which keeps memory flat."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= BATCH_CHARS or len(batch) >= BATCH_DOCS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def pieces_of(text: str, size: int | None = None) -> list[str]:
    """Cut after a line, a sentence or a word, whichever the second half of a piece offers."""
    pieces, start, size = [], 0, size or PIECE_CHARS
    while len(text) - start > size:
        low, high = start + size // 2, start + size
        marks = ((text.rfind(mark, low, high), mark) for mark in ("\n", ". ", "。", " "))
        end = next((at + len(mark) for at, mark in marks if at >= 0), high)
        pieces.append(text[start:end])
        start = end
    return [*pieces, text[start:]]
