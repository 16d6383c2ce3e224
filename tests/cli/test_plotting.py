import sys
from importlib.util import find_spec
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from spacy_ds_wsd import WsdWarning
from spacy_ds_wsd.corpora.reading import read_labelled, read_texts
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evaluation import picture as pictures
from spacy_ds_wsd.learn.bootstrapping import UNKNOWN
from spacy_ds_wsd.loading import new_pipeline

needs_plots = pytest.mark.skipif(not find_spec("matplotlib"), reason="needs the plots extra")


@pytest.fixture
def data(root):
    return root / "assets" / "sample.jsonl"


def draw(data, **settings):
    return pictures.picture(new_pipeline("blank:en"), read_labelled(data), term="Bank", **settings)


def test_isomap_recovers_points_on_a_plane():
    points = np.random.default_rng(0).random((20, 2))
    found = pictures.isomap(cdist(points, points))
    np.testing.assert_allclose(cdist(found, found), cdist(points, points), atol=1e-6)


def test_only_hidden_labels_are_scored(data):
    texts = map(Record, ["The river bank.", "Nothing.", "Banks lend money."])
    drawn = draw(data, per_sense=3, texts=texts)
    shown = drawn.seeds != UNKNOWN
    assert np.bincount(drawn.seeds[shown]).tolist() == [3, 3]
    assert (drawn.gold == UNKNOWN).sum() == 2
    assert (drawn.scored == ~shown & (drawn.gold != UNKNOWN)).all()
    assert drawn.accuracy("ds_wsd") > 0.55
    assert draw(data, per_sense=1000).accuracy("ds_wsd") is None


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("x.txt", "Nothing.\n\nThe river bank.\n", 3),
        ("x.jsonl", '{"text": "Nothing.\\n\\nThe river bank."}\n', 1),
    ],
)
@pytest.mark.parametrize("whole_folder", [False, True])
def test_raw_text_has_its_file_and_line(data, tmp_path, name, content, line, whole_folder):
    (file := tmp_path / name).write_text(content)
    drawn = draw(data, texts=read_texts(tmp_path if whole_folder else file))
    assert drawn.places[-1] == f"{file}:{line}"


@needs_plots
def test_the_legend_puts_wordnet_senses_in_words(cli, labels_file, tmp_path, shared):
    import matplotlib

    data = labels_file(*["the [bank|bank%1:17:01::]", "a [bank|wn:08420278n]"] * 3)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert cli("plot", data, "--per-sense", 1, "-o", tmp_path / "a.svg").code == 0
    text = "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert "bank.n.01 (sloping land" in text and "%1" not in text
    assert "depository_financial_institution.n.01 (depository financial" in text


def test_test_examples_are_never_shown(data):
    drawn = draw(data, per_sense=1000, is_test=lambda record: "the bank" in record.text)
    assert 0 < drawn.scored.sum() < len(drawn.gold)
    assert (drawn.scored == (drawn.seeds == UNKNOWN)).all()


def test_a_large_word_is_sampled(data, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_POINTS", 20)
    with pytest.warns(WsdWarning, match="random sample"):
        assert draw(data, texts=[Record("The river bank.")]).points.shape == (20, 2)


@needs_plots
def test_plot_writes_a_picture(cli, data, root, tmp_path):
    raw = root / "assets" / "notes.txt"
    result = cli("plot", data, "--term", "bank", "--unlabelled", raw, "-o", tmp_path / "a.png")
    assert result.code == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@needs_plots
def test_sense_names_stay_text(cli, labels_file, tmp_path):
    import matplotlib

    names = [r"$\nosuch$", "_<b>&"]
    data = labels_file(*(f"the [bank|{name}]" for name in names for _ in range(3)))
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert cli("plot", data, "--per-sense", 1, "-o", tmp_path / "a.svg").code == 0
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()}
    assert texts >= {*names, "gold"}


@needs_plots
@pytest.mark.parametrize(
    ("lines", "flags", "message"),
    [
        (["[bank|a]", "[line|b]"], [], "several terms. Name one with --term: bank, line"),
        (["[bank|a]"], ["--term", "line"], "no term 'line'"),
        (["[bank|a]"] * 5, [], "one sense only"),
        (["[bank|a]", "[bank|b]"], [], "A picture needs 4"),
        (["[bank|a]"], ["-o", "plot.txt"], "ends in .png"),
    ],
)
def test_what_cannot_be_drawn_is_one_error(
    cli, labels_file, tmp_path, monkeypatch, lines, flags, message
):
    monkeypatch.chdir(tmp_path)
    result = cli("plot", labels_file(*lines), *flags)
    assert result.code == 1 and message in result.err
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(cli, data, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "spacy-ds-wsd[plots]" in cli("plot", data).err
