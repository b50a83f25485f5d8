"""Screen capture: screenshots, waiting for a still screen, and the element tree."""

import io
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from PIL import Image, ImageChops

from antrap_gym.devices.adb import system, tree
from antrap_gym.devices.adb.link import Link
from antrap_gym.errors import DeviceError
from antrap_gym.images import PNG_SIGNATURE
from antrap_gym.observations import Frame, Point, Size, View, rescale

_END = b"IEND\xaeB`\x82"
_DUMP = "/data/local/tmp/antrap-tree.xml"
_TRIES = 3
_LONGEST_SIDE = 8192
_NOT_IDLE = "could not get idle state"
"""What `uiautomator` says after waiting ten seconds for one in which nothing changes."""
_IDLE_SECONDS = 1.2
_CURSOR = 0.012, 0.15
"""The most width and height of a text cursor, as shares of the screen's short side."""

Dump = tuple[list[tree.Node], str]
"""The tree's nodes; or none, and why."""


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


def _is_still(one: bytes, other: bytes) -> bool:
    """Whether two screenshots differ by no more than a cursor's blink. A small spinner is too wide for that."""
    if one == other or _size(one) != _size(other):
        return one == other
    changed = ImageChops.difference(*(Image.fromarray(_decode(png)) for png in (one, other))).getbbox()
    (left, top, right, bottom), side = changed or (0, 0, 0, 0), min(_size(one))
    return right - left <= _CURSOR[0] * side and bottom - top <= _CURSOR[1] * side


def screenshot(link: Link) -> bytes:
    """A PNG file. With several displays, `screencap` prints a warning before it."""
    for _ in range(_TRIES):
        output = link.run("screencap -p")
        png = output.stdout[max(output.stdout.find(PNG_SIGNATURE), 0) : output.stdout.rfind(_END) + len(_END)]
        if (
            png.startswith(PNG_SIGNATURE)
            and png.endswith(_END)
            and len(png) > 32
            and 0 < max(_size(png)) <= _LONGEST_SIDE
        ):
            return png
    raise DeviceError(f"{link.address.serial}: screencap gave no image: {output.complaint[:80]!r}")


def dump(link: Link) -> Dump:
    """`uiautomator` exits with 0 when it fails, so the old dump goes first."""
    reason = ""
    for _ in range(_TRIES):
        output = link.run(f"rm -f {_DUMP}; uiautomator dump {_DUMP} 2>&1; cat {_DUMP} 2>/dev/null")
        try:
            return tree.nodes(output.stdout), ""
        except DeviceError as error:
            if _NOT_IDLE in (reason := str(error)):
                break
    return [], reason


class AdbScreen:
    def __init__(self, link: Link, *, elements: bool, still: float, patience: float) -> None:
        self._link, self._elements, self._still, self._patience = link, elements, still, patience
        self._settled: bytes | None = None
        self._dumped: tuple[bytes, Dump] | None = None
        """A dump that `settle` made, and the screenshot just before it."""
        self._never_idle = ""
        """Why the last dump failed, if it found no idle state and the screen has not come to rest since."""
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

    def settle(self, *, for_capture: bool = False) -> None:
        """Wait until the screen is still, for at most `patience` seconds, since a video never is.

        With `for_capture`, the tree is read meanwhile, from the moment at which two screenshots agree.
        """
        deadline, dumping = time.monotonic() + self._patience, None
        still = max(self._still, _IDLE_SECONDS) if self._never_idle else self._still
        png, since = self._screenshot(), time.monotonic()
        with ThreadPoolExecutor(1) as thread:
            while (now := time.monotonic()) < deadline:
                if not _is_still(png, png := self._screenshot()):
                    since = time.monotonic()
                elif now - since >= still:
                    self._never_idle = ""
                    break
                elif for_capture and self._elements and not dumping and not self._never_idle:
                    dumping = png, thread.submit(dump, self._link)
        self._settled, self._dumped = png, dumping and (dumping[0], dumping[1].result())

    def forget(self) -> None:
        self._settled, self._dumped, self._never_idle = None, None, ""

    def _with_tree(self, png: bytes) -> tuple[bytes, Dump]:
        """A screenshot and a tree that agree. A dump takes seconds, so a screenshot on each side of it shows that."""
        if self._never_idle:
            return png, ([], self._never_idle)
        if self._dumped:
            (before, found), png = self._dumped, self._screenshot()
            if _NOT_IDLE in found[1] or (not found[1] and _is_still(before, png)):
                return png, found
        for _ in range(2):
            found, before, png = dump(self._link), png, self._screenshot()
            if found[1] or _alike(before, png):
                break
        return png, found

    def capture(self, *, with_tree: bool = False) -> View:
        png, with_tree = self._settled or self._screenshot(), with_tree or self._elements
        png, (nodes, warning) = self._with_tree(png) if with_tree else (png, (list[tree.Node](), ""))
        self.forget()
        self._never_idle = warning if _NOT_IDLE in warning else ""
        elements = tuple(rescale(e, self._touch_size, self.size) for e in tree.elements(nodes, self._touch_size))
        if with_tree and not elements:
            warning = warning or "the element tree is blank"
        return View(elements, self.size, partial(_decode, png), warning, nodes[0].get("package", "") if nodes else "")
