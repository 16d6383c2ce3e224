"""Fit what the named configs know before they see a user's data, and write `data/trust.json`."""

import json
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.common import run
from benchmarks.glossary.mixes import Mix, Prepared, all_mixes
from benchmarks.glossary.tasks import Task
from spacy_ds_wsd.config.blocks import resolve
from spacy_ds_wsd.config.presets import source_blocks
from spacy_ds_wsd.errors import WsdWarning
from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.learn.settings import SETTINGS
from spacy_ds_wsd.model.unlisted import LISTS
from spacy_ds_wsd.sources.base import Revision, Source
from spacy_ds_wsd.training.trust import CELLS, table_name

from .cases import Case, cases_of, kept
from .field import fit_field
from .tasks import fitting_tasks
from .trust import fit_table
from .unlisted import fit_signs

# Tasks that people made count this many times as much as those that we cut from other data.
REAL = 3.0


def main(glossaries: Path, text: Path, manuals: Path) -> None:
    """manuals: the `usr/share/doc` folder of Debian's git-doc."""
    warnings.simplefilter("ignore", WsdWarning)
    tasks = fitting_tasks(glossaries, text)
    listed, incomplete = listed_cases(tasks), list(incomplete_cases(tasks))
    trust, unlisted = {}, {}
    for config in ("default", "encoder"):
        sources = fitted_sources(config)
        for chosen in (sources, {n: s for n, s in sources.items() if n != "definitions"}):
            table, name = fit_table(chosen, listed), table_name(chosen)
            trust[name] = _rounded(dict(zip(chosen, table)))
            for alone, kind in enumerate(LISTS):
                weights = fit_signs(chosen, incomplete, table, bool(alone))
                unlisted[f"{name}, {kind}"] = _rounded(weights)
    field = np.round(fit_field(manuals, text), 3).tolist()
    content = json.dumps({"trust": trust, "unlisted": unlisted, "field": field}, indent=1)
    with atomic_file(SETTINGS) as draft:  # with one line for each row
        draft.write_text(re.sub(r"\n {4,}|\n {3}(?=\])", "", content) + "\n", encoding="utf-8")


def fitted_sources(config: str) -> dict[str, Source]:
    """No task has cue words, so they keep their weight."""
    sources = resolve(source_blocks(config))
    return {n: one for n, one in sources.items() if n != "cues" and not isinstance(one, Revision)}


def listed_cases(tasks: Mapping[str, Task]) -> list[Case]:
    few, many = all_mixes(), all_mixes((0, 1, 5, 25))
    wikipedia, semcor = (_lazy(tasks[name]) for name in ("wikipedia", "SemCor"))

    def labelled(mixes: list[Mix], *, raw: bool = True) -> list[Mix]:
        return [mix for mix in mixes if mix.labels and (raw or not mix.raw)]

    real = {
        "four words": lambda: cases_of(_lazy(tasks["four words"])(), many, 3),
        "wikipedia": lambda: cases_of(wikipedia(), few, 2),
        "wikipedia, natural": lambda: cases_of(wikipedia().as_text_comes(), labelled(few), 1),
        "wikipedia, padded": lambda: cases_of(
            wikipedia().padded(20, 120), [mix for mix in all_mixes((0, 1)) if mix.glossary], 2
        ),
    }
    cut = {
        "SemCor": lambda: cases_of(semcor().skewed(), few, 3),
        "SemCor, tagged": lambda: cases_of(
            Prepared(tasks["SemCor"], "encoder", "en_core_web_sm"), labelled(many, raw=False), 2
        ),
        "phrases": lambda: cases_of(_lazy(tasks["phrases"])().skewed(), few, 3),
        "written": lambda: cases_of(_lazy(tasks["written"])(), all_mixes((0, 1)), 2),
    }
    weighted = [replace(case, weight=REAL) for one in real.items() for case in kept(*one)]
    return weighted + [case for one in cut.items() for case in kept(*one)]


def incomplete_cases(tasks: Mapping[str, Task]) -> Iterator[Case]:
    """Each term lists one of its senses, or most of them."""

    def make(task: Task) -> Iterator[Case]:
        data = Prepared(task, "encoder")
        mixes = all_mixes((0, 1, 5) if len(task.terms) > 100 else (0, 1, 5, 25))
        for omitted in (1, 0.4):
            yield from cases_of(data.incomplete(omitted), mixes, 2, listed=False)

    for name in ("wikipedia", "four words", "SemCor", "phrases"):
        cases = kept(f"{name}, incomplete", partial(make, tasks[name]))
        # The acronyms' senses are unrelated, as most unlisted meanings are to the listed ones.
        yield from (replace(case, weight=REAL**2 if name == "wikipedia" else 1) for case in cases)


def _lazy(task: Task) -> Callable[[], Prepared]:
    return cache(partial(Prepared, task, "encoder"))


def _rounded(rows: Mapping[str, Floats]) -> dict[str, object]:
    return {
        name: np.round(row, 3).reshape(CELLS).tolist() for name, row in rows.items() if row.any()
    }


if __name__ == "__main__":
    run(main)
