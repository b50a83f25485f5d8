"""How long a step waits for the screen, on a link to the served phone that has an emulator's delays."""

import io
import time
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from antrap_gym import images
from antrap_gym.catalog.installed import APPS
from antrap_gym.devices.adb.link import Address, Link, Output
from antrap_gym.devices.adb.screen import AdbScreen
from antrap_gym.devices.adb.server import PrivateServer
from antrap_gym.observations import Size
from antrap_gym.progress_bars import track
from antrap_gym.sim.adbd.server import PhoneServer
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.tools.bench.workload import Measurement, Workload

_SCREENCAP, _DUMP, _NOT_IDLE = 0.3, 2.0, 11.0
"""The seconds that are assumed for each. `uiautomator` waits ten for an idle state."""
_CURSOR, _DIGITS = (5, 60), (120, 90)


class _DelayedLink(Link):
    changing: Size = (0, 0)
    """The size of a patch that changes: a cursor twice a second, and digits once."""

    def run(self, command: str | Sequence[str], timeout: float | None = None) -> Output:
        start, output, delay = time.monotonic(), super().run(command, timeout), 0.0
        if "uiautomator" in command and self.changing == _DIGITS:
            delay, output = _NOT_IDLE, Output(0, b"ERROR: could not get idle state.", b"")
        elif "uiautomator" in command:
            delay = _DUMP
        elif "screencap" in command:
            pixels, (width, height) = np.array(Image.open(io.BytesIO(output.stdout))), self.changing
            shade = int(start) % 10 if self.changing == _DIGITS else int(2 * start) % 2
            pixels[500 : 500 + height, 300 : 300 + width, :3] = 25 * shade
            delay, output = _SCREENCAP, Output(0, images.png(pixels[..., :3], alpha=True), b"")
        time.sleep(max(0, start + delay - time.monotonic()))
        return output


def measure(workload: Workload) -> Iterator[Measurement]:
    cases = [
        ("a still screen, no tree", (0, 0), False),
        ("a blinking cursor, no tree", _CURSOR, False),
        ("a still screen", (0, 0), True),
        ("a blinking cursor", _CURSOR, True),
        ("a running timer", _DIGITS, True),
    ]
    with PrivateServer() as server, PhoneServer(Phone(APPS)) as served:
        link = _DelayedLink(Address.parse(str(server.connect(served.serial))), 30)
        for name, link.changing, elements in track(cases[: 1 if workload.small else None], "Timing waits"):
            screen, times = AdbScreen(link, elements=elements, still=0.5, patience=5), []
            for _ in range(2):
                start = time.monotonic()
                screen.settle(for_capture=True)
                screen.capture()
                times.append(f"{time.monotonic() - start:.1f} s")
            basis = f"{_SCREENCAP} s a screenshot, {_DUMP:g} s a dump, {_NOT_IDLE:g} s one that finds no idle state"
            yield Measurement(f"wait at {name}", ", then ".join(times), basis=basis)
