"""Save a small pipeline of each kind, with its answers: python -m tests.saved_models.write VERSION

Later releases must go on opening every such folder, so run this once for each release, with that
release's code, and never over the folder of one that is out.
"""

import json
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import spacy

from spacy_ds_wsd import train
from spacy_ds_wsd.cli import app
from tests.tiny_encoder import write_encoder
from tests.tiny_italian import write_bert, write_corpora

HERE = Path(__file__).resolve().parent
ASSETS = HERE.parent.parent / "assets"
VALUES = ("sense", "sense_bpa", "sense_probs", "sense_set", "sense_conflict", "sense_key")
ENGLISH = [
    "Geese nested on the muddy bank of the river.",
    "Chemotherapy put her MM into remission. The MM relapsed a year later.",
    "Her prothrombin time (PT) was long, so the PT was repeated.",
    "The Jaguar stalked its prey through the rainforest.",
    "The developer fixed a bug in the compiler.",
    "A developer bought the land and built houses on it.",
]
ITALIAN = ["Il cane abbaia in giardino.", "Il cane del fucile spara.", "Una chiocciola rosa."]


def save(kind, nlp, texts):
    nlp.to_disk(kind)
    cases = (
        {
            "text": doc.text,
            "answers": {t.i: {n: t._.get(n) for n in VALUES} for t in doc if t._.sense_bpa},
        }
        for doc in nlp.pipe(texts)
    )
    Path(f"{kind}.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))


def own_terms():
    lines = [json.loads(line) for line in (ASSETS / "sample.jsonl").read_text("utf-8").splitlines()]
    labels, texts = lines[:60], [line["text"] for line in lines[60:70]]
    texts += [" ".join(texts), *ENGLISH]
    Path("tiny-encoder").mkdir()
    write_encoder(Path("tiny-encoder"), [line["text"] for line in labels])
    encoder = {"@misc": "ds_wsd.OnnxEncoder.v1", "name": "./tiny-encoder"}
    raw = [*(ASSETS / "notes.txt").read_text("utf-8").splitlines(), *(x["text"] for x in lines)]
    rest = {"rest": "wordnet", "senses": {"programmer": "a person who writes software"}}
    inventory = ASSETS / "inventory.yml"
    save("glossary", train(inventory=ASSETS / "glossary.csv"), texts)
    save("raw-text", train(labels, unlabelled=raw), texts)
    save("rest", train(inventory={"developer": rest}), texts)
    save("encoder", train(labels, config="encoder", encoder=encoder, inventory=inventory), texts)


def italian(downloads):
    write_bert(downloads / "hub")
    write_corpora(downloads / "nltk_data")
    places = {"DS_WSD_HOME": "home", "NLTK_DATA": str(downloads / "nltk_data")}
    with (
        patch.dict(os.environ, places),
        patch("huggingface_hub.hf_hub_download", lambda _, name, **__: downloads / "hub" / name),
    ):
        app(["download", "it", "--output", str(downloads / "it")], standalone_mode=False)
        save("italian", spacy.load(downloads / "it"), ITALIAN)
    shutil.rmtree("home/vectors")


def main(version):
    (HERE / version).mkdir()
    os.chdir(HERE / version)
    own_terms()
    english = spacy.blank("en")
    english.add_pipe("ds_wsd")
    save("english", english, ENGLISH)
    with TemporaryDirectory() as downloads:
        italian(Path(downloads))


if __name__ == "__main__":
    main(sys.argv[1])
