"""Time `ds-wsd download` from an empty home, for one language after another."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import run, save_metrics


def set_up(language: str, home: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "spacy_ds_wsd", "download", language]
    started = time.perf_counter()
    process = subprocess.Popen(command, env={**os.environ, "DS_WSD_HOME": str(home)})
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The set-up of {language} failed.")
    return {
        "seconds": time.perf_counter() - started,
        "processor_seconds": usage.ru_utime + usage.ru_stime,
        "peak_megabytes": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
        "home_megabytes": sum(one.stat().st_size for one in home.rglob("*")) / 1e6,
    }


def main(languages: list[str], home: Path | None = None) -> None:
    """home: a new folder, to keep what is made. The first language also converts the encoder."""
    if home is not None and home.exists():
        sys.exit(f"{home} exists, so the set-up would not start from nothing.")
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        for language in languages:
            figures[language] = one = set_up(language, home or Path(scratch))
            print(language, *(f"{name} {value:.0f}" for name, value in one.items()), flush=True)
    save_metrics("languages-set-up", figures)


if __name__ == "__main__":
    run(main)
