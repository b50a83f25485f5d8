"""A server on 127.0.0.1 for `adb connect`."""

import socket
import socketserver
import threading
from functools import partial
from typing import Any, Self

from antrap_gym.errors import ConfigError
from antrap_gym.sim.adbd import services
from antrap_gym.sim.adbd.machine import Machine
from antrap_gym.sim.adbd.wire import Transport
from antrap_gym.sim.phone.phone import Phone

HOST = "127.0.0.1"


class LoopbackServer(socketserver.ThreadingTCPServer):
    """Listens on 127.0.0.1 and serves in a thread, as a context manager. Subclasses define `finish_request`."""

    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__((HOST, port), socketserver.BaseRequestHandler)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class PhoneServer(LoopbackServer):
    """Serves a phone in a thread, as a context manager. Port 0 takes a free port."""

    allow_reuse_address = True

    def __init__(self, phone: Phone, port: int = 0) -> None:
        self.machine = Machine(phone)
        self._transports: set[Transport] = set()
        try:
            super().__init__(port)
        except OSError as error:
            raise ConfigError(f"cannot listen on {HOST}:{port}: {error.strerror}") from None

    @property
    def serial(self) -> str:
        return f"{HOST}:{self.server_address[1]}"

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        product = (f"{key}={value}" for key, value in self.machine.properties.items() if key.startswith("ro.product"))
        banner = f"device::{';'.join(product)};features={services.FEATURES}"
        self._transports.add(transport := Transport(request, banner, partial(services.find, self.machine)))
        try:
            transport.serve()
        finally:
            self._transports.discard(transport)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        for transport in list(self._transports):
            transport.disconnect()
