"""Save a small model of each kind, with its answers: python -m tests.saved_models.write

They go in a folder named for the package's version. Later releases must go on opening every such
folder, so run this once for each release, and never over the folder of one that is out.
"""

import json
from contextlib import ExitStack
from importlib.metadata import version
from os import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language
from spacy.tokens import Doc

from spacy_ds_wsd import train
from spacy_ds_wsd.files import atomic_folder
from spacy_ds_wsd.loading import (
    SMALL_ENGLISH,
    component_of,
    component_settings_of,
    new_pipeline,
)
from tests import tiny_wordnet
from tests.tiny_encoder import write_encoder

HERE = Path(__file__).resolve().parent
ASSETS = HERE.parent.parent / "assets"
KINDS = {
    "paper": {"config": "paper", "base": SMALL_ENGLISH},
    "default": {"base": SMALL_ENGLISH},
    "unlabelled": {"unlabelled": ASSETS / "notes.txt"},
    "inventory": {"inventory": ASSETS / "inventory.yml"},
    "encoder": {
        "config": "encoder",
        "encoder": {"@misc": "ds_wsd.OnnxEncoder.v1", "name": "./tiny-encoder"},
    },
}
VALUES = ("sense", "sense_bpa", "sense_probs", "sense_set", "sense_conflict")


def case(doc: Doc) -> dict:
    """The Doc's own annotations go with the answers, so that checking them needs no tagger."""
    given = {"words": [token.text for token in doc], "spaces": [bool(t.whitespace_) for t in doc]}
    if doc.has_annotation("DEP"):
        names = {"tags": "tag_", "pos": "pos_", "lemmas": "lemma_", "deps": "dep_"}
        given |= {key: [getattr(token, name) for token in doc] for key, name in names.items()}
        given["heads"] = [token.head.i for token in doc]
    answers = {t.i: {name: t._.get(name) for name in VALUES} for t in doc if t._.sense_bpa}
    return {"doc": given, "answers": answers}


def save(kind: str, nlp: Language, texts: list[str]) -> None:
    component_of(nlp).to_disk(kind)
    Path(kind, "settings.json").write_text(json.dumps(component_settings_of(nlp)) + "\n")
    Path(kind, "answers.jsonl").write_text(
        "".join(json.dumps(case(d)) + "\n" for d in nlp.pipe(texts))
    )


def main() -> None:
    lines = (ASSETS / "sample.jsonl").read_text("utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    with atomic_folder(HERE / version("spacy-ds-wsd")) as folder, ExitStack() as stack:
        stack.callback(chdir, Path.cwd())
        chdir(folder)
        Path("tiny-encoder").mkdir()
        write_encoder(Path("tiny-encoder"), texts[:60])
        data = Path("labels.jsonl")
        data.write_text("\n".join(lines[:60]), "utf-8")
        for kind, settings in KINDS.items():
            save(kind, train(data, **settings), texts[60:70])
        data.unlink()
        nlp = new_pipeline("blank:en")
        wsd, scratch = component_of(nlp), Path(stack.enter_context(TemporaryDirectory()))
        wsd.trained = tiny_wordnet.build(scratch)
        save("all-words", nlp, tiny_wordnet.TEXTS)


if __name__ == "__main__":
    main()
