"""Install the last commit from a wheel and from a git URL, in clean environments, and use it."""

import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy_ds_wsd.errors import WsdError
from spacy_ds_wsd.loading import SMALL_ENGLISH

from .common import run, save_metrics

ROOT = Path(__file__).resolve().parent.parent
VERSIONS = "import platform, spacy; print(platform.python_version(), spacy.__version__)"


def call(folder: Path, *command: Any, text: str | None = None) -> str:
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=folder, env=environment, input=text, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise WsdError(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def first_example(readme: Path) -> str:
    if not (found := re.search(r"```python\n(.*?)```", readme.read_text("utf-8"), re.DOTALL)):
        raise WsdError(f"{readme.name} has no Python example.")
    return found[1]


def add_small_english(folder: Path, python: Path) -> None:
    """Copy the pipeline if it is installed here, which spares a download."""
    try:
        installed = Path(str(distribution(SMALL_ENGLISH).locate_file("")))
    except PackageNotFoundError:
        call(folder, python, "-m", "spacy", "download", SMALL_ENGLISH)
        return
    site = call(folder, python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    for part in installed.glob(f"{SMALL_ENGLISH}*"):
        shutil.copytree(part, Path(site, part.name))


def check(folder: Path, base: str, requirements: list[str], example: str) -> dict[str, Any]:
    folder.mkdir()
    call(folder, base, "-m", "venv", "venv")
    scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    python, command = scripts / "python", scripts / "ds-wsd"
    call(folder, python, "-m", "pip", "install", "--no-compile", *requirements)
    call(folder, python, "-m", "pip", "check")
    if SMALL_ENGLISH in example:
        add_small_english(folder, python)
    printed = call(folder, python, "-c", example)
    text = "Ducks nested on the muddy bank of the river."
    call(folder, command, "train", ROOT / "assets" / "sample.jsonl", "--output", "model")
    for options, expected in {
        ("--model", "model", "--format", "jsonl"): '"label": "river"',
        ("--format", "jsonl"): '"label": "bank.n.01"',
        ("--format", "html"): "bank.n.01",
    }.items():
        if expected not in call(folder, command, "tag", *options, text=text):
            raise WsdError(f"`ds-wsd tag {' '.join(options)}` did not print {expected}.")
    versions = call(folder, python, "-c", VERSIONS).split()
    return {**dict(zip(("python", "spacy"), versions)), "example printed": printed}


def main(
    python: str = sys.executable,
    spacy: str = "",
    git: bool = True,
    readme: Path = ROOT / "README.md",
    keep: Path | None = None,
) -> None:
    """spacy: an exact version, in place of the newest. keep: a new folder for the environments."""
    example, pins = first_example(readme), [f"spacy=={spacy}"] if spacy else []
    figures = {}
    with TemporaryDirectory() as name:
        folder = (keep or Path(name)).resolve()
        folder.mkdir(exist_ok=True)
        call(folder, "git", "clone", ROOT, "clone")
        call(folder, sys.executable, "-m", "build", "clone", "--outdir", "dist")
        (wheel,) = folder.glob("dist/*.whl")
        print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")
        routes = {"wheel": str(wheel)} | ({"git": f"git+{ROOT.as_uri()}"} if git else {})
        for route, requirement in routes.items():
            found = figures[route] = check(folder / route, python, [requirement, *pins], example)
            print(f"{route}: works on Python {found['python']} with spaCy {found['spacy']}")
            print(found["example printed"])
        figures["wheel"]["megabytes"] = wheel.stat().st_size / 1e6
    save_metrics("release-{python}-{spacy}".format(**figures["wheel"]), figures)


if __name__ == "__main__":
    run(main)
