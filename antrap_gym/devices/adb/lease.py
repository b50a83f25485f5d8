"""An exclusive lease on a device, stored on the device so that jobs on different hosts see one another.

A claim is an empty file named OWNER@START@SECONDS. A contender makes its claim and then looks for others:
of two at once, at least one sees the other and withdraws. Times are the device's uptime, since hosts' clocks
differ and tasks set the device's. The holder renames its claim to renew it, which fails if it was taken away.
"""

import os
import re
import socket
import threading
import time
import uuid
from contextlib import suppress
from random import SystemRandom

from antrap_gym.devices.adb.link import Link
from antrap_gym.errors import DeviceBusyError, DeviceError

FOLDER = "/data/local/tmp/antrap-lease"
_CLAIM = re.compile(r"^([\w.-]+)@(\d+\.\d+)@(\d+\.\d+)$", re.MULTILINE)


def _uptime(link: Link) -> float:
    text = link.shell("cat /proc/uptime")
    if not (match := re.match(r"\d+\.\d+", text)):
        raise DeviceError(f"{link.address.serial}: /proc/uptime reads {text[:40]!r}")
    return float(match[0])


def claims(link: Link) -> dict[str, bool]:
    """Each claim, and whether it is live. One that starts in the future is from before a reboot."""
    listing = link.shell(f"if [ -d {FOLDER} ]; then ls {FOLDER}; fi")
    now = _uptime(link)
    return {m[0]: float(m[2]) <= now < float(m[2]) + float(m[3]) for m in _CLAIM.finditer(listing)}


class Lease:
    """A lease, taken on construction and renewed by a thread until `release`."""

    def __init__(self, link: Link, seconds: float) -> None:
        self._link, self._seconds = link, seconds
        host = re.sub(r"[^A-Za-z0-9.]", "-", socket.gethostname())[:40]
        self._owner = f"job-{host}-{os.getpid()}-{uuid.uuid4().hex[:8]}"
        self._released = threading.Event()
        self._good_until = self._uptime = 0.0
        self._void = False
        self._take()
        threading.Thread(target=self._renew, daemon=True).start()

    def _new_claim(self) -> tuple[str, float]:
        """A new claim, and until when by our own clock it is safe to start a call under it."""
        good_until, uptime = time.monotonic() + 0.75 * self._seconds, _uptime(self._link)
        self._void |= uptime < self._uptime
        self._uptime = uptime
        return f"{self._owner}@{uptime:.2f}@{self._seconds:.2f}", good_until

    def _take(self) -> None:
        for _ in range(3):
            self._claim, self._good_until = self._new_claim()
            # The folder is open to all, since adbd may be root for one job and not for the next.
            self._link.shell(f"mkdir -p {FOLDER}; chmod 777 {FOLDER} 2>/dev/null; touch {FOLDER}/{self._claim}")
            others = {claim: live for claim, live in claims(self._link).items() if claim != self._claim}
            rivals = [claim for claim, live in others.items() if live]
            # Without -f: a claim that has gone meanwhile was perhaps renewed, so look again.
            if not rivals and not (others and self._link.run(["rm", *(f"{FOLDER}/{c}" for c in others)]).status):
                return
            self._link.shell(["rm", "-f", f"{FOLDER}/{self._claim}"])
            time.sleep(SystemRandom().uniform(0, 0.05))
        holder = rivals[0].partition("@")[0] if rivals else "another job"
        raise DeviceBusyError(f"{self._link.address.serial} is in use by {holder}")

    def _renew(self) -> None:
        while not self._released.wait(self._seconds / 6) and time.monotonic() < self._good_until:
            with suppress(DeviceError):
                claim, good_until = self._new_claim()
                # By pattern, because an earlier renewal may have gone through although its answer was lost.
                lost = self._void or self._link.run(f"mv {FOLDER}/{self._owner}@* {FOLDER}/{claim}").status
                self._good_until = 0.0 if lost else good_until

    def verify(self) -> None:
        """Check the lease on the device. A reboot voids it at once, long before a renewal would notice."""
        self.check()
        if not any(live and claim.startswith(f"{self._owner}@") for claim, live in claims(self._link).items()):
            self._void = True
            self.check()

    def check(self) -> None:
        """Check the lease by the host's clock."""
        if self._released.is_set():
            raise DeviceError(f"{self._link.address.serial} has been closed")
        if self._void or time.monotonic() >= self._good_until:
            raise DeviceError(f"the lease on {self._link.address.serial} has run out, or the device rebooted")

    def release(self) -> None:
        """Remove the claim. If the device does not answer, it expires."""
        if not self._released.is_set():
            self._released.set()
            with suppress(DeviceError):
                self._link.run(f"rm -f {FOLDER}/{self._owner}@*", timeout=min(self._link.timeout, 3))
