"""Whether some words are what an abbreviation stands for."""

from collections.abc import Sequence

MAX_WORDS = 12
LINKS = frozenset({"a", "an", "and", "for", "in", "of", "on", "the", "to"})


def spells(words: Sequence[str], letters: str, least: int = 2) -> bool:
    """Whether each word gives its initial, and perhaps later letters, to spell the abbreviation.

    All are in lower case.
    least: one word, such as "physiotherapy", too often hides the letters by chance.
    """
    if not least <= len(words) <= MAX_WORDS or words[0] in LINKS:
        return False
    spelt = {0}  # how many of the letters the words so far can have given
    for word in words:
        reached = set(spelt) if word in LINKS else set()
        for count in spelt:
            rest = iter(word)
            if letters.startswith(word[0], count):
                while count < len(letters) and letters[count] in rest:
                    reached.add(count := count + 1)
        spelt = reached
    return len(letters) in spelt
