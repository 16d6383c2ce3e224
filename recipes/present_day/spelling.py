"""The rows that the present-day lexicon adds to the English finder's spellings, or changes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from spacy_ds_wsd.evidence.arrays import Arrays, prefixed
from spacy_ds_wsd.finders.english import EnglishFinder
from spacy_ds_wsd.finders.matcher import Matcher
from spacy_ds_wsd.finders.names import Habit, Listing
from spacy_ds_wsd.finders.spellings import Kind, kind_of
from spacy_ds_wsd.lexicon.keys import PARTS

from ..english.forms import words_of
from .lexicon_files import WrittenSense


def spelling_arrays(
    finder: EnglishFinder, senses: Sequence[WrittenSense], entries: Mapping[str, int]
) -> Arrays:
    """finder: the one of WordNet alone. entries: the ids that the entries have once added."""
    forms = [(form, sense) for sense in senses if not sense.listed for form in sorted(sense.forms)]
    matcher, rows = Matcher.of([form for form, _ in forms])
    by_row = defaultdict(list)
    for row, pair in zip(rows.tolist(), forms):
        by_row[row].append(pair)
    spellings, parts = (
        finder.spellings,
        {entries[one.entry]: PARTS.index(one.part) for one in senses},
    )
    before = spellings.matcher.index(matcher.keys)
    kinds, listings, habits = (
        one[before] for one in (spellings.kinds, finder.names.listings, finder.names.habits)
    )
    readings = []
    for row, old in enumerate(before.tolist()):
        cells = spellings.readings.row(old)
        shares = dict(zip(spellings.entries[cells].tolist(), spellings.shares[cells].tolist()))
        for form, sense in by_row[row]:
            entry, part, cased = entries[sense.entry], PARTS.index(sense.part), sense.is_cased
            if not shares:
                kinds[row] = kind_of([], part, form != words_of(sense.word))
                habits[row] = Habit.UNSEEN if cased else Habit.SELDOM
            if cased and not Habit.UNSEEN < habits[row] < Habit.MOSTLY:
                habits[row] = Habit.FAMOUS  # its capitals are no sign of some other name
            # A new entry starts level with all the others of its part of speech together.
            shares.setdefault(entry, 1.0)
            kinds[row] |= (1 << part) & Kind.ALLOWED
            if not cased or not listings[row] % Listing.COMMON:
                listings[row] |= Listing.OTHER if cased else Listing.COMMON
        groups = [parts[one] if one in parts else finder.inventory.groups[one] for one in shares]
        totals = np.bincount(groups, list(shares.values())) if shares else []
        readings.append({one: shares[one] / totals[part] for one, part in zip(shares, groups)})
    arrays = {
        "keys": matcher.keys,
        "sizes": np.array([len(one) for one in readings], np.uint8),
        "entries": np.array([entry for one in readings for entry in one], np.int32),
        "shares": np.rint([255 * s for one in readings for s in one.values()]).astype(np.uint8),
        "kinds": kinds,
        "continues": matcher.continues[:-1] | spellings.matcher.continues[before],
    }
    names = {"listings": listings, "habits": habits}
    return prefixed("finder/spellings", arrays) | prefixed("finder/names", names)
