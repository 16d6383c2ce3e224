"""A transformer's vectors for each target and its sentence, on onnxruntime."""

import hashlib
import multiprocessing
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SPACY

from ..errors import ConfigError, ModelError
from ..evidence.arrays import Bools, Floats, Ints
from ..evidence.ragged import Ragged
from ..home import home
from .contexts import Contexts, Encoder
from .multilingual import MULTILINGUAL, PUBLISHED, multilingual_folder
from .running_text import RunningText
from .windows import plan_windows

# A longer word, such as a URL, keeps its first pieces only.
MAX_WORD_PIECES = 8
MAX_WORD_CHARS = 100
BATCH_PIECES = 1024
# Every common transformer reads this many.
SAFE_PIECES = 128
CACHED_WORDS = 100_000
RUNNING_TEXT = "/running text"
_LOADING = threading.Lock()


def open_tokenizer(description: str) -> tuple[Callable[..., Any], Callable[[int], str] | None]:
    """Its `encode`, unpadded and uncut; and unless it is WordPiece, which ignores spaces, each
    piece's text. transformers still holds many users to tokenizers 0.x."""
    try:
        from tokenizers import Tokenizer
    except ImportError as error:
        raise _missing_extra() from error
    tokenizer: Any = Tokenizer.from_str(description)
    minds_spaces = type(tokenizer.model).__name__ != "WordPiece"
    if hasattr(tokenizer, "compile"):
        tokenizer = tokenizer.compile()
        encode = partial(
            tokenizer.encode, encode_special_tokens=True, padding=None, truncation=None
        )
        return encode, tokenizer.id_to_token if minds_spaces else None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer.encode, tokenizer.id_to_token if minds_spaces else None


def open_graph(graph: Path | bytes, threads: int = 0) -> Any:
    """An onnxruntime session. `threads` is as in `OnnxEncoder`."""
    # It reports its use by default. The variable is read once, when it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ImportError as error:
        raise _missing_extra() from error
    onnxruntime.disable_telemetry_events()  # for Windows, and if it had started already
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or default_threads()
    options.log_severity_level = 4  # its errors are raised as well
    # Spinning threads would take the cores from the rest of the pipeline.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class _Network:
    """A loaded tokenizer and ONNX graph."""

    def __init__(self, model: Path, tokenizer: Path, threads: int) -> None:
        self.session = open_graph(model, threads)
        self.inputs = [node.name for node in self.session.get_inputs()]
        self.output = self.session.get_outputs()[0].name
        self._encode, piece_text = open_tokenizer(tokenizer.read_text(encoding="utf-8"))
        self.running_text = piece_text and RunningText(self.split, piece_text)
        digest = hashlib.sha256(tokenizer.read_bytes())
        with model.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
        self.fingerprint = digest.hexdigest()
        self.pieces = lru_cache(CACHED_WORDS)(self._pieces)
        bare = self._pieces("a")
        framed = self._encode("a", add_special_tokens=True).ids
        at = framed.index(bare[0])
        self.opening, self.closing = framed[:at], framed[at + len(bare) :]
        self.width = self.run(np.array([framed])).shape[-1]

    def split(self, text: str) -> list[int]:
        return self._encode(text, add_special_tokens=False).ids

    def _pieces(self, word: str) -> list[int]:
        return self.split(word[:MAX_WORD_CHARS])[:MAX_WORD_PIECES]

    def takes(self, n_pieces: int) -> bool:
        try:
            self.run(np.array([[*self.opening, *self.pieces("a")[:1] * n_pieces, *self.closing]]))
        except Exception:  # onnxruntime has no common base for its errors
            return False
        return True

    def run(self, ids: Ints) -> Floats:
        feeds = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return self.session.run([self.output], {name: feeds[name] for name in self.inputs})[0]


@dataclass(frozen=True)
class OnnxEncoder(Encoder):
    """name: a Hugging Face name or a local folder, with `tokenizer.json` and the graph `file`.
        Or `multilingual`, which is converted on this machine.

    window: short sentences are encoded together, up to this many word pieces.
    max_pieces: a longer sentence is cut. It must fit the network, with its special tokens.
    threads: 0 is one in a worker process, and otherwise `OMP_NUM_THREADS` or one for each core.
    revision: of a Hugging Face model. Without one, its latest that is on this machine.
    token_by_token: split each token alone, as the first release did, and not the running text.
    """

    name: str = "Xenova/all-MiniLM-L6-v2"
    file: str = "onnx/model.onnx"
    window: int = 48
    max_pieces: int = 128
    threads: int = field(default=0, compare=False)
    revision: str | None = None
    token_by_token: bool = False

    def __post_init__(self) -> None:
        if not MAX_WORD_PIECES <= self.window <= self.max_pieces:
            raise ConfigError(f"The encoder needs {MAX_WORD_PIECES} <= window <= max_pieces.")
        if self.threads < 0:
            raise ConfigError(f"The encoder's `threads` must be 0 or more, not {self.threads}.")

    def download(self) -> None:
        """Fetch the files unless they are here. Training calls this; tagging never does."""
        try:
            self.paths(download=False)
        except ModelError:
            self.paths(download=True)

    @property
    def network(self) -> _Network:
        threads = self.threads or default_threads()
        with _LOADING:
            # A forked process inherits a network, but not its pool of threads.
            return _load(self, threads, None if threads == 1 else os.getpid(), home())

    @cached_property
    def fingerprint(self) -> str:
        """Identifies the vectors, wherever the files are kept."""
        running = RUNNING_TEXT if self.network.running_text and not self.token_by_token else ""
        return f"{self.network.fingerprint}/{self.window}/{self.max_pieces}{running}"

    @property
    def _on_hub(self) -> bool:
        return not (self.name in (MULTILINGUAL, PUBLISHED) or Path(self.name).is_dir())

    def pinned(self) -> "OnnxEncoder":
        """With the commit of the Hugging Face model that it now opens."""
        if not self._on_hub:
            return self
        return replace(self, revision=self.paths(download=False)[1].parent.name)

    def cached_revisions(self) -> list[str]:
        if not self._on_hub:
            return []
        snapshots = self.paths(download=False)[1].parent.parent
        return sorted(one.name for one in snapshots.iterdir() if (one / self.file).exists())

    def __call__(self, contexts: Contexts) -> Floats:
        network = self.network
        result = np.zeros((len(contexts), 2, network.width), dtype=np.float32)
        if not len(contexts):
            return result
        words, ids, straddled = self._word_pieces(contexts)
        plan = plan_windows(contexts, words, self.window, self.max_pieces)
        by_window = defaultdict(list)
        for row, window in enumerate(map(tuple, words.offsets[plan.windows].tolist())):
            by_window[window].append(row)
        targets = np.stack([contexts.starts, contexts.ends], axis=1)
        bounds = words.offsets[np.stack([targets, plan.sentences], axis=1)]
        bounds[:, 0, 0] -= straddled[contexts.starts]
        parts = bounds.tolist()
        windows = list(by_window)
        for index, states in self.encode([ids[start:end] for start, end in windows]):
            start = windows[index][0]
            for row in by_window[windows[index]]:
                for part, (first, last) in enumerate(parts[row]):
                    if len(chosen := states[max(first - start, 0) : last - start]):
                        result[row, part] = chosen.mean(axis=0)
        return result

    def encode(self, sequences: list[Ints]) -> Iterator[tuple[int, Floats]]:
        """Each sequence's index and one vector per piece, in no particular order.

        A batch holds sequences of one length, so no padding is computed.
        """
        network = self.network
        by_length = defaultdict(list)
        for index, sequence in enumerate(sequences):
            by_length[len(sequence)].append(index)
        by_length.pop(0, None)
        skip = len(network.opening)
        for length, indices in by_length.items():
            size = max(BATCH_PIECES // length, 1)
            for at in range(0, len(indices), size):
                batch = indices[at : at + size]
                ids = [[*network.opening, *sequences[i], *network.closing] for i in batch]
                states = network.run(np.array(ids, dtype=np.int64))
                yield from zip(batch, states[:, skip : skip + length])

    def _word_pieces(self, contexts: Contexts) -> tuple[Ragged, Ints, Bools]:
        """Each token's pieces, in the targets' documents, and whether it starts inside one."""
        tokens, network = contexts.tokens, self.network
        orths, spaced = tokens.column(ORTH).tolist(), np.roll(tokens.column(SPACY), 1).tolist()
        pieces: list[list[int]] = [[]] * len(tokens)
        straddled = np.zeros(len(tokens), dtype=bool)
        for index in np.unique(contexts.docs).tolist():
            doc, span = tokens.docs[index], tokens.by_doc.row(index)
            if network.running_text and not self.token_by_token:
                shares, straddled[span] = zip(*network.running_text(doc))
                pieces[span] = [share[:MAX_WORD_PIECES] for share in shares]
                continue
            words = zip(orths[span], [0, *spaced[span][1:]])
            pieces[span] = [
                network.pieces(" " * gap + doc.vocab.strings[orth]) for orth, gap in words
            ]
        sizes = np.fromiter(map(len, pieces), np.intp, len(pieces))
        ids = np.array([piece for word in pieces for piece in word], dtype=np.int64)
        return Ragged(sizes), ids, straddled

    def paths(self, *, download: bool) -> list[Path]:
        files = [self.file, "tokenizer.json"]
        if self.name in (MULTILINGUAL, PUBLISHED):
            return [multilingual_folder(download=download) / file for file in files]
        if Path(self.name).is_dir():
            paths = [Path(self.name, file) for file in files]
            if missing := [path for path in paths if not path.is_file()]:
                raise ModelError(f"The encoder's file {missing[0]} does not exist.")
            return paths
        if self.name.startswith((".", "~")) or Path(self.name).is_absolute():
            raise ModelError(f"The encoder's folder {self.name} does not exist.")
        try:
            from huggingface_hub import hf_hub_download
        except ImportError as error:
            raise _missing_extra() from error
        try:
            return [
                Path(
                    hf_hub_download(
                        self.name, file, revision=self.revision, local_files_only=not download
                    )
                )
                for file in files
            ]
        except Exception as error:  # the hub's client has no common base for its errors
            advice = (
                f"could not be downloaded ({str(error).splitlines()[0]})"
                if download
                else f"is not on this machine. Run: ds-wsd download {self.name} --file {self.file}"
                + (f" --revision {self.revision}" if self.revision else "")
            )
            raise ModelError(f"The encoder {self.name!r} is no folder, and {advice}") from error


def require_extra() -> None:
    if not all(map(find_spec, ("onnxruntime", "tokenizers"))):
        raise _missing_extra()


def _missing_extra() -> ConfigError:
    return ConfigError('The encoder needs an extra: pip install "spacy-ds-wsd[encoder]"')


def default_threads() -> int:
    if multiprocessing.parent_process() is not None:
        return 1
    limit = os.environ.get("OMP_NUM_THREADS", "")  # Ray sets it to a worker's share
    return int(limit) if limit.isdecimal() else 0


@lru_cache(maxsize=3)
def _load(encoder: OnnxEncoder, threads: int, process: int | None, place: Path) -> _Network:
    """Kept apart from the encoder, which thereby stays a plain value that can be pickled.

    process, place: only keys of the cache. `multilingual` names other files in another home.
    """
    model, tokenizer = encoder.paths(download=False)
    try:
        network = _Network(model, tokenizer, threads)
    except ConfigError:
        raise
    except Exception as error:  # onnxruntime's, or the tokenizer's
        raise ModelError(f"{model} cannot be used as an encoder: {error}") from error
    # Tagging must not be the first to find that a long sentence is too much for the network.
    if encoder.max_pieces > SAFE_PIECES and not network.takes(encoder.max_pieces):
        raise ModelError(f"{model} cannot read {encoder.max_pieces} pieces. Lower `max_pieces`.")
    return network
