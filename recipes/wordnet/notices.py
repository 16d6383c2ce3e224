"""The notices that must go with numbers fitted on WordNet and SemCor."""

from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus

PREFACE = """\
This model holds sense identifiers from WordNet 3.0, and numbers fitted on WordNet 3.0 and on
SemCor 3.0. SemCor was labelled at Princeton University, and mapped to WordNet 3.0 by Rada
Mihalcea at the University of North Texas. Their licences follow.
"""


def licence_notices() -> str:
    files = (open_corpus(fetch_corpus(name)) / "LICENSE" for name in ("wordnet", "semcor"))
    return f"\n{'-' * 79}\n\n".join(
        [PREFACE, *(file.read_text(encoding="utf-8") for file in files)]
    )
