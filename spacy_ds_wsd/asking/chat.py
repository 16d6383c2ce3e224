"""A chat model as a function from questions to answers."""

import functools
import json
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from ..errors import ConfigError, WsdWarning
from ..home import home
from ..progress import track
from . import prompt
from .cache import Cache
from .endpoint import OUTAGES, Endpoint, Reply, Request
from .questions import Question, digest
from .quiz import quiz
from .reliability import Tally
from .usage import NOT_OFFERED, NOT_SENT, OVER_LIMIT, Usage

# After this many outages in a row, the rest of a batch is not sent.
MOST_OUTAGES = 16


class ChatModel:
    """Any OpenAI-compatible endpoint. docs/asking.md lists the settings."""

    def __init__(
        self,
        url: str,
        model: str,
        *,
        limit: int | None = None,
        concurrency: int = 8,
        timeout: float = 120.0,
        retries: int = 2,
        key_variable: str = "OPENAI_API_KEY",
        cache: str | Path | None = None,
    ) -> None:
        if min(concurrency, timeout) <= 0 or min(limit or 0, retries) < 0:
            raise ConfigError(
                "`concurrency` and `timeout` must be above 0, and `limit` and `retries` at least 0."
            )
        self.name, self.limit, self.concurrency = model, limit, concurrency
        self.endpoint = Endpoint(url, model, key_variable, timeout, retries)
        self.cache = Cache(Path(cache) if cache else home() / "answers.sqlite")
        self.usage = Usage()
        self.quiz_result: Tally | None = None

    def __call__(self, questions: Sequence[Question]) -> list[str | None]:
        return self._answers(questions, self.usage, self.limit)

    def take_quiz(self) -> Tally:
        """Its answers are cached as any others are. After an outage it is taken again."""
        if self.quiz_result is not None:
            return self.quiz_result
        (questions, golds), usage = quiz(), Usage()
        answers = self._answers(questions, usage, None)
        self.usage.tokens += usage.tokens
        tally = Tally.of(questions, answers, [{gold} for gold in golds])
        if 2 * sum(usage.unanswered[fault] for fault in OUTAGES) < len(questions):
            self.quiz_result = tally
            if tally.total and not tally.reliability:
                message = (
                    f"{self.name} did no better than guessing in the quiz, so its answers will "
                    "change no sense, and its labels will be poor."
                )
                warnings.warn(message, WsdWarning, stacklevel=2)
        return tally

    def key_of(self, request: Request) -> bytes:
        return digest(json.dumps([self.endpoint.url, self.name, request]))

    def replies(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """Each with its request's index, as they arrive."""
        if not requests:
            return
        with self.endpoint.client() as client:
            self.usage.tokens += self.endpoint.check(client, _probe())
            pool = ThreadPoolExecutor(self.concurrency)
            outages: list[str] = []

            def send(request: Request) -> Reply:
                if len(outages) >= MOST_OUTAGES:
                    return Reply(fault=NOT_SENT)
                reply = self.endpoint.send(client, request)
                if reply.fault in OUTAGES:
                    outages.append(reply.fault)
                elif len(outages) < MOST_OUTAGES:
                    outages.clear()
                return reply

            try:
                places = {pool.submit(send, one): at for at, one in enumerate(requests)}
                for done in track(as_completed(places), f"Asking {self.name}", len(places)):
                    yield places[done], done.result()
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    def _answers(
        self, questions: Sequence[Question], usage: Usage, limit: int | None
    ) -> list[str | None]:
        # Each is cached as if asked alone, so that another threshold or batch finds it.
        keys = [self.key_of(_request([one])) for one in questions]
        known: dict[bytes, Any] = dict(zip(keys, self.cache.get(keys)))
        new = list({key: one for key, one in zip(keys, questions) if known[key] is None}.items())
        usage.cached += len(questions) - len(new)
        room = len(new) if limit is None else max(limit - usage.questions, 0)
        usage.unanswered[OVER_LIMIT] += len(new[room:])
        groups = prompt.by_passage([one for _, one in new[:room]])
        passages = [dict(new[at] for at in group) for group in groups]
        for at, reply in self.replies([_request([*one.values()]) for one in passages]):
            choices = prompt.choices(reply.values, [*passages[at].values()])
            self.cache.put(answered := dict(zip(passages[at], choices)))
            known |= answered
            usage.questions += len(choices) * (reply.fault != NOT_SENT)
            usage.tokens += reply.tokens
            usage.unanswered[reply.fault or NOT_OFFERED] += choices.count(None)
        return [prompt.label_of(known[key], one) for key, one in zip(keys, questions)]


@functools.cache
def _probe() -> Request:
    """A request that holds none of the user's text."""
    return _request(quiz()[0][:1])


def _request(questions: Sequence[Question]) -> Request:
    return Request(prompt.messages(questions), prompt.schema(questions))
