"""The notices that must go with the bundled models."""

from pathlib import Path

from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus

DICTIONARY = """\
This model holds sense identifiers from WordNet 3.0, and numbers fitted on WordNet 3.0 and on
SemCor 3.0. SemCor was labelled at Princeton University, and mapped to WordNet 3.0 by Rada
Mihalcea at the University of North Texas. The licences of WordNet and SemCor follow.
"""
NETWORKS = """\
Its networks are derived from sentence-transformers/all-MiniLM-L6-v2, whose weights were changed
by training and quantising, and were taught by google-bert/bert-base-uncased. Both are under the
Apache License 2.0, which follows. They were also fitted on text by the contributors to Wikipedia
(CC BY-SA 3.0) and Wikinews (CC BY 2.5), and on this project's model-labelled sentences. The model
holds none of that text. Its guesser of names was fitted on the output of spaCy's en_core_web_sm
(MIT licence).
"""
RULE = f"\n{'-' * 79}\n\n"


def licence_notices() -> str:
    """For any numbers fitted on WordNet and SemCor."""
    files = [open_corpus(fetch_corpus(name)) / "LICENSE" for name in ("wordnet", "semcor")]
    return RULE.join([DICTIONARY, *(file.read_text(encoding="utf-8") for file in files)])


def network_notices() -> str:
    apache = Path(__file__).with_name("Apache-2.0.txt").read_text(encoding="utf-8")
    return RULE.join([licence_notices(), NETWORKS, apache])
