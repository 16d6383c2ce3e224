"""The `ds-wsd` command. Each command imports what it needs, so that `--help` is quick."""

import os
import signal
import sys
import warnings
from typing import Any

import typer

from ..errors import WsdError, WsdWarning
from . import bulk, discovering, downloading, plotting, scoring, tagging, training, workbench
from .options import refusing_uris

app = typer.Typer(
    help="Word sense disambiguation for spaCy, with Dempster-Shafer uncertainty.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (tagging, discovering, training, scoring, workbench, plotting, bulk, downloading):
    for command in module.COMMANDS:
        app.command()(refusing_uris(command))


def main() -> None:
    warnings.formatwarning = _format_warning
    warnings.simplefilter("default", WsdWarning)
    # Windows would otherwise add a second \r to the \r\n that ends a CSV row.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")  # type: ignore[union-attr]
    # Unwinding, as after Ctrl-C, removes half-written files.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="ds-wsd")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except WsdError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}")
    except MemoryError:
        sys.exit("Error: out of memory.")
    finally:
        signal.signal(signal.SIGTERM, previous)


def _format_warning(message: Any, *_: Any, **__: Any) -> str:
    return f"Warning: {message}\n"
