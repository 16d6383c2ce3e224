"""Config blocks that are stored with a model, so that it always opens as it was trained."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from catalogue import RegistryError
from spacy import registry

from ..errors import ConfigError, ModelError
from ..model.adapters import as_source
from ..sources.base import Source
from ..views.contexts import Encoder
from ..views.encoder import RUNNING_TEXT, OnnxEncoder
from .presets import Block, block


def filled(blocks: Mapping[str, Block]) -> dict[str, Block]:
    """With every default written out, so that later defaults cannot change them."""
    return dict(registry.fill({"blocks": dict(blocks)})["blocks"])


def resolve(blocks: Mapping[str, Any]) -> dict[str, Any]:
    return registry.resolve({"blocks": dict(blocks)})["blocks"]


def checked_sources(sources: Mapping[str, Any]) -> dict[str, Source]:
    if not sources:
        raise ConfigError("`sources` is empty. Name a config, or give at least one source.")
    return {name: as_source(name, source) for name, source in sources.items()}


def describe_encoder(encoder: Encoder) -> dict[str, Any]:
    settings = None
    if isinstance(encoder, OnnxEncoder):
        settings = block("OnnxEncoder", **(asdict(encoder.pinned()) | {"threads": 0}))
        del settings["token_by_token"]  # the fingerprint says that
    return {"block": settings, "fingerprint": encoder.fingerprint}


def rebuild(
    meta: Mapping[str, Any],
    sources: str | Mapping[str, Source] = "",
    encoder: Encoder | None = None,
) -> tuple[dict[str, Source], Encoder | None]:
    """A stored model's sources and encoder. The component's own fill in what is not stored.

    The component's encoder comes first, as it may say where the files are on this machine.
    """
    try:
        available = resolve(meta["sources"]) if meta.get("sources") else sources
    except RegistryError as error:
        raise ModelError(
            f"This model needs a plug-in that is not installed. {str(error).splitlines()[0]}"
        ) from error
    if isinstance(available, str) or not set(meta["names"]) <= set(available):
        raise ModelError(
            f"Give the component the sources that it was trained with: {meta['names']}"
        )
    chosen = {name: as_source(name, available[name]) for name in meta["names"]}
    if (needed := meta.get("encoder")) is None:
        return chosen, None
    if encoder is None:
        if needed["block"] is None:
            raise ModelError("Give the component the `encoder` that it was trained with.")
        encoder = resolve({"encoder": needed["block"]})["encoder"]
    if isinstance(encoder, OnnxEncoder):
        encoder = _as_trained(encoder, needed)
    if encoder.fingerprint != needed["fingerprint"]:
        raise ModelError(
            f"This model was trained with another encoder. {_difference(encoder, needed)}"
        )
    return chosen, encoder


def _as_trained(encoder: OnnxEncoder, needed: Mapping[str, Any]) -> OnnxEncoder:
    """At the revision, and splitting text in the way, that the model was trained with."""
    stored = needed["block"] or {}
    encoder = replace(encoder, token_by_token=not str(needed["fingerprint"]).endswith(RUNNING_TEXT))
    if encoder.revision is None and encoder.name == stored.get("name"):
        encoder = replace(encoder, revision=stored.get("revision"))
    if encoder.revision is None and encoder.fingerprint != needed["fingerprint"]:
        # The first release did not record it.
        cached = (replace(encoder, revision=one) for one in encoder.cached_revisions())
        return next((one for one in cached if one.fingerprint == needed["fingerprint"]), encoder)
    return encoder


def _difference(encoder: Encoder, needed: Mapping[str, Any]) -> str:
    stored, given = needed["block"] or {}, describe_encoder(encoder)["block"] or {}
    changed = [
        f"its {name} was {stored[name]!r}, and is now {given.get(name)!r}"
        for name in ("name", "file", "window", "max_pieces", "revision")
        if name in stored and stored[name] != given.get(name)
    ]
    cause = "; ".join(changed) or f"the files of {given.get('name', encoder)} have changed since"
    return f"{cause[0].upper()}{cause[1:]}. Use the first one (see `revision`), or train again."
