"""Filling the templates. Every page is one file, which loads nothing else."""

import secrets
from functools import cache
from typing import TYPE_CHECKING, Any

from ..corpora.streams import without_surrogates

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, package: str = __package__, /, **values: Any) -> str:
    """package: the one that has the template. It may extend those of this package."""
    # The page's policy runs only the script that has this nonce.
    page = (
        _environment(package).get_template(template).render(nonce=secrets.token_hex(12), **values)
    )
    return without_surrogates(page)


@cache
def _environment(package: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda share, places=1: f"{share:.{places}%}"
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment
