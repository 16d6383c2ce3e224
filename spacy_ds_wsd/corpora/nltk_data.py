"""Finding, downloading and opening the corpora that NLTK distributes."""

import os
import sys
import zipfile
from pathlib import Path

from ..errors import DataError

# A commit, since the files of a branch may change and would then fail their sums.
_COMMIT = "5db857e6f7df11eabb5e5665836db9ec8df07e28"
URL = f"https://raw.githubusercontent.com/nltk/nltk_data/{_COMMIT}/packages/corpora/{{name}}.zip"
MD5 = {
    "senseval": "bfc6a33c62ddc2ec24b02701a2f364ff",
    "semcor": "46c095f0ab7090132567f87252af724f",
    "wordnet": "b3f38606f626e54c6f060548546f71f0",
    "omw-1.4": "e2acd8d3aa9c7c3dca4d8d4d169a29b8",
    "extended_omw": "8cc3931b20fdc2a2fe1ed9d42567d51b",
}
_TIMEOUT = (5, 30)  # seconds to connect, and between bytes


def find_corpus(name: str) -> Path | None:
    """The corpus as a folder or a zip, from NLTK_DATA or NLTK's usual folders."""
    copies = (_copy_in(folder / "corpora", name) for folder in _data_folders())
    return next(filter(None, copies), None)


def fetch_corpus(name: str, folder: Path | None = None) -> Path:
    """A local copy of the corpus, downloaded to `folder` if there is none."""
    found = (_copy_in(Path(folder), name) if folder else None) or find_corpus(name)
    if found:
        return found
    if name not in MD5:
        raise DataError(f"No corpus is called {name!r}. Choose from {', '.join(MD5)}")
    import pooch

    path = Path(folder or Path.home() / "nltk_data" / "corpora") / f"{name}.zip"
    url = URL.format(name=name)
    try:
        downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_TIMEOUT)
        pooch.retrieve(url, f"md5:{MD5[name]}", path.name, path.parent, downloader=downloader)
    except (OSError, ValueError) as error:  # every error of requests, and a wrong sum
        cause = str(error).partition(". ")[0]
        cause = cause if len(cause) < 200 else type(error).__name__
        raise DataError(
            f"The {name} corpus is not on this machine, and the download failed ({cause}).\n"
            f"Save {url} as {path}, or set NLTK_DATA to a folder that holds corpora/{name}.zip."
        ) from None
    return path


def open_corpus(path: Path) -> Path | zipfile.Path:
    """The corpus's top folder. A zip is read in place."""
    path = Path(path)
    if path.is_dir():
        return path
    try:
        root = zipfile.Path(path)
    except (OSError, zipfile.BadZipFile) as error:
        raise DataError(f"{path}: cannot be opened ({error}). Delete it and try again") from None
    entries = [entry for entry in root.iterdir() if entry.name != "__MACOSX"]
    return entries[0] if len(entries) == 1 and entries[0].is_dir() else root


def _data_folders() -> list[Path]:
    folders = [folder for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    folders.append("~/nltk_data")
    folders += [os.path.join(sys.prefix, part, "nltk_data") for part in ("", "share", "lib")]
    if sys.platform == "win32":
        roots = [os.environ.get("APPDATA", "C:\\"), "C:\\", "D:\\", "E:\\"]
    else:
        roots = ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
    folders += [os.path.join(root, "nltk_data") for root in roots]
    return [Path(os.path.expanduser(folder)) for folder in folders]


def _copy_in(folder: Path, name: str) -> Path | None:
    if os.path.isdir(folder / name) and any((folder / name).iterdir()):
        return folder / name
    return folder / f"{name}.zip" if os.path.isfile(folder / f"{name}.zip") else None
