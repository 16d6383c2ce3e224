"""Adding senses to a stored English model when it is opened, so that its networks stay as they are.

`recipes/present_day/build.py` writes the addition. Its words list each sense's entry and synset,
and for one that WordNet lacks, its definition, synonyms and supersense. Its arrays have the model's
own names, after a prefix:

senses/: a value for each of those senses.
vectors/: a row for each of them, which follows the model's rows.
spellings/: rows of the finder's spellings, which replace those with the same key.
whole/: arrays that replace the model's.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..evidence.arrays import Arrays, Ints, under
from ..evidence.ragged import Ragged
from ..lexicon.keys import PARTS, split_entry
from .migration import Stored

_BY_READING = ("finder/spellings/entries", "finder/spellings/shares")
_KEYS, _SIZES = "finder/spellings/keys", "finder/spellings/sizes"


def extended(stored: Stored, senses: Sequence[Sequence[Any]], added: Arrays) -> Stored:
    """New entries come after WordNet's, and an entry's new senses after its own."""
    header, words, arrays = stored
    index = dict(zip(words["lemmas"], range(len(words["lemmas"]))))
    entries = np.array([index.setdefault(sense[0], len(index)) for sense in senses], np.intp)
    lemmas, old = list(index), Ragged(arrays["inventory/sizes"])
    is_new = np.array([len(sense) > 2 for sense in senses], dtype=bool)
    kept = Ragged(np.pad(old.sizes, (0, len(lemmas) - len(old))))
    frames = Ragged(kept.sizes + np.bincount(entries[is_new], minlength=len(lemmas)))
    moved, ids, filled = kept.ranges(frames.starts), [], kept.sizes.copy()
    for entry, new, (_, synset, *_) in zip(entries.tolist(), is_new, senses):
        slot = filled[entry] if new else words["senses"][kept.row(entry)].index(synset)
        ids.append(frames.starts.item(entry) + slot)
        filled[entry] += new

    def merged(values: Any, own: Any, where: Any = ids) -> Any:
        result = np.zeros(frames.total, dtype=values.dtype)
        result[moved], result[where] = values, own
        return result

    fresh = np.array(ids, np.intp)[is_new]
    names = merged(np.array(words["senses"], object), [sense[1] for sense in senses])
    keys = merged(np.array(words["finder"]["keys"], object), "", fresh)
    about = dict(zip(fresh.tolist(), (sense[2:] for sense in senses if len(sense) > 2)))
    finder = words["finder"] | {"keys": keys.tolist(), "added": about}
    parts = [PARTS.index(split_entry(name)[1]) for name in lemmas[len(old) :]]
    groups = np.append(arrays["inventory/groups"], np.array(parts, np.int32))
    changes = {"inventory/sizes": frames.sizes, "inventory/groups": groups}
    # The addition also has arrays for a network that this model may lack.
    joins: dict[str, Callable] = {
        "senses": merged,
        "vectors": _stacked,
        "whole": lambda _, own: own,
    }
    for prefix, join in joins.items():
        own = under(prefix, added)
        changes |= {name: join(arrays[name], own[name]) for name in own.keys() & arrays.keys()}
    changes |= _spellings(arrays, under("spellings", added))
    words = {"lemmas": lemmas, "senses": names.tolist(), "finder": finder}
    return Stored(header, words, arrays | changes)


def _stacked(rows: Ints, more: Ints) -> Ints:
    return np.concatenate([rows, more])


def _spellings(old: Arrays, own: Arrays) -> Arrays:
    """The model's arrays by row have one more at their end, for any other spelling."""
    both = {name: _stacked(own[name], old[name]) for name in own}
    keys, rows = np.unique(both.pop(_KEYS), return_index=True)
    rows = np.append(rows, len(both[_SIZES]) - 1)
    readings = Ragged(both[_SIZES]).take(rows)[1]
    by_row = {name: both[name].take(readings if name in _BY_READING else rows) for name in both}
    return by_row | {_KEYS: keys}
