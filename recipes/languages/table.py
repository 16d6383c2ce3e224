"""Write the table of languages into docs/languages.md."""

import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.common import run
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.languages import LANGUAGES
from spacy_ds_wsd.lexicon.morphology import Morphology
from spacy_ds_wsd.lexicon.word_lists import WordList, lookup_key
from spacy_ds_wsd.pipeline.languages import omw_lists, split_lists

PAGE = Path(__file__).parents[2] / "docs" / "languages.md"
HEADER = "| Code | Language | Lemmas | Reach | Lists and licences | Lacks | Accuracy |"
MEASURED = ("es", "it")
# The languages on the encoder's model card.
ENCODED = """
    ar bg ca cs da de el es et fa fi fr he hi hr hu hy id it ja kmr ko lt lv mk mr ms nb nl pl pt
    ro ru sk sl sq sr sv th tr uk ur vi zh
""".split()  # noqa: SIM905


def row(code: str, lists: Sequence[WordList], counts: dict[str, int]) -> str:
    """counts: how often each synset is tagged in English text."""
    lemmas = {lookup_key(word) for one in lists for words in one.words.values() for word in words}
    reach = sum(counts[name] for name in {name for one in lists for name in one.words})
    licences = dict.fromkeys(
        f"{one.name} ({one.licence.replace('wordnet', 'WordNet licence')})" for one in lists
    )
    has = {"lemmatiser": Morphology(code).has_dictionary, "encoder": code in ENCODED}
    cells = (
        f"`{code}`",
        LANGUAGES[code].name,
        f"{len(lemmas):,}",
        f"{reach / sum(counts.values()):.0%}",
        "; ".join(licences),
        ", ".join(name for name, there in has.items() if not there),
        "[measured](benchmarks.md#other-languages)" if code in MEASURED else "not measured",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    wordnet = WordNet(open_corpus(fetch_corpus("wordnet")))
    counts = {synset.name: 0 for synset in wordnet.synsets}
    for sense in (sense for frame in wordnet.senses.values() for sense in frame):
        counts[wordnet.synsets[sense.synset].name] += sense.count
    lists = omw_lists(wordnet)
    rows = (row(code, split_lists(lists, code)[0], counts) for code in LANGUAGES)
    table = "\n".join([HEADER, "|---|---|--:|--:|---|---|---|", *rows, ""])
    page = re.sub(rf"{re.escape(HEADER)}\n(\|.*\n)*", lambda _: table, PAGE.read_text("utf-8"))
    with atomic_file(PAGE) as draft:
        draft.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    run(main)
