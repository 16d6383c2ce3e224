"""An all-words model of a linked lexicon, made with no labels in its language."""

import gzip
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load

from ..config.blocks import describe_encoder, filled, resolve
from ..config.presets import block
from ..evidence.arrays import Arrays
from ..finders.lemmas import LemmaFinder
from ..lexicon.keys import PARTS, split_entry
from ..lexicon.linked import LinkedLexicon
from ..lexicon.word_lists import lookup_key
from ..model.calibration import Calibration
from ..model.held_out import HeldOut
from ..model.model import Model
from ..sources.base import Source, Training
from ..sources.glosses import stored_directions
from ..views.contexts import Contexts
from ..views.encoder import OnnxEncoder
from ..views.tokens import Tokens
from .fitting import Supplied, fit
from .function_words import function_words
from .synset_vectors import synset_vectors

# What these sources said of some of SemCor, from `recipes/languages`. It calibrates the sense
# sets. The weights were chosen on Spanish, and it does not change them.
HELD_OUT = Path(__file__).parent.parent / "data" / "languages" / "held_out.safetensors.gz"
SOURCES = {
    "prior": block("ListedPrior"),
    "glosses": block("Glosses"),
    "coherence": block("Coherence"),
}
COHERENCE_WIDTH = 128  # principal axes
# These were fitted on Spanish, since English lacks the gaps that these lists have. A small list
# has low shares throughout, so only strong signs may withhold an answer.
CALIBRATION = Calibration(slope=0.9, shift=0.5, most_unlisted=0.6)
# The weights of `log_ratios`: an unlisted sense is less likely the greater the best share and the
# best cosine. Its log odds start from a value for each of `PARTS`.
UNLISTED = np.array([[[0.0, 0.0, -0.7, -4.0, 0.0, 0.0, 1.7]] * 2])
UNLISTED_BY_PART = np.array([0.7, -1.0, -0.65, 0.7])


def linked_model(language: str, lexicon: LinkedLexicon, encoder: OnnxEncoder, cache: Path) -> Model:
    """cache: the folder that keeps the encoder's vectors, for this language and the next."""
    inventory, blocks = lexicon.inventory, filled(SOURCES)
    sources: Mapping[str, Source] = resolve(blocks)
    training, arrays = linked_training(lexicon, encoder, cache)
    held_out = HeldOut.from_arrays(load(gzip.decompress(HELD_OUT.read_bytes())), inventory.n_groups)
    held_out = held_out.take(np.flatnonzero(held_out.groups < inventory.n_groups))
    supplied = Supplied(arrays, held_out=held_out, calibration=CALIBRATION)
    ensemble = fit(sources, training, training.labels, training.labels > 0, supplied)
    parts = [PARTS.index(split_entry(name)[1]) for name in inventory.lemmas]
    ensemble.arrays |= {"unlisted/all": UNLISTED, "unlisted/prior": UNLISTED_BY_PART[parts]}
    plain = _finder(language, lexicon, [])
    finder = _finder(language, lexicon, function_words(language, lexicon, plain, encoder, cache))
    meta = {
        "names": list(sources),
        "sources": blocks,
        "encoder": describe_encoder(encoder),
        "licences": {one.name: one.licence for one in lexicon.lists},
    }
    return Model(finder, ensemble, encoder, meta)


def linked_training(
    lexicon: LinkedLexicon, encoder: OnnxEncoder, cache: Path
) -> tuple[Training, dict[str, Arrays]]:
    """A training with no labels, and the arrays of the sources that read the synsets' vectors."""
    none = np.zeros(0, dtype=np.intp)
    contexts = Contexts(Tokens([]), none, none, none, lexicon.inventory, encoder)
    rows, vectors, centre = synset_vectors(lexicon, encoder, cache)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -COHERENCE_WIDTH:]
    arrays = {
        "glosses": stored_directions(rows, vectors) | {"centre": centre},
        "coherence": stored_directions(rows, vectors @ axes),
    }
    return Training(contexts, none, lexicon=lexicon), arrays


def _finder(language: str, lexicon: LinkedLexicon, no_targets: list[str]) -> LemmaFinder:
    inventory, capital = lexicon.inventory, []
    forms: dict[str, list[str]] = {}
    for entry, name in enumerate(inventory.lemmas):
        written = lexicon.forms(entry)
        capital.append(all(form[0].isupper() for form in written))
        for key in sorted(set(map(lookup_key, written)) - {split_entry(name)[0], ""}):
            forms.setdefault(key, []).append(name)
    state = {
        "language": language,
        "lists": list(dict.fromkeys(one.name for one in lexicon.lists)),
        "function_words": no_targets,
        "forms": forms,
        "words": lexicon.words,
        "keys": {name: lexicon.keys[name] for name in lexicon.words if name in lexicon.keys},
        "definitions": {name: one.definition for name, one in lexicon.own.items()},
    }
    shares = inventory.frames.max(lexicon.shares).astype(np.float32)
    return LemmaFinder(inventory, state, {"shares": shares, "capital": np.array(capital)})
