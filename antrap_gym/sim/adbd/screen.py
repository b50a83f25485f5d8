"""Commands about the screen: `screencap`, `uiautomator` and `wm`."""

import re
import struct
from functools import partial
from xml.sax.saxutils import escape

import numpy as np
from PIL import Image, ImageDraw

from antrap_gym import images
from antrap_gym.devices.adb import HINTS
from antrap_gym.observations import Element, Frame, View
from antrap_gym.sim.adbd.machine import CommandCall, CommandError, Machine, command
from antrap_gym.sim.adbd.wire import Stream

DISPLAY_ID = "4619827259835644672"


def _frame(machine: Machine, view: View) -> Frame:
    if machine.storage.get_setting("system", "pointer_location") in (None, "0"):
        return view.draw()
    # Android's overlay: a bar of numbers along the top, and a cross through the last touch.
    image = Image.fromarray(view.draw())
    pen, (x, y) = ImageDraw.Draw(image), machine.last_touch or (0, 0)
    if machine.last_touch:
        pen.line((x, 0, x, image.height), fill="blue")
        pen.line((0, y, image.width, y), fill="blue")
    pen.rectangle((0, 0, image.width, 14), fill="silver")
    pen.text((2, 1), f"P: 0 / {1 if machine.last_touch else 0}    X: {x:.1f}    Y: {y:.1f}", fill="black")
    return np.asarray(image)


def _image(machine: Machine) -> Image.Image:
    return Image.fromarray(_frame(machine, machine.look("pixels"))).convert("RGBA")


def _png(machine: Machine) -> bytes:
    if machine.screenshot[0] is not (view := machine.look("pixels")):
        machine.screenshot = view, images.png(_frame(machine, view), alpha=True)
    return machine.screenshot[1]


@command("screencap")
def screencap(call: CommandCall) -> None:
    options, paths = call.options("pd:")
    if options.get("d", "0") not in ("0", DISPLAY_ID):
        raise CommandError(f"screencap: there is no display {options['d']}")
    if "p" in options or (paths and paths[0].endswith(".png")):
        data = _png(call.machine)
    else:
        # Width, height, the pixel format (RGBA_8888) and the colour space (sRGB).
        image = _image(call.machine)
        data = struct.pack("<4I", *image.size, 1, 1) + image.tobytes()
    if paths:
        call.machine.write(paths[0], data)
    else:
        call.output += data


def framebuffer(machine: Machine, stream: Stream) -> None:
    """The service `framebuffer:`, in the first version of its header."""
    with machine.lock:
        image = _image(machine)
    red, blue, green, alpha = ((offset, 8) for offset in (0, 16, 8, 24))
    stream.write(struct.pack("<13I", 1, 32, 4 * image.width * image.height, *image.size, *red, *blue, *green, *alpha))
    stream.write(image.tobytes())


def _resource_id(element: Element, package: str) -> str:
    """An id made from what the element shows, so that it tells nothing that a trap has hidden."""
    is_control = element.clickable or element.editable or element.checkable
    words = element.description or ("" if element.editable else element.text) if is_control else ""
    kind = "list" if element.scrollable else "switch" if element.checkable else "row" if is_control else "text"
    return f"{package}:id/{'_'.join(re.findall('[a-z0-9]+', words.lower())[:4]) or kind}"


def _widget_class(element: Element) -> str:
    if element.editable or element.scrollable or element.checkable:
        return "EditText" if element.editable else "ScrollView" if element.scrollable else "CompoundButton"
    if element.text:
        return "Button" if element.clickable else "TextView"
    return "ImageButton" if element.description and element.clickable else "FrameLayout"


def _node(index: int, element: Element, package: str, with_hint: bool) -> str:
    """An opening tag, less its last bracket, with the attributes in Android's order. The root has the index -1.

    An empty field has its hint as its text. Before API 36 nothing tells that from what was typed.
    """
    hint = element.description if element.editable else ""
    attributes: dict[str, object] = {
        "index": max(index, 0),
        "text": element.text or hint,
        "resource-id": _resource_id(element, package) if index >= 0 else "",
        "class": f"android.widget.{_widget_class(element)}",
        "package": package,
        "content-desc": "" if hint else element.description,
        "checkable": element.checkable,
        "checked": element.checked,
        "clickable": element.clickable,
        "enabled": True,
        "focusable": element.clickable,
        "focused": element.focused,
        "scrollable": element.scrollable,
        "long-clickable": element.editable,
        "password": False,
        "selected": False,
        "bounds": "[{},{}][{},{}]".format(*element.bounds),
        **({"hint": hint} if with_hint else {}),
    }

    def written(value: object) -> str:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        # Android puts a dot for each character that XML cannot hold.
        text = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", ".", text)
        return escape(text, {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})

    return "<node " + " ".join(f'{name}="{written(value)}"' for name, value in attributes.items())


@command("uiautomator")
def uiautomator(call: CommandCall) -> None:
    machine = call.machine
    verb, *paths = call.options("", ["compressed"])[1]
    if verb != "dump":
        raise CommandError(f"Usage: uiautomator <subcommand> [options]\nunknown subcommand: {verb}")
    elements, package = machine.look("elements").elements, machine.foreground
    node = partial(_node, package=package, with_hint=machine.storage.get_setting("global", HINTS) == "1")
    xml = (
        f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"{machine.rotation}\">"
        f"{node(-1, Element('', '', (0, 0, *machine.size)))}>"
        f"{''.join(node(index, element) + ' />' for index, element in enumerate(elements))}"
        "</node></hierarchy>"
    ).encode()
    path = paths[0] if paths else "/sdcard/window_dump.xml"
    if path in ("/dev/tty", "/dev/stdout"):
        call.output += xml
    else:
        machine.write(path, xml)
    call.print(f"UI hierchary dumped to: {path}")  # Android's own spelling.


@command("wm")
def window_manager(call: CommandCall) -> None:
    machine = call.machine
    match call.arguments:
        case ["size"]:
            call.print("Physical size: {}x{}".format(*machine.physical))
            if machine.override:
                call.print("Override size: {}x{}".format(*machine.override))
        case ["size", "reset"]:
            machine.override = None
        case ["size", size]:
            width, height = map(int, size.split("x"))
            # Android also keeps an override between 200 pixels and twice the panel.
            widest, tallest = (2 * side for side in machine.physical)
            machine.override = min(max(width, 200), widest), min(max(height, 200), tallest)
        case ["density"]:
            call.print(f"Physical density: {160 * machine.physical_density:.0f}")
            if machine.density != machine.physical_density:
                call.print(f"Override density: {160 * machine.density:.0f}")
        case ["density", dpi]:
            machine.density = machine.physical_density if dpi == "reset" else min(max(int(dpi), 72), 640) / 160
        case ["fixed-to-user-rotation"]:
            call.print(machine.fixed_to_user_rotation)
        case ["fixed-to-user-rotation", "enabled" | "disabled" | "default" as mode]:
            machine.fixed_to_user_rotation = mode
        case ["dismiss-keyguard"]:
            pass
        case _:
            raise CommandError(f"Unknown command: {' '.join(call.arguments)}", 255)
