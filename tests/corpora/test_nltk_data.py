import hashlib
import os
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from spacy_ds_wsd.corpora import nltk_data
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, find_corpus, open_corpus
from spacy_ds_wsd.errors import DataError


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serve the corpus "toy" on loopback. Gives the path of the served zip."""
    served = tmp_path / "served" / "toy.zip"
    served.parent.mkdir()
    with zipfile.ZipFile(served, "w") as archive:
        archive.writestr("toy/README", "hello")
    handler = partial(SimpleHTTPRequestHandler, directory=served.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(nltk_data, "URL", f"http://127.0.0.1:{http.server_port}/{{name}}.zip")
        monkeypatch.setitem(nltk_data.MD5, "toy", hashlib.md5(served.read_bytes()).hexdigest())
        yield served
        http.shutdown()


def test_a_copy_is_found_in_any_listed_folder(save, tmp_path, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", os.pathsep.join(str(tmp_path / name) for name in "ab"))
    assert find_corpus("toy") is None
    zipped = save("b/corpora/toy.zip", b"")
    assert find_corpus("toy") == zipped
    unzipped = save("a/corpora/toy/README", "hello").parent
    assert fetch_corpus("toy") == open_corpus(unzipped) == unzipped
    with pytest.raises(DataError, match="Delete it"):
        open_corpus(zipped)


def test_a_download_happens_once(server, tmp_path, capsys):
    path = fetch_corpus("toy", tmp_path / "corpora")
    assert (open_corpus(path) / "README").read_text() == "hello"
    assert capsys.readouterr().out == ""
    server.unlink()
    assert fetch_corpus("toy", tmp_path / "corpora") == path


@pytest.mark.parametrize(
    ("spoil", "cause"), [(lambda path: path.write_text("other"), "MD5"), (os.remove, "404")]
)
def test_a_failed_download_leaves_nothing_and_says_what_to_do(server, tmp_path, spoil, cause):
    spoil(server)
    with pytest.raises(DataError, match=f"(?s){cause}.*NLTK_DATA"):
        fetch_corpus("toy", tmp_path / "corpora")
    assert not list((tmp_path / "corpora").iterdir())
