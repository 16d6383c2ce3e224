"""A model's files: versioned JSON and safetensors, with a checksum. They hold no code."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from ..errors import ModelError, WsdError
from ..evidence.arrays import Arrays, prefixed, under
from ..evidence.shapes import check_numbers, check_shapes
from ..files import atomic_folder
from ..finders.registry import FINDERS
from ..lexicon.inventory import Inventory
from ..sources.base import Revision, Source
from ..views.contexts import Encoder
from . import fusion, held_out
from .calibration import Calibration
from .ensemble import Ensemble
from .migration import Stored, migrated
from .model import Model
from .unlisted import SHARED_SIGNS

FORMAT = 2
HEADER, WORDS, ARRAYS = "model.json", "words.json.gz", "arrays.safetensors.gz"
# A file may unpack to this many times its size, or to FREE_BYTES.
MAX_EXPANSION, FREE_BYTES = 100, 64 << 20

Files = Mapping[str, bytes]
# Makes the sources and the encoder that a model's `meta` describes.
Rebuild = Callable[[dict[str, Any]], tuple[Mapping[str, Source], Encoder | None]]


def to_files(model: Model | None, *, followed: bool = False) -> Files:
    """An untrained component stores a header alone. followed: by a model of further terms."""
    header: dict[str, Any] = {"format": FORMAT, "finder": None, "followed": followed}
    files = {}
    if model is not None:
        inventory = model.ensemble.inventory
        finder_words, finder_arrays = model.finder.state()
        words = {"lemmas": inventory.lemmas, "senses": inventory.senses, "finder": finder_words}
        arrays = model.ensemble.to_arrays() | prefixed("finder", finder_arrays)
        arrays["inventory/sizes"] = inventory.frames.sizes.astype(np.uint16)
        arrays["inventory/groups"] = inventory.groups.astype(np.int32)
        files[WORDS] = _pack(json.dumps(words, separators=(",", ":")).encode())
        files[ARRAYS] = _pack(save({k: np.ascontiguousarray(v) for k, v in arrays.items()}))
        header |= {"finder": model.finder.kind, "meta": model.meta}
        header["calibration"] = asdict(model.calibration)
    header["checksum"] = _checksum(header, files)
    return {HEADER: json.dumps(header, indent=1).encode(), **files}


def from_files(
    files: Files, rebuild: Rebuild, origin: str, extend: Callable[[Stored], Stored] | None = None
) -> Model | None:
    try:
        header = json.loads(files[HEADER])
        if header["format"] > FORMAT:
            raise ModelError(
                f"{origin} holds a model of format {header['format']}, and this version of "
                f"spacy-ds-wsd reads format {FORMAT}. Upgrade the package."
            )
        if header["finder"] is not None:
            files = {name: files[name] for name in (WORDS, ARRAYS)}
        if header.pop("checksum") != _checksum(header, files):
            raise ValueError("its files are cut short or altered")
        if header["finder"] is None:
            return None
        words, arrays = json.loads(_unpack(files, WORDS)), load(_unpack(files, ARRAYS))
        stored = migrated(Stored(header, words, arrays))
        return None if stored is None else _assemble(extend(stored) if extend else stored, rebuild)
    except (WsdError, MemoryError):
        raise
    except KeyError as error:
        raise ModelError(f"The model in {origin} is damaged: it lacks {error}.") from error
    except Exception as error:  # a source's `load`, a plug-in's too, may fail in any way
        raise ModelError(f"The model in {origin} is damaged: {error}.") from error


def chain_to_files(models: Sequence[Model | None]) -> Files:
    """The files of each model after the first start with its number."""
    return {
        f"{number or ''}{'.' * bool(number)}{name}": content
        for number, model in enumerate(models)
        for name, content in to_files(model, followed=number + 1 < len(models)).items()
    }


def chain_from_files(files: Files, rebuild: Rebuild, others: Rebuild, origin: str) -> list[Any]:
    """The first, which `rebuild` is for, is None for an untrained component."""
    models, own = [from_files(files, rebuild, origin)], files
    while json.loads(own[HEADER]).get("followed"):
        prefix = f"{len(models)}."
        own = {name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)}
        models.append(from_files(own, others, origin))
    return models


def write_folder(files: Files, folder: Path) -> None:
    with atomic_folder(folder) as scratch:
        for name, content in files.items():
            (scratch / name).write_bytes(content)


def read_folder(folder: Path) -> Files:
    paths = [path for name in (HEADER, WORDS, ARRAYS) for path in folder.glob(f"*{name}")]
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def _assemble(stored: Stored, rebuild: Rebuild) -> Model:
    header, words, arrays = stored
    shapes = {"inventory/sizes": "lemmas < most", "inventory/groups": "lemmas < lemmas"}
    check_shapes(arrays, shapes, lemmas=len(words["lemmas"]), most=len(words["senses"]) + 1)
    sizes, groups = arrays.pop("inventory/sizes"), arrays.pop("inventory/groups")
    inventory = Inventory(words["lemmas"], sizes, words["senses"], groups)
    if inventory.frames.total != len(inventory.senses) or not sizes.all():
        raise ValueError("its senses do not fit its lemmas")
    check_numbers(arrays)
    finder = FINDERS[header["finder"]](inventory, words["finder"], under("finder", arrays))
    sources, encoder = rebuild(header["meta"])
    _check_ensemble(inventory, sources, arrays)
    ensemble = Ensemble(inventory, sources, arrays, Calibration(**header["calibration"]))
    if (ensemble.held_out.labels >= ensemble.held_out.masses.frames.sizes).any():
        raise ValueError("its held-out labels do not fit their senses")
    return Model(finder, ensemble, encoder, header["meta"])


def _check_ensemble(inventory: Inventory, sources: Mapping[str, Source], arrays: Arrays) -> None:
    sizes = {"lemmas": len(inventory.lemmas), "senses": len(inventory.senses)}
    for name, source in sources.items():
        check_shapes(arrays, prefixed(f"sources/{name}", source.shapes), **sizes)
    n_fused = sum(not isinstance(source, Revision) for source in sources.values())
    optional = {
        "held_out/group_defaults": "groups sources",
        "unlisted/prior": "lemmas",
        "unlisted/all": f"weighed 2 2*sources+{len(SHARED_SIGNS)}",
        "unlisted/cheap": f"weighed_cheaply 2 2*cheap+{len(SHARED_SIGNS)}",
    }
    shapes = {name: shape for name, shape in optional.items() if name in arrays}
    shapes |= prefixed("held_out", held_out.SHAPES) | prefixed("learned", fusion.SHAPES)
    sizes |= {"groups": inventory.n_groups, "sources": n_fused}
    sizes["cheap"] = n_fused - sum(source.uses_encoder for source in sources.values())
    check_shapes(arrays, shapes | {"leaders": "senses"}, **sizes)


def _pack(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6, mtime=0)


def _unpack(files: Files, name: str) -> bytes:
    inflater = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    limit = max(MAX_EXPANSION * len(files[name]), FREE_BYTES)
    content = inflater.decompress(files[name], limit)
    if not inflater.eof:
        raise ValueError(f"{name} is cut short, or unpacks to more than {limit >> 20} MB")
    return content


def _checksum(header: Mapping[str, Any], files: Files) -> str:
    digest = hashlib.sha256(json.dumps(header).encode())
    for name in (WORDS, ARRAYS):
        digest.update(files.get(name, b""))
    return digest.hexdigest()
