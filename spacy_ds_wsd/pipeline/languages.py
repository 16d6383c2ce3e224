"""The all-words models of other languages, which `ds-wsd download` makes on this machine."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from spacy.util import get_lang_class

from ..collector import no_collections
from ..config.blocks import rebuild
from ..corpora.lmf import read_lmf
from ..corpora.nltk_data import fetch_corpus, open_corpus
from ..errors import ConfigError, ModelError
from ..home import home
from ..lexicon.database import WordNet
from ..lexicon.languages import LANGUAGES
from ..lexicon.linked import LinkedLexicon
from ..lexicon.word_lists import WordList, read_omw
from ..model import storage
from ..model.model import Model
from ..progress import track
from ..training.linked_model import linked_model
from ..views.encoder import OnnxEncoder
from ..views.multilingual import MULTILINGUAL
from . import registered, registered_wordnet  # noqa: F401

_LOADING = threading.Lock()


def language_folder(language: str) -> Path:
    return home() / "languages" / language


def language_model(language: str) -> Model:
    """Loaded on first use, and shared by all pipelines: it is never changed."""
    header = language_folder(language) / storage.HEADER
    if not header.is_file():
        given = "" if language in LANGUAGES else " --lexicon FILE"
        raise ModelError(
            f"An untrained ds_wsd, or one with `wordnet`, needs WordNet senses for {language!r}. "
            f"Run: ds-wsd download {language}{given}\n"
            f"For your own terms: ds-wsd train DATA --base blank:{language} --output DIR"
        )
    with _LOADING:
        return _load(header.parent, header.stat().st_mtime_ns)


@no_collections()
def build_language(language: str, lmf: str | None = None) -> Model:
    """Fetch what is missing, and make the model. lmf: a WN-LMF lexicon, in place of OMW's lists."""
    if lmf is None and language not in LANGUAGES:
        raise ConfigError(
            f"There is no word list for {language!r}. Give one with --lexicon, or choose from: "
            f"{', '.join(LANGUAGES)}."
        )
    try:
        get_lang_class(language)
    except ImportError:
        raise ConfigError(f"spaCy has no language with the code {language!r}.") from None
    given = None if lmf is None else read_lmf(lmf, language)
    encoder = OnnxEncoder(MULTILINGUAL)
    encoder.download()
    wordnet = WordNet(open_corpus(fetch_corpus("wordnet")))
    own, others = split_lists(omw_lists(wordnet), language)
    lexicon = LinkedLexicon(wordnet, own if given is None else given, others)
    return linked_model(language, lexicon, encoder, home() / "vectors")


def install_language(language: str, model: Model) -> None:
    storage.write_folder(storage.to_files(model), language_folder(language))


def omw_lists(wordnet: WordNet) -> list[WordList]:
    omw, extended = (open_corpus(fetch_corpus(name)) for name in ("omw-1.4", "extended_omw"))
    names = {offset: synset.name for offset, synset in zip(wordnet.offsets, wordnet.synsets)}
    return list(track(read_omw(omw, extended, names), "Reading word lists"))


def split_lists(lists: Sequence[WordList], language: str) -> tuple[list[WordList], list[WordList]]:
    """Those of a language, and those of the others."""
    codes = LANGUAGES[language].codes if language in LANGUAGES else ("eng",) * (language == "en")
    own = [one for one in lists if one.language in codes]
    return own, [one for one in lists if one.language not in codes]


@lru_cache(maxsize=8)
def _load(folder: Path, changed: int) -> Model:
    try:
        model = storage.from_files(storage.read_folder(folder), rebuild, str(folder))
        if model is None:
            raise ModelError(f"{folder} holds no model.")
    except ModelError as error:
        raise ModelError(
            f"{error}\nTo make it again, run: ds-wsd download {folder.name}"
        ) from error
    return model
