"""The web server of `ds-wsd label`. It answers only its own page, on this machine."""

import os
import re
import socket
import sys
from typing import TYPE_CHECKING, Any

from ..collector import frozen_heap
from ..errors import ConfigError
from ..report.pages import render
from .labelling import Labelling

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
        raise ConfigError('Labelling needs an extra: pip install "spacy-ds-wsd[label]"') from None
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise ConfigError(f"Cannot listen on port {port}: {cause}. Try another --port.") from error


def make_server(app: "Flask", listener: socket.socket) -> "BaseWSGIServer":
    from werkzeug import serving

    class Quiet(serving.WSGIRequestHandler):
        def log_request(self, *_: Any, **__: Any) -> None:
            pass

    port = listener.getsockname()[1]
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


def make_app(labelling: Labelling, command: str = "", caveat: str = "") -> "Flask":
    """command: how to train on the answers. caveat: what must be done before that."""
    from flask import Flask, Response, request

    from .routes import make_routes

    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 64_000

    @app.before_request
    def refuse_strangers() -> Any:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        # A link from elsewhere may open the page, which holds no labels and changes nothing.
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

    @app.errorhandler(400)
    def malformed(error: Any) -> Any:
        return {"error": error.description}, 400

    @app.get("/")
    def page() -> str:
        return render("label.html", __package__, command=command, caveat=caveat)

    app.register_blueprint(make_routes(labelling))
    return app
