"""A stand-in for an OpenAI-compatible server, on a free local port."""

import json
import re
import tempfile
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def completion(content, ending="stop", **message):
    choice = {"finish_reason": ending, "message": {"content": content, **message}}
    return {"choices": [choice], "usage": {"total_tokens": 7}}


def offered(body):
    """By question, each option's text by its number."""
    blocks = body["messages"][-1]["content"].rpartition("</passage>")[2].strip().split("\n\n")
    return {
        block.partition(":")[0]: {int(n): text for n, text in re.findall(r"\n(\d+)\. (.*)", block)}
        for block in blocks
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.keys.add(self.headers["Authorization"])
        status, reply = (
            self.server.reply(body) if self.path == "/v1/chat/completions" else (404, {})
        )
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        with suppress(OSError):  # the client may have timed out
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving(pick=lambda options: options[0]):
    """pick: from the offered numbers to one. Replace `server.reply` for anything else."""

    def reply(body):
        picks = {name: pick([*options]) for name, options in offered(body).items()}
        return 200, completion(json.dumps(picks))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(64)
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.reply, server.requests, server.keys = reply, [], set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with tempfile.TemporaryDirectory() as folder:
            server.cache = Path(folder, "answers.sqlite")
            try:
                yield server
            finally:
                server.shutdown()
