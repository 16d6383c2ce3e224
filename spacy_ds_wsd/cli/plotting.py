"""`ds-wsd plot`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..corpora.options import ReadOptions
from ..outputs import OutputFile, text_output
from .options import Base, Config, Data, Overwrite, Seed, chosen_base, reads_labels, say


@reads_labels
def plot(
    data: Data,
    *,
    output: Annotated[
        Path, Option("--output", "-o", help="The .png, .svg, .pdf or .html file to write.")
    ] = Path("plot.png"),
    overwrite: Overwrite = False,
    term: Annotated[str | None, Option(help="The word to draw, if the data has several.")] = None,
    per_sense: Annotated[
        int, Option(min=1, help="How many labels of each sense the methods are shown.")
    ] = 5,
    unlabelled: Annotated[
        Path | None, Option(help="Raw text with more examples: a file, a folder or -.")
    ] = None,
    config: Config = "default",
    base: Base = "blank:en",
    seed: Seed = 0,
    options: ReadOptions,
) -> None:
    """Draw one word's examples, coloured by their labels and by each method's answers."""
    from ..corpora.reading import read_labelled, read_texts
    from ..corpora.shared_options import options_for_each
    from ..evaluation.picture import picture
    from ..loading import new_pipeline
    from ..report.picture_page import picture_page
    from ..report.plots import check_plot_path, save_picture
    from .inputs import input_files

    check_plot_path(output, page=True)
    base = chosen_base(base)
    inputs = input_files(*data, unlabelled, options=options, base=base, config=config)
    target = OutputFile(output, inputs, overwrite)
    nlp = new_pipeline(base, config)
    each = options_for_each([*data, unlabelled], options) if unlabelled else [options] * len(data)
    records = [record for path, own in zip(data, each) for record in read_labelled(path, own)]
    texts = () if unlabelled is None else read_texts(unlabelled, each[-1])
    drawn = picture(nlp, records, term=term, texts=texts, per_sense=per_sense, seed=seed)
    if output.suffix.lower() == ".html":
        with text_output(target) as stream:
            stream.write(picture_page(drawn))
    else:
        with target.draft() as draft:
            save_picture(draft, drawn)
    say(f"Saved {output}: {len(drawn.points):,} examples of {drawn.lemma!r}.")


COMMANDS = (plot,)
