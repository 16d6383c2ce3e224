"""What the package raises and warns with."""


class WsdError(Exception):
    """A problem that the user can fix. The message says how."""


class DataError(WsdError, ValueError):
    """An input file or a training set cannot be used."""


class ConfigError(WsdError, ValueError):
    """A setting cannot be used."""


class ModelError(WsdError, ValueError):
    """A model is missing, damaged, or does not fit its pipeline."""


class WsdWarning(UserWarning):
    """Work goes on, but the result may not be what the user meant."""
