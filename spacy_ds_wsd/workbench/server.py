"""The web server of `ds-wsd label`. It answers only its own page, on this machine."""

import os
import re
import socket
import sys
from typing import TYPE_CHECKING, Any

from ..collector import frozen_heap
from ..errors import ConfigError, WsdError
from ..report.pages import render
from .labelling import Labelling, OutOfStep

if TYPE_CHECKING:
    from flask import Flask
    from werkzeug.serving import BaseWSGIServer

LOOPBACK = "127.0.0.1"
SWITCH_SECONDS = 0.0005
# Any port, so that an SSH tunnel works. Another name means that DNS was rebound to this address.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def listen(port: int) -> socket.socket:
    try:
        import flask  # noqa: F401
    except ImportError:
        raise ConfigError('Labelling needs Flask: pip install "spacy-ds-wsd[label]"') from None
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise ConfigError(f"Cannot listen on port {port}: {cause}. Try another --port.") from error


def make_server(labelling: Labelling, listener: socket.socket) -> "BaseWSGIServer":
    from werkzeug import serving

    class Quiet(serving.WSGIRequestHandler):
        def log_request(self, *_: Any, **__: Any) -> None:
            pass

    port, app = listener.getsockname()[1], make_app(labelling)
    return serving.make_server(
        LOOPBACK, port, app, threaded=True, request_handler=Quiet, fd=listener.fileno()
    )


def serve(server: "BaseWSGIServer") -> None:
    """Until Ctrl-C. Refits share the interpreter with requests, and must not hold them up."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        # Or each full collection would stop every thread to walk the whole corpus.
        with frozen_heap():
            server.serve_forever()
    finally:
        sys.setswitchinterval(interval)


def make_app(labelling: Labelling) -> "Flask":
    from flask import Flask, Response, request

    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 64_000

    @app.before_request
    def refuse_strangers() -> Any:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        # A link from elsewhere may open the page, which holds no data and changes nothing.
        site = "none" if request.path == "/" else request.headers.get("Sec-Fetch-Site", "none")
        if (
            not _OWN_HOST.fullmatch(host)
            or origin not in (None, f"http://{host}")
            or site not in ("none", "same-origin")
        ):
            return {"error": "This server answers only its own page."}, 403
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    def page() -> str:
        return render("label.html")

    @app.get("/state")
    def state() -> Any:
        return {"state": labelling.state()}

    @app.post("/<any(answer, skip, undo):action>")
    def act(action: str) -> Any:
        body = request.get_json(silent=True)  # None for a form, which any site could post
        if not isinstance(body, dict) or not (
            action == "undo"
            or (
                type(body.get("row")) is int
                and (action == "skip" or type(body.get("label")) is str)
            )
        ):
            return {"error": 'Expected a JSON object with "row", and "label" for an answer.'}, 400
        if body.get("run") != labelling.run:
            raise OutOfStep("The server was restarted. Here is its current example.")
        if action == "undo":
            labelling.undo(body.get("row"))
        else:
            labelling.answer(body["row"], body["label"] if action == "answer" else None)
        return state()

    @app.errorhandler(WsdError)
    def refused(error: WsdError) -> Any:
        return {"error": str(error), **state()}, 409 if isinstance(error, OutOfStep) else 400

    @app.errorhandler(OSError)
    def not_saved(error: OSError) -> Any:
        return {"error": f"That was not saved: {error.strerror or error}.", **state()}, 500

    return app
