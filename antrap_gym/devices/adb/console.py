"""The emulator's console, for what only it can do, such as receiving a text message."""

import re
import subprocess
from collections.abc import Sequence

from antrap_gym.devices.adb import system
from antrap_gym.devices.adb.link import Link, wait_until
from antrap_gym.devices.adb.storage import AdbStorage
from antrap_gym.errors import DeviceError, UnsupportedError

_INBOX = "content://sms/inbox"


def _inbox(link: Link) -> str:
    return link.shell(f"content query --uri {_INBOX} --projection _id")


def send(link: Link, words: Sequence[str]) -> bytes:
    """Send a console command. An SMS must be seen to arrive, as the console may be another host's emulator."""
    if list(words[:2]) != ["sms", "send"]:
        return _command(link, words)
    before, reply = _inbox(link), _command(link, words)
    if not wait_until(lambda: _inbox(link) != before, link.timeout, 0.3):
        raise DeviceError(f"a text message sent to the console of {link.address.serial} never reached {link.address}")
    return reply


def _command(link: Link, words: Sequence[str]) -> bytes:
    """Run `adb emu`, which adbutils lacks. It goes straight to the console's port on this host, not through adb."""
    import adbutils

    link.guard()
    serial = link.address.serial
    if not re.fullmatch(r"emulator-\d+", serial):
        if list(words[:2]) != ["sms", "send"] or len(words) < 4 or system.identify(link).kind != "served phone":
            raise UnsupportedError(f"this task needs an emulator's console, which {serial} lacks")
        # Our served phone has no console, but unlike Android it lets the shell write to the inbox.
        AdbStorage(link).content_insert(_INBOX, [{"address": words[2], "body": " ".join(words[3:])}])
        return b"OK\r\n"
    # With a serial of this form the client contacts no adb server, so it neither starts nor restarts one.
    command = [adbutils.adb_path(), "-s", serial, "emu", *(" ".join(word.splitlines()) for word in words)]
    try:
        done = subprocess.run(command, capture_output=True, timeout=link.timeout, check=False, stdin=subprocess.DEVNULL)
    except subprocess.TimeoutExpired:
        raise DeviceError(f"the console of {serial} did not answer") from None
    if done.returncode or re.search(rb"^KO", done.stdout, re.MULTILINE):
        reason = " ".join((done.stderr or done.stdout).decode(errors="replace").split())
        raise DeviceError(f"the console of {serial} failed: {reason}; from another host, forward its port and token")
    return done.stdout
