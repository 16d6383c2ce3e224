"""One request to an OpenAI-compatible server, and what its failure means."""

import os
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ..errors import ConfigError
from .prompt import object_in

TIMED_OUT, BUSY, UNREACHABLE = "timed out", "rate limited", "server errors"
KEY_REFUSED, REJECTED, MALFORMED = "key refused", "rejected", "malformed"
# These say that the server is in trouble, and not that a model answered badly.
OUTAGES = (TIMED_OUT, BUSY, UNREACHABLE, KEY_REFUSED)
# Whether a request has a schema, and these settings. Some servers and models refuse one or both.
_SETTINGS = {"temperature": 0, "max_tokens": 2048}
_STYLES = ((True, True), (True, False), (False, True), (False, False))


class Request(NamedTuple):
    """properties: the JSON schema of each field of the reply."""

    messages: list[dict[str, str]]
    properties: dict[str, Any]


@dataclass(frozen=True)
class Reply:
    """fault: why there are no `values`. detail: what the server said of that."""

    values: dict[str, Any] = field(default_factory=dict)
    tokens: int = 0
    fault: str | None = None
    detail: str = ""


class Endpoint:
    """The client itself retries timeouts, lost connections and statuses 408, 409, 429 and 5xx.

    It backs off exponentially, and follows `Retry-After`.
    """

    def __init__(
        self, url: str, model: str, key_variable: str, timeout: float, retries: int
    ) -> None:
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if "@" in url.partition("//")[2].partition("/")[0] or "?" in url:
            raise ConfigError(f"The URL takes no password or query. Put a key in {key_variable}.")
        if not valid:
            raise ConfigError("Give the server's URL in this form: http://127.0.0.1:8080/v1")
        self.url = url.rstrip("/").removesuffix("/chat/completions")
        self.model, self.key_variable = model, key_variable
        self.timeout, self.retries = timeout, retries
        self._style: tuple[bool, bool] | None = None

    def client(self) -> Any:
        try:
            import openai
        except ImportError:
            raise ConfigError('To ask a model, run: pip install "spacy-ds-wsd[llm]"') from None
        if not (self._key.isascii() and self._key.isprintable()):
            raise ConfigError(f"{self.key_variable} has characters that no key has.")
        # The client insists on a key, which a local server ignores.
        key = self._key or "none"
        return openai.OpenAI(
            base_url=self.url, api_key=key, timeout=self.timeout, max_retries=self.retries
        )

    def check(self, client: Any, request: Request) -> int:
        """Find how the server takes requests, with one of our own text. Returns the tokens used."""
        if self._style is not None:
            return 0
        for style in _STYLES:
            reply = self._send(client, request, style)
            if reply.fault != REJECTED:
                self._style = None if reply.fault in OUTAGES else style
                return reply.tokens
        raise ConfigError(f"{self.url} refuses requests for {self.model!r}: {reply.detail}")

    def send(self, client: Any, request: Request) -> Reply:
        return self._send(client, request, self._style)

    @property
    def _key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    def _send(self, client: Any, request: Request, style: tuple[bool, bool] | None) -> Reply:
        import openai

        structured, with_settings = style or _STYLES[0]
        whole = {"type": "object", "properties": request.properties, "additionalProperties": False}
        shape = {
            "name": "reply",
            "strict": True,
            "schema": whole | {"required": [*request.properties]},
        }
        options: dict[str, Any] = dict(_SETTINGS) if with_settings else {}
        if structured:
            options["response_format"] = {"type": "json_schema", "json_schema": shape}
        try:
            response = client.chat.completions.with_raw_response.create(
                model=self.model, messages=request.messages, **options
            )
        except openai.APITimeoutError:
            return Reply(fault=TIMED_OUT)
        except openai.APIConnectionError as error:
            # The names of the client's own errors differ between its HTTP libraries.
            if self._style is None and "Connect" in type(error.__cause__).__name__:
                raise ConfigError(f"No server answers at {self.url}. Is it running?") from None
            return Reply(fault=UNREACHABLE)
        except openai.APIStatusError as error:
            status, detail = error.status_code, self._redacted(error.message)
        else:
            return _read(response.http_response)
        return self._failure(status, detail)  # outside the handler, as the error may show the key

    def _failure(self, status: int, detail: str) -> Reply:
        if self._style is None and status in (401, 403):
            cause = "refuses the key in" if self._key else "needs a key. Put it in"
            raise ConfigError(f"{self.url} {cause} the environment variable {self.key_variable}.")
        if self._style is None and status in (404, 405, 501):
            raise ConfigError(
                f"{self.url} has no chat model {self.model!r}. Check that name, and the URL, which "
                f"usually ends in /v1. The server said: {detail}"
            )
        known = {401: KEY_REFUSED, 408: TIMED_OUT, 429: BUSY}
        fault = known.get(status, UNREACHABLE if status >= 500 else REJECTED)
        return Reply(fault=fault, detail=detail)

    def _redacted(self, message: str) -> str:
        return " ".join((message.replace(self._key, "…") if self._key else message).split())[:300]


def _read(response: Any) -> Reply:
    """The client does not check a reply's shape."""
    try:
        body = response.json()
        choice, tokens = body["choices"][0], (body.get("usage") or {}).get("total_tokens")
        tokens = tokens if isinstance(tokens, int) else 0
        ending, message = choice.get("finish_reason"), choice["message"]
        if ending == "length":
            return Reply(tokens=tokens, fault="truncated")
        if ending == "content_filter" or message.get("refusal"):
            return Reply(tokens=tokens, fault="refused")
        values = object_in(message["content"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Reply(fault=MALFORMED)
    return Reply(values or {}, tokens, MALFORMED if values is None else None)
