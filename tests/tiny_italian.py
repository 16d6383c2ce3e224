"""All that `ds-wsd download it` fetches, made up and tiny, but in the real formats."""

import json
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from spacy_ds_wsd.lexicon.taxonomy import node
from tests.tiny_encoder import write_encoder

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# Real names, with a count, a made-up gloss and the Italian words.
SYNSETS = {
    "dog.n.01": (9, 'an animal that barks; "the dog barks in the garden"', "cane"),
    "hammer.n.01": (0, "the part of a gun that fires", "cane"),
    "snail.n.01": (1, "a slow animal of the garden", "chiocciola,lumaca"),
    "gun.n.01": (5, "a thing that fires", "fucile,arma da fuoco,GAP!"),
    "work.n.01": (20, "what a job needs", "lavoro"),
    "music.n.01": (0, "a note in music", "la"),
    "rose.n.01": (2, "a flower of the garden", "rosa"),
    "rome.n.01": (2, "a city", "Roma"),
    "water.n.01": (9, "what is in a lake", "acqua,corso d'acqua"),
    "colored.a.01": (2, "as a flower is", "rosa"),
    "work.v.01": (30, "do a job", "lavorare"),
    "be.v.01": (99, "exist", "essere"),
    "slowly.r.01": (3, "at a slow pace", "lentamente"),
}
# The words of a group get one vector, as translations do.
ALIKE = [
    "dog cane cani cagnolino",
    "animal barks abbaia abbaiano",
    "gun fires fucile spara",
    "garden giardino flower",
    "snail chiocciola chiocciole lumaca slow",
    "email posta elettronica indirizzo dominio simbolo",
    "work lavoro job",
    "the la il",
    "be sono essere",
    *["hammer", "rose rosa pink", "rome roma city", "water acqua lake", "music note", "of del"],
]
WIDTH = 64


def write_corpora(folder: Path):
    """An NLTK data folder."""
    files = defaultdict(list)
    for name, (count, gloss, _) in SYNSETS.items():
        lemma, part, _ = name.split(".")
        at, file = _offset(name)[:8], FILES[part]
        files[f"data.{file}"].append(f"{at} 00 {part} 01 {lemma} 0 000 | {gloss}")
        files[f"index.{file}"].append(f"{lemma} {part} 1 {at}")
        files["index.sense"].append(f"{lemma}%{'nvar'.index(part) + 1}:00:00:: {at} 1 {count}")
    wordnet = {name: sorted(lines) for name, lines in files.items()}
    pairs = [(name, word) for name, (*_, words) in SYNSETS.items() for word in words.split(",")]
    archives = {
        "wordnet": wordnet | {"lexnames": ["00 noun.made 1"]},
        "omw-1.4": {"ita/wn-data-ita.tab": _tab("Tiny", "ita", pairs[:-1])},
        "extended_omw": {
            "wikt/wn-wikt-ita.tab": _tab("Wiktionary", "ita", [pairs[0], pairs[-1]]),
            "wikt/wn-wikt-deu.tab": _tab("Wiktionary", "deu", GERMAN),
            "wikt/wn-wikt-cmn.tab": _tab("Wiktionary", "cmn", CHINESE),
        },
    }
    (folder / "corpora").mkdir(parents=True)
    for name, contents in archives.items():
        with zipfile.ZipFile(folder / "corpora" / f"{name}.zip", "w") as archive:
            for path, lines in contents.items():
                archive.writestr(f"{name}/{path}", "\n".join(lines) + "\n")


GERMAN = [("dog.n.01", "Hund"), ("work.n.01", "Arbeiten"), ("work.v.01", "arbeiten")]
CHINESE = [("dog.n.01", "狗"), ("snail.n.01", "蜗牛"), ("slowly.r.01", "缓慢+地")]


def write_bert(folder: Path):
    """As Hugging Face stores one. Its one layer adds the mean of the text to each piece."""
    folder.mkdir()
    pieces = list(write_encoder(folder, ALIKE))
    group = {word: at for at, words in enumerate(ALIKE) for word in words.split()}
    table = np.zeros((len(pieces), WIDTH))
    for row, piece in enumerate(pieces):
        if piece in group:
            table[row, 2 * group[piece] : 2 * group[piece] + 2] = 1, -1
    weights = {name: np.zeros(shape) for name, shape in bert_shapes(len(pieces), WIDTH, 1).items()}
    weights |= {name: np.ones(WIDTH) for name in weights if name.endswith("LayerNorm.weight")}
    weights["embeddings.word_embeddings.weight"] = table
    weights["encoder.layer.0.attention.self.value.weight"] = np.eye(WIDTH)
    weights["encoder.layer.0.attention.output.dense.weight"] = 4 * np.eye(WIDTH)
    save_bert(folder, weights, WIDTH, 1)


def bert_shapes(n_pieces, width, layers):
    shapes = {
        f"embeddings.{name}_embeddings.weight": (rows, width)
        for name, rows in {"word": n_pieces, "position": 140, "token_type": 2}.items()
    }
    norms = ["embeddings"]
    dense = [f"attention.self.{part}" for part in ("query", "key", "value")]
    dense += [f"{part}.dense" for part in ("attention.output", "intermediate", "output")]
    for layer in (f"encoder.layer.{number}" for number in range(layers)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name in dense:
            shapes |= {f"{layer}.{name}.weight": (width, width), f"{layer}.{name}.bias": (width,)}
    return shapes | {f"{one}.LayerNorm.{p}": (width,) for one in norms for p in ("weight", "bias")}


def save_bert(folder, weights, width, layers):
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "layer_norm_eps": 1e-12,
        "hidden_size": width,
        "num_hidden_layers": layers,
        "num_attention_heads": 2,
    }
    (folder / "config.json").write_text(json.dumps(config))
    arrays = {name: array.astype(np.float32) for name, array in weights.items()}
    save_file(arrays, folder / "model.safetensors")


def _offset(name):
    return node(name).offset


def _tab(name, language, pairs):
    lines = (f"{_offset(synset)}\t{language}:lemma\t{word}" for synset, word in pairs)
    return [
        f"# {name}\t{language}\t-\tCC0",
        f"{_offset('dog.n.01')}\tita:def\t0\tnon lemma",
        *lines,
    ]
