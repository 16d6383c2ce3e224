import re
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.conftest import unavailable


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None or find_spec("playwright") is None:
        unavailable("needs Playwright, and chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, a blocked resource or a second origin."""
    page, problems, origins = browser.new_page(), [], set()
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and problems.append(said.text))
    page.on("request", lambda request: origins.add(request.url.split("/")[2]))
    yield page
    page.close()
    assert (problems, len(origins)) == ([], 1)


@pytest.fixture
def server(flask):
    """Starts `ds-wsd label` in a process of its own. Returns it, and its page's address."""
    started = []

    def start(*args, port=0):
        command = [sys.executable, "-m", "spacy_ds_wsd", "label", *args, "--port", str(port)]
        started.append(process := subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        said = process.stderr.readline()
        address = re.search(r"http://\S+", said)
        assert address, said
        return process, address[0]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def awkward():
    """Texts around "bank", by label. Both hold markup, and one runs from right to left."""
    return {
        "<i>river</i>": '😀 </script><img src=x> & "{{ 1 }}" <!-- bank <b>water</b>',
        "כסף": "הלכתי אל bank כדי להפקיד כסף وسحب المال",
    }
