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
    above below up down out off inside outside
    and or but nor if because although though while whether unless so yet then there here
    be am is are was were been being have has had having will would shall should can could may
    might must do does did
    two three four five six seven eight nine ten
""".split()  # noqa: SIM905
SENSES_COMPARED, NAMES_COMPARED = 4, 2
# A rare sense is likelier a homograph's, as the river is for German "oder".
LEAST_COUNT = 2
# By length in bytes, how much nearer a word must be. The shorter, the likelier a function word.
MARGINS = {0: 2.0, 1: 2.0, 2: 2.0, 3: 0.06, 4: 0.06, 5: 0.0}
LONG_MARGIN = -0.05


def function_words(
    language: str, lexicon: LinkedLexicon, finder: LemmaFinder, encoder: OnnxEncoder, cache: Path
) -> list[str]:
    stops = {lookup_key(word) for word in get_lang_class(language).Defaults.stop_words}
    meanings = {word: names for word in stops if (names := _english_words(word, lexicon, finder))}
    texts = sorted({*ENGLISH, *meanings, *(name for names in meanings.values() for name in names)})
    passages = [Passage(text, 0, len(text)) for text in texts]
    vectors = dict(zip(texts, encode_passages(encoder, passages, cache)[:, 1]))

    def is_content(word: str) -> bool:
        own, other = (
            max(float(vectors[word] @ vectors[one]) for one in some)
            for some in (meanings[word], ENGLISH)
        )
        return own - other > MARGINS.get(len(word.encode()), LONG_MARGIN)

    content = set(filter(is_content, meanings))
    # The encoder knows a lemma better than its inflections.
    content |= {one for one in meanings if len(one) > 4 and finder.keys_of(one)[0] in content}
    return sorted(stops - content)


def _english_words(word: str, lexicon: LinkedLexicon, finder: LemmaFinder) -> list[str]:
    frames = (lexicon.inventory.senses_of(one) for one, _ in finder.readings(finder.keys_of(word)))
    senses = (name for frame in frames for name in frame[:SENSES_COMPARED])
    common = (name for name in senses if name in lexicon.own or lexicon.count(name) >= LEAST_COUNT)
    names = (name for one in common for name in lexicon.describe_synset(one).names[:NAMES_COMPARED])
    return [name for name in names if name not in ENGLISH]
