"""OpenEnv's server for our sessions, behind a token and within limits."""

import asyncio
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import uvicorn
from fastapi import FastAPI
from openenv.core.env_server.http_server import HTTPEnvServer
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from antrap_gym.errors import AnTrapError, ConfigError
from antrap_gym.serving.session import Session, SessionAction, SessionObservation

MAX_MESSAGE = 2**20
_ROUTES = {("websocket", "/ws"), ("http", "/health"), ("http", "/schema"), ("http", "/metadata")}
"""OpenEnv's other routes keep no episode between calls, or make sessions that no connection owns."""


class Listening(NamedTuple):
    address: str
    token: str


class _Guard:
    """Admits clients that have the token, in a header or as the path's first part, and closes idle connections."""

    def __init__(self, app: ASGIApp, token: str, idle: float) -> None:
        self._app, self._token, self._idle = app, token, idle

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(ascii(given), ascii(self._token))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        first, _, rest = scope["path"].removeprefix("/").partition("/")
        header = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1").removeprefix("Bearer ")
        path = f"/{rest}" if self._is_token(first) else scope["path"]
        has_token = self._is_token(first) or self._is_token(header)
        if not has_token or (scope["type"], path) not in _ROUTES:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close"})  # Before the handshake, that is a 403.
            else:
                refusal = ("Episodes are played through /ws.", 404) if has_token else ("This needs the token.", 403)
                await PlainTextResponse(*refusal)(scope, receive, send)
            return

        async def receive_in_time() -> Message:
            try:
                return await asyncio.wait_for(receive(), self._idle)
            except TimeoutError:
                await send({"type": "websocket.close", "code": 1001, "reason": f"idle for {self._idle:g} s"})
                return {"type": "websocket.disconnect", "code": 1001}

        # A query could name another client's session.
        await self._app({**scope, "path": path, "query_string": b""}, receive_in_time, send)


@contextmanager
def serving(host: str, port: int, max_sessions: int, idle: float, token: str = "") -> Iterator[Listening]:
    """Serve in a thread. Without a `token`, a new one is drawn."""
    app, token = FastAPI(), token or secrets.token_hex(24)
    HTTPEnvServer(Session, SessionAction, SessionObservation, max_sessions, env_name="antrap").register_routes(app)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ConfigError(f"cannot listen on {host}:{port}: {error.strerror}; --port 0 takes a free one") from None
    # Compressing PNG files again would cost more than a step. The log of requests would hold the token.
    limits = {"ws_max_size": MAX_MESSAGE, "ws_per_message_deflate": False, "ws_ping_timeout": 120.0}
    config = uvicorn.Config(
        _Guard(app, token, idle),
        lifespan="off",
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=5,
        **limits,  # type: ignore[arg-type]
    )
    server = uvicorn.Server(config)
    with listener:
        (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        try:
            while not server.started:
                if not thread.is_alive():
                    raise AnTrapError("the server did not start")
                time.sleep(0.01)
            yield Listening(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}", token)
        finally:
            server.should_exit = True
            thread.join()
