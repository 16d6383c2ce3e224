"""From labelled documents to a model. Training and cross-validation both come through here."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from spacy.attrs import TAG
from spacy.tokens import Doc
from spacy.util import minibatch

from ..corpora.records import Record
from ..errors import ConfigError, DataError, WsdWarning
from ..evidence.arrays import Ints
from ..finders.cutting import found_in
from ..finders.terms import Terms
from ..lexicon.base import Form, Lexicon
from ..lexicon.glossary import Glossary, Term
from ..lexicon.inventory import Inventory
from ..lexicon.morphology import Morphology
from ..model.model import Model
from ..sources.base import Correction, Hint, Source
from ..sources.sparse import attrs_of
from ..sources.word_vectors import WordVectors
from ..views.contexts import Contexts, Encoder
from ..views.tokens import Tokens
from .fitting import fit_ensemble
from .folds import inner_folds
from .labelled import Labelled
from .term_forms import Inflect, learn_terms

NO_LABELS = (
    "The training data has no sense labels. They are expected in `doc.spans[{key!r}]` of each "
    'reference Doc, in the "spans" of each JSONL line, in a table\'s label column, or in '
    "Senseval's <answer> elements or key file."
)
SIFTED_DOCS = 256


@dataclass(frozen=True)
class Trainer:
    """split: the pipeline's tokenizer, to lower-cased tokens. terms: an inventory file's."""

    sources: Mapping[str, Source]
    encoder: Encoder | None
    folds: int
    seed: int
    split: Callable[[str], Form]
    inflect: Inflect
    terms: Sequence[Term] = ()
    spans_key: str = "senses"
    word_vectors: WordVectors | None = None
    morphology: Morphology | None = None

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
        spellings = filter(None, (labelled.spellings[row] for row in rows.tolist()))
        return learn_terms(
            Glossary(inventory, self.terms),
            known,
            spellings,
            self.split,
            self.inflect,
            self.morphology,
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
        inventory = finder.inventory
        lexicon = Glossary(inventory, self.terms)
        raw: Contexts | None
        if isinstance(unlabelled, np.ndarray):
            raw = without_labels(labelled, whole, unlabelled, inventory)
        else:
            raw = None if unlabelled is None else self.occurrences(finder, unlabelled)
        training = replace(
            labelled.training(whole, rows, inventory, self.seed),
            unlabelled=raw,
            hints=self._hints(lexicon),
            lexicon=lexicon,
            word_vectors=self.word_vectors,
        )
        sources = {name: one for name, one in self.sources.items() if training.suits(one)}
        if all(isinstance(source, Correction) for source in sources.values()):
            raise ConfigError("None of the sources can learn from this data.")
        ensemble = fit_ensemble(
            sources,
            training,
            inner_folds(training.contexts, training.senses, self.folds, self.seed),
        )
        tagged = TAG in ensemble.attrs and bool(labelled.tokens.column(TAG).any())
        encoder = self.encoder if ensemble.uses_encoder else None
        return Model(finder, ensemble, encoder, {"tagged": tagged, "names": list(ensemble.sources)})

    def _listed_forms(self) -> list[tuple[Form, str]]:
        return [(self.split(form), term.lemma) for term in self.terms for form in term.forms]

    def occurrences(self, finder: Terms, docs: Iterable[Doc]) -> Contexts:
        """The terms in some unlabelled documents."""
        # Most of a pile of raw text may have no term, and need not stay in memory.
        kept: list[Doc] = []
        for batch in minibatch(docs, SIFTED_DOCS):
            tokens = Tokens(batch, finder.attrs)
            kept += [batch[at] for at in np.unique(tokens.by_doc.rows[finder.find(tokens).starts])]
        tokens, found = found_in(finder, Tokens(kept, (*finder.attrs, *self.attrs)))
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
                cues = {form for word in words for form in (word, *self.inflect(word, ()))}
                hints[sense] = Hint(self.split(told.definition), tuple(sorted(cues)))
        return hints


def without_labels(
    labelled: Labelled, whole: Contexts, rows: Ints, inventory: Inventory
) -> Contexts:
    """Those of some rows whose lemma is in the inventory."""
    names = (str(labelled.marks[row].lemma) for row in rows.tolist())
    lemmas = np.array([inventory.index.get(name, -1) for name in names], dtype=np.intp)
    return whole.take(rows[lemmas >= 0]).with_lemmas(inventory, lemmas[lemmas >= 0])
