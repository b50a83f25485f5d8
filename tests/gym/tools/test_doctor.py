import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from antrap_gym.cli import main
from antrap_gym.devices.adb import SNAPSHOTS


@pytest.fixture
def doctor(capsys):
    def run(*arguments, status):
        assert main(["doctor", *arguments]) == status
        lines = capsys.readouterr().out.splitlines()
        assert all(
            lines[n + 1].lstrip().startswith("->") for n, line in enumerate(lines) if line[:4] in ("FAIL", "note")
        )
        return "\n".join(lines)

    return run


def test_a_sound_device_passes_untouched(serve, doctor):
    served = serve(size=(1080, 2400))
    revision = served.machine.storage.revision
    assert "screen 1080 x 2400" in doctor(status=0)
    assert (served.machine.storage.revision, served.machine.root) == (revision, False)


def test_each_fault_has_a_remedy(served, doctor):
    served.open()
    served.machine.properties.update({"ro.debuggable": "0", "ro.hardware": "oriole"})
    served.machine.packages -= {"net.gsantner.markor", "com.android.adbkeyboard"}
    served.machine.storage.put_setting("system", "pointer_location", "1")
    served.machine.storage.remove(f"{SNAPSHOTS}/org.tasks")
    served.machine.root = True
    assert "no snapshot of org.tasks\n" in doctor(status=1)
    served.machine.root = False
    output = doctor("--device", f"{served.address},adb:emulator-0", status=1)
    for fact in ("no root", "Markor is missing", "ADBKeyboard is missing", "would erase", "in use by", "not attached"):
        assert fact in output
    assert "drawn on its screen by pointer_location\n" in output


def test_no_server_and_no_device(doctor):
    assert "devices: 0" in doctor(status=1)
    with socket.socket() as judge_faults:
        judge_faults.bind(("127.0.0.1", 0))
        assert "start-server" in doctor("--device", f"adb://127.0.0.1:{judge_faults.getsockname()[1]}/all", status=1)


def test_the_model_endpoint(doctor, monkeypatch):
    sent = []

    class Models(BaseHTTPRequestHandler):
        def do_GET(self):
            sent.append(self.headers["Authorization"])
            allowed = self.headers["Authorization"] == "Bearer sesame"
            self.send_response(404 if self.path != "/v1/models" else 200 if allowed else 401)
            self.end_headers()
            self.wfile.write(json.dumps({"data": [{"id": "owl"}]}).encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Models) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        check = ["--device", "phone", "--base-url", f"http://127.0.0.1:{server.server_port}/v1"]
        monkeypatch.setenv("OPENAI_API_KEY", "sesame")
        assert "--api-key-env" in doctor(*check, status=1) and sent == ["Bearer none"]
        check = ["--api-key-env", "OPENAI_API_KEY", *check]
        assert "sesame" not in doctor(*check, "--model", "owl", status=0)
        assert "serves owl" in doctor(*check, "--model", "cat", status=1)
        assert "ends in /v1" in doctor(*check[:-1], check[-1].removesuffix("/v1"), status=1)
        server.shutdown()
