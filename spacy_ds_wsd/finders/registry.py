"""The finders that a stored model can name, by their `kind`."""

from collections.abc import Callable, Mapping
from typing import Any

from ..evidence.arrays import Arrays
from ..lexicon.inventory import Inventory
from .base import Finder
from .english import EnglishFinder
from .lemmas import LemmaFinder
from .terms import Terms

# Each takes the model's inventory, and the two parts of the finder's `state()`.
FINDERS: dict[str, Callable[[Inventory, Mapping[str, Any], Arrays], Finder]] = {
    Terms.kind: Terms,
    EnglishFinder.kind: EnglishFinder,
    LemmaFinder.kind: LemmaFinder,
}
