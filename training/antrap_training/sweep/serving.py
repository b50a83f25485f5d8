"""A model server for as long as one cell is tested."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.clients.service import Service
from antrap_gym.errors import AnTrapError, ConfigError
from antrap_training.sweep.cells import ServerConfig

_SECONDS_TO_STOP = 60


def _lists(service: Service, url: str) -> list[dict[str, str] | None]:
    with closing(Client(Service.parse(service.model_dump() | {"base_url": url}, "server.url"))) as client:
        return client.probe()


@contextmanager
def served(server: ServerConfig, service: Service) -> Iterator[str]:
    """The URL at which `service.model` answers under that name."""
    if server.url:
        # Some servers answer for whichever model they hold, whatever a request names.
        if not all(server.loads_on_demand or service.model in (models or ()) for models in _lists(service, server.url)):
            raise ConfigError(f"{server.url} does not list {service.model}: serve it under that name, and run again")
        yield server.url
        return
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    words = map(os.path.expanduser, server.command)
    command = [word.replace("{port}", str(port)).replace("{model}", service.model) for word in words]
    url, deadline = f"http://127.0.0.1:{port}/v1", time.monotonic() + server.wait
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        try:
            while not _is_ready(service, url):
                if process.poll() is not None:
                    raise AnTrapError(f"the model server {command[0]} ended with status {process.returncode}")
                if time.monotonic() > deadline:
                    raise AnTrapError(f"the model server did not answer within {server.wait:g} seconds (server.wait)")
                time.sleep(0.5)
            yield url
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_STOP)
            process.kill()


def _is_ready(service: Service, url: str) -> bool:
    """Whether the server answers. vLLM opens its port long before it can."""
    with suppress(ConfigError):
        return None not in _lists(service, url)
    return False
