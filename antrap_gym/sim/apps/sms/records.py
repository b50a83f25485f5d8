"""Text messages, read and written through Android's telephony provider."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache

from antrap_gym.devices.storage import NOW, NOW_MS, Storage
from antrap_gym.sim.apps.sms.provider import RECEIVED, SENT, SMS
from antrap_gym.ui.dates import MONTHS, clock_time, date_and_time, moment_of

MINUTE = 60_000
DAY = 1440 * MINUTE


@lru_cache(maxsize=1024)
def party_of(address: str) -> str:
    """The same for every way of writing one number. A sender that has a name for an address keeps it."""
    if re.search(r"[^0-9+\-(). ]", address):
        return address
    digits = re.sub(r"\D", "", address)
    return digits.removeprefix("1") if len(digits) == 11 else digits


@dataclass(frozen=True)
class Message:
    address: str
    """Of the other party, whichever way the message went."""
    body: str
    sent: bool = True
    date: int = NOW_MS
    """Milliseconds since 1970."""
    read: bool = True
    id: int = 0
    """Given by the provider."""

    described_by = "body", "address", "sent", "stamp"

    @property
    def party(self) -> str:
        return party_of(self.address)

    @property
    def moment(self) -> datetime:
        return moment_of(self.date // 1000)

    @cached_property
    def stamp(self) -> str:
        at = self.moment
        if at.year != NOW.year:
            return date_and_time(at)
        day = "Today" if at.date() == NOW.date() else f"{MONTHS[at.month - 1][:3]} {at.day}"
        return f"{day}, {clock_time(at)}"

    @cached_property
    def essence(self) -> tuple[str, str, bool, int]:
        return self.party, " ".join(self.body.split()), self.sent, self.date


def _read(storage: Storage) -> tuple[Message, ...]:
    rows = storage.content_query(SMS, ("_id", "address", "type", "date", "read", "body"))
    messages = (
        Message(address or "", body or "", int(kind) != RECEIVED, int(date or 0), bool(int(read or 0)), int(number))
        for number, address, kind, date, read, body in rows
    )
    return tuple(sorted(messages, key=lambda message: (message.date, message.id)))


def load(storage: Storage) -> Sequence[Message]:
    """The oldest first."""
    return storage.cached(_read)


def grouped(messages: Iterable[Message]) -> Mapping[str, Sequence[Message]]:
    """By party, with the latest conversation first, and in each the oldest message first."""
    found: dict[str, list[Message]] = {}
    for message in sorted(messages, key=lambda message: (message.date, message.id), reverse=True):
        found.setdefault(message.party, []).insert(0, message)
    return found


def _conversations(storage: Storage) -> Mapping[str, Sequence[Message]]:
    return grouped(load(storage))


def conversations(storage: Storage) -> Mapping[str, Sequence[Message]]:
    return storage.cached(_conversations)


def add(storage: Storage, messages: Iterable[Message]) -> None:
    rows: list[dict[str, str | int]] = [
        {
            "address": m.address,
            "body": m.body,
            "type": SENT if m.sent else RECEIVED,
            "date": m.date,
            "read": int(m.read),
        }
        for m in messages
    ]
    storage.content_insert(SMS, rows)


def _among(ids: Iterable[int]) -> str:
    return f"_id IN ({', '.join(f'{message_id:d}' for message_id in ids)})"


def mark(storage: Storage, messages: Iterable[Message], read: bool) -> None:
    if ids := [message.id for message in messages if message.read != read]:
        storage.content_update(SMS, {"read": int(read)}, _among(ids))


def delete(storage: Storage, ids: Iterable[int]) -> None:
    storage.content_delete(SMS, _among(ids))


def plant(storage: Storage, messages: Sequence[Message]) -> None:
    storage.content_delete(SMS)
    add(storage, messages)
