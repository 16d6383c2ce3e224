"""Turn the present-day lexicon into what the package adds to both English models.

Only the entries that changed are fitted again, which takes seconds. All of them take minutes.
"""

import gzip
import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from benchmarks.common import run
from spacy_ds_wsd.evidence.arrays import Arrays, prefixed
from spacy_ds_wsd.files import atomic_folder
from spacy_ds_wsd.finders.english import EnglishFinder
from spacy_ds_wsd.lexicon.keys import PARTS
from spacy_ds_wsd.lexicon.taxonomy import node
from spacy_ds_wsd.model.model import Model
from spacy_ds_wsd.model.storage import ARRAYS, WORDS
from spacy_ds_wsd.pipeline.bundled import PRESENT_DAY, present_day_senses, wordnet_model
from spacy_ds_wsd.sources.wordnet.frequency import Spelling

from .centroids import terms_of
from .fields import field_arrays
from .lexicon_files import WrittenSense, read_senses
from .spelling import spelling_arrays

NETWORKS = ("convolutions", "transformer")
# What `tuning.py` prints. For each network, the weights of the terms of a new and a listed sense.
WEIGHTS = json.loads(Path(__file__).with_name("weights.json").read_text("utf-8"))
# The log odds that a sense which is written in capitals gets from each `Capital`.
IN_CAPITALS = (-8.0, -8.0, -6.0, 12.0)


def by_entry(senses: Sequence[WrittenSense]) -> dict[str, list[WrittenSense]]:
    entries = defaultdict(list)
    for sense in senses:
        entries[sense.entry].append(sense)
    return entries


def kind_of(sense: WrittenSense) -> str:
    return "listed" if sense.listed else "new"


def boost_of(sense: WrittenSense) -> str:
    """The name of the weight that says how much its field matters to a sense."""
    return f"{kind_of(sense)}, {sense.use}"


def vector_arrays(model: Model, senses: Sequence[WrittenSense], earlier: Arrays) -> Arrays:
    """earlier: the last build's arrays, whose `digests` say what each row was fitted to."""
    entries = by_entry(senses)
    sums = {name: zlib.crc32(repr((own, WEIGHTS)).encode()) for name, own in entries.items()}
    digests = [
        zlib.crc32(f"{one.entry} {one.synset}".encode()) << 32 | sums[one.entry] for one in senses
    ]
    known = {digest: row for row, digest in enumerate(earlier.get("digests", np.zeros(0)).tolist())}
    changed = {
        one.entry: entries[one.entry] for one, key in zip(senses, digests) if key not in known
    }
    arrays = {"digests": np.array(digests, np.uint64)}
    for name in NETWORKS:
        stem, scale = (
            f"vectors/sources/{name}/senses",
            model.ensemble.arrays[f"sources/{name}/senses_scale"],
        )
        terms = terms_of(model, name, changed) if changed else {}
        rows = np.array(
            [
                np.append(earlier[stem][known[key]] * scale, earlier[f"{stem}_bias"][known[key]])
                if key in known
                else np.array([1, *WEIGHTS[name][kind_of(one)]]) @ terms[one]
                for one, key in zip(senses, digests)
            ]
        )
        arrays[stem] = np.rint(rows[:, :-1] / scale).clip(-127, 127).astype(np.int8)
        arrays[f"{stem}_bias"] = rows[:, -1].astype(np.float32)
        first = len(model.ensemble.arrays[f"sources/{name}/senses"])
        arrays[f"senses/sources/{name}/rows"] = first + np.arange(len(senses), dtype=np.int32)
    return arrays


def sense_arrays(model: Model, senses: Sequence[WrittenSense], fields: Sequence[str]) -> Arrays:
    """A listed sense keeps what the model has. Zeros suit a new one, which no label has shown."""
    inventory, arrays = model.ensemble.inventory, model.ensemble.arrays

    def sense_id(one: WrittenSense) -> int:
        frame = inventory.frames.row(inventory.index[one.entry])
        return frame.start + inventory.senses[frame].index(one.synset)

    listed = np.array([one.listed for one in senses])
    ids = [sense_id(one) if one.listed else 0 for one in senses]
    names = "frequency/scores", "frequency/named", "collocations/bias", "collocations/per_feature"
    own = {
        name: arrays[name][ids] * listed
        for name in ("leaders", *(f"sources/{one}" for one in names))
    }
    cased = [Spelling.CAPITALS if one.word.isupper() else one.is_cased for one in senses]
    # The combiner scales this source down, and the boosts were fitted in the units of its verdict.
    trust = arrays["learned/trust"][[PARTS.index(one.part) for one in senses], 0]
    frequency = {
        "named": np.maximum(own["sources/frequency/named"], cased).astype(np.uint8),
        "fields": np.array([fields.index(one.field) for one in senses], np.uint8),
        "boosts": ([WEIGHTS["boosts"][boost_of(one)] for one in senses] / trust).astype(np.float16),
    }
    return own | prefixed("sources/frequency", frequency)


def addition(senses: Sequence[WrittenSense], earlier: Arrays) -> tuple[list[list], Arrays]:
    model, fields = wordnet_model("accurate"), sorted({one.field for one in senses})
    assert isinstance(model.finder, EnglishFinder)
    entries = dict(model.ensemble.inventory.index)
    words: list[list] = []
    for one in senses:
        entries.setdefault(one.entry, len(entries))
        synset = node(one.synset)
        about = (
            () if one.listed or not synset else (one.definition, one.synonyms, synset.supersense)
        )
        words.append([one.entry, one.synset, *about])
    by_capital = np.vstack([model.ensemble.arrays["sources/frequency/by_capital"], IN_CAPITALS])
    whole = field_arrays(senses, fields) | {"by_capital": by_capital}
    return words, {
        **vector_arrays(model, senses, earlier),
        **prefixed("senses", sense_arrays(model, senses, fields)),
        **prefixed("spellings", spelling_arrays(model.finder, senses, entries)),
        **prefixed("whole/sources/frequency", whole),
    }


def main(everything: bool = False) -> None:
    """everything: fit all the entries again, as new networks need."""
    senses, notice = read_senses(), (PRESENT_DAY / "LICENSES.txt").read_bytes()
    words, arrays = addition(senses, {} if everything else present_day_senses()[1])
    files = {
        WORDS: json.dumps(words, indent=0).encode(),
        ARRAYS: save({k: np.ascontiguousarray(v) for k, v in arrays.items()}),
    }
    with atomic_folder(PRESENT_DAY) as draft:
        (draft / "LICENSES.txt").write_bytes(notice)
        for name, content in files.items():
            (draft / name).write_bytes(gzip.compress(content, mtime=0))
    new = sum(not one.listed for one in senses)
    print(f"{new} new senses, and examples for {len(senses) - new} of WordNet's")


if __name__ == "__main__":
    run(main)
