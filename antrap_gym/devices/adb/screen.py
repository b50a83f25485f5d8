"""Screen capture: screenshots, waiting for a still screen, and the element tree."""

import io
import struct
import time
from functools import partial

import numpy as np
from PIL import Image

from antrap_gym.devices.adb import system, tree
from antrap_gym.devices.adb.link import Link
from antrap_gym.errors import DeviceError
from antrap_gym.observations import Frame, Point, Size, View, rescale

_PNG, _END = b"\x89PNG\r\n\x1a\n", b"IEND\xaeB`\x82"
_DUMP = "/data/local/tmp/antrap-tree.xml"
_TRIES = 3
_LONGEST_SIDE = 8192


def _decode(png: bytes) -> Frame:
    try:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
            return np.array(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError) as error:
        raise DeviceError(f"the screenshot is damaged: {error}") from None


def _size(png: bytes) -> Size:
    return struct.unpack(">II", png[16:24])


def _alike(one: bytes, other: bytes) -> bool:
    """Whether two screenshots differ by no more than a cursor or the clock."""
    if one == other or _size(one) != _size(other):
        return one == other
    return bool((_decode(one) != _decode(other)).mean() < 0.001)


def screenshot(link: Link) -> bytes:
    """A PNG file. With several displays, `screencap` prints a warning before it."""
    for _ in range(_TRIES):
        output = link.run("screencap -p")
        png = output.stdout[max(output.stdout.find(_PNG), 0) : output.stdout.rfind(_END) + len(_END)]
        if png.startswith(_PNG) and png.endswith(_END) and len(png) > 32 and 0 < max(_size(png)) <= _LONGEST_SIDE:
            return png
    raise DeviceError(f"{link.address.serial}: screencap gave no image: {output.complaint[:80]!r}")


def dump(link: Link) -> tuple[list[tree.Node], str]:
    """The tree's nodes; or none, and why. `uiautomator` exits with 0 when it fails, so the old dump goes first."""
    reason = ""
    for _ in range(_TRIES):
        output = link.run(f"rm -f {_DUMP}; uiautomator dump {_DUMP} 2>&1; cat {_DUMP} 2>/dev/null")
        try:
            return tree.nodes(output.stdout), ""
        except DeviceError as error:
            reason = str(error)
    return [], reason


class AdbScreen:
    def __init__(self, link: Link, *, elements: bool, still: float, patience: float) -> None:
        self._link, self._elements, self._still, self._patience = link, elements, still, patience
        self._settled: bytes | None = None
        self.size: Size = (0, 0)
        """The last screenshot's size, which agents' points and bounds are in."""
        self._touch_size: Size = (0, 0)

    def measure(self) -> None:
        """Read the size that touches are in. It follows the rotation; after `wm size` it may differ from `size`."""
        short, long = sorted(system.display_size(self._link))
        self._touch_size = (short, long) if self.size[0] <= self.size[1] else (long, short)

    def _screenshot(self) -> bytes:
        png = screenshot(self._link)
        if _size(png) != self.size:
            self.size = _size(png)
            self.measure()
        return png

    def touch_point(self, point: Point) -> Point:
        x, y = (at * to // of for at, to, of in zip(point, self._touch_size, self.size, strict=True))
        return x, y

    def settle(self) -> None:
        """Wait until the screen is still, for at most `patience` seconds, since a video never is."""
        deadline = time.monotonic() + self._patience
        self._settled, since = self._screenshot(), time.monotonic()
        while (now := time.monotonic()) < deadline:
            if (png := self._screenshot()) != self._settled:
                self._settled, since = png, time.monotonic()
            elif now - since >= self._still:
                return

    def forget(self) -> None:
        self._settled = None

    def capture(self) -> View:
        png, self._settled = self._settled or self._screenshot(), None
        nodes, warning = list[tree.Node](), ""
        # A dump takes seconds. If the screen has moved on meanwhile, the pixels and the tree might disagree.
        for _ in range(2 if self._elements else 0):
            nodes, warning = dump(self._link)
            before, png = png, self._screenshot()
            if warning or _alike(before, png):
                break
        elements = tuple(rescale(e, self._touch_size, self.size) for e in tree.elements(nodes, self._touch_size))
        if self._elements and not elements:
            warning = warning or "the element tree is blank"
        return View(elements, self.size, partial(_decode, png), warning, nodes[0].get("package", "") if nodes else "")
