"""Served phones behind a real adb server on a private port."""

from contextlib import ExitStack

import pytest

from antrap_gym.devices.adb.server import PrivateServer
from tests.served import Served


@pytest.fixture(scope="session")
def adb_server():
    with PrivateServer() as running:
        yield running


@pytest.fixture(autouse=True)
def _only_the_private_server(adb_server, monkeypatch):
    monkeypatch.setenv("ANDROID_ADB_SERVER_HOST", "127.0.0.1")
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(adb_server.port))


@pytest.fixture
def serve(adb_server):
    with ExitStack() as stack:
        yield lambda **options: Served(adb_server, stack, **options)


@pytest.fixture
def served(serve):
    return serve()
