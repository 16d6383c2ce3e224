"""Install the last commit in clean environments, and use it.

The routes are a wheel, a git URL, and the wheel with the lowest versions that setup.cfg allows.
"""

import os
import re
import shutil
import subprocess
import sys
from configparser import ConfigParser
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

from spacy_ds_wsd.errors import WsdError
from spacy_ds_wsd.loading import SMALL_ENGLISH

from .common import run, save_metrics

ROOT = Path(__file__).resolve().parent.parent
VERSIONS = "import platform, spacy; print(platform.python_version(), spacy.__version__)"
# `export` is left out, since PyTorch takes gigabytes.
EXTRAS = ("encoder", "label", "plots", "ray", "wn")
SAMPLE = ROOT / "assets" / "sample.jsonl"


def clean_environment() -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}


def call(folder: Path, *command: Any, text: str | None = None) -> str:
    environment = clean_environment()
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


def lowest_versions(setup: Path) -> list[str]:
    """Each requirement of the package and of `EXTRAS`, pinned to its lower bound."""
    (config := ConfigParser()).read(setup, "utf-8")
    lists = [config["options"]["install_requires"]]
    lists += [config["options.extras_require"][extra] for extra in EXTRAS]
    lines = "\n".join(lists).split()
    if unbounded := [line for line in lines if ">=" not in line]:
        raise WsdError(f"{setup.name} gives no lowest version of {', '.join(unbounded)}.")
    return [line.partition(",")[0].replace(">=", "==") for line in lines]


def use_extras(folder: Path, python: Path, command: Path) -> None:
    """Run something that needs each extra, and each library that is imported late."""
    notes, lexicon = (ROOT / "assets" / name for name in ("notes.txt", "italian-lexicon.xml"))
    for arguments in (
        ("--help",),
        ("download", "encoder"),
        ("cv", SAMPLE, "--config", "encoder", "--folds", "2", "--report", "report.html"),
        ("tag", notes, "--model", "accurate"),
        ("suggest", notes, "--model", "model", "--output", "batch.xlsx"),
        ("tag", "batch.xlsx", "--model", "model"),
        ("plot", SAMPLE, "--term", "bank"),
        ("bulk", SAMPLE, "--model", "model", "--workers", "1", "--format", "parquet", "-o", "bulk"),
    ):
        call(folder, command, *arguments)
    read = f"from spacy_ds_wsd.corpora.lmf import read_lmf; read_lmf({str(lexicon)!r}, 'it')"
    call(folder, python, "-c", read)
    with subprocess.Popen(
        [command, "label", notes, "--term", "bank", "--port", "0"],
        cwd=folder,
        env=clean_environment(),
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            addresses = (re.search(r"Open (http\S+)", line) for line in server.stderr)
            if not (address := next(filter(None, addresses), None)):
                raise WsdError("`ds-wsd label` did not start.")
            build_opener(ProxyHandler({})).open(address[1], timeout=60).close()
        finally:
            server.terminate()


def check(
    folder: Path, base: str, requirements: list[str], example: str, extras: bool
) -> dict[str, Any]:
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
    call(folder, command, "train", SAMPLE, "--output", "model")
    for options, expected in {
        ("--model", "model", "--format", "jsonl"): '"label": "river"',
        ("--format", "jsonl"): '"label": "bank.n.01"',
        ("--format", "html"): "bank.n.01",
    }.items():
        if expected not in call(folder, command, "tag", *options, text=text):
            raise WsdError(f"`ds-wsd tag {' '.join(options)}` did not print {expected}.")
    if extras:
        use_extras(folder, python, command)
    versions = call(folder, python, "-c", VERSIONS).split()
    return {**dict(zip(("python", "spacy"), versions)), "example printed": printed}


def main(
    python: str = sys.executable,
    spacy: str = "",
    routes: str = "wheel,git,lowest",
    readme: Path = ROOT / "README.md",
    keep: Path | None = None,
) -> None:
    """python: for `lowest`, 3.10 to 3.12, which the lowest versions have wheels for.

    spacy: an exact version, in place of the newest. keep: a new folder for the environments.
    """
    example, pins = first_example(readme), [f"spacy=={spacy}"] if spacy else []
    figures = {}
    with TemporaryDirectory() as name:
        folder = (keep or Path(name)).resolve()
        folder.mkdir(exist_ok=True)
        call(folder, "git", "clone", ROOT, "clone")
        call(folder, sys.executable, "-m", "build", "clone", "--outdir", "dist")
        (wheel,) = folder.glob("dist/*.whl")
        print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")
        requirements = {
            "wheel": [str(wheel), *pins],
            "git": [f"git+{ROOT.as_uri()}", *pins],
            "lowest": [str(wheel), *lowest_versions(folder / "clone" / "setup.cfg")],
        }
        for route in routes.split(","):
            found = check(folder / route, python, requirements[route], example, route == "lowest")
            figures[route] = found | {"megabytes": wheel.stat().st_size / 1e6}
            print(f"{route}: works on Python {found['python']} with spaCy {found['spacy']}")
            print(found["example printed"])
    save_metrics("release-{python}-{spacy}".format(**next(iter(figures.values()))), figures)


if __name__ == "__main__":
    run(main)
