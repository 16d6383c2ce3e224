"""A model that is not as it was saved is refused, with a message and nothing else."""

import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load, save

from spacy_ds_wsd import ModelError, WsdError
from spacy_ds_wsd.config.blocks import rebuild
from spacy_ds_wsd.model import storage
from spacy_ds_wsd.model.storage import ARRAYS, HEADER, WORDS

names = st.sampled_from([HEADER, WORDS, ARRAYS])
scalars = st.none() | st.integers(-2, 300) | st.text(max_size=3)
json_values = scalars | st.lists(scalars, max_size=2) | st.dictionaries(st.just("a"), scalars)


@pytest.fixture(scope="module")
def files(sample_model):
    return storage.read_folder(sample_model / "ds_wsd")


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    return nlp


def opened(files):
    return storage.from_files(files, rebuild, "HERE")


def signed(files):
    """With a checksum that fits, as a faulty program would write it."""
    header = json.loads(files[HEADER])
    del header["checksum"]
    header["checksum"] = storage._checksum(header, files)
    return {**files, HEADER: json.dumps(header).encode()}


def fails_only_with_a_message(files):
    try:
        opened(signed(files))
    except WsdError as error:
        assert len(str(error)) > 20


@given(names, st.floats(0, 0.999))
def test_a_truncated_file_is_refused(files, name, share):
    with pytest.raises(ModelError, match="HERE is damaged"):
        opened({**files, name: files[name][: int(share * len(files[name]))]})


@given(names, st.floats(0, 0.999), st.integers(0, 7))
def test_a_flipped_bit_is_refused(files, name, share, bit):
    content = bytearray(files[name])
    content[int(share * len(content))] ^= 1 << bit
    with pytest.raises(ModelError, match="HERE"):
        opened({**files, name: bytes(content)})


@pytest.mark.parametrize("name", [HEADER, WORDS, ARRAYS])
def test_a_missing_file_is_named(sample_model, tmp_path, name):
    folder = shutil.copytree(sample_model, tmp_path / "model")
    (folder / "ds_wsd" / name).unlink()
    with pytest.raises(ModelError, match=f"lacks '{name}'"):
        spacy.load(folder)


def test_a_newer_format_asks_for_an_upgrade(files):
    with pytest.raises(ModelError, match=r"format 99.*Upgrade"):
        opened({**files, HEADER: b'{"format": 99}'})


@given(st.binary(max_size=20))
def test_other_bytes_are_refused(nlp, data):
    with pytest.raises(ModelError, match="bytes given"):
        nlp.get_pipe("ds_wsd").from_bytes(data)


def test_a_file_that_unpacks_too_far_is_refused(files, monkeypatch):
    monkeypatch.setattr(storage, "FREE_BYTES", 1 << 20)
    with pytest.raises(ModelError, match="unpacks to more than 1 MB"):
        opened(signed({**files, ARRAYS: gzip.compress(bytes(4 << 20))}))


def test_an_inventory_that_does_not_add_up_is_refused(files):
    words = json.loads(gzip.decompress(files[WORDS]))
    words["senses"].pop()
    with pytest.raises(ModelError, match="do not fit"):
        opened(signed({**files, WORDS: gzip.compress(json.dumps(words).encode())}))


DAMAGE = {
    "shorter": lambda array: array[..., :-1],
    "another axis": lambda array: array[None],
    "NaN": lambda array: np.full(array.shape, np.nan),
    "one infinity": lambda array: np.append(np.inf, array.ravel()[1:]).reshape(array.shape),
    "missing": None,
}
SAVED = Path(__file__).parent.parent / "saved_models" / "0.1.0"


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("kind", ["inventory", "unlabelled", "encoder"])
def test_any_wrong_array_is_refused_under_a_sound_checksum(kind, damage):
    def without_encoder(meta):
        return rebuild({**meta, "encoder": None})

    files = storage.read_folder(SAVED / kind)
    sound = load(gzip.decompress(files[ARRAYS]))
    assert storage.from_files(signed(files), without_encoder, "HERE")
    for name in (name for name in sound if sound[name].size):
        arrays = {other: array for other, array in sound.items() if other != name}
        if DAMAGE[damage] is not None:
            arrays[name] = np.ascontiguousarray(DAMAGE[damage](sound[name]))
        spoilt = signed({**files, ARRAYS: gzip.compress(save(arrays), 0)})
        with pytest.raises(ModelError, match="HERE is damaged"):
            storage.from_files(spoilt, without_encoder, "HERE")


@settings(max_examples=60)
@given(st.data(), st.sampled_from([HEADER, WORDS]), json_values)
def test_wrong_json_under_a_sound_checksum(files, data, name, value):
    whole = node = json.loads(gzip.decompress(files[name]) if name == WORDS else files[name])
    while True:
        key = data.draw(st.sampled_from([*node] if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 3))):
            break
        node = node[key]
    node[key] = value
    content = json.dumps(whole).encode()
    fails_only_with_a_message({**files, name: gzip.compress(content) if name == WORDS else content})
