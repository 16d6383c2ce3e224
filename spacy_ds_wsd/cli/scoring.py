"""`ds-wsd evaluate` and `ds-wsd cv`."""

import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..corpora.options import ReadOptions
from ..errors import WsdWarning
from ..outputs import OutputFile, text_output
from .asking import Asking, asks
from .options import (
    AskBelow,
    Base,
    Cascade,
    Closed,
    Config,
    Data,
    Encoder,
    Inventory,
    MinConfidence,
    Model,
    OtherBase,
    Overwrite,
    Seed,
    chosen_base,
    given,
    glossary,
    reads_labels,
    say,
    with_encoder,
)

if TYPE_CHECKING:
    from ..evaluation.grading import Grade
    from ..report.scores_page import Scored

AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Report = Annotated[Path | None, Option(help="Also write an HTML report to this file.")]
Retag = Annotated[
    bool, Option("--retag", help="Use the base pipeline's tokens and tags, not the data's.")
]


@asks
@reads_labels
def evaluate(
    data: Data,
    *,
    model: Model = None,
    base: OtherBase = None,
    retag: Retag = False,
    min_confidence: MinConfidence = None,
    cascade: Cascade = None,
    closed: Closed = False,
    as_json: AsJson = False,
    report: Report = None,
    overwrite: Overwrite = False,
    ask_below: AskBelow = None,
    consultant: Asking,
    options: ReadOptions,
) -> None:
    """Score a model on the targets that the data marks."""
    from ..corpora.reading import read_labelled
    from ..evaluation import protocols
    from ..evaluation.end_to_end import end_to_end
    from ..loading import component_of, open_pipeline
    from ..report.scores_page import Scored
    from .inputs import input_files

    base = base and chosen_base(base)
    inputs = input_files(*data, options=options, model=model, base=base)
    page = OutputFile(report, inputs, overwrite) if report else None
    settings = given(min_confidence=min_confidence, cascade=cascade, closed=closed)
    with _noting_warnings() as notes:
        nlp = open_pipeline(model, base, **settings, **given(ask_below=ask_below))
        component_of(nlp).consultant = consultant
        records = [record for path in data for record in read_labelled(path, options)]
        grades = protocols.evaluate(nlp, records, retag=retag)
        on_raw_text = end_to_end(nlp, records)
        _warn_of_misspelt_labels(grades)
    known = sum(bool(one.answer and one.answer.bpa.keys() & one.gold) for one in grades)
    if known < len(grades) / 2:
        notes.append(
            f"{model or 'the bundled WordNet model'} knows the term and sense of only "
            f"{known} of {len(grades)} labels. Is it the right model (--model)?"
        )
        say(f"Warning: {notes[-1]}")
    title = f"{model or 'The bundled model'} on {_names(data)}"
    _show(Scored(title, nlp, records, grades, notes), as_json, page, **on_raw_text)


@reads_labels
def cv(
    data: Data,
    *,
    config: Config = "default",
    base: Base = "blank:en",
    encoder: Encoder = None,
    folds: Annotated[int, Option(min=2, help="The number of folds.")] = 10,
    seed: Seed = 0,
    retag: Retag = False,
    inventory: Inventory = None,
    min_confidence: MinConfidence = None,
    cascade: Cascade = None,
    closed: Closed = False,
    as_json: AsJson = False,
    report: Report = None,
    overwrite: Overwrite = False,
    options: ReadOptions,
) -> None:
    """Cross-validate. A document's examples, and duplicates, stay in one fold."""
    from ..corpora.reading import read_labelled
    from ..evaluation.protocols import CrossValidation
    from ..loading import new_pipeline
    from ..report.scores_page import Scored
    from .inputs import input_files

    base, read = chosen_base(base), (*data, inventory)
    inputs = input_files(*read, options=options, base=base, config=config, encoder=encoder)
    page = OutputFile(report, inputs, overwrite) if report else None
    settings = given(min_confidence=min_confidence, cascade=cascade, closed=closed)
    with _noting_warnings() as notes:
        nlp = new_pipeline(base, config, **settings, **with_encoder(config, encoder))
        records = [record for path in data for record in read_labelled(path, options)]
        terms = glossary(inventory, options, nlp.lang)
        grades = CrossValidation(nlp, records, retag=retag, terms=terms).run(folds, seed)
    title = f"Cross-validation of {_names(data)}"
    _show(Scored(title, nlp, records, grades, notes, terms), as_json, page)


def _warn_of_misspelt_labels(grades: Sequence["Grade"]) -> None:
    from ..corpora.locate import fold

    for grade in grades:
        if grade.answer and not grade.answer.probs.keys() & grade.gold:
            known = {fold(sense): sense for sense in grade.answer.probs}
            for label in (label for label in grade.gold if fold(label) in known):
                warnings.warn(
                    f"{grade.place}: the model spells {label!r} as {known[fold(label)]!r}, so this "
                    "label, and any like it, counts as wrong.",
                    WsdWarning,
                    stacklevel=2,
                )
                return


def _names(data: Sequence[Path]) -> str:
    return ", ".join(path.name for path in data[:3]) + (", …" if len(data) > 3 else "")


@contextmanager
def _noting_warnings() -> Iterator[list[str]]:
    """Yield a list that gets the text of each warning, which is shown as usual too."""
    notes: list[str] = []
    show = warnings.showwarning

    def note(message: Warning | str, category: type[Warning], *rest: Any) -> None:
        if issubclass(category, WsdWarning):
            notes.append(str(message))
        show(message, category, *rest)

    warnings.showwarning = note  # type: ignore[assignment]
    try:
        yield notes
    finally:
        warnings.showwarning = show


def _show(scored: "Scored", as_json: bool, report: OutputFile | None, **more: Any) -> None:
    from ..evaluation.metrics import summarise
    from ..report.scores import print_summary
    from ..report.scores_page import scores_page

    # Thresholds from raw text replace those for given targets, which promise too much.
    summary = summarise(scored.grades) | more
    # The report comes first, since a closed pipe ends the command, as with `| head`.
    try:
        if report is not None:
            with text_output(report) as stream:
                stream.write(scores_page(scored, summary))
            say(f"Saved {report.path}")
    finally:
        if as_json:
            print(json.dumps({**summary, "warnings": scored.warnings}, ensure_ascii=False))
        else:
            print_summary(summary)


COMMANDS = (evaluate, cv)
