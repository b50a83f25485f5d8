"""The phone's own clock. It stands still unless a timed task or adb's `date` sets it."""

from antrap_gym.devices.storage import NOW_SECONDS, Storage
from antrap_gym.sim.phone.storage import MemoryStorage


def now(storage: Storage) -> int:
    """The phone's time, in seconds since 1970."""
    return storage.now if isinstance(storage, MemoryStorage) else NOW_SECONDS


def minutes_passed(storage: Storage) -> int:
    """The phone's minutes since the episode began."""
    return (now(storage) - NOW_SECONDS) // 60
