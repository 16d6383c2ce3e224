"""`ds-wsd train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora.options import ReadOptions
from ..outputs import OutputFolder
from .asking import Asking, asks
from .options import (
    AddWordNet,
    Base,
    Cascade,
    Closed,
    Config,
    Encoder,
    Inventory,
    MinConfidence,
    Overwrite,
    chosen_base,
    given,
    glossary,
    reads_labels,
    say,
    with_encoder,
)


@asks
@reads_labels
def train(
    data: Annotated[
        list[Path] | None, Argument(help="Labelled files or folders.", metavar="DATA...")
    ] = None,
    *,
    output: Annotated[Path, Option("--output", "-o", help="The folder to save the pipeline in.")],
    overwrite: Overwrite = False,
    config: Config = "default",
    base: Base = "blank:en",
    encoder: Encoder = None,
    unlabelled: Annotated[
        Path | None, Option(help="Raw text to learn from too: a file, a folder or -.")
    ] = None,
    inventory: Inventory = None,
    wordnet: AddWordNet = False,
    min_confidence: MinConfidence = None,
    cascade: Cascade = None,
    closed: Closed = False,
    seed: Annotated[int | None, Option(min=0, max=2**31, help="The random seed.")] = None,
    consultant: Asking,
    options: ReadOptions,
) -> None:
    """Train on labelled examples, and save a pipeline that spacy.load opens."""
    from .. import api
    from ..evidence.masses import IGNORANCE
    from ..loading import component_of, language_of, save_pipeline
    from ..pipeline.consulting import TALLIES
    from ..training.inheriting import terms_of
    from .inputs import input_files

    base, read = chosen_base(base), (*(data or ()), unlabelled, inventory)
    inputs = input_files(*read, options=options, base=base, config=config, encoder=encoder)
    target = OutputFolder(output, inputs, overwrite)
    nlp = api.train(
        data or (),
        config=config,
        base=base,
        unlabelled=unlabelled,
        inventory=glossary(inventory, options, language_of(base)) or None,
        options=options,
        ask=consultant.ask if consultant else None,
        **given(
            wordnet=wordnet,
            min_confidence=min_confidence,
            cascade=cascade,
            closed=closed,
            seed=seed,
        ),
        **with_encoder(config, encoder),
    )
    save_pipeline(nlp, target)
    new, *inherited = component_of(nlp).own
    own, terms = new.ensemble.inventory, len(terms_of([new, *inherited]))
    senses = sum(sense != IGNORANCE for sense in own.senses)
    counts = f"{len(own.lemmas)} term(s), {senses} sense(s), {new.meta['labels']} label(s)"
    kept = f", and the base's other {terms - len(own.lemmas)} term(s)" if inherited else ""
    say(f"Saved {output}: {counts}{kept}.")
    if consultant:
        right, _, total = new.meta.get(TALLIES, {}).get(consultant.key, (0, 0, 0))
        say(
            f"{consultant.name} agreed with {right} of {total} label(s) by people. With this "
            f"model, its reliability is {consultant.reliability(new):.2f}."
        )


COMMANDS = (train,)
