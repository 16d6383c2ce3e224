"""`--ask`, for the commands that can put questions to a language model."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from typer import Option

from ..errors import ConfigError
from .options import say, show_as_flags

if TYPE_CHECKING:
    from ..pipeline.consulting import Consultant

Asking: TypeAlias = "Consultant | None"

_FLAGS = {
    "ask": (str, Option(metavar="URL", help="Send doubtful passages to this OpenAI-style server.")),
    "ask_model": (str, Option(metavar="NAME", help="The chat model to ask there.")),
    "ask_limit": (int, Option(min=0, help="Stop asking after this many questions.")),
}


def asks(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's `consultant` as flags, and report what it cost, however the command ends."""

    @functools.wraps(command)
    def with_flags(**given: Any) -> None:
        url, model, limit = map(given.pop, _FLAGS)
        if url is None and model is None and limit is None and given.get("ask_below") is None:
            return command(**given, consultant=None)
        if not (url and model):
            raise ConfigError("To ask a language model, give both --ask URL and --ask-model NAME.")
        from ..asking.chat import ChatModel
        from ..pipeline.consulting import Consultant

        chat = ChatModel(url, model, limit=limit)
        try:
            command(**given, consultant=Consultant(chat, quiet=True))
        except BaseException:
            if chat.usage.questions:
                say(str(chat.usage))
            raise
        say(str(chat.usage))
        if (quiz := chat.quiz_result) is not None:
            say(
                f"{model} got {quiz.right:.0f} of {quiz.total:.0f} right in the quiz, for a "
                f"reliability of {quiz.reliability:.2f}."
            )
        return None

    keyword = inspect.Parameter.KEYWORD_ONLY
    flags = [
        inspect.Parameter(name, keyword, default=None, annotation=Annotated[kind | None, option])
        for name, (kind, option) in _FLAGS.items()
    ]
    show_as_flags(with_flags, "consultant", flags)
    return with_flags
