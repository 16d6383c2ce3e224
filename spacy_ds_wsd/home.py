"""Where `ds-wsd download` keeps what it makes."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    chosen = os.environ.get("DS_WSD_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("spacy-ds-wsd", appauthor=False)
