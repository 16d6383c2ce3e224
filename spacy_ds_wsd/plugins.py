"""The types that a view, a source, an encoder or a combiner of your own is written with."""

from .evidence.masses import Masses
from .evidence.ragged import Ragged
from .model.combiners import Combiner, Verdict
from .model.held_out import HeldOut
from .sources.base import Predictor, Source, SupportedMasses, Training
from .views.contexts import Contexts, Encoder
from .views.features import Features, View

__all__ = [
    "Combiner",
    "Contexts",
    "Encoder",
    "Features",
    "HeldOut",
    "Masses",
    "Predictor",
    "Ragged",
    "Source",
    "SupportedMasses",
    "Training",
    "Verdict",
    "View",
]
