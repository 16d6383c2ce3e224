"""What a lexicon says of its senses, as texts that sources read as they read any context."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc

from ..lexicon.base import Description, Lexicon
from ..lexicon.inventory import Inventory
from ..sources.base import Descriptions
from ..views.contexts import Contexts, Encoder
from ..views.tokens import Tokens
from ..views.windows import SENTENCE_ENDS

# Past this many, more examples of one sense would only take time. Labels have no such limit.
MAX_EXAMPLES = 20


def describe_senses(
    lexicon: Lexicon,
    tokenize: Callable[[str], Doc],
    forms_of: Callable[[str], Iterable[str]],
    encoder: Encoder | None,
) -> Descriptions:
    """Each sense's names, definition and cues follow its term in one text. Examples stand alone."""
    inventory = lexicon.inventory
    docs: list[Doc] = []
    rows = []
    for lemma, name in enumerate(inventory.lemmas):
        term, frame = tokenize(name.replace("_", " ")), inventory.frames.row(lemma)
        own = {form for token in term for form in (token.lower_, *forms_of(token.lower_))}
        for sense in range(frame.start, frame.stop) if len(term) else ():
            for doc, start, is_example in _texts(lexicon.describe(sense), term, own, tokenize):
                rows.append((len(docs), start, min(start + len(term), len(doc)), sense, is_example))
                docs.append(doc)
    in_doc, firsts, ends, senses, are_examples = np.array(rows, dtype=np.intp).reshape(-1, 5).T
    tokens = Tokens(docs)
    starts, stops = tokens.positions(in_doc, firsts), tokens.positions(in_doc, ends)
    contexts = Contexts(tokens, starts, stops, inventory.frames.rows[senses], inventory, encoder)
    return Descriptions(contexts, senses, are_examples > 0, forms_of)


def renumbered(told: Descriptions, inventory: Inventory) -> Descriptions:
    """For an inventory that has the same lemmas and senses, and perhaps more."""
    old = told.contexts.inventory
    lemmas = np.array([inventory.index[name] for name in old.lemmas], dtype=np.intp)
    senses = np.zeros(len(old.senses), dtype=np.intp)
    for at, lemma in enumerate(lemmas):
        first, frame = inventory.frames.starts[lemma], inventory.senses_of(lemma)
        ids = dict(zip(frame, range(first, first + len(frame))))
        senses[old.frames.row(at)] = [ids[name] for name in old.senses_of(at)]
    contexts = told.contexts.with_lemmas(inventory, lemmas[told.contexts.lemmas])
    return replace(told, contexts=contexts, senses=senses[told.senses])


def _texts(
    told: Description, term: Doc, own: set[str], tokenize: Callable[[str], Doc]
) -> Iterator[tuple[Doc, int, bool]]:
    """Each text, where the term starts in it, and whether it is an example."""

    def after_term(text: str) -> Doc:
        # The term's own words say nothing of its sense, and a full stop would end the text.
        kept = (one for one in tokenize(text) if one.lower_ not in own and not one.is_space)
        words = [one.text for one in kept if one.lower not in SENTENCE_ENDS]
        return Doc(term.vocab, words=[*(token.text for token in term), ":", *words])

    if parts := [part for part in (*told.names, told.definition, *told.cues) if part]:
        yield after_term(", ".join(parts)), 0, False
    for example in told.examples[:MAX_EXAMPLES]:
        doc = tokenize(example)
        start = next((token.i for token in doc if token.lower_ in own), None)
        yield (after_term(example), 0, True) if start is None else (doc, start, True)
