"""Reading labels from spaCy's `Example`s, and refusing the set-ups that would lose them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from spacy.attrs import TAG
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..corpora.records import Mark, Record
from ..errors import ConfigError
from .upstream import Upstream

# With this many tokens, a working tagger uses more than one tag.
ENOUGH_TOKENS = 30


def gold_marks(example: Example, spans_key: str) -> list[Mark]:
    """The reference's labels, at character offsets of the predicted Doc.

    spaCy's own span alignment would drop spans smaller than a token, and second senses.
    """
    spans = example.reference.spans.get(spans_key, [])
    same_text = bool(spans) and example.reference.text == example.predicted.text
    marks: dict[tuple[int, int], Mark] = {}
    for span in spans:
        place = (span.start_char, span.end_char) if same_text else _aligned(example, span)
        earlier = marks[place].labels if place in marks else ()
        labels = tuple(dict.fromkeys(filter(None, (*earlier, span.label_))))
        pos = span[0].pos_ if len(span) == 1 else ""
        marks[place] = Mark(place[0], place[1], labels, span.id_ or None, pos or None)
    return list(marks.values())


def _aligned(example: Example, span: Span) -> tuple[int, int]:
    indices = example.alignment.y2x[span.start : span.end]
    if not len(indices):
        return 0, 0
    covered = example.predicted[int(indices.min()) : int(indices.max()) + 1]
    return covered.start_char, covered.end_char


def is_placeholder(examples: Sequence[Example]) -> bool:
    """Whether this is the dummy that `nlp.initialize()` and `spacy assemble` pass."""
    return len(examples) == 1 and examples[0].text.split() == ["x", "y", "z"]


def example_records(
    examples: Sequence[Example], spans_key: str, upstream: Upstream | None
) -> Iterator[Record]:
    marked = [
        (number, example, marks)
        for number, example in enumerate(examples, 1)
        if (marks := gold_marks(example, spans_key))
    ]
    docs: Iterable[Doc] = (example.predicted for _, example, _ in marked)
    if upstream is not None and upstream.names:
        docs = upstream.run(doc.copy() for doc in docs)
    for (number, example, marks), doc in zip(marked, docs):
        yield Record(example.text, marks, place=f"example {number}", doc=doc)


def check_training_config(nlp: Language) -> None:
    config = nlp.config.interpolate()
    if config["training"].get("max_epochs") == -1:
        raise ConfigError(
            "With training.max_epochs = -1, ds_wsd would be fitted on the first 100 examples "
            "only. Set max_epochs = 0 and max_steps = 1."
        )
    if not any(config["training"].get(limit) for limit in ("max_steps", "max_epochs", "patience")):
        raise ConfigError(
            "With training.max_steps = 0, and no other limit, training would never stop. ds_wsd "
            "is fitted before the first step: set max_steps = 1."
        )
    corpus = config["corpora"].get("train", {})
    if corpus.get("gold_preproc") or corpus.get("max_length"):
        raise ConfigError(
            "Splitting documents loses their sense labels. In [corpora.train], set "
            "gold_preproc = false and max_length = 0."
        )


def check_tags(docs: Sequence[Doc], upstream: Upstream) -> None:
    if "tagger" not in {upstream.nlp.get_pipe_meta(name).factory for name in upstream.names}:
        return
    tags: Counter[int] = Counter()
    for doc in docs[:100]:
        tags.update(doc.count_by(TAG))
    if tags.total() >= ENOUGH_TOKENS and len(tags) == 1:
        raise ConfigError(
            "The tagger gives every token the same tag. Source it together with its tok2vec, "
            "and freeze both. `nlp.initialize()` resets a trained tagger: call "
            '`nlp.get_pipe("ds_wsd").initialize(get_examples, nlp=nlp)` instead.'
        )
