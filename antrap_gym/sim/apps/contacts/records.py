"""Contacts, read and written through Android's contacts provider."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from antrap_gym.devices.storage import Storage, Value
from antrap_gym.sim.apps.contacts.provider import COMPANY, DATA, EMAIL, NAME, PHONE, RAW_CONTACTS

LABELS = {"2": "Mobile", "1": "Home", "3": "Work"}
"""The provider's codes for the kinds of phone number."""
MOBILE = "2"


@dataclass(frozen=True)
class Contact:
    """A record of Contacts."""

    first: str
    last: str
    phone: str = ""
    email: str = ""
    company: str = ""
    label: str = MOBILE
    starred: bool = False
    id: int = 0
    """Given by the provider."""

    described_by = "name", "phone", "label_name", "email", "company", "starred"

    @cached_property
    def name(self) -> str:
        return " ".join(f"{self.first} {self.last}".split())

    @property
    def label_name(self) -> str:
        return LABELS.get(self.label, "") if self.phone else ""

    @property
    def title(self) -> str:
        return self.name or self.company or self.phone or self.email

    @cached_property
    def essence(self) -> tuple[str, str, str, str, str, bool]:
        # The real app reformats a number as it is typed, and divides a name by its own rules.
        number = re.sub(r"[^0-9*#,]", "", self.phone)
        number = re.sub(r"^1(?=\d{10}$)", "", number)  # North America's country code may be left out.
        return (self.name, number, self.email.strip(), self.company.strip(), self.label if number else "", self.starred)


def _read(storage: Storage) -> tuple[Contact, ...]:
    data: dict[tuple[int, str], list[tuple[str, ...]]] = defaultdict(list)
    for owner, kind, *values in storage.content_query(DATA, ("raw_contact_id", "mimetype", "data1", "data2", "data3")):
        data[int(owner), kind].append(tuple(value or "" for value in values))

    def contact(owner: int, starred: bool) -> Contact:
        def column(kind: str, index: int = 0) -> str:
            return ", ".join(row[index] for row in data[owner, kind])

        # A middle name or a title is only in the whole name, so the first name is all that precedes the last.
        whole, last = column(NAME), column(NAME, 2)
        first, last = (whole.removesuffix(last).strip(), last) if whole.endswith(last) else (whole, "")
        label = column(PHONE, 1) or MOBILE
        return Contact(first, last, column(PHONE), column(EMAIL), column(COMPANY), label, starred, owner)

    rows = storage.content_query(RAW_CONTACTS, ("_id", "starred"), "deleted = 0")
    contacts = (contact(int(owner), bool(int(starred))) for owner, starred in rows)
    return tuple(sorted(contacts, key=lambda contact: contact.title.casefold()))


def load(storage: Storage) -> Sequence[Contact]:
    """In alphabetical order."""
    return storage.cached(_read)


def find(storage: Storage, contact_id: int) -> Contact | None:
    return next((contact for contact in load(storage) if contact.id == contact_id), None)


def _write_details(storage: Storage, contacts: Iterable[Contact]) -> None:
    rows: list[dict[str, Value]] = []
    for contact in contacts:
        details: dict[str, tuple[str, ...]] = {
            NAME: (contact.name, contact.first, contact.last),
            PHONE: (contact.phone, contact.label),
            EMAIL: (contact.email,),
            COMPANY: (contact.company,),
        }
        rows += [
            {"raw_contact_id": contact.id, "mimetype": kind, **{f"data{n}": v for n, v in enumerate(values, 1)}}
            for kind, values in details.items()
            if values[0]
        ]
    storage.content_insert(DATA, rows)


def add(storage: Storage, contacts: Sequence[Contact]) -> list[int]:
    """Returns their ids."""
    storage.content_insert(RAW_CONTACTS, [{"starred": int(contact.starred)} for contact in contacts])
    ids = sorted(int(row[0]) for row in storage.content_query(RAW_CONTACTS, ("_id",)))
    ids = ids[len(ids) - len(contacts) :]
    _write_details(storage, (replace(contact, id=new) for contact, new in zip(contacts, ids, strict=True)))
    return ids


def update(storage: Storage, contact: Contact) -> None:
    storage.content_delete(DATA, f"raw_contact_id = {contact.id:d}")
    _write_details(storage, [contact])


def star(storage: Storage, contact_id: int, starred: bool) -> None:
    storage.content_update(RAW_CONTACTS, {"starred": int(starred)}, f"_id = {contact_id:d}")


def delete(storage: Storage, ids: Iterable[int]) -> None:
    storage.content_delete(RAW_CONTACTS, f"_id IN ({', '.join(f'{contact_id:d}' for contact_id in ids)})")


def plant(storage: Storage, contacts: Sequence[Contact]) -> None:
    storage.content_delete(RAW_CONTACTS)
    add(storage, contacts)
