"""One conversation: its bubbles, and the field that writes the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from antrap_gym.sim.apps.sms import people, preferences, records
from antrap_gym.sim.apps.sms.records import Message, party_of
from antrap_gym.sim.phone import clipboard, clock
from antrap_gym.sim.phone.app import ListScreen, System
from antrap_gym.sim.phone.settings import AIRPLANE_MODE
from antrap_gym.ui import fonts
from antrap_gym.ui.basic import Gap, Scroll, Text
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import AppBar, Scaffold
from antrap_gym.ui.modals import Menu, Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import BODY, CAPTION

SEND = "Send message"
_AT_THE_END = {"list": 1e9, "draft": 1e9}
"""A list scrolls no further than its end, so these keep the latest in view."""
_TALLEST_DRAFT = 4 * BODY.line + 32


def bubble_key(message_id: int) -> str:
    return f"message {message_id}"


@dataclass
class _Bubble(Widget):
    """A message under its time: on the right if it was sent, else on the left."""

    message: Message
    selected: bool | None
    on_tap: Handler
    on_hold: Handler
    key: str = ""

    def _lines(self, width: float) -> tuple[tuple[int, str], ...]:
        return fonts.wrap(self.message.body, BODY, 0.72 * width)

    def height(self, width: float) -> float:
        return len(self._lines(width)) * BODY.line + 48

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        message = self.message
        width = max(fonts.measure(line, BODY) for _, line in self._lines(w)) + 28
        left = x + w - 12 - width if message.sent else x + 12
        fill, ink = ("brand", "on_brand") if message.sent else ("container_high", "on_surface")
        way = "Sent" if message.sent else "Received"
        out.control((x, y, w, h), self.key, self.on_tap, hold=self.on_hold, description=way, checked=self.selected)
        with out.surface((x, y, w, h), "primary_container" if self.selected else "surface"):
            out.label(message.stamp, x + 20, y + 6, w - 40, CAPTION, "on_surface_variant", align=message.sent)
            with out.surface((left, y + 24, width, h - 28), fill, 18):
                room = min(0.72 * w, x + w - left - 14)
                Text(message.body, BODY, ink, wrap=True).place(out, left + 14, y + 34, room, h - 48)


@dataclass
class _Composer(Widget):
    """A field that grows to four lines and then scrolls, and the button that sends."""

    field: TextField
    caption: str
    on_send: Handler

    def height(self, width: float) -> float:
        return min(self.field.height(width - 76), _TALLEST_DRAFT) + 12

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        with out.surface(box := (x + 12, y + 6, w - 76, h - 12), "container_high", 24):
            overflows = self.field.height(w - 76) > _TALLEST_DRAFT
            (Scroll(self.field, name="draft") if overflows else self.field).place(out, *box)
        ink = "primary" if self.field.value.strip() else "outline"
        out.icon("send", x + w - 32, y + h - 42, ink)
        out.text(self.caption, x + w - 32, y + h - 20, CAPTION, ink, align=0.5)
        out.control((x + w - 60, y + h - 62, 56, 56), SEND, self.on_send, text=self.caption, description=SEND)


@dataclass(kw_only=True)
class Thread(ListScreen[int]):
    address: str
    scrolled: dict[str, float] = field(default_factory=_AT_THE_END.copy)

    @property
    def party(self) -> str:
        return party_of(self.address)

    def _messages(self, system: System) -> Sequence[Message]:
        return records.conversations(system.storage).get(self.party, ())

    def pause(self, system: System) -> None:
        records.mark(system.storage, self._messages(system), read=True)

    def _send(self, system: System) -> None:
        if not (body := self.fields.get("message", "").strip()):
            return
        if AIRPLANE_MODE.is_on(system.storage):
            system.say("Not sent: airplane mode is on")
            return
        records.add(system.storage, [Message(self.address, body, date=1000 * clock.now(system.storage))])
        self.fields["message"], self.cursor = "", 0
        self.scrolled.update(_AT_THE_END)

    def build(self, system: System) -> Widget:
        def bubble(message: Message) -> Widget:
            toggle = partial(self.toggle, message.id)
            tap = toggle if self.selected else partial(setattr, self, "keyboard", False)
            selected = message.id in self.selected if self.selected else None
            return _Bubble(message, selected, tap, toggle, bubble_key(message.id))

        counting = preferences.is_on(system.storage, preferences.COUNTER)
        draft = TextField(self, "message", "Type a message…", kind="page")
        composer = _Composer(draft, f"SMS {len(draft.value)}" if counting else "SMS", partial(self._send, system))
        body = Scroll(Gap().grow(), *map(bubble, self._messages(system)), Gap(8))
        return Scaffold(self._bar(system), body, bottom=composer)

    def _bar(self, system: System) -> Widget:
        def copy() -> None:
            clipboard.put(system.storage, "\n".join(m.body for m in self._messages(system) if m.id in self.selected))
            self.selected.clear()
            system.say("Copied")

        def select_all() -> None:
            self.selected[:] = [message.id for message in self._messages(system)]

        if self.selected:
            return self.selection_bar(
                IconButton("content_copy", "Copy to clipboard", copy),
                IconButton("delete_outline", "Delete", partial(self.open, "delete")),
                IconButton("select_all", "Select all", select_all),
                fill="container",
            )
        more = IconButton("dots_vertical", "More options", partial(self.open, "menu"))
        return AppBar(self.up(system), people.at(system.storage, self.address).title, more)

    def modal(self, system: System) -> Modal:
        storage = system.storage

        def delete(ids: Sequence[int]) -> None:
            records.delete(storage, ids)
            self.selected.clear()
            if not self._messages(system):
                system.pop()

        def mark_unread() -> None:
            system.pop()
            records.mark(storage, self._messages(system)[-1:], read=False)

        def copy_number() -> None:
            clipboard.put(storage, self.address)
            system.say("Copied")

        if self.dialog == "menu":
            items: dict[str, Handler] = {
                "Copy number": copy_number,
                "Mark as unread": mark_unread,
                "Delete all": partial(self.open, "all"),
            }
            return Menu(items, self.close)
        if self.dialog == "all":
            everything = partial(delete, [message.id for message in self._messages(system)])
            return self.confirm("Delete this conversation?", "All its messages will be gone.", "Delete", everything)
        chosen = partial(delete, self.selected)
        return self.confirm("Delete the selected messages?", "This cannot be undone.", "Delete", chosen)
