"""Which of a language's stop words are function words, with no tagger.

spaCy's stop lists also hold common content words, such as Italian "lavoro", and wordnets also list
the homographs of function words, such as Spanish "para" (stops). So the encoder translates: a stop
word is a content word if it is nearer to its senses' English words than to any function word.
"""

from pathlib import Path

from spacy.util import get_lang_class

from ..finders.lemmas import LemmaFinder
from ..lexicon.linked import LinkedLexicon
from ..lexicon.word_lists import lookup_key
from ..views.encoder import OnnxEncoder
from ..views.passages import Passage, encode_passages

ENGLISH = """
    the a an this that these those some any each every all no not none both either neither other
    such which what whose who whom where when why how I me my mine you your he him his she her it
    its we us our they them their one oneself itself themselves someone something nobody nothing
    of in on at to from by for with without about as into onto over under between among through
    during before after since until against towards within upon per via than near behind beside
    and or but nor if because although though while whether unless so yet then there here
    be am is are was were been being have has had having will would shall should can could may
    might must do does did
    two three four five six seven eight nine ten
""".split()  # noqa: SIM905
SENSES_COMPARED, NAMES_COMPARED = 4, 2
# A word of one or two letters says too little to the encoder, and is nearly always a function word.
SHORTEST_CONTENT_WORD = 3


def function_words(
    language: str, lexicon: LinkedLexicon, finder: LemmaFinder, encoder: OnnxEncoder, cache: Path
) -> list[str]:
    stops = sorted(get_lang_class(language).Defaults.stop_words)
    meanings = {word: _english_words(word, lexicon, finder) for word in stops}
    meanings = {word: names for word, names in meanings.items() if names}
    texts = sorted({*ENGLISH, *meanings, *(name for names in meanings.values() for name in names)})
    passages = [Passage(text, 0, len(text)) for text in texts]
    vectors = dict(zip(texts, encode_passages(encoder, passages, cache)[:, 1]))

    def nearest(word: str, others: list[str]) -> float:
        return max(float(vectors[word] @ vectors[other]) for other in others)

    content = {one for one in meanings if nearest(one, meanings[one]) > nearest(one, ENGLISH)}
    return sorted({lookup_key(word) for word in stops if word not in content})


def _english_words(word: str, lexicon: LinkedLexicon, finder: LemmaFinder) -> list[str]:
    if len(word.encode()) < SHORTEST_CONTENT_WORD:
        return []
    entries = (entry for entry, _ in finder.readings(finder.keys_of(word)))
    senses = (
        name for one in entries for name in lexicon.inventory.senses_of(one)[:SENSES_COMPARED]
    )
    names = (name for one in senses for name in lexicon.describe_synset(one).names[:NAMES_COMPARED])
    return [name for name in names if name not in ENGLISH]
