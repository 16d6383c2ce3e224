"""`ds-wsd label` in its own process, with its page open in Chromium."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Page, sync_playwright

from spacy_ds_wsd.errors import WsdError

DS_WSD = (sys.executable, "-m", "spacy_ds_wsd")
SIZE = {"width": 1000, "height": 460}


@contextmanager
def label_page(*arguments: Any) -> Iterator[Page]:
    command = [*DS_WSD, "label", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = ""
            for line in server.stderr or ():
                if address := re.search(r"http://\S+", line):
                    break
            else:
                raise WsdError(f"The server did not start. {line.strip()}")
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport=SIZE)
                page.goto(address[0])
                page.wait_for_selector("#example")
                yield page
        finally:
            server.terminate()


def line_shown(page: Page) -> int:
    """The line of the file that the current example comes from."""
    return int(page.evaluate("() => state.example.place").rpartition(":")[2])


def answer(page: Page, label: str) -> float:
    """Give a label. Returns the milliseconds until the next example is drawn."""
    return page.evaluate(
        """async (label) => {
          const [started, revision] = [performance.now(), state.revision];
          await send("answer", label);
          if (state.revision === revision) throw new Error(byId("message").textContent);
          await new Promise(requestAnimationFrame);
          return performance.now() - started;
        }""",
        label,
    )


def wait_for_refit(page: Page) -> None:
    page.wait_for_selector("#status:not(.fitting)", timeout=120_000)
