"""A web server on this host, for whoever has the address that it prints."""

import logging
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from antrap_gym.errors import AnTrapError, ConfigError
from antrap_gym.options import Options
from antrap_gym.viewer.site import WEB

T = TypeVar("T", bound=Options)

HOST = "127.0.0.1"
MAX_BODY = 200_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self';"
        " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(page: str) -> Flask:
    """A Flask app that serves only the files in `web/`, with `page` at the root."""
    app = Flask(__name__, static_folder=WEB, static_url_path="/app")
    # Any other name may be a web site's own, pointed at this host. Any port will do, as at the far end of a tunnel.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=MAX_BODY)
    token = app.config["TOKEN"] = secrets.token_hex(24)

    @app.before_request
    def guard() -> None:
        own = f"http://{request.host}"
        if request.headers.get("Origin", own if request.method in ("GET", "HEAD") else None) != own:
            abort(403, "only this server's own pages may ask that")
        # No cookie keeps the token: a browser would send that to every port of this host, another account's too.
        given = request.args.get("token") or request.headers.get("Authorization", "").removeprefix("token ")
        if request.endpoint != "static" and not secrets.compare_digest(ascii(given), ascii(token)):
            abort(403, "Open the whole address that the command printed, with its token. Each start has a new one.")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Response, int]:
        return jsonify(fault=error.description), error.code or 500

    @app.errorhandler(AnTrapError)
    @app.errorhandler(OSError)
    def failed(error: Exception) -> tuple[Response, int]:
        return jsonify(fault=str(error)), 400 if isinstance(error, ConfigError) else 500

    @app.get("/")
    def root() -> str:
        return (WEB / page).read_text(encoding="utf-8").replace('data-source="files"', 'data-source="server"')

    return app


def posted(kind: type[T]) -> T:
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise ConfigError("send a JSON object")
    return kind.parse(body, "")


@contextmanager
def serving(app: Flask, port: int | None, usual: int) -> Iterator[str]:
    """Serve in the background, and give the address with its token. With no `port`, the usual one or any free one."""
    try:
        listener = socket.create_server((HOST, usual if port is None else port))
    except OSError as error:
        if port is not None:
            raise ConfigError(f"cannot listen on port {port}: {error.strerror}; --port 0 takes a free one") from None
        listener = socket.create_server((HOST, 0))
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with listener:
        server = make_server(HOST, 0, app, threaded=True, fd=listener.fileno())
        thread = threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True)
        thread.start()
        try:
            yield f"http://{HOST}:{listener.getsockname()[1]}/?token={app.config['TOKEN']}"
        finally:
            server.shutdown()
            thread.join()
