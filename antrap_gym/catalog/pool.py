"""A pool of adb devices, shared by the threads of one job and leased against other jobs."""

import logging
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

from antrap_gym.devices.adb import ERASABLE, system
from antrap_gym.devices.adb.device import AdbDevice, AdbOptions
from antrap_gym.devices.adb.link import ALL, Address, Link
from antrap_gym.errors import AnTrapError, ConfigError, DeviceBusyError, DeviceError, UnsupportedError

_log = logging.getLogger(__name__)


class NoDeviceError(AnTrapError):
    """No device came free in time. It is no `DeviceError`, since playing the episode again would not help."""


@dataclass
class _PoolEntry:
    address: Address
    named: bool
    """The user gave its serial, and did not just ask for all."""
    device: AdbDevice | None = None
    taken: bool = False
    retry_at: float = 0.0
    fault: str = ""
    busy: bool = False
    faults_in_use: int = 0
    """Faults in a row while it was in use."""


class DevicePool:
    """Hands out healthy devices, one user at a time each. Devices beyond the number of users are spares.

    Args:
        addresses: Such as "adb:all" or "adb://HOST:PORT/SERIAL"; several in a list or with commas. `all` is
            asked anew whenever nothing is free, so devices that appear later are used.
        wait: The seconds to wait while every device is broken or held by another job.
        rest: The seconds before such a device is tried again.
        options: Those of `AdbDevice`. A device is used only if tasks may erase it. `erase_data` gives up the
            devices that are attached now, and none that is started later, even under the same serial.
    """

    def __init__(self, addresses: str | Sequence[str], *, wait: float = 600, rest: float = 15, **options: Any) -> None:
        listed = addresses.split(",") if isinstance(addresses, str) else addresses
        self._sources = [Address.parse(address.strip()) for address in listed]
        self._options, self._wait, self._rest = AdbOptions.parse(options, "DevicePool"), wait, rest
        self._entries = {address: _PoolEntry(address, named=True) for address in self._sources if address.serial != ALL}
        self._changed = threading.Condition()
        self._server_fault = ""
        self._has_worked = self._closed = False
        if self._options.erase_data:
            self.discover()
            for address in self._entries:
                try:
                    system.give_up(Link(address, self._options.timeout))
                except DeviceError as error:
                    _log.warning("%s could not be given up for tasks: %s", address.serial, error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for entry in list(self._entries.values()):
            if entry.device:
                entry.device.close()

    def discover(self) -> int:
        """Look for devices, and return how many are known."""
        for source in self._sources:
            try:
                serials = Link(source, self._options.timeout).devices() if source.serial == ALL else {}
            except DeviceError as error:
                self._server_fault, serials = str(error), {}
            with self._changed:
                for address in (replace(source, serial=serial) for serial in serials):
                    self._entries.setdefault(address, _PoolEntry(address, named=False))
        return len(self._entries)

    @contextmanager
    def lease(self, avoid: Collection[str] = ()) -> Iterator[AdbDevice]:
        """A device for the length of the block, waiting for one if need be.

        Devices with names in `avoid` are given only if no other is in working order. A `DeviceError` in
        the block takes the device out of use for a while, if it is the second in a row or the device
        then fails its health check.
        """
        entry = self._acquire(avoid)
        assert entry.device
        try:
            yield entry.device
        except UnsupportedError:
            raise
        except DeviceError:
            entry.faults_in_use += 1
            if self._prepare(entry) and entry.faults_in_use > 1:
                entry.retry_at = time.monotonic() + self._rest  # Or a brief fault would fail the whole queue.
            raise
        else:
            entry.faults_in_use = 0
        finally:
            self._free(entry)

    def _free(self, entry: _PoolEntry) -> None:
        with self._changed:
            entry.taken = False
            self._changed.notify_all()

    def _pick(self, avoid: Collection[str]) -> _PoolEntry | None:
        usable = [entry for entry in self._entries.values() if entry.retry_at <= time.monotonic()]
        preferred = [entry for entry in usable if not (entry.device and entry.device.name in avoid)]
        free = [entry for entry in preferred or usable if not entry.taken]
        # One that is open already comes first, so that spares are left to other jobs.
        return min(free, key=lambda entry: (entry.device is None, bool(entry.fault)), default=None)

    def _acquire(self, avoid: Collection[str]) -> _PoolEntry:
        deadline, looked = time.monotonic() + self._wait, False
        while True:
            with self._changed:
                if self._closed:
                    raise NoDeviceError("the pool has been closed")
                if entry := self._pick(avoid):
                    entry.taken = True
                elif looked:
                    entries = self._entries.values()
                    if any(entry.taken and entry.device for entry in entries):
                        deadline = time.monotonic() + self._wait  # Queueing behind our own users has no limit.
                    worth_waiting = self._has_worked or any(entry.busy or entry.taken for entry in entries)
                    if not worth_waiting or time.monotonic() >= deadline:
                        faults = [fault for fault in (self._server_fault, *(entry.fault for entry in entries)) if fault]
                        raise NoDeviceError(f"no device to use: {'; '.join(faults) or 'adb lists none'}")
                    self._changed.wait(min(self._rest, 1.0))
            if not entry:
                self.discover()
                looked = True
                continue
            ready = False
            try:
                ready = self._prepare(entry)
            finally:
                if not ready:
                    self._free(entry)
            if ready:
                return entry

    def _prepare(self, entry: _PoolEntry) -> bool:
        """Open the device or check its health. If that fails, leave it out for `rest` seconds."""
        try:
            if entry.device:
                entry.device.check_health()
            else:
                self._require_erasable(entry)
                entry.device = AdbDevice(entry.address, **self._options.model_dump(exclude={"erase_data"}))
        except DeviceError as error:
            device, entry.device = entry.device, None
            if str(error) != entry.fault:
                _log.warning("Leaving a device out for now: %s", error)
            entry.fault, entry.busy = str(error), isinstance(error, DeviceBusyError)
            entry.retry_at = time.monotonic() + self._rest
            if device:
                device.close()
            return False
        entry.fault, entry.busy, self._has_worked = "", False, True
        return True

    def _require_erasable(self, entry: _PoolEntry) -> None:
        """Raise unless tasks may erase the device. It only reads, so no lease is written to a personal device."""
        link = Link(entry.address, self._options.timeout)
        if not system.is_erasable(link, system.identify(link)):
            # A job that is under way goes on with its other devices.
            kind = ConfigError if entry.named and not self._has_worked else DeviceError
            raise kind(system.not_erasable(entry.address.serial))


def check_erasing_is_named(addresses: str, erase_data: bool) -> None:
    """Reject `erase_data` with `all`, for jobs that reopen their pool and would erase newly attached devices."""
    if erase_data and any(address.strip().endswith((f":{ALL}", f"/{ALL}")) for address in addresses.split(",")):
        raise ConfigError(
            f"erase_data with {ALL} would also erase a device that is attached while this runs; leave it out,"
            f" and give each device up once with: adb -s SERIAL shell touch {ERASABLE}"
        )
