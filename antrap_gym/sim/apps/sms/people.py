"""Names for numbers, from Android's contacts provider."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

from antrap_gym.devices.storage import Storage, Value
from antrap_gym.errors import DeviceError
from antrap_gym.sim.apps.sms.records import party_of
from antrap_gym.ui.basic import Badge
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.theme import WHITE, tone

_PHONES = "content://contacts/phones"
_RAW_CONTACTS, _DATA = "content://com.android.contacts/raw_contacts", "content://com.android.contacts/data"
_NAME, _PHONE = "vnd.android.cursor.item/name", "vnd.android.cursor.item/phone_v2"
_AVATARS = [tone(0.58, 0.13, hue) for hue in (15, 50, 130, 175, 230, 280, 330)]


class Person(NamedTuple):
    name: str
    """Empty for someone who is not among the contacts."""
    number: str

    @property
    def title(self) -> str:
        return self.name or self.number

    @property
    def party(self) -> str:
        return party_of(self.number)

    @property
    def essence(self) -> tuple[str, str]:
        return self.name, self.party


def _read(storage: Storage) -> tuple[Person, ...]:
    try:
        rows = storage.content_query(_PHONES, ("display_name", "number"))
    except DeviceError:  # A phone may be given this app without Contacts.
        return ()
    people = (Person(name or "", number) for name, number in rows if number)
    return tuple(sorted(people, key=lambda person: person.title.casefold()))


def load(storage: Storage) -> Sequence[Person]:
    """The contacts who have a number, in alphabetical order."""
    return storage.cached(_read)


def _names(storage: Storage) -> Mapping[str, str]:
    return {person.party: person.name for person in load(storage)}


def at(storage: Storage, address: str) -> Person:
    return Person(storage.cached(_names).get(party_of(address), ""), address)


def plant(storage: Storage, people: Sequence[Person]) -> None:
    storage.content_delete(_RAW_CONTACTS)
    storage.content_insert(_RAW_CONTACTS, [{"starred": 0}] * len(people))
    owners = sorted(int(row[0]) for row in storage.content_query(_RAW_CONTACTS, ("_id",)))
    rows: list[dict[str, Value]] = []
    for owner, (name, number) in zip(owners, people, strict=True):
        first, _, last = name.partition(" ")
        rows.append({"raw_contact_id": owner, "mimetype": _NAME, "data1": name, "data2": first, "data3": last})
        rows.append({"raw_contact_id": owner, "mimetype": _PHONE, "data1": number, "data2": "2"})
    storage.content_insert(_DATA, rows)


def avatar(person: Person) -> Widget:
    fill, letter = _AVATARS[crc32(person.party.encode(errors="replace")) % len(_AVATARS)], person.title[:1].upper()
    return Badge(fill, WHITE, letter=letter, icon="" if letter.isalpha() else "account", size=48)
