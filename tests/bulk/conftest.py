import pytest


@pytest.fixture(scope="session")
def ray_extra(unavailable):
    from spacy_ds_wsd.bulk.ray_session import require_ray
    from spacy_ds_wsd.errors import ConfigError

    try:
        require_ray()
    except ConfigError as error:
        unavailable(str(error))
