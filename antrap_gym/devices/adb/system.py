"""A device's kind, focus and installed apps. None of this needs a lease."""

import logging
import re
import shlex
from typing import Literal, NamedTuple

from antrap_gym.data import table
from antrap_gym.devices.adb import ERASABLE, OUR_HARDWARE
from antrap_gym.devices.adb.link import Link
from antrap_gym.devices.device import name_key
from antrap_gym.errors import DeviceError
from antrap_gym.observations import Size

_log = logging.getLogger(__name__)
_COMPONENT = re.compile(r"^\s*(([\w.]+)/[\w.$]+)\s*$", re.MULTILINE)
_MAIN = "-a android.intent.action.MAIN -c android.intent.category"
_AS_FROM_LAUNCHER = f"{_MAIN}.LAUNCHER -f 0x10200000"


class SystemInfo(NamedTuple):
    kind: Literal["emulator", "served phone", "handset"]
    sdk: int
    booted: bool
    debuggable: bool


def identify(link: Link) -> SystemInfo:
    properties = dict(re.findall(r"^\[(.+?)\]: \[(.*)\]", link.shell("getprop"), re.MULTILINE))
    hardware, sdk = properties.get("ro.hardware"), properties.get("ro.build.version.sdk", "")
    qemu = "1" in (properties.get("ro.kernel.qemu"), properties.get("ro.boot.qemu"))
    emulated = qemu or hardware in ("goldfish", "ranchu", "cutf_cvm")
    return SystemInfo(
        "served phone" if hardware == OUR_HARDWARE else "emulator" if emulated else "handset",
        int(sdk) if sdk.isdecimal() else 0,
        properties.get("sys.boot_completed") == "1",
        properties.get("ro.debuggable") == "1",
    )


def is_erasable(link: Link, identity: SystemInfo) -> bool:
    """Whether the device is known to hold no personal data. An emulator may be a developer's."""
    return identity.kind == "served phone" or link.stat(ERASABLE) is not None


def give_up(link: Link) -> None:
    """Mark the device as one that tasks may erase."""
    if not is_erasable(link, identify(link)):
        link.shell(["touch", ERASABLE])
        _log.warning("Tasks may erase %s from now on, until %s is removed from it", link.address.serial, ERASABLE)


def not_erasable(serial: str) -> str:
    return (
        f"tasks would erase the app data and shared storage of {serial}, which has not been given up for that;"
        f" to give it up, pass --erase-data (erase_data=True) once, or run: adb -s {serial} shell touch {ERASABLE}"
    )


def is_root(link: Link) -> bool:
    return link.shell("id -u").strip() == "0"


def display_size(link: Link) -> Size:
    """The size that touches and bounds are in, unrotated: the override if there is one."""
    text = link.shell("wm size")
    if not (sizes := re.findall(r"(?:Physical|Override) size: (\d+)x(\d+)", text)):
        raise DeviceError(f"{link.address.serial}: wm size gave {text[:80]!r}")
    return int(sizes[-1][0]), int(sizes[-1][1])


class Focus(NamedTuple):
    display: str
    window: str
    """The focused window. Empty on an unfocused display, and briefly between windows."""
    package: str
    """The package in front on that display, if any."""


def focus(link: Link) -> Focus:
    """The focused display, window and app."""
    # A bare `dumpsys window` begins with a copy of the state at which an app last stopped responding.
    wanted = "Display: mDisplayId=|mCurrentFocus=|mFocusedApp=|mTopFocusedDisplayId="
    output = link.run(f"(dumpsys window displays; dumpsys window windows) | grep -E '{wanted}'")
    found: list[Focus] = []
    display, top, window = "0", "0", ""
    for name, value in re.findall(r"(\w+)=(.*)", output.stdout.decode(errors="replace")):
        if name == "mDisplayId":
            display = value.partition(" ")[0].strip()
        elif name == "mTopFocusedDisplayId":
            top = value.strip()
        elif name == "mCurrentFocus":
            window = match[1] if (match := re.search(r" u\d+ (.*)\}", value)) else ""
        elif name == "mFocusedApp":
            app = re.search(r" u\d+ ([\w.]+)/", value)
            found.append(Focus(display, window, app[1] if app else ""))
    return max(found, key=lambda one: (bool(one.window), one.display == top), default=Focus(top, "", ""))


def packages(link: Link) -> set[str]:
    return set(re.findall(r"^package:(\S+)", link.shell("pm list packages"), re.MULTILINE))


class Apps:
    """The apps that have an icon on the launcher."""

    def __init__(self, link: Link) -> None:
        listing = link.shell(f"cmd package query-activities --brief {_MAIN}.LAUNCHER")
        self.components: dict[str, str] = {package: name for name, package in reversed(_COMPONENT.findall(listing))}
        home = _COMPONENT.search(link.shell(f"cmd package resolve-activity --brief {_MAIN}.HOME"))
        self.home = home[2] if home else ""
        self._names: dict[str, list[str]] = table(__package__, "apps.yaml")

    def start_command(self, package: str) -> str:
        """The command that opens an app. `monkey` would turn auto-rotate on."""
        return f"am start -W -n {shlex.quote(self.components[package])} {_AS_FROM_LAUNCHER}"

    def names(self) -> list[str]:
        return sorted(self._names.get(package, [package])[0] for package in self.components)

    def find(self, name: str) -> str | None:
        wanted = name_key(name)
        for package in sorted(self.components):
            if any(name_key(known) == wanted for known in (package, *self._names.get(package, ()))):
                return package
        near = [package for package in self.components if wanted in package.casefold().split(".")[1:]]
        return near[0] if len(near) == 1 and wanted not in ("android", "google", "apps") else None
