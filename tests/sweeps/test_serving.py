import sys
from pathlib import Path

import pytest

from antrap_gym import AnTrapError
from antrap_gym.agents.clients.service import Service
from antrap_training.sweep.cells import ServerConfig
from antrap_training.sweep.serving import served
from tests.model_server import ModelServer
from tests.processes import is_running

SERVER = """
import http.server, os, sys
open(sys.argv[1], "w").write(str(os.getpid()))
answers = [503, 503]

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(answers.pop() if answers else 200)
        self.end_headers()
        self.wfile.write(b'{"data": []}')
        open(sys.argv[1] + ".asked", "a").write("x")

http.server.HTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
"""


def service(model):
    return Service(model=str(model), base_url="http://127.0.0.1")


def test_a_server_is_waited_for_and_then_stopped(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "serve.py").write_text(SERVER)
    model = tmp_path / "a model; $(x)"
    with served(ServerConfig(command=(sys.executable, "~/serve.py", "{model}", "{port}")), service(model)):
        assert is_running(model.read_text()) and len(Path(f"{model}.asked").read_text()) == 3
    assert not is_running(model.read_text())


@pytest.mark.parametrize(
    ("code", "wait", "fault"), [("exit(3)", 60, "status 3"), ("__import__('time').sleep(99)", 1, "server.wait")]
)
def test_one_that_does_not_come_up_is_named(code, wait, fault):
    with (
        pytest.raises(AnTrapError, match=fault),
        served(ServerConfig(command=(sys.executable, "-c", code), wait=wait), service("m")),
    ):
        pass


def test_the_users_server_must_have_the_cells_model():
    with ModelServer("") as running:
        for model, on_demand in (("m", False), ("other", True)):
            with served(ServerConfig(url=running.url, loads_on_demand=on_demand), service(model)) as url:
                assert url == running.url
        with (
            pytest.raises(AnTrapError, match="does not list other"),
            served(ServerConfig(url=running.url), service("other")),
        ):
            pass
