"""The requests that the labelling page makes, and what each does."""

import threading
from collections.abc import Callable
from typing import Any

from flask import Blueprint, abort, request

from ..corpora.streams import without_surrogates
from ..errors import WsdError
from .labelling import Labelling, OutOfStep
from .page_state import earlier_example, history, state
from .term_list import term_list

Body = dict[str, Any]


def make_routes(labelling: Labelling) -> Blueprint:
    routes = Blueprint("labelling", __name__)
    lock = threading.RLock()
    # The page repeats a request until it gets a reply, so one may arrive several times.
    served: set[str] = set()

    def reply(work: Callable[[], Body], shown: str | None = None) -> Any:
        with lock:
            try:
                labelling.refresh()
                return work()
            except WsdError as error:
                message, status = str(error), 409 if isinstance(error, OutOfStep) else 400
            except OSError as error:
                outcome = (
                    "That was not saved" if request.method == "POST" else "The file is unusable"
                )
                message, status = f"{outcome}: {error.strerror or error}.", 500
            return {"error": message, "state": state(labelling, shown)}, status

    @routes.get("/state")
    def current() -> Any:
        shown = request.args.get("shown")
        return reply(lambda: {"state": state(labelling, shown)}, shown)

    @routes.get("/history")
    def earlier() -> Any:
        return reply(lambda: history(labelling, request.args.get("search", ""), _limit()))

    @routes.get("/terms")
    def terms() -> Any:
        search, only, term = (request.args.get(name, "") for name in ("search", "only", "current"))
        return reply(lambda: term_list(labelling, search, only, _limit(), term))

    @routes.get("/history/<name>")
    def one_earlier(name: str) -> Any:
        return reply(lambda: {"example": earlier_example(labelling, name)})

    @routes.get("/senses")
    def senses() -> Any:
        terms = labelling.pool.by_lemma
        return reply(lambda: {"senses": [[term, labelling.senses.of(term)] for term in terms]})

    @routes.post(f"/<any({', '.join(_ACTIONS)}):action>")
    def act(action: str) -> Any:
        body = request.get_json(silent=True)  # None for a form, which any site could post
        if not isinstance(body, dict):
            abort(400, "Expected a JSON object.")
        # A page that waited out a restart may be talking to a server for another file.
        path = str(labelling.journal.path.resolve())
        if body.get("path", path) != path:
            return {"error": f"This server saves to {path}.", "other_file": True}, 409
        ticket, shown = (
            _text(body, name) if name in body else None for name in ("ticket", "shown")
        )

        def work() -> Body:
            found = labelling.journal.digest
            if ticket not in served:
                _ACTIONS[action](labelling, body)
            if ticket:
                served.add(ticket)
            # These decide which example comes next.
            kept = None if action in ("undo", "redo", "focus") else shown
            changed = labelling.journal.digest != found
            return {"state": state(labelling, kept), "found": found, "changed": changed}

        return reply(work, shown)

    return routes


def _limit() -> int:
    return min(max(request.args.get("limit", 50, int), 0), 10**6)


def _text(body: Body, name: str) -> str:
    if not isinstance(body.get(name), str):
        abort(400, f'Expected a string in "{name}".')
    return without_surrogates(body[name])


def _answer(labelling: Labelling, body: Body) -> None:
    labelling.answer(_text(body, "id"), _text(body, "label"))


def _skip(labelling: Labelling, body: Body) -> None:
    labelling.answer(_text(body, "id"), None)


def _change(labelling: Labelling, body: Body) -> None:
    if not isinstance(body.get("was"), list):
        abort(400, 'Expected a list in "was".')
    label = None if body.get("label") is None else _text(body, "label")
    labelling.change(_text(body, "id"), label, tuple(body["was"]))


def _rename(labelling: Labelling, body: Body) -> None:
    labelling.rename(_text(body, "term"), _text(body, "sense"), _text(body, "to"))


def _focus(labelling: Labelling, body: Body) -> None:
    term = None if body.get("term") is None else _text(body, "term")
    labelling.turn_to(term, bool(body.get("review")))


def _as_shown(action: Callable[[Labelling], None]) -> Callable[[Labelling, Body], None]:
    """For an action that must apply to the file as the page showed it."""

    def act(labelling: Labelling, body: Body) -> None:
        if _text(body, "digest") != labelling.journal.digest:
            raise OutOfStep("Nothing was changed, as the file has changed since. See the history.")
        action(labelling)

    return act


_ACTIONS: dict[str, Callable[[Labelling, Body], None]] = {
    "answer": _answer,
    "skip": _skip,
    "change": _change,
    "rename": _rename,
    "focus": _focus,
    "undo": _as_shown(Labelling.undo),
    "redo": _as_shown(Labelling.redo),
    "restore": lambda labelling, _: labelling.restore(),
    "dismiss": _as_shown(Labelling.dismiss),
}
