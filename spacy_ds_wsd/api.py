"""Training from Python in one call."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .asking.questions import Ask
from .config.blocks import resolve
from .corpora.inventory import read_inventory
from .corpora.reading import ReadOptions, read_labelled, read_texts
from .corpora.shared_options import options_for_each
from .corpora.values import as_items, labelled_from, texts_from
from .errors import WsdWarning
from .loading import BLANK_ENGLISH, component_of, new_pipeline


def train(
    data: str | Path | Iterable[str | Path | Mapping[str, Any] | Doc] = (),
    *,
    config: str | Path | Mapping[str, Any] = "default",
    base: str | Path = BLANK_ENGLISH,
    unlabelled: str | Path | Iterable[str | Mapping[str, Any] | Doc] | None = None,
    inventory: str | Path | Mapping[str, Any] | Sequence[Any] | None = None,
    options: ReadOptions | None = None,
    ask: Mapping[str, Any] | Ask | None = None,
    **settings: Any,
) -> Language:
    """Return the `base` pipeline with a component trained on labelled data.

    If the base has terms of its own, it keeps those that the data does not label or list.

    data: files or folders, dicts as in JSONL, or Docs with `doc.spans["senses"]`.
    unlabelled: a file or folder of raw text, or the texts themselves as strings, dicts or Docs.
    inventory: a file that lists terms and senses, or a dict as in YAML.
    ask: a block or a function, as for the component. Some labels measure its reliability.
    settings: the component's, which override those of `config`.
    """
    options = options or ReadOptions()
    nlp = new_pipeline(base, config, **settings)
    items = as_items(data)
    paths = [item for item in items if isinstance(item, str | Path)]
    each = [options] * len(paths)
    if isinstance(unlabelled, str | Path):
        *each, for_text = options_for_each([*paths, unlabelled], options)
        unlabelled = [record.text for record in read_texts(unlabelled, for_text)]
    records = [record for path, own in zip(paths, each) for record in read_labelled(path, own)]
    values = (
        (f"item {n}", one) for n, one in enumerate(items, 1) if not isinstance(one, str | Path)
    )
    records += labelled_from(values, options)
    if skipped := [r.place for r in records for mark in r.marks if not mark.labels]:
        message = (
            f"{len(skipped)} marked target(s) have no label yet. The first is at {skipped[0]}."
        )
        warnings.warn(message, WsdWarning, stacklevel=2)
    texts = None if unlabelled is None else texts_from(unlabelled, options)
    terms = () if inventory is None else read_inventory(inventory, options, str(nlp.lang))
    fitted = component_of(nlp)
    if ask is not None:
        fitted.ask = resolve({"ask": ask})["ask"] if isinstance(ask, Mapping) else ask
    fitted.fit(records, nlp=nlp, unlabelled=texts, terms=terms)
    # This pipeline's vocabulary now has every word of the texts, so the model moves to a new one.
    wsd = component_of(nlp := new_pipeline(base, config, **settings))
    wsd.trained, wsd.inherited = fitted.trained, fitted.inherited
    wsd.consultant = fitted.consultant
    wsd.keep_text_out(nlp)
    return nlp
