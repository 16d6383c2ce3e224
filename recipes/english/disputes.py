"""List the words on which the teacher and the prior disagree most: they need example sentences."""

from pathlib import Path

import numpy as np

from benchmarks.common import run
from spacy_ds_wsd.evidence.arrays import Floats, Ints

from .build import Build
from .distilling import PRIOR_WEIGHT
from .materials import Materials


def disputes(materials: Materials, entries: Ints, fits: Floats, prior: Floats, count: int) -> str:
    """Each entry's senses, with the teacher's votes in raw text and the sentences written."""
    lexicon, training, senses = materials.lexicon, materials.training, materials.synsets.frames
    frames, listed = senses.take(entries)
    chosen = listed[frames.starts + frames.argmax(fits + PRIOR_WEIGHT * prior[listed])]
    votes, written = (
        np.bincount(one, minlength=senses.total)
        for one in (chosen, training.senses[training.written[training.contexts.docs]])
    )
    against = votes * (senses.slots != senses.spread(senses.argmax(prior)))
    lines = []
    for entry in np.argsort(-senses.sum(against / (1 + written) ** 2))[:count]:
        lines.append(f"# {' '.join(lexicon.inventory.lemmas[entry].rsplit('.', 1))}")
        lines += [
            f"{senses.slots[one] + 1} ({votes[one]} votes, {written[one]} written) "
            + lexicon.describe(one).definition[:60]
            for one in range(*senses.offsets[entry : entry + 2])
            if votes[one]
        ]
    return "\n".join(lines)


def main(raw_text: Path, work: Path = Path("training/english"), count: int = 200) -> None:
    build = Build(work, raw_text)
    fits = build.syllabus.fits(build.lessons["raw"])
    print(disputes(build, *fits, build.answers["prior"], count))


if __name__ == "__main__":
    run(main)
