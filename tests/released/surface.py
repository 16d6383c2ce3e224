"""What a release offers to programs. To record one: python -m tests.released.surface FILE"""

import inspect
import json
import sys
from enum import EnumMeta
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

import typer
from spacy import registry

MODULES = ("spacy_ds_wsd", "spacy_ds_wsd.plugins", "spacy_ds_wsd.corpora.reading")


def parameters(function):
    """Each parameter's name, kind and default, in order."""

    def default(value):
        if value is inspect.Parameter.empty:
            return "required"
        return repr(value) if isinstance(value, str | int | float | tuple | None) else "optional"

    listed = inspect.signature(function).parameters.values()
    return [[one.name, one.kind.name, default(one.default)] for one in listed]


def names():
    """Everything in an `__all__`, with the public members that our own classes define."""
    found = {}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if not inspect.isclass(value):
                found[path] = parameters(value)
                continue
            ours = [one for one in value.__mro__ if one.__module__.startswith("spacy_ds_wsd")]
            made = inspect.isfunction(value.__init__) and value.__init__.__name__ == "__init__"
            found[path] = parameters(value) if made else []
            for member in {key for one in ours for key in vars(one) if not key.startswith("_")}:
                held = getattr(value, member, None)
                found[f"{path}.{member}"] = parameters(held) if callable(held) else []
    return found


def blocks():
    import_module("spacy_ds_wsd.pipeline.factory")
    registered = registry.misc.get_all().items()
    return {name: parameters(one) for name, one in registered if name.startswith("ds_wsd.")}


def choices(hint):
    kinds = (one for one in (hint, *get_args(hint)) if isinstance(one, EnumMeta))
    return [member.value for kind in kinds for member in kind]


def flags():
    from spacy_ds_wsd.cli import app

    return {
        f"{name} {flag if flag.startswith('-') else place}": {
            "required": option.required,
            "choices": choices(get_type_hints(command.callback)[option.name]),
        }
        for name, command in typer.main.get_command(app).commands.items()
        for place, option in enumerate(command.params)
        for flag in option.opts
    }


def write(path):
    parts = {"names": names(), "blocks": blocks(), "flags": flags()}
    lines = (
        ",\n".join(f"  {json.dumps(key)}: {json.dumps(part[key])}" for key in sorted(part))
        for part in parts.values()
    )
    body = ",\n".join(f' "{name}": {{\n{text}\n }}' for name, text in zip(parts, lines))
    Path(path).write_text(f"{{\n{body}\n}}\n")


if __name__ == "__main__":
    write(sys.argv[1])
