"""A model server on 127.0.0.1 that speaks both vendors' APIs, and says what a test tells it to."""

import base64
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

GIVE_UP = '<tool_call>\n{"name": "mobile_use", "arguments": {"action": "terminate", "status": "failure"}}\n</tool_call>'
WAIT = '<tool_call>\n{"name": "mobile_use", "arguments": {"action": "wait"}}\n</tool_call>'


class Raw(NamedTuple):
    status: int
    body: object = ""
    headers: dict = {}  # noqa: RUF012


HANG, DROP = object(), object()


class Endless(NamedTuple):
    """After `opening` it sends `piece` again and again, until the client leaves."""

    piece: bytes
    pause: float = 0
    opening: bytes = b"HTTP/1.0 200 OK\r\n\r\n"


def chat(finish="stop", **message):
    usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
    return Raw(200, {"choices": [{"message": message, "finish_reason": finish}], "usage": usage})


def claude(stop, *blocks):
    usage = {"input_tokens": 60, "cache_read_input_tokens": 40, "cache_creation_input_tokens": None, "output_tokens": 7}
    return Raw(200, {"content": blocks, "stop_reason": stop, "usage": usage})


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def parts(self):
        system = [{"content": self.body["system"]}] if "system" in self.body else []
        contents = [message["content"] for message in system + self.body["messages"]]
        return [part for c in contents for part in ([{"text": c}] if isinstance(c, str) else c)]

    @property
    def text(self):
        return "\n".join(part["text"] for part in self.parts if "text" in part)

    @property
    def images(self):
        found = (p["source"]["data"] if "source" in p else p["image_url"]["url"] for p in self.parts if "text" not in p)
        return [base64.b64decode(data.rpartition(",")[2]) for data in found]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send(self, raw):
        if isinstance(raw, Endless):
            with suppress(ConnectionError):
                self.wfile.write(raw.opening)
                while not self.server.closed.wait(raw.pause):
                    self.wfile.write(raw.piece)
            return
        data = raw.body if isinstance(raw.body, str | bytes) else json.dumps(raw.body)
        data = data.encode() if isinstance(data, str) else data
        self.send_response(raw.status)
        for name, value in {"content-type": "application/json", "content-length": len(data), **raw.headers}.items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(data)

    def do_GET(self):
        self.send(self.server.listing or Raw(200, {"data": [{"id": "m", "root": self.server.root}]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        if self.path not in ("/v1/chat/completions", "/v1/messages"):
            return self.send(Raw(404, {"detail": "Not Found"}))
        if (answer := self.server.answer(request)) in (HANG, DROP):
            return self.server.closed.wait(60 if answer is HANG else 0)
        if isinstance(answer, str):
            is_chat = "chat" in self.path
            answer = chat(content=answer) if is_chat else claude("end_turn", {"type": "text", "text": answer})
        if self.server.model and isinstance(answer.body, dict):
            answer = answer._replace(body={"model": self.server.model, **answer.body})
        return self.send(answer)


class ModelServer(ThreadingHTTPServer):
    """It gives `answers` in turn, and then the last for ever. Each is a text, a `Raw`, or a function of the request."""

    listing = None
    """What it answers to a request for its models, in place of the usual list."""

    def __init__(self, *answers, root=None, model=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers, self.root, self.requests, self.closed = list(answers), root, [], threading.Event()
        self.model = model
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        return answer(request) if callable(answer) else answer

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()
