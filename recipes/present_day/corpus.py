"""Read the model-labelled example sentences; as a command, check them and print counts.

A file has headers such as `# bug n`, each followed by lines such as
`2 The parser has a [bug] that drops the last row.`: a WordNet 3.0 sense number and a sentence.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import nltk

from .senses import Entry, sense_index

FOLDER = Path(__file__).with_name("corpus")
HEADER = re.compile(r"#\s*(.+?)\s+([nvar])")
SENTENCE = re.compile(r"(\d+)\s+([^][]*)\[([^][]+)\]([^][]*)")
NEAR_COPY = 0.7  # difflib's ratio between two lists of words


class Example(NamedTuple):
    text: str
    start: int
    end: int
    key: str


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def inflects(word: str, base: str, pos: str) -> bool:
    # WordNet's exception lists lack some doubled consonants.
    doubled = [base + base[-1] + ending for ending in ("ed", "ing", "er", "est")]
    # The public `morphy` gives only the first base form: "saw", but not "see".
    return word in (base, base + "s", *doubled) or base in nltk.corpus.wordnet._morphy(word, pos)


def is_form_of(target: str, entry: Entry, rest: str) -> bool:
    """Whether `target` inflects the lemma, or a phrasal verb's verb with its particle in `rest`."""
    lemma, pos = entry
    words, bases = words_of(target), words_of(lemma)
    if pos == "v" and len(words) == 1 and set(bases[1:]) <= set(words_of(rest)):
        bases = bases[:1]
    return len(words) == len(bases) and all(inflects(w, b, pos) for w, b in zip(words, bases))


def parse_header(line: str) -> Entry:
    if not (match := HEADER.fullmatch(line)):
        raise ValueError("a header is '# lemma pos', where pos is n, v, a or r")
    entry = match[1].lower().replace(" ", "_"), match[2]
    if entry not in sense_index():
        raise ValueError(f"WordNet does not list '{' '.join(entry)}'")
    return entry


def parse_sentence(line: str, entry: Entry | None) -> Example:
    if entry is None:
        raise ValueError("no valid header above this line")
    if not (match := SENTENCE.fullmatch(line)):
        raise ValueError("expected a sense number, then a sentence with one target in brackets")
    number, before, target, after = match.groups()
    keys = {sense.number: sense.key for sense in sense_index()[entry]}
    if int(number) not in keys:
        raise ValueError(f"'{' '.join(entry)}' has no sense {number}")
    if target != target.strip() or before[-1:].isalpha() or after[:1].isalpha():
        raise ValueError("the brackets must hold whole words and no space around them")
    if not is_form_of(target, entry, after):
        raise ValueError(f"'{target}' is not a form of '{' '.join(entry)}'")
    return Example(before + target + after, len(before), len(before + target), keys[int(number)])


def parse_files(paths: Iterable[Path]) -> Iterator[tuple[str, Example | ValueError]]:
    """Each sentence's `file:line` and its example, or what is wrong with the line."""
    for path in paths:
        entry = None
        for number, line in enumerate(map(str.strip, path.read_text("utf-8-sig").split("\n")), 1):
            try:
                if line.startswith("#"):
                    entry = None  # A bad header must not leave the previous one in force.
                    entry = parse_header(line)
                elif line:
                    yield f"{path}:{number}", parse_sentence(line, entry)
            except ValueError as error:
                yield f"{path}:{number}", error


def read_examples(folder: Path = FOLDER) -> list[Example]:
    """All the examples of a folder. The first bad line raises a ValueError."""
    examples = []
    for place, parsed in parse_files(sorted(folder.glob("*.txt"))):
        if isinstance(parsed, ValueError):
            raise ValueError(f"{place}: {parsed}")
        examples.append(parsed)
    return examples


def is_near_copy(words: list[str], case: list[str]) -> bool:
    """Whether a sentence is much like a test case, or holds the whole of one."""
    if 2 * len(set(words) & set(case)) < len(set(case)):
        return False
    holds_case = f" {' '.join(case)} " in f" {' '.join(words)} "
    return holds_case or SequenceMatcher(None, words, case).ratio() >= NEAR_COPY


def check(paths: Iterable[Path], cases: list[str]) -> tuple[list[Example], list[str]]:
    """The sound examples, and a message for each other line."""
    case_words = [words_of(case) for case in cases]
    examples, problems = [], []
    first_places: dict[tuple[str, ...], str] = {}
    for place, parsed in parse_files(paths):
        if isinstance(parsed, ValueError):
            problems.append(f"{place}: {parsed}")
            continue
        words = words_of(parsed.text)
        # One sentence may serve two different targets.
        first = first_places.setdefault((parsed.text[parsed.start : parsed.end], *words), place)
        if first != place:
            problems.append(f"{place}: repeats {first}")
        elif any(is_near_copy(words, case) for case in case_words):
            problems.append(f"{place}: too like a test case")
        else:
            examples.append(parsed)
    return examples, problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: the whole corpus")
    parser.add_argument("--cases", type=Path, help="folder of .jsonl test cases not to be copied")
    args = parser.parse_args()
    case_files = sorted(args.cases.glob("*.jsonl")) if args.cases else []
    if args.cases and not case_files:
        parser.error(f"{args.cases} holds no .jsonl file")
    lines = [line for path in case_files for line in path.read_text("utf-8").splitlines()]
    cases = [json.loads(line)["text"] for line in lines]
    examples, problems = check(args.files or sorted(FOLDER.glob("*.txt")), cases)
    keys = {example.key for example in examples}
    lemmas = {key.split("%")[0] for key in keys}
    counts = f"{len(examples)} sentences, {len(keys)} senses, {len(lemmas)} lemmas"
    print(*problems, f"{counts}, {len(problems)} problems", sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
