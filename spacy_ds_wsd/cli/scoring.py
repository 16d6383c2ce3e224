"""`ds-wsd evaluate` and `ds-wsd cv`."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..corpora.options import ReadOptions
from .options import (
    Base,
    Cascade,
    Config,
    Data,
    Inventory,
    MinConfidence,
    Model,
    OtherBase,
    Seed,
    chosen_base,
    given,
    reads_labels,
)

if TYPE_CHECKING:
    from ..evaluation.outcomes import Outcome

AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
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
    options: ReadOptions,
) -> None:
    """Score a model on the targets that the data marks."""
    from ..corpora.reading import read_labelled
    from ..evaluation import protocols
    from ..pipeline.loading import open_pipeline

    settings = given(min_confidence=min_confidence, cascade=cascade)
    nlp = open_pipeline(model, base and chosen_base(base), **settings)
    records = (record for path in data for record in read_labelled(path, options))
    _show(protocols.evaluate(nlp, records, retag=retag), as_json)


@reads_labels
def cv(
    data: Data,
    *,
    config: Config = "default",
    base: Base = "blank:en",
    folds: Annotated[int, Option(min=2, help="The number of folds.")] = 10,
    seed: Seed = 0,
    retag: Retag = False,
    inventory: Inventory = None,
    min_confidence: MinConfidence = None,
    cascade: Cascade = None,
    as_json: AsJson = False,
    options: ReadOptions,
) -> None:
    """Cross-validate. A document's examples, and duplicates, stay in one fold."""
    from ..corpora.inventory import read_inventory
    from ..corpora.reading import read_labelled
    from ..evaluation.protocols import CrossValidation
    from ..pipeline.loading import new_pipeline

    settings = given(min_confidence=min_confidence, cascade=cascade)
    nlp = new_pipeline(chosen_base(base), config, **settings)
    records = (record for path in data for record in read_labelled(path, options))
    terms = read_inventory(inventory, options.encoding) if inventory else ()
    _show(CrossValidation(nlp, records, retag=retag, terms=terms).run(folds, seed), as_json)


def _show(outcomes: Sequence["Outcome"], as_json: bool) -> None:
    from ..evaluation.metrics import summarise
    from ..report.scores import print_summary

    summary = summarise(outcomes)
    if as_json:
        print(json.dumps(summary, ensure_ascii=False))
    else:
        print_summary(summary)


COMMANDS = (evaluate, cv)
