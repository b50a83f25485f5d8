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
class _Seat:
    address: Address
    named: bool
    """The user gave its serial, and did not just ask for all."""
    device: AdbDevice | None = None
    taken: bool = False
    rests_until: float = 0.0
    fault: str = ""
    busy: bool = False
    strikes: int = 0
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
        self._seats = {address: _Seat(address, named=True) for address in self._sources if address.serial != ALL}
        self._changed = threading.Condition()
        self._server_fault = ""
        self._has_worked = self._closed = False
        if self._options.erase_data:
            self._give_up_attached()

    def _give_up_attached(self) -> None:
        self.discover()
        for address in self._seats:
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
        for seat in list(self._seats.values()):
            if seat.device:
                seat.device.close()

    def discover(self) -> int:
        """Look for devices, and say how many are known."""
        for source in self._sources:
            try:
                serials = Link(source, self._options.timeout).devices() if source.serial == ALL else {}
            except DeviceError as error:
                self._server_fault, serials = str(error), {}
            with self._changed:
                for address in (replace(source, serial=serial) for serial in serials):
                    self._seats.setdefault(address, _Seat(address, named=False))
        return len(self._seats)

    @contextmanager
    def lease(self, avoid: Collection[str] = ()) -> Iterator[AdbDevice]:
        """A device for the length of the block, waiting for one if need be.

        Devices with names in `avoid` are given only if no other is in working order. A `DeviceError` in
        the block takes the device out of use for a while, if it is the second in a row or the device
        then fails its health check.
        """
        seat = self._acquire(avoid)
        assert seat.device
        try:
            yield seat.device
        except UnsupportedError:
            raise
        except DeviceError:
            seat.strikes += 1
            if self._prepare(seat) and seat.strikes > 1:
                seat.rests_until = time.monotonic() + self._rest  # Or a passing fault would spoil the whole queue.
            raise
        else:
            seat.strikes = 0
        finally:
            self._free(seat)

    def _free(self, seat: _Seat) -> None:
        with self._changed:
            seat.taken = False
            self._changed.notify_all()

    def _pick(self, avoid: Collection[str]) -> _Seat | None:
        awake = [seat for seat in self._seats.values() if seat.rests_until <= time.monotonic()]
        welcome = [seat for seat in awake if not (seat.device and seat.device.name in avoid)]
        free = [seat for seat in welcome or awake if not seat.taken]
        # One that is open already comes first, so that spares are left to other jobs.
        return min(free, key=lambda seat: (seat.device is None, bool(seat.fault)), default=None)

    def _acquire(self, avoid: Collection[str]) -> _Seat:
        deadline, looked = time.monotonic() + self._wait, False
        while True:
            with self._changed:
                if self._closed:
                    raise NoDeviceError("the pool has been closed")
                if seat := self._pick(avoid):
                    seat.taken = True
                elif looked:
                    seats = self._seats.values()
                    if any(seat.taken and seat.device for seat in seats):
                        deadline = time.monotonic() + self._wait  # Queueing behind our own users has no limit.
                    hopeful = self._has_worked or any(seat.busy or seat.taken for seat in seats)
                    if not hopeful or time.monotonic() >= deadline:
                        faults = [fault for fault in (self._server_fault, *(seat.fault for seat in seats)) if fault]
                        raise NoDeviceError(f"no device to use: {'; '.join(faults) or 'adb lists none'}")
                    self._changed.wait(min(self._rest, 1.0))
            if not seat:
                self.discover()
                looked = True
                continue
            ready = False
            try:
                ready = self._prepare(seat)
            finally:
                if not ready:
                    self._free(seat)
            if ready:
                return seat

    def _prepare(self, seat: _Seat) -> bool:
        """Open the device or check its health. If that fails, the seat rests."""
        try:
            if seat.device:
                seat.device.check_health()
            else:
                self._require_erasable(seat)
                seat.device = AdbDevice(seat.address, **self._options.model_dump(exclude={"erase_data"}))
        except DeviceError as error:
            device, seat.device = seat.device, None
            if str(error) != seat.fault:
                _log.warning("Leaving a device out for now: %s", error)
            seat.fault, seat.busy = str(error), isinstance(error, DeviceBusyError)
            seat.rests_until = time.monotonic() + self._rest
            if device:
                device.close()
            return False
        seat.fault, seat.busy, self._has_worked = "", False, True
        return True

    def _require_erasable(self, seat: _Seat) -> None:
        """It only reads, so not even a lease is written to somebody's own device."""
        link = Link(seat.address, self._options.timeout)
        if not system.is_erasable(link, system.identify(link)):
            # A job that is under way goes on with its other devices.
            kind = ConfigError if seat.named and not self._has_worked else DeviceError
            raise kind(system.not_erasable(seat.address.serial))


def check_erasing_is_named(addresses: str, erase_data: bool) -> None:
    """For a job that opens a pool many times, each of which would give up whatever had been attached since."""
    if erase_data and any(address.strip().endswith((f":{ALL}", f"/{ALL}")) for address in addresses.split(",")):
        raise ConfigError(
            f"erase_data with {ALL} would also erase a device that is attached while this runs; leave it out,"
            f" and give each device up once with: adb -s SERIAL shell touch {ERASABLE}"
        )
