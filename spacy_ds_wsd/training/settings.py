"""Training a component: every route, from `spacy train` to `ds-wsd train`, ends here."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..config.blocks import describe_encoder, filled, resolve
from ..config.presets import Block, source_blocks
from ..corpora.locate import fold_label
from ..corpora.records import Record
from ..errors import ConfigError, DataError, WsdWarning
from ..finders.terms import Terms
from ..lexicon.glossary import Term
from ..lexicon.inventory import Inventory
from ..lexicon.morphology import Morphology
from ..lexicon.spelling import term_key
from ..model.model import Model
from ..progress import track
from ..sources.base import Source
from ..views.contexts import Encoder
from ..views.encoder import OnnxEncoder
from ..views.multilingual import MULTILINGUAL
from .examples import check_tags
from .trainer import NO_LABELS, Trainer
from .upstream import Upstream


@dataclass(frozen=True)
class TrainingSettings:
    """The settings that matter in training. `sources` is a config's name, or the sources."""

    sources: str | Mapping[str, Source]
    encoder: Encoder | None
    folds: int
    seed: int
    spans_key: str

    def __post_init__(self) -> None:
        if isinstance(self.sources, str):
            source_blocks(self.sources)
        if self.folds < 2:
            raise ConfigError(f"`folds` must be at least 2, not {self.folds}.")
        if not 0 <= self.seed < 2**32:
            raise ConfigError(f"`seed` must be from 0 to {2**32 - 1}, not {self.seed}.")

    def trainer(self, nlp: Language, terms: Sequence[Term] = ()) -> Trainer:
        named = isinstance(self.sources, str)
        sources = resolve(source_blocks(str(self.sources))) if named else self.sources
        assert not isinstance(sources, str)
        for name, source in sources.items():
            if hasattr(getattr(source, "plugin", source), "adapt"):
                raise ConfigError(
                    f"`sources.{name}` has an `adapt` method, which is not called. Make it a "
                    "subclass of spacy_ds_wsd.plugins.Correction, with a `correct` method."
                )
        encoder = self.encoder
        if encoder is None and any(source.trains_with_encoder for source in sources.values()):
            encoder = OnnxEncoder() if nlp.lang == "en" else OnnxEncoder(MULTILINGUAL)
        if isinstance(encoder, OnnxEncoder):
            encoder.download()

        morphology = None if nlp.lang == "en" else Morphology(str(nlp.lang))
        if nlp.lang != "en" and any(term.rest for term in terms):
            raise ConfigError(f"`rest: wordnet` is for English, and the base is {nlp.lang}.")
        learned = named and self.sources != "paper"
        return Trainer(
            sources,
            encoder,
            self.folds,
            self.seed,
            nlp.make_doc,
            terms,
            self.spans_key,
            morphology,
            learned,
        )

    def blocks(self, nlp: Language, name: str) -> dict[str, Block] | None:
        """The sources' config, if the pipeline has it."""
        if isinstance(self.sources, str):
            return filled(source_blocks(self.sources))
        if name not in nlp.component_names:
            return None
        blocks = nlp.config.interpolate()["components"][name]["sources"]
        return filled(blocks) if isinstance(blocks, dict) else None


def upstream_of(nlp: Language, name: str, trainer: Trainer) -> Upstream:
    return Upstream(nlp, name, (*Terms.attrs, *trainer.attrs))


def train_model(
    trainer: Trainer,
    upstream: Upstream,
    records: Iterable[Record],
    unlabelled: Iterable[str] | None,
    blocks: dict[str, Block] | None,
    known: Sequence[Term] = (),
) -> Model:
    """Fit on prepared records. known: a base's terms. Those that are labelled keep their senses."""
    listed = {term_key(term.lemma) for term in trainer.terms}
    known = [term for term in known if term_key(term.lemma) not in listed]
    labelled = replace(trainer, terms=[*trainer.terms, *known]).gather(records)
    lemmas = {mark.lemma for mark in labelled.marks}
    # A new inventory may be of another field than the base's.
    others = [] if trainer.terms else [term for term in known if term.lemma not in lemmas]
    again = [term for term in known if term.lemma in lemmas]
    trainer = replace(trainer, terms=[*trainer.terms, *again], base_terms=others)
    if not (len(labelled) or trainer.terms):
        raise DataError(NO_LABELS.format(key=trainer.spans_key))
    for place, problem in trainer.stray_marks(labelled):
        raise DataError(f"{place}: {problem}")
    check_tags(labelled.tokens.docs, upstream)
    docs = None if unlabelled is None else _raw_docs(upstream, unlabelled)
    whole = labelled.contexts(trainer.encoder)
    model = trainer.fit(labelled, whole, np.arange(len(labelled)), docs)
    _warn_of_twin_labels(model.ensemble.inventory)
    meta = dict(model.meta)
    if blocks is not None:
        meta["sources"] = {name: blocks[name] for name in meta["names"]}
    if model.encoder is not None:
        meta["encoder"] = describe_encoder(model.encoder)
    return replace(model, meta=meta)


def _warn_of_twin_labels(inventory: Inventory) -> None:
    for index, lemma in enumerate(inventory.lemmas):
        seen: dict[str, str] = {}
        for label in inventory.senses_of(index):
            if (twin := seen.setdefault(fold_label(label), label)) != label:
                message = (
                    f"{twin!r} and {label!r} are learned as two senses of {lemma!r}, but differ "
                    "only by case or spaces. `ds-wsd check` lists their lines."
                )
                warnings.warn(message, WsdWarning, stacklevel=2)


def _raw_docs(upstream: Upstream, texts: Iterable[str]) -> Iterator[Doc]:
    for doc in upstream.read(map(_checked_text, track(texts, "Reading unlabelled text"))):
        # No view reads the tagger's activations, which outweigh the rest of a Doc.
        doc.tensor = np.zeros((0,), dtype=np.float32)
        yield doc


def _checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise ConfigError(f"`unlabelled` takes a path or strings, not {type(text).__name__}.")
    return text
