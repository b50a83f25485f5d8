"""The phone's own clock. It stands still unless a timed task or adb's `date` sets it."""

from antrap_gym.devices.storage import NOW_SECONDS, Storage
from antrap_gym.sim.phone.storage import MemoryStorage


def now(storage: Storage) -> int:
    """In seconds since 1970."""
    return storage.now if isinstance(storage, MemoryStorage) else NOW_SECONDS


def minutes_passed(storage: Storage) -> int:
    """Since the time at which every episode starts."""
    return (now(storage) - NOW_SECONDS) // 60
