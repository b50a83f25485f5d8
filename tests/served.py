"""The built-in phone, served to a real adb server."""

import subprocess
from contextlib import closing

from antrap_gym import AdbDevice
from antrap_gym.catalog.installed import APPS
from antrap_gym.sim.adbd.server import PhoneServer
from antrap_gym.sim.phone.phone import Phone


class Served:
    """A served phone. It has half a Pixel 6's pixels each way, which makes its screenshots four times as quick."""

    def __init__(self, server, stack, size=(540, 1200)):
        self._server, self._stack = server, stack
        self.listener = stack.enter_context(PhoneServer(Phone(APPS, size, 2.625 * size[0] / 1080)))
        self.machine, self.serial = self.listener.machine, self.listener.serial
        self.address = server.connect(self.serial)
        stack.callback(self.adb, "disconnect", self.serial)

    def adb(self, *arguments, stdin=b""):
        """Run the real adb client."""
        command = [self._server.program, "-P", str(self._server.port), "-s", self.serial, *arguments]
        return subprocess.run(
            command, env=self._server.environment, input=stdin, capture_output=True, timeout=30, check=False
        )

    def open(self, **options):
        return self._stack.enter_context(closing(AdbDevice(self.address, inspect=self.machine.inspect, **options)))

    def intercept(self, name, behaviour):
        """Have `behaviour(call, original)` run in place of a command."""
        original = self.machine.commands[name]
        self.machine.commands[name] = lambda call: behaviour(call, original)

    def record(self, name):
        calls = []
        self.intercept(name, lambda call, original: calls.append(list(call.arguments)) or original(call))
        return calls
