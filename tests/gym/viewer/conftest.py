import shutil
from pathlib import Path

import pytest

from antrap_gym.cli import main
from antrap_gym.cli.view import open_index
from antrap_gym.viewer.live import viewer
from tests.helpers import client_of


@pytest.fixture(scope="session")
def _played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    traps = "none,{name: state_deadlock, traps: [{state_deadlock: {at_step: 1, steps: 2}}]}"
    settings = ["--tasks", "SystemWifiTurnOn", "--traps", traps, "--attempts", "1", "--frames", "failures"]
    assert main(["eval", "--agent", "replay", *settings, "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def run(_played, antrap):
    """Episode 0 is a clean success with no frames stored, and 1 a failure under a deadlock with them."""
    return shutil.copytree(_played, Path("run"))


class Visitor:
    def __init__(self, *folders):
        self.index = open_index(list(map(Path, folders)), allow_different=False)
        self.client = client_of(viewer(self.index))
        self.run = next(iter(self.index.runs), None)

    def get(self, path, status=200):
        response = self.client.get(f"/data/{path}")
        assert response.status_code == status, response.text
        return response.json

    def post(self, verb, body, status=200, origin="http://localhost"):
        headers = {"Origin": origin} if origin else {}
        response = self.client.post(f"/data/tags/{self.run}/{verb}", json=body, headers=headers)
        assert response.status_code == status, response.text
        return response.json


@pytest.fixture
def visit(antrap):
    return Visitor
