"""The spaCy component."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakSet

import spacy
from spacy.attrs import IDX, TAG
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, Token
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from srsly import msgpack_dumps, msgpack_loads  # type: ignore[attr-defined]

from ..asking.questions import Ask
from ..config.blocks import checked_sources, rebuild
from ..corpora.inventory import read_inventory
from ..corpora.reading import read_texts
from ..corpora.records import Record, reviewed
from ..errors import ConfigError, ModelError, WsdWarning
from ..lexicon.glossary import Term
from ..model import storage
from ..model.adapters import as_combiner, as_encoder
from ..model.combiners import Combiner
from ..model.ensemble import Policy
from ..model.explanation import Explainer, Explanation
from ..model.model import Model
from ..model.tagged_batch import TaggedBatch
from ..sources.base import Source
from ..training.examples import check_training_config, example_records, is_placeholder
from ..training.inheriting import still_needed, terms_of
from ..training.settings import TrainingSettings, train_model, upstream_of
from ..views.contexts import Encoder
from . import finding
from .annotation import annotate
from .bundled import bundled_model, check_model_name
from .consulting import Consultant, Consulting, with_tally
from .extensions import register_extensions
from .finding import Chain, in_words
from .languages import language_model
from .meanings import with_meaning
from .private_strings import OwnStrings, save_only
from .scorer import score_senses
from .unsaved import was_saved_with_ask


class SenseDisambiguator(Pipe):
    """Gives each target a sense and a mass function. docs/api.md lists the settings."""

    _alive: ClassVar["WeakSet[SenseDisambiguator]"] = WeakSet()

    def __init__(
        self,
        vocab: Vocab,
        name: str = "ds_wsd",
        *,
        sources: str | Mapping[str, Source],
        combiner: Combiner,
        encoder: Encoder | None,
        coverage: float,
        min_confidence: float,
        cascade: float | None,
        wordnet: bool,
        spans_key: str,
        folds: int,
        seed: int,
        model: str = "fast",
        closed: bool = False,
        ask: Ask | None = None,
        ask_below: float = 0.7,
    ) -> None:
        if not 0 < coverage < 1:
            raise ConfigError(f"`coverage` must lie between 0 and 1, not {coverage}.")
        shares = {"min_confidence": min_confidence, "cascade": cascade or 0, "ask_below": ask_below}
        for setting, value in shares.items():
            if not 0 <= value <= 1:
                raise ConfigError(f"`{setting}` must be from 0 to 1, not {value}.")
        check_model_name(model, vocab.lang)
        register_extensions()
        self.vocab, self.name = vocab, name
        sources = sources if isinstance(sources, str) else checked_sources(sources)
        self.settings = TrainingSettings(sources, as_encoder(encoder), folds, seed, spans_key)
        self.combiner, self.coverage, self.cascade = as_combiner(combiner), coverage, cascade
        self.min_confidence, self.wordnet, self.spans_key = min_confidence, wordnet, spans_key
        self.bundled, self.closed = model, closed
        self.ask, self.ask_below = ask, ask_below
        self.trained: Model | None = None
        # Those of the base pipeline, for the terms that `trained` lacks.
        self.inherited: list[Model] = []
        self._own_strings = OwnStrings.of(vocab)
        self._fitted_here = False
        self._warned: set[str] = set()
        self._alive.add(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        register_extensions()  # a process that unpickles may never have built a pipeline
        self.__dict__.update(state)
        self._alive.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pipe.__new__, (type(self),), self.__dict__

    @property
    def identity(self) -> str:
        """What marks an answer as this component's, so that a rerun replaces its own only."""
        return f"{self.name}/{self.spans_key}"

    @property
    def policy(self) -> Policy:
        return Policy(self.combiner, self.coverage, self.cascade, self.closed)

    @property
    def ask(self) -> Ask | None:
        """What is asked about doubtful targets. It is never saved."""
        return self.consultant.ask if self.consultant else None

    @ask.setter
    def ask(self, ask: Ask | None) -> None:
        self.consultant = None if ask is None else Consultant(ask)

    @property
    def consulting(self) -> Consulting | None:
        one = self.consultant
        return None if one is None else Consulting(one, self.ask_below, self.closed)

    @property
    def own(self) -> list[Model]:
        return [] if self.trained is None else [self.trained, *self.inherited]

    @property
    def chain(self) -> Chain:
        own, language = self.own, self.vocab.lang
        everywhere = self.wordnet or not own
        if not (everywhere or any(model.finder.rest for model in own)):
            return Chain(own, None, False, self.consulting)
        general = bundled_model(self.bundled) if language == "en" else language_model(language)
        return Chain(own, general, everywhere, self.consulting)

    @property
    def models(self) -> list[Model]:
        """The models in use. Each decides the words that those before it leave."""
        return self.chain.models

    @property
    def attrs(self) -> list[int]:
        """The token attributes that tagging reads."""
        return [*finding.ATTRS, *(attr for model in self.models for attr in model.attrs)]

    @property
    def labels(self) -> tuple[str, ...]:  # type: ignore[override]
        """The senses of a user's own terms."""
        return tuple(sorted({label for model in self.own for label in model.labels}))

    @classmethod
    def has_label(cls, label: str) -> bool:
        """Whether any component in this process has a sense of this name."""
        return any(label in model.labels for one in list(cls._alive) for model in one.own)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        self._warn_of_unanswered()
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in minibatch(stream, size=batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs
        self._warn_of_unanswered()

    def predict(self, docs: Sequence[Doc]) -> list[TaggedBatch]:
        batches = self.chain.tag(docs, self.attrs, self.policy)
        if any(
            one.model.meta.get("tagged") and not one.tokens.column(TAG).any() for one in batches
        ):
            self._warn_once(
                "This model was trained with part-of-speech tags, and the text has none, so "
                "it will be less accurate. Put a tagger before ds_wsd, or train without one."
            )
        return batches

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[TaggedBatch]) -> None:
        annotate(docs, predictions, self.identity, self.spans_key, self.min_confidence)

    def explain(self, token: Token | Span) -> Explanation:
        """What each source said of a token, or why it was skipped."""
        return self.explain_all([token])[0]

    def explain_all(self, items: Sequence[Token | Span]) -> list[Explanation]:
        """As `explain`, for several tokens of one document, which is then read only once."""
        if not items:
            return []
        docs = [items[0].doc]
        wanted = [item[0] if isinstance(item, Span) else item for item in items]
        chain = replace(self.chain, asked_about=[{token.idx for token in wanted}])
        explainers = [(one, Explainer(one)) for one in chain.tag(docs, self.attrs, self.policy)]
        words = explainers[0][0].tokens if explainers else in_words(docs, self.attrs)[0]

        def one(token: Token) -> Explanation:
            if token.is_space:
                return Explanation(token.text, reason="it is whitespace")
            for each, explain in explainers:
                at = int(each.places.ends.searchsorted(token.i, "right"))
                if at < len(each.places.ends) and each.places.starts[at] <= token.i:
                    return with_meaning(explain(at, self.min_confidence), each.model.finder)
            finder = self.models[-1 if self.chain.everywhere else 0].finder
            position = int(words.column(IDX).searchsorted(token.idx))
            return Explanation(token.text, reason=finder.why_not(words, position))

        return list(map(one, wanted))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        unlabelled: Any = None,
        inventory: Any = None,
    ) -> None:
        """Fit on the examples' `doc.spans["senses"]`.

        unlabelled: a file or folder of raw text, or the texts themselves.
        inventory: a file that lists terms and senses.
        """
        examples = list(get_examples())
        if is_placeholder(examples) and inventory is None:
            return
        if nlp is None:
            nlp = spacy.blank(self.vocab.lang, vocab=self.vocab)
        check_training_config(nlp)
        if isinstance(unlabelled, str | Path):
            unlabelled = (record.text for record in read_texts(unlabelled))
        terms = () if inventory is None else read_inventory(inventory, language=str(nlp.lang))
        self._fit(nlp, partial(example_records, examples, self.spans_key), unlabelled, terms)

    def fit(
        self,
        records: Iterable[Record],
        *,
        nlp: Language,
        unlabelled: Iterable[str] | None = None,
        terms: Sequence[Term] = (),
    ) -> None:
        """Fit on what `read_labelled` gives, as the pipeline tokenises and tags it."""
        marked = [one for one in reviewed(records) if any(mark.labels for mark in one.marks)]
        self._fit(nlp, lambda upstream: upstream.prepare(marked, retag=True), unlabelled, terms)

    def _fit(
        self,
        nlp: Language,
        prepare: Callable[..., Iterable[Record]],
        unlabelled: Iterable[str] | None,
        terms: Sequence[Term],
    ) -> None:
        trainer = self.settings.trainer(nlp, terms)
        upstream = upstream_of(nlp, self.name, trainer)
        blocks = self.settings.blocks(nlp, self.name)
        known = terms_of(self.inherited)
        records = list(prepare(upstream))
        self.trained = train_model(trainer, upstream, records, unlabelled, blocks, known)
        if self.consultant is not None:
            self.trained = with_tally(self.trained, self.consultant, records)
        self.inherited = still_needed(self.inherited, self.trained)
        self._fitted_here = True
        self.keep_text_out(nlp)

    def keep_text_out(self, nlp: Language) -> None:
        """Make the pipeline save none of the words that it has met since it was made or opened."""
        save_only(self._own_strings, nlp)

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any
    ) -> dict[str, float]:
        """Learns nothing, and says so where a user would expect it to."""
        if not self._fitted_here and any(
            one.reference.spans.get(self.spans_key) for one in examples
        ):
            self._warn_once(
                f"{self.name} is fitted by `initialize`, so updates leave a sourced or loaded one "
                'as it is. To train it again, use factory = "ds_wsd"; to keep it, freeze it.'
            )
        return {} if losses is None else losses

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_senses(examples, self.spans_key)

    def _warn_of_unanswered(self) -> None:
        if (one := self.consultant) and not one.quiet and one.usage.failures:
            one.quiet = True
            self._warn_once(
                f"{one.usage.failures} The model's own answers stand there. This is said only "
                "once, and `consultant.usage` keeps count."
            )

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, WsdWarning, stacklevel=3)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return msgpack_dumps(storage.chain_to_files([self.trained, *self.inherited]))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SenseDisambiguator":
        try:
            files = dict(msgpack_loads(data))
        except (ValueError, TypeError) as error:
            raise ModelError(f"The bytes given hold no ds_wsd model: {error}") from error
        return self._load(files, "the bytes given")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.write_folder(storage.chain_to_files([self.trained, *self.inherited]), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SenseDisambiguator":
        if self.ask is not None and was_saved_with_ask(Path(path), self.name):
            self.ask = None
            self._warn_once(f"{path} was saved with `ask`, which could send text out. It is off.")
        return self._load(storage.read_folder(Path(path)), str(path))

    def _load(self, files: storage.Files, origin: str) -> "SenseDisambiguator":
        parts = partial(rebuild, sources=self.settings.sources, encoder=self.settings.encoder)
        self.trained, *self.inherited = storage.chain_from_files(files, parts, rebuild, origin)
        self._fitted_here, self._own_strings = False, OwnStrings.of(self.vocab)
        return self
