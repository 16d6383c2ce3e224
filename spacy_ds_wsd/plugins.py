"""The types that your own views, sources, encoders, combiners and `ask` are written with."""

from .asking.chat import ChatModel
from .asking.questions import Question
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
    "ChatModel",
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
    "Question",
    "Ragged",
    "Source",
    "SupportedMasses",
    "Training",
    "Verdict",
    "View",
]
