"""Every test here runs in Chromium and in Firefox."""

from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec

import pytest

from spacy_ds_wsd import train
from spacy_ds_wsd.errors import ConfigError
from tests.conftest import unavailable


@pytest.fixture(scope="session")
def browsers():
    """Starts each browser once, when it is first needed."""
    if find_spec("selenium") is None:
        unavailable('needs Selenium: pip install ".[dev]"')
    from benchmarks.workbench.browser import open_browser

    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(open_browser(name)))


@pytest.fixture(params=["chromium", "firefox"])
def browser(request, browsers):
    """Fails its test on a script error, or if a page tries to load something."""
    try:
        browser = browsers(request.param)
    except ConfigError as error:
        unavailable(str(error))
    yield browser
    faults = browser.faults()
    browser.driver.get("about:blank")
    assert faults == []


@pytest.fixture(scope="session")
def sizes(browsers):
    from benchmarks.workbench.browser import LAPTOP, PHONE

    return LAPTOP, PHONE


@pytest.fixture(scope="session")
def awkward():
    """Texts around "bank", by label. One holds markup. One starts in Latin and runs leftwards."""
    return {
        "<i>river</i>": '😀 </script><img src=x> & "{{ 1 }}" <!-- bank <b>water</b>',
        "כסף": "PayPal ثم ذهبت إلى bank כדי להפקיד כסף وسحب المال",
    }


@pytest.fixture(scope="session")
def awkward_labels(awkward, labels_file):
    lines = [text.replace("bank", f"[bank|{label}]") for label, text in awkward.items()]
    return lambda *more: labels_file(*(f"{line} {n}" for line in lines for n in range(6)), *more)


@pytest.fixture(scope="session")
def awkward_model(awkward_labels, tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    train(awkward_labels()).to_disk(folder)
    return folder
