"""The clipboard as a list of at most one record."""

from collections.abc import Sequence
from typing import NamedTuple

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import clipboard


class Clip(NamedTuple):
    text: str

    @property
    def essence(self) -> str:
        return self.text.strip()


def load(storage: Storage) -> Sequence[Clip]:
    return [Clip(text)] if (text := clipboard.get(storage)) else []


def plant(storage: Storage, clips: Sequence[Clip]) -> None:
    clipboard.put(storage, clips[-1].text if clips else "")


def install(storage: Storage) -> None:
    """The clipboard is the system's, and the app keeps nothing of its own."""
