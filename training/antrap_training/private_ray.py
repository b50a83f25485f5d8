"""Keep Ray to this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

_LOCAL = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "GLOO_SOCKET_IFNAME": "lo",
    "VLLM_HOST_IP": "127.0.0.1",
}


@contextmanager
def private() -> Iterator[None]:
    """A context in which Ray starts on the loopback address and contacts no other host.

    Even with its dashboard and usage statistics off, Ray starts the dashboard's process, which asks the metadata
    services of three clouds where it is. No option prevents that, so the process is not started.
    """
    with (
        patch.dict(os.environ, _LOCAL),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield
