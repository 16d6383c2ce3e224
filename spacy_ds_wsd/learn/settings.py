"""The settings that `recipes/trust` learns across many terms and data sets."""

import json
from functools import cache
from pathlib import Path
from typing import Any

SETTINGS = Path(__file__).parent.parent / "data" / "trust.json"


@cache
def learned_settings() -> dict[str, Any]:
    return json.loads(SETTINGS.read_text("utf-8"))
