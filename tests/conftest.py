import json
import os
import runpy
import sys
import warnings
from importlib.util import find_spec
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


@pytest.fixture(scope="session", name="unavailable")
def unavailable_fixture():
    return unavailable


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("DS_WSD_DATA", ROOT.parent / "shared")).resolve()
    if not (folder / "nltk_data").is_dir():
        unavailable("needs the corpora: point DS_WSD_DATA at their folder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NLTK_DATA", str(folder / "nltk_data"))
        yield folder


@pytest.fixture(scope="session")
def flask():
    if find_spec("flask") is None:
        unavailable('needs Flask: pip install ".[label]"')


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
    from spacy_ds_wsd.loading import save_pipeline

    folder = tmp_path_factory.mktemp("sample") / "model"
    save_pipeline(train(ROOT / "assets" / "sample.jsonl"), folder)
    return folder


@pytest.fixture(scope="session")
def sample():
    """The sample's training lines, as dicts."""
    lines = (ROOT / "assets" / "sample.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="session")
def gold_docs(sample):
    """Makes Docs with gold spans from JSONL-shaped dicts, by default the sample's."""

    def make(nlp, lines=sample):
        for line in lines:
            doc = nlp.make_doc(line["text"])
            doc.spans["senses"] = [
                doc.char_span(s["start"], s["end"], s["label"], span_id=s.get("lemma", ""))
                for s in line["spans"]
            ]
            yield doc

    return make


@pytest.fixture(scope="session")
def labels_file(tmp_path_factory):
    """Writes JSONL from lines such as "by the [river bank|sense]" or "[banks|sense|lemma]"."""

    def write(*lines):
        path = tmp_path_factory.mktemp("labels") / "labels.jsonl"
        with path.open("w", encoding="utf-8") as stream:
            for line in lines:
                before, rest = line.split("[")
                inside, after = rest.split("]")
                word, *names = inside.split("|")
                span = {"start": len(before), "end": len(before + word)}
                span.update(zip(("label", "lemma"), names))
                print(json.dumps({"text": before + word + after, "spans": [span]}), file=stream)
        return path

    return write


class Close(dict):
    """Numbers by name, equal within a tolerance. Rounding would part two that straddle a step."""

    def __init__(self, values, tolerance):
        super().__init__(values)
        self.tolerance = tolerance

    def __eq__(self, other):
        return dict(other) == pytest.approx(dict(self), abs=self.tolerance)

    def __ne__(self, other):
        return not self == other


@pytest.fixture(scope="session")
def results():
    """Reads all that the component wrote on a Doc. Its numbers compare to within 10 ** -digits."""

    def read(doc, digits=6):
        def close(values):
            return Close(values, 10**-digits)

        spans = [(span.start, span.end, span.label_, span.id_) for span in doc.spans["senses"]]
        values = [
            (t.i, t._.sense, close(t._.sense_bpa), close(t._.sense_probs), [*t._.sense_set])
            for t in doc
            if t._.sense_bpa is not None
        ]
        return spans, values

    return read


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, sample):
    """Makes an encoder's folder, over the sample's words."""
    if not all(map(find_spec, ("onnx", "onnxruntime", "tokenizers"))):
        unavailable('needs onnx and the encoder extra: pip install ".[encoder,dev]"')
    write_encoder = runpy.run_path(ROOT / "tests" / "tiny_encoder.py")["write_encoder"]

    def make(seed=0):
        folder = tmp_path_factory.mktemp("encoder")
        rows = write_encoder(folder, [line["text"] for line in sample], seed)
        block = {"@misc": "ds_wsd.OnnxEncoder.v1", "name": str(folder), "threads": 1}
        return SimpleNamespace(folder=folder, rows=rows, block=block)

    return make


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


@pytest.fixture(scope="session")
def tiny_downloads(tmp_path_factory):
    """Points a MonkeyPatch at a home, and at tiny copies of what a language's set-up fetches."""
    if not all(map(find_spec, ("onnx", "onnxruntime", "tokenizers", "huggingface_hub"))):
        unavailable('needs the encoder extra: pip install ".[encoder]"')
    from tests.tiny_italian import write_bert, write_corpora

    folder = tmp_path_factory.mktemp("downloads")
    write_bert(folder / "hub")
    write_corpora(folder / "nltk_data")

    def use(patch, home):
        patch.setenv("DS_WSD_HOME", str(home))
        patch.setenv("NLTK_DATA", str(folder / "nltk_data"))
        patch.setattr(
            "huggingface_hub.hf_hub_download", lambda _, name, **__: folder / "hub" / name
        )

    return use


@pytest.fixture(scope="session")
def italian_home(tiny_downloads, tmp_path_factory):
    from spacy_ds_wsd.cli.downloading import download

    with pytest.MonkeyPatch.context() as patch:
        tiny_downloads(patch, home := tmp_path_factory.mktemp("home"))
        download("it")
    return home


@pytest.fixture
def italian(italian_home, monkeypatch):
    """A tiny Italian is installed."""
    monkeypatch.setenv("DS_WSD_HOME", str(italian_home))


@pytest.fixture(scope="session", autouse=True)
def no_languages(tmp_path_factory):
    """Whatever the user has set up stays out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DS_WSD_HOME", str(tmp_path_factory.mktemp("empty-home")))
        yield
