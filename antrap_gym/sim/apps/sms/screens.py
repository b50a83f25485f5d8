"""The list of conversations, and the page that starts a new one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import unquote

from antrap_gym.sim.apps.sms import people, preferences, provider, records
from antrap_gym.sim.apps.sms.people import Person, avatar
from antrap_gym.sim.apps.sms.preferences import Preferences
from antrap_gym.sim.apps.sms.records import Message
from antrap_gym.sim.apps.sms.thread import Thread
from antrap_gym.sim.phone import clipboard
from antrap_gym.sim.phone.app import App, Intent, ListScreen, Screen, System
from antrap_gym.ui import fonts
from antrap_gym.ui.basic import Box, Column, Divider, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Fab, IconButton
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import FAB_CLEARANCE, AppBar, ListItem, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Menu, Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import BODY, CAPTION, LABEL, SMALL, Style

NEW = "New conversation"


def row_key(party: str) -> str:
    return f"conversation {party}"


def person_key(party: str) -> str:
    return f"person {party}"


def _snippet(message: Message) -> str:
    return f"You: {message.body}" if message.sent else message.body


@dataclass
class _Conversation(Widget):
    """Who it is with, and its last message. It is bold, with a mark, while any of it is unread."""

    person: Person
    last: Message
    unread: int
    counting: bool
    selected: bool | None
    on_tap: Handler
    on_hold: Handler
    key: str = ""
    HEIGHT = 76

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        state, stamp = f"{self.unread} unread" if self.unread else "", self.last.stamp
        out.control((x, y, w, h), self.key, self.on_tap, hold=self.on_hold, description=state, checked=self.selected)
        with out.surface((x, y, w, h), "secondary_container" if self.selected else "surface"):
            (Icon("check_circle", "primary", 48) if self.selected else avatar(self.person)).place(out, x + 16, y, 48, h)
            room, ink = w - 96, "on_surface" if self.unread else "on_surface_variant"
            name = Style(16, 24, 700) if self.unread else BODY
            out.label(self.person.title, x + 80, y + 14, room - fonts.measure(stamp, CAPTION) - 8, name, "on_surface")
            out.label(stamp, x + 80, y + 19, room, CAPTION, ink, align=1)
            out.label(_snippet(self.last), x + 80, y + 40, room - 28, LABEL if self.unread else SMALL, ink)
            if self.unread:
                out.disc(x + w - 26, y + 50, 20 if self.counting else 10, "primary")
                count = str(min(self.unread, 99)) * self.counting
                out.text(count, x + w - 26, y + 50, CAPTION, "on_primary", align=0.5, on=None)


@dataclass(kw_only=True)
class Conversations(ListScreen[str]):
    def _row(self, system: System, messages: Sequence[Message], counting: bool) -> Widget:
        last, toggle = messages[-1], partial(self.toggle, messages[-1].party)
        return _Conversation(
            people.at(system.storage, last.address),
            last,
            sum(not message.read for message in messages),
            counting,
            last.party in self.selected if self.selected else None,
            toggle if self.selected else lambda: system.push(Thread(address=last.address)),
            toggle,
            row_key(last.party),
        )

    def build(self, system: System) -> Widget:
        if self.searching:
            return Scaffold(self.search_bar(system, "Search messages"), self._results(system))
        counting = preferences.is_on(system.storage, preferences.UNREAD_COUNTS)
        rows = [self._row(system, messages, counting) for messages in records.conversations(system.storage).values()]
        body = Scroll(*rows, Gap(FAB_CLEARANCE)) if rows else empty_state("message_text_outline", "No conversations")
        fab = Fab("plus", NEW, lambda: system.push(Recipients(focus="recipient", keyboard=True)), "brand", "on_brand")
        return Scaffold(self._bar(system), body, fab=None if self.selected else fab)

    def _results(self, system: System) -> Widget:
        def hit(message: Message) -> Widget:
            person = people.at(system.storage, message.address)
            return ListItem(
                person.title,
                _snippet(message),
                leading=avatar(person),
                trailing=Text(message.stamp, CAPTION, "on_surface_variant"),
                on_tap=lambda: system.push(Thread(address=message.address)),
            )

        if not self.fields.get("search", "").strip():
            return empty_state("magnify", "Type a name, a number or a word")
        latest = (messages[-1] for messages in records.conversations(system.storage).values())
        sections = {
            "Conversations": [m for m in latest if self.matches(m.address, people.at(system.storage, m.address).name)],
            "Messages": [m for m in reversed(records.load(system.storage)) if self.matches(m.body)],
        }
        rows = [row for name, found in sections.items() if found for row in (heading(name), *map(hit, found))]
        return Scroll(*rows, name="results") if rows else empty_state("magnify", "Nothing found")

    def _bar(self, system: System) -> Widget:
        more = IconButton("dots_vertical", "More options", partial(self.open, "menu"))
        if self.selected:
            delete = IconButton("delete_outline", "Delete", partial(self.open, "delete"))
            return self.selection_bar(delete, more, fill="container")
        hint = Row(Icon("magnify"), Text("Search", BODY, "on_surface_variant").grow(), gap=16)
        pill = Row(Box(hint, (12, 12), on_tap=self.search).grow(), more)
        return Box(Box(pill, (4, 0), fill="secondary_container", radius=24), (16, 8))

    def modal(self, system: System) -> Modal:
        storage, everyone = system.storage, records.conversations(system.storage)
        chosen = [messages for party, messages in everyone.items() if party in self.selected]

        def delete() -> None:
            records.delete(storage, [message.id for messages in chosen for message in messages])
            system.say(f"{len(chosen)} deleted")
            self.selected.clear()

        def mark(read: bool) -> None:
            records.mark(storage, [m for messages in chosen for m in (messages if read else messages[-1:])], read)
            self.selected.clear()

        def copy() -> None:
            clipboard.put(storage, ", ".join(messages[-1].address for messages in chosen))
            self.selected.clear()
            system.say("Copied")

        if self.dialog == "delete":
            return self.confirm("Delete the selected conversations?", "This cannot be undone.", "Delete", delete)
        on_selection: dict[str, Handler] = {
            "Mark as read": partial(mark, True),
            "Mark as unread": partial(mark, False),
            "Copy number": copy,
            "Select all": partial(setattr, self, "selected", list(everyone)),
        }
        on_all: dict[str, Handler] = {
            "Mark all as read": partial(records.mark, storage, records.load(storage), True),
            "Settings": lambda: system.push(Preferences()),
        }
        return Menu(on_selection if self.selected else on_all, self.close)


@dataclass(kw_only=True)
class Recipients(Screen):
    """Choose a contact, or type a number."""

    @property
    def _typed(self) -> str:
        return self.fields.get("recipient", "").strip()

    def _start(self, system: System, address: str) -> None:
        system.pop()
        system.push(Thread(address=address))

    def submit(self, system: System) -> None:
        if re.fullmatch(r"\+?[0-9]{3,20}", number := re.sub(r"[-(). ]", "", self._typed)):
            self._start(system, number)
        else:
            system.say("Choose a contact, or enter a number")

    def build(self, system: System) -> Widget:
        query, digits = self._typed.casefold(), re.sub(r"[-+(). ]", "", self._typed)
        rows = [
            ListItem(
                person.title,
                person.number,
                leading=avatar(person),
                on_tap=partial(self._start, system, re.sub(r"[-(). ]", "", person.number)),
                key=person_key(person.party),
            )
            for person in people.load(system.storage)
            if query in person.name.casefold() or (digits.isdecimal() and records.party_of(digits) in person.party)
        ]
        confirm = IconButton("check", "Confirm", partial(self.submit, system), "primary") if query else None
        entry = Row(TextField(self, "recipient", "Add contact or number", kind="bare").grow(), confirm, Gap(8))
        found = Scroll(heading("Contacts"), *rows, Gap(8)) if rows else Gap().grow()
        return Scaffold(AppBar(self.up(system), NEW), Column(entry, Divider(), found))


def _handle(intent: Intent) -> Screen | None:
    target = re.fullmatch(r"sms(?:to)?:([^?]+).*", intent.data)
    if not target or intent.action not in ("android.intent.action.SENDTO", "android.intent.action.VIEW"):
        return None
    return Thread(address=unquote(target[1]), fields={"message": intent.extras.get("sms_body", "")})


APP = App(
    "Simple SMS Messenger",
    f"{preferences.PACKAGE}/{preferences.PACKAGE}.activities.MainActivity",
    "message_text",
    145,
    Conversations,
    provider.install,
    aliases=("Simple SMS", "SMS Messenger"),
    providers=provider.PROVIDERS,
    label="Simple SMS",
    handler=_handle,
)
