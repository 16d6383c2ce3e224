"""From labelled documents to a model. Training and cross-validation both come through here."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from spacy.attrs import TAG
from spacy.tokens import Doc
from spacy.util import minibatch

from ..corpora.records import Record
from ..errors import ConfigError, DataError, WsdWarning
from ..evidence.arrays import Bools, Ints
from ..evidence.masses import IGNORANCE
from ..finders.cutting import found_in
from ..finders.terms import Terms
from ..lexicon.base import Form, Lexicon
from ..lexicon.glossary import Glossary, Term
from ..lexicon.inflection import english_forms
from ..lexicon.inventory import Inventory
from ..lexicon.morphology import Morphology
from ..model.model import Model
from ..sources.base import Correction, Descriptions, Hint, Revision, Source, Training, attrs_of
from ..views.contexts import Contexts, Encoder
from ..views.tokens import Tokens
from .descriptions import describe_senses, renumbered
from .fitting import Supplied, fit
from .folds import inner_folds
from .labelled import Labelled, form_of
from .stray_marks import stray_marks
from .term_forms import learn_terms
from .trust import learned_trust
from .unlisted import with_unlisted

NO_LABELS = (
    "The training data has no sense labels. They are expected in `doc.spans[{key!r}]` of each "
    'reference Doc, in the "spans" of each JSONL line, in a table\'s label column, or in '
    "Senseval's <answer> elements or key file."
)
SIFTED_DOCS = 256
# Held-out evidence has a number for each source and each sense of each example. Past this many
# senses in all, a sample of the examples is judged.
JUDGED_SENSES = 400_000


@dataclass(frozen=True)
class Trainer:
    """terms: an inventory file's. morphology: None in English.

    base_terms: the rest of the glossary, where some terms of a base model are trained again.
    has_learned_trust: whether these are the sources of a named config that has a table of trust.
    """

    sources: Mapping[str, Source]
    encoder: Encoder | None
    folds: int
    seed: int
    tokenize: Callable[[str], Doc]
    terms: Sequence[Term] = ()
    spans_key: str = "senses"
    morphology: Morphology | None = None
    has_learned_trust: bool = False
    base_terms: Sequence[Term] = ()

    @property
    def attrs(self) -> tuple[int, ...]:
        return attrs_of(list(self.sources.values()))

    @property
    def propagates(self) -> bool:
        """Whether any source learns from unlabelled text."""
        return any(source.needs == "unlabelled" for source in self.sources.values())

    def gather(self, records: Iterable[Record]) -> Labelled:
        """The labelled marks of prepared records, each with a lemma."""
        labelled = Labelled.gather(records, self.attrs)
        if not len(labelled) and not self.terms:
            raise DataError(NO_LABELS.format(key=self.spans_key))
        return labelled.with_lemmas(self.inflect, self._listed_forms(), self.morphology)

    def stray_marks(self, labelled: Labelled) -> Iterator[tuple[str, str]]:
        """The place of each label that is not on its term, and what is wrong."""
        for row, problem in stray_marks(labelled, self._listed_forms(), self.forms_of):
            yield labelled.marks[row].place or labelled.records[row].place, problem

    def finder(self, labelled: Labelled, rows: Ints) -> Terms:
        """What finds the terms of some rows and of the inventory file. It holds their senses."""
        listed = [(term.lemma, sense.label) for term in self.terms for sense in term.senses]
        inventory = labelled.inventory(rows, listed)
        seen = [
            (labelled.forms[row], str(labelled.marks[row].lemma), labelled.classes[row])
            for row in rows.tolist()
        ]
        known = [
            (form, inventory.index[lemma], pos)
            for form, lemma, pos in seen
            if lemma in inventory.index
        ]
        spellings = [
            (labelled.spellings[row], inventory.index[lemma])
            for row, (_, lemma, _) in zip(rows.tolist(), seen)
            if labelled.spellings[row] and lemma in inventory.index
        ]
        return learn_terms(
            Glossary(inventory, self.terms),
            known,
            spellings,
            self.split,
            self.inflect,
            self.morphology,
            [term.lemma for term in self.terms if term.rest],
        )

    def fit(
        self,
        labelled: Labelled,
        whole: Contexts,
        rows: Ints,
        unlabelled: Iterable[Doc] | Ints | None = None,
    ) -> Model:
        """Fit on some rows. `whole` is `labelled.contexts(encoder)`, which caches features.

        unlabelled: documents to find the terms in, or further rows whose labels stay hidden.
        """
        if unlabelled is not None and not self.propagates:
            raise ConfigError("No source uses unlabelled text. Add a ds_wsd.Propagation.v1 source.")
        finder = self.finder(labelled, rows)
        if not finder.inventory.lemmas:
            raise DataError(f'Every label is "{IGNORANCE}", none of these. List or label a sense.')
        training = self.training(finder, labelled, whole, rows, unlabelled)
        sources = {name: one for name, one in self.sources.items() if training.suits(one)}
        if all(isinstance(source, Correction | Revision) for source in sources.values()):
            raise ConfigError("None of the sources can learn from this data.")
        folds = inner_folds(training.contexts, training.senses, self.folds, self.seed)
        fused = {name: one for name, one in sources.items() if not isinstance(one, Revision)}
        trust = learned_trust(fused, training) if self.has_learned_trust else None
        ensemble = fit(sources, training, folds, _judged(training), Supplied(trust=trust))
        ensemble = with_unlisted(ensemble, finder, training, self.has_learned_trust)
        tagged = TAG in ensemble.attrs and bool(labelled.tokens.column(TAG).any())
        encoder = self.encoder if ensemble.uses_encoder else None
        meta = {"tagged": tagged, "names": ensemble.names, "labels": len(rows)}
        return Model(finder, ensemble, encoder, meta)

    def training(
        self,
        finder: Terms,
        labelled: Labelled,
        whole: Contexts,
        rows: Ints,
        unlabelled: Iterable[Doc] | Ints | None,
    ) -> Training:
        inventory = finder.inventory
        lexicon = Glossary(inventory, self.terms)
        raw: Contexts | None
        if isinstance(unlabelled, np.ndarray):
            raw = without_labels(labelled, whole, unlabelled, inventory)
        else:
            raw = None if unlabelled is None else self.occurrences(finder, unlabelled)
        return replace(
            labelled.training(whole, rows, inventory, self.seed),
            unlabelled=raw,
            hints=self._hints(lexicon),
            english=self.morphology is None,
            lexicon=lexicon,
            rest=frozenset(t.lemma for t in self.terms if t.rest and not t.lemma.isupper()),
            base=replace(self, terms=self.base_terms).descriptions if self.base_terms else None,
            descriptions=renumbered(self.descriptions, inventory),
        )

    @cached_property
    def descriptions(self) -> Descriptions:
        """Of the inventory file alone, so that they are read and encoded once for all fits."""
        senses = {
            term.lemma: [one.label for one in term.senses] for term in self.terms if term.senses
        }
        lexicon = Glossary(Inventory.from_senses(senses), self.terms)
        return describe_senses(lexicon, self.tokenize, self.forms_of, self.encoder)

    def split(self, text: str) -> Form:
        return form_of(self.tokenize(text))

    def inflect(self, word: str, classes: Iterable[str]) -> set[str]:
        """An English word's forms, as those parts of speech."""
        return set() if self.morphology else english_forms(word, set(classes))

    def forms_of(self, word: str) -> Iterable[str]:
        return self.morphology.forms(word) if self.morphology else self.inflect(word, ())

    def _listed_forms(self) -> list[tuple[Form, str]]:
        return [(self.split(form), term.lemma) for term in self.terms for form in term.forms]

    def occurrences(self, finder: Terms, docs: Iterable[Doc]) -> Contexts:
        """The terms in some unlabelled documents."""
        # Most of a pile of raw text may have no term, and need not stay in memory.
        kept: list[Doc] = []
        for batch in minibatch(docs, SIFTED_DOCS):
            tokens = Tokens(batch, finder.attrs)
            kept += [batch[at] for at in np.unique(tokens.by_doc.rows[finder.find(tokens).starts])]
        tokens, (found,) = found_in([finder], Tokens(kept, (*finder.attrs, *self.attrs)))
        if not len(found):
            warnings.warn("The unlabelled text has none of the terms.", WsdWarning, stacklevel=2)
        return Contexts(
            tokens, found.starts, found.ends, found.lemmas, finder.inventory, self.encoder
        )

    def _hints(self, lexicon: Lexicon) -> dict[int, Hint]:
        hints = {}
        for sense in range(len(lexicon.inventory.senses)):
            told = lexicon.describe(sense)
            if told.definition or told.cues:
                words = [word for cue in told.cues for word in self.split(cue)]
                cues = {form for word in words for form in (word, *self.forms_of(word))}
                hints[sense] = Hint(self.split(told.definition), tuple(sorted(cues)))
        return hints


def _judged(training: Training) -> Bools:
    order = np.random.default_rng(training.seed).permutation(len(training.labels))
    judged = np.zeros(len(order), dtype=bool)
    judged[order] = training.contexts.frames.sizes[order].cumsum() <= JUDGED_SENSES
    return judged


def without_labels(
    labelled: Labelled, whole: Contexts, rows: Ints, inventory: Inventory
) -> Contexts:
    """Those of some rows whose lemma is in the inventory."""
    names = (str(labelled.marks[row].lemma) for row in rows.tolist())
    lemmas = np.array([inventory.index.get(name, -1) for name in names], dtype=np.intp)
    return whole.take(rows[lemmas >= 0]).with_lemmas(inventory, lemmas[lemmas >= 0])
