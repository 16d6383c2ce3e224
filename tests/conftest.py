import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def unavailable(reason):
    """Skip, unless this run has promised that all outside data is there."""
    if os.environ.get("DS_WSD_REQUIRE_DATA"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("DS_WSD_DATA", ROOT.parent / "shared")).resolve()
    if not (folder / "nltk_data").is_dir():
        unavailable("needs the corpora: point DS_WSD_DATA at their folder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NLTK_DATA", str(folder / "nltk_data"))
        yield folder
