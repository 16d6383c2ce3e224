"""The types that a view, a source, an encoder or a combiner of your own is written with."""

from .evidence.masses import Masses
from .evidence.ragged import Ragged
from .lexicon.base import Description, Lexicon
from .model.combiners import Combiner, Verdict
from .model.held_out import HeldOut
from .predictors.base import Predictor, SupportedMasses
from .sources.base import Correction, Source, Training
from .views.contexts import Contexts, Encoder
from .views.features import Features, View

__all__ = [
    "Combiner",
    "Contexts",
    "Correction",
    "Description",
    "Encoder",
    "Features",
    "HeldOut",
    "Lexicon",
    "Masses",
    "Predictor",
    "Ragged",
    "Source",
    "SupportedMasses",
    "Training",
    "Verdict",
    "View",
]
