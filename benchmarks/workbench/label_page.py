"""`ds-wsd label` in its own process, with its page open in Chromium."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from spacy_ds_wsd.errors import WsdError

from .browser import LAPTOP, Browser, open_browser

DS_WSD = (sys.executable, "-m", "spacy_ds_wsd")


@contextmanager
def label_page(*arguments: Any, size: tuple[int, int] = LAPTOP) -> Iterator[Browser]:
    command = [*DS_WSD, "label", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = ""
            for line in server.stderr or ():
                if address := re.search(r"http://\S+", line):
                    break
            else:
                raise WsdError(f"The server did not start. {line.strip()}")
            with open_browser("chromium") as page:
                page.open(address[0], size)
                page.until(lambda: page.text("#text"))
                yield page
        finally:
            server.kill()


def line_shown(page: Browser) -> int:
    """The line of the file that the current example comes from."""
    return int(page.run("() => state.example.place").rpartition(":")[2])


def answer(page: Browser, label: str) -> float:
    """Give a label. Returns the milliseconds until the next example is drawn."""
    return page.run(
        """async (label) => {
          const started = performance.now();
          if (!(await choose(label))) throw new Error(byId("saved").textContent);
          await new Promise(requestAnimationFrame);
          return performance.now() - started;
        }""",
        label,
    )


def wait_for_refit(page: Browser) -> None:
    page.expect("#status", "up to date")
