"""Keeping the words of a user's texts out of a saved pipeline.

spaCy saves every string that its vocabulary has met. `spacy train`, and any code that makes
`Example`s, puts the training text there before a component sees it, and a component cannot take
strings out or change what the vocabulary writes. So a pipeline in which `ds_wsd` was fitted gets
its own `to_disk` and `to_bytes`, which write only the strings that it needs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.strings import StringStore
from spacy.vocab import Vocab
from srsly import msgpack_dumps, msgpack_loads  # type: ignore[attr-defined]


@dataclass(frozen=True)
class OwnStrings:
    """What a pipeline came with: its first `count` strings, less the `words` that it had met.

    Those are added again whenever it meets them.
    """

    count: int
    words: frozenset[int]

    @classmethod
    def of(cls, vocab: Vocab) -> "OwnStrings":
        return cls(len(vocab.strings), frozenset(lexeme.orth for lexeme in vocab))

    def needed(self, nlp: Language) -> StringStore:
        vocab = nlp.vocab
        met = {
            text
            for one in map(vocab.__getitem__, self.words)
            for text in (one.orth_, one.lower_, one.norm_, one.prefix_, one.suffix_, one.shape_)
        }
        own = [text for text in islice(vocab.strings, self.count) if text not in met]
        labels = [label for _, part in nlp.components for label in getattr(part, "labels", ())]
        with_vectors = [vocab.strings[key] for key in vocab.vectors.key2row if key in vocab.strings]
        return StringStore([*own, *filter(str.__instancecheck__, labels), *with_vectors])


def save_only(own: OwnStrings, nlp: Language) -> None:
    vars(nlp).update(to_disk=partial(_to_disk, own, nlp), to_bytes=partial(_to_bytes, own, nlp))


def _to_disk(
    own: OwnStrings, nlp: Language, path: str | Path, *, exclude: Iterable[str] = ()
) -> None:
    exclude = list(exclude)
    type(nlp).to_disk(nlp, path, exclude=[*exclude, "strings"])
    if not {"vocab", "strings"}.intersection(exclude):
        own.needed(nlp).to_disk(Path(path, "vocab", "strings.json"))


def _to_bytes(own: OwnStrings, nlp: Language, *, exclude: Iterable[str] = ()) -> bytes:
    exclude = list(exclude)
    parts = msgpack_loads(type(nlp).to_bytes(nlp, exclude=[*exclude, "strings"]))
    if not {"vocab", "strings"}.intersection(exclude):
        strings = {"strings": own.needed(nlp).to_bytes()}
        parts["vocab"] = msgpack_dumps(msgpack_loads(parts["vocab"]) | strings)
    return msgpack_dumps(parts)
