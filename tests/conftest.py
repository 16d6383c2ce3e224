import os
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def unavailable(reason):
    """Skip, unless this run has promised that all outside data is there."""
    if os.environ.get("DS_WSD_REQUIRE_DATA"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("DS_WSD_DATA", ROOT.parent / "shared")).resolve()
    if not (folder / "nltk_data").is_dir():
        unavailable("needs the corpora: point DS_WSD_DATA at their folder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NLTK_DATA", str(folder / "nltk_data"))
        yield folder


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def small_english():
    """The name of the trained English pipeline."""
    from spacy.util import is_package

    if not is_package("en_core_web_sm"):
        unavailable("needs en_core_web_sm: python -m spacy download en_core_web_sm")
    return "en_core_web_sm"


@pytest.fixture(scope="session")
def encoder():
    from spacy_ds_wsd.errors import WsdError
    from spacy_ds_wsd.views.encoder import OnnxEncoder

    encoder = OnnxEncoder()
    try:
        assert encoder.fingerprint
    except WsdError:
        unavailable("needs the encoder: ds-wsd download encoder")
    return encoder


@pytest.fixture(scope="session")
def sample_model(tmp_path_factory):
    """The folder of a blank pipeline trained on the sample."""
    from spacy_ds_wsd import train

    folder = tmp_path_factory.mktemp("sample") / "model"
    train(ROOT / "assets" / "sample.jsonl").to_disk(folder)
    return folder


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `ds-wsd` in this process. Returns its exit code, output and errors."""
    from spacy_ds_wsd.cli import main

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["ds-wsd", *map(str, args)])
        monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)
        code, message = 0, ""
        try:
            main()
        except SystemExit as stop:
            code, message = (1, stop.code) if isinstance(stop.code, str) else (stop.code or 0, "")
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err + message)

    return run
