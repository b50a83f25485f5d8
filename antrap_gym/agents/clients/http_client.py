"""The HTTP client under both SDKs. It bounds each exchange in time and size, and keeps a key at its own server."""

import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import httpx2

MAX_REPLY_BYTES = 16_000_000
_MAX_REDIRECTS = 20
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


def bounded(kind: type[httpx2.Client], own_headers: dict[str, str] | None) -> httpx2.Client:
    """A client of an SDK's own `kind`, whose `timeout` covers a whole reply where HTTPX applies it to each read.

    With `own_headers`, a request has only those and the plain ones. The SDKs add others from the environment, such as
    `OPENAI_ORG_ID` and `ANTHROPIC_CUSTOM_HEADERS`, which are meant for their vendors.
    """
    client: httpx2.Client = type("BoundedClient", (_Bounded, kind), {"own_headers": own_headers})()
    return client


class _Bounded(httpx2.Client):
    own_headers: dict[str, str] | None

    def __del__(self) -> None:
        with suppress(Exception):  # As the SDKs do for a client of their own making.
            self.close()

    def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        seconds = request.extensions["timeout"]["read"]
        deadline, outcomes = time.monotonic() + seconds, SimpleQueue[httpx2.Response | Exception]()

        def exchange() -> None:
            try:
                outcomes.put(self._exchange(request, deadline))
            except Exception as error:
                outcomes.put(error)

        # A read cannot be interrupted, so it is left to a thread, which ends at the next byte or the next silence.
        threading.Thread(target=exchange, daemon=True).start()
        try:
            if not isinstance(outcome := outcomes.get(timeout=seconds), Exception):
                return outcome
            raise outcome
        except (Empty, httpx2.ReadTimeout):
            raise httpx2.ReadTimeout(f"no whole reply within {seconds:g} s (--timeout)", request=request) from None

    def _exchange(self, request: httpx2.Request, deadline: float) -> httpx2.Response:
        headers = dict(request.headers)
        if self.own_headers is not None:
            headers = {name: value for name, value in headers.items() if name in _PLAIN_HEADERS} | self.own_headers
        # Connecting gives up before the deadline, so that a host which cannot be reached is told from a slow one.
        timeouts = {**request.extensions["timeout"], "connect": 0.9 * request.extensions["timeout"]["read"]}
        sent = httpx2.Request(
            request.method, request.url, headers=headers, content=request.read(), extensions={"timeout": timeouts}
        )
        for _ in range(_MAX_REDIRECTS):
            response = super().send(sent, stream=True, follow_redirects=False)
            body = _read(response, deadline)
            if not response.next_request or not _is_same_server(sent.url, response.next_request.url):
                break
            sent = response.next_request
        kept = [pair for pair in response.headers.raw if pair[0].lower() != b"content-encoding"]  # It is decoded.
        return httpx2.Response(response.status_code, headers=kept, content=body, request=request)


def _read(response: httpx2.Response, deadline: float) -> bytes:
    body = bytearray()
    try:
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise httpx2.ReadError(f"its reply is over the limit of {MAX_REPLY_BYTES // 10**6} MB")
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("")
    finally:
        response.close()
    return bytes(body)


def _is_same_server(url: httpx2.URL, target: httpx2.URL) -> bool:
    is_upgrade = (url.scheme, url.port, target.scheme, target.port) == ("http", None, "https", None)
    return url.host == target.host and (is_upgrade or (url.scheme, url.port) == (target.scheme, target.port))
