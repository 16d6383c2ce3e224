"""Build the two bundled models. Stop it at any time: it goes on from its last checkpoint.

1. Frozen BERT reads SemCor, WordNet's examples, the written corpus and some raw text.
2. The teacher, a mean of several heads, learns a query for each target and a vector a sense.
3. The accurate student learns the teacher's queries.
4. It reads far more raw text, and the fast student learns from both.
5. Each gets the prior, the finder and a combiner, and replaces the package's model.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from benchmarks.common import run
from spacy_ds_wsd.evidence.arrays import Arrays, Floats
from spacy_ds_wsd.model import storage
from spacy_ds_wsd.pipeline import bundled

from . import accurate, distilling, fast, frozen, teacher
from .assembling import assemble
from .distilling import Lesson, Syllabus
from .exporting import convolution_arrays, transformer_arrays
from .features import Examples
from .frequency import expected_counts
from .graphs import export
from .materials import RAW_TAUGHT, Materials
from .notices import network_notices
from .work import kept

TEACHER_HEADS = 3
TEACHER_EPOCHS, ACCURATE_EPOCHS, FAST_EPOCHS = 3, 2, 4
# How many further shards of raw text the accurate student reads for the fast one.
RAW_RELAYED = 60
NETWORKS = {"fast": ("convolutions",), "accurate": ("convolutions", "transformer")}


@dataclass(frozen=True)
class Build(Materials):
    @cached_property
    def answers(self) -> Arrays:
        """The teacher's `vectors` and `prior`, and its queries under each text's name."""

        def make() -> Arrays:
            texts = {name: self.encoded(name) for name in self.taught}
            examples = Examples.gather(list(texts.values()), self.synsets)
            members = [
                {
                    "vectors": network.all_vectors(examples),
                    **{name: network.all_queries(text.features) for name, text in texts.items()},
                }
                for network in (self.head(examples, seed) for seed in range(TEACHER_HEADS))
            ]
            prior = examples.frequencies(self.synsets, examples.folds >= 0)[:, 0]
            return teacher.averaged(members) | {"prior": prior}

        return kept(self.folder / "answers.npz", make)

    def head(self, examples: Examples, seed: int) -> teacher.Teacher:
        torch.manual_seed(seed)
        network = teacher.Teacher(self.synsets, self.glosses)

        def trained() -> Arrays:
            losses = teacher.train(network, examples, TEACHER_EPOCHS, seed)
            _show(f"teacher {seed}", enumerate(losses, 1))
            return {name: weight.numpy() for name, weight in network.state_dict().items()}

        weights = kept(self.folder / f"teacher-{seed}.npz", trained)
        network.load_state_dict({name: torch.tensor(one) for name, one in weights.items()})
        return network

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        return {
            name: Lesson(self.taught_passages(name), self.answers[name]) for name in self.taught
        }

    @cached_property
    def syllabus(self) -> Syllabus:
        return Syllabus.of(self.synsets, self.answers, self.lessons["semcor"].passages)

    @cached_property
    def graph(self) -> Path:
        """The accurate student, trained and quantised."""
        if not (path := self.folder / "accurate.onnx").exists():
            student = accurate.AccurateStudent()
            names = (*self.taught * ACCURATE_EPOCHS, *self.written)
            groups = accurate.groups_of([self.lessons[name] for name in names])
            if not (checkpoint := self.folder / "accurate.pt").exists():
                accurate.start_head(student, groups[:80])
            steps = accurate.steps(student, self.syllabus, groups)
            _show(
                f"accurate, of {len(steps)}",
                distilling.train(student, [student.optimiser()], steps, checkpoint),
            )
            export(student, self.sample, path)
        return path

    @cached_property
    def relayed(self) -> Lesson:
        """Raw text with the accurate student's queries, which stand in for the teacher's."""
        passages = frozen.in_shards(self.passages("raw"), RAW_TAUGHT, RAW_TAUGHT + RAW_RELAYED)
        return Lesson(passages, frozen.encode(self.graph, passages, self.folder / "relayed")[0])

    @cached_property
    def convolutions(self) -> Arrays:
        lessons = [*(self.lessons[name] for name in (*self.taught, *self.written)), self.relayed]
        torch.manual_seed(0)
        student = fast.FastStudent(self.static, self.answers["vectors"])
        readers = [fast.Reader(lesson, self.static) for lesson in lessons]
        steps = fast.steps(student, self.syllabus, readers, FAST_EPOCHS)
        _show(
            f"fast, of {len(steps)}",
            distilling.train(student, student.optimisers(), steps, self.folder / "fast.pt"),
        )
        return convolution_arrays(student, self.static, self.synsets)

    @cached_property
    def raw_counts(self) -> Floats:
        def make() -> Arrays:
            parts = [self.syllabus.fits(lesson) for lesson in (self.lessons["raw"], self.relayed)]
            entries, fits = map(np.concatenate, zip(*parts))
            return {
                "all": expected_counts(self.synsets.frames, entries, fits, self.answers["prior"])
            }

        return kept(self.folder / "raw-counts.npz", make)["all"]

    def write(self, name: str, folder: Path) -> None:
        networks = {
            "convolutions": self.convolutions,
            "transformer": transformer_arrays(self.graph, self.synsets, self.answers["vectors"]),
        }
        model = assemble(
            self.training,
            self.finder,
            self.raw_counts,
            {one: networks[one] for one in NETWORKS[name]},
        )
        files = {**storage.to_files(model), "LICENSES.txt": network_notices().encode()}
        storage.write_folder(files, folder)
        print(f"{folder}: {sum(map(len, files.values())) / 1e6:.1f} MB")


def _show(stage: str, losses: Iterable[tuple[int, float]]) -> None:
    for step, loss in losses:
        print(f"{stage}: {step}, loss {loss:.4f}", flush=True)


def main(
    raw_text: Path, work: Path = Path("training/english"), output: Path = bundled.DATA
) -> None:
    """raw_text: a folder of `.jsonl.gz` files, each line with a `url` and a `text`."""
    torch.sparse.check_sparse_tensor_invariants.disable()
    build = Build(work, raw_text)
    for name in NETWORKS:
        build.write(name, output / name)


if __name__ == "__main__":
    run(main)
