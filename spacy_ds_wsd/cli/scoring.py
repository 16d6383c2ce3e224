"""`ds-wsd evaluate` and `ds-wsd cv`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..corpora.options import ReadOptions
from .options import (
    Base,
    Cascade,
    Config,
    Data,
    Encoder,
    Inventory,
    MinConfidence,
    Model,
    OtherBase,
    Seed,
    check_not_input,
    chosen_base,
    given,
    reads_labels,
    say,
    with_encoder,
)

if TYPE_CHECKING:
    from ..evaluation.grading import Grade

AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Report = Annotated[Path | None, Option(help="Also write an HTML report to this file.")]
Retag = Annotated[
    bool, Option("--retag", help="Use the base pipeline's tokens and tags, not the data's.")
]


@reads_labels
def evaluate(
    data: Data,
    *,
    model: Model = None,
    base: OtherBase = None,
    retag: Retag = False,
    min_confidence: MinConfidence = None,
    cascade: Cascade = None,
    as_json: AsJson = False,
    report: Report = None,
    options: ReadOptions,
) -> None:
    """Score a model on the targets that the data marks."""
    from ..corpora.reading import read_labelled
    from ..evaluation import protocols
    from ..loading import open_pipeline

    check_not_input(report, *data, options.key)
    settings = given(min_confidence=min_confidence, cascade=cascade)
    nlp = open_pipeline(model, base and chosen_base(base), **settings)
    records = (record for path in data for record in read_labelled(path, options))
    grades = protocols.evaluate(nlp, records, retag=retag)
    known = sum(bool(one.answer and one.answer.probs.keys() & one.gold) for one in grades)
    if known < len(grades) / 2:
        say(
            f"Warning: {model or 'the bundled WordNet model'} knows the term and sense of only "
            f"{known} of {len(grades)} labels. Is it the right model (--model)?"
        )
    _show(grades, as_json, report, f"{model or 'The bundled model'} on {_names(data)}")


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
    as_json: AsJson = False,
    report: Report = None,
    options: ReadOptions,
) -> None:
    """Cross-validate. A document's examples, and duplicates, stay in one fold."""
    from ..corpora.inventory import read_inventory
    from ..corpora.reading import read_labelled
    from ..evaluation.protocols import CrossValidation
    from ..loading import new_pipeline

    check_not_input(report, *data, inventory, options.key)
    settings = given(min_confidence=min_confidence, cascade=cascade)
    nlp = new_pipeline(chosen_base(base), config, **settings, **with_encoder(config, encoder))
    records = (record for path in data for record in read_labelled(path, options))
    terms = read_inventory(inventory, options.encoding) if inventory else ()
    grades = CrossValidation(nlp, records, retag=retag, terms=terms).run(folds, seed)
    _show(grades, as_json, report, f"Cross-validation of {_names(data)}")


def _names(data: Sequence[Path]) -> str:
    return ", ".join(path.name for path in data[:3]) + (", …" if len(data) > 3 else "")


def _show(grades: Sequence["Grade"], as_json: bool, report: Path | None, title: str) -> None:
    from ..evaluation.metrics import summarise
    from ..report.scores import print_summary

    summary = summarise(grades)
    if as_json:
        print(json.dumps(summary, ensure_ascii=False))
    else:
        print_summary(summary)
    if report is not None:
        from ..report.formats import text_output
        from ..report.scores_page import scores_page

        with text_output(report) as stream:
            stream.write(scores_page(grades, title))
        say(f"Saved {report}")


COMMANDS = (evaluate, cv)
