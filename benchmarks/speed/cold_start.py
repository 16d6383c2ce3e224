"""Start-up time and peak memory, each in a new process that opens a saved tool and tags."""

import pickle
import subprocess
import sys
import time
from pathlib import Path
from typing import Any


def cold_start(tool: Any, docs: Any, folder: Path) -> tuple[float, float]:
    """Seconds until the first document is tagged, and megabytes after all are."""
    from spacy.tokens import DocBin

    DocBin(docs=docs).to_disk(folder / "docs.spacy")
    if hasattr(tool, "to_disk"):
        tool.to_disk(path := folder / "pipeline")
    else:
        (path := folder / "peer.pickle").write_bytes(pickle.dumps(tool))
    started = time.time()
    command = [sys.executable, "-m", __name__, str(path), str(folder / "docs.spacy")]
    ready, megabytes = map(float, subprocess.check_output(command).split())
    return ready - started, megabytes


def _child(path: str, docs_path: str) -> None:
    import spacy
    from spacy.tokens import DocBin

    if path.endswith(".pickle"):
        tool, vocab = pickle.loads(Path(path).read_bytes()), spacy.blank("en").vocab
    else:
        vocab = (tool := spacy.load(path)).vocab
    docs = DocBin().from_disk(docs_path).get_docs(vocab)
    list(tool.pipe([next(docs)]))
    print(time.time())
    for batch in spacy.util.minibatch(docs, 256):
        list(tool.pipe(batch))
    # Unlike getrusage, this does not inherit the parent's peak.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    print(int(status["VmHWM"].split()[0]) * 1024 / 1e6)


if __name__ == "__main__":
    _child(*sys.argv[1:])
