"""The screens of one contact: its card, and the form that adds or changes it."""

from dataclasses import dataclass
from functools import partial
from zlib import crc32

from antrap_gym.sim.apps.contacts import records
from antrap_gym.sim.apps.contacts.records import LABELS, Contact
from antrap_gym.sim.phone.app import FormScreen, Intent, RecordScreen, System
from antrap_gym.ui.basic import Badge, Box, Column, Gap, Icon, Row, Scroll, Text, centered
from antrap_gym.ui.controls import Button, Dropdown, IconButton
from antrap_gym.ui.fields import PHONE, TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state
from antrap_gym.ui.modals import Menu, Modal
from antrap_gym.ui.theme import BODY, CAPTION, SUBTITLE, WHITE, Style, tone

FIELDS = {"first": "First name", "last": "Last name", "company": "Company", "phone": "Phone", "email": "Email"}
_AVATARS = [tone(0.62, 0.14, hue) for hue in (25, 60, 150, 200, 255, 300, 345)]


def avatar(contact: Contact, size: float = 40) -> Widget:
    fill, letter = _AVATARS[crc32(contact.title.encode()) % len(_AVATARS)], contact.title[:1].upper()
    return Badge(fill, WHITE, letter=letter, icon="" if letter.isalpha() else "account", size=size)


@dataclass(kw_only=True)
class Card(RecordScreen):
    def build(self, system: System) -> Widget:
        if not (contact := records.find(system.storage, self.record_id)):
            return Scaffold(AppBar(self.up(system), ""), empty_state("account_off", "This contact was deleted"))
        star = partial(records.star, system.storage, contact.id, not contact.starred)
        bar = AppBar(
            self.up(system),
            "",
            IconButton("pencil_outline", "Edit contact", lambda: system.push(Form.of(contact))),
            IconButton("star", "Remove from favorites", star, "primary")
            if contact.starred
            else IconButton("star_outline", "Add to favorites", star),
            IconButton("dots_vertical", "More options", partial(self.open, "menu")),
        )

        def shortcut(icon: str, verb: str) -> Widget:
            disc = Badge("primary_container", "on_primary_container", icon=icon, size=44)
            refuse = partial(system.say, "No app can do that")
            return Box(Column(disc, Text(verb, CAPTION, align=0.5), gap=8), (0, 8), on_tap=refuse).grow()

        label = LABELS.get(contact.label, "Other")
        info = Column(
            Box(Text("Contact info", SUBTITLE), (16, 8)),
            ListItem(contact.phone, label, leading=Icon("phone_outline")) if contact.phone else None,
            ListItem(contact.email, "Email", leading=Icon("email_outline")) if contact.email else None,
        )
        body = Scroll(
            Box(centered(avatar(contact, 144)), (0, 16)),
            Box(Text(contact.title, Style(28, 36), wrap=True, align=0.5), (24, 4)),
            Box(Text(contact.company, BODY, "on_surface_variant", align=0.5), (24, 0)),
            Box(Row(shortcut("phone", "Call"), shortcut("message_text", "Text"), shortcut("video", "Video")), (32, 12)),
            Box(Box(info, (0, 8), fill="container", radius=16), (16, 8)),
        )
        return Scaffold(bar, body)

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            records.delete(system.storage, [self.record_id])
            system.pop()
            system.say("Contact deleted")

        if self.dialog == "menu":
            share = partial(system.say, "No app can do that")
            return Menu({"Delete": partial(self.open, "delete"), "Share": share}, self.close)
        return self.confirm("Delete contact?", "It will be gone from this phone for good.", "Delete", delete)


@dataclass(kw_only=True)
class Form(FormScreen):
    label: str = records.MOBILE

    @classmethod
    def of(cls, contact: Contact) -> "Form":
        return cls(record_id=contact.id, label=contact.label, fields={key: getattr(contact, key) for key in FIELDS})

    @classmethod
    def asked_by(cls, intent: Intent) -> "Form | None":
        """The form that Android's intent to insert a contact opens, filled in from its extras."""
        if intent.action != "android.intent.action.INSERT" or not intent.type.endswith(("/contact", "/raw_contact")):
            return None
        first, _, last = intent.extras.get("name", "").partition(" ")
        others = {key: intent.extras.get(key, "") for key in ("company", "phone", "email")}
        return cls(fields={"first": first, "last": last, **others})

    @property
    def draft(self) -> Contact:
        first, last, company, phone, email = (" ".join(self.fields.get(key, "").split()) for key in FIELDS)
        return Contact(first, last, phone, email, company, self.label, id=self.record_id)

    def _save(self, system: System) -> None:
        draft = self.draft
        if not draft.title:
            system.say("Add some details first")
            return
        system.pop()
        if draft.id:
            records.update(system.storage, draft)
        else:
            system.push(Card(record_id=records.add(system.storage, [draft])[0]))
        system.say("Contact saved")

    def build(self, system: System) -> Widget:
        def line(icon: str, content: Widget) -> Widget:
            return Box(Row(Icon(icon) if icon else Gap(24), content.grow(), gap=16), (20, 0))

        def field(key: str, icon: str = "") -> Widget:
            return line(icon, TextField(self, key, FIELDS[key], characters=PHONE if key == "phone" else ""))

        name = LABELS.get(self.label, "Other")
        label = Dropdown(name, f"{name} Phone", partial(self.open, "label"), key="label")
        bar = AppBar(
            IconButton("close", "Cancel", system.pop, "on_surface"),
            "Edit contact" if self.record_id else "Create contact",
            Button("Save", partial(self._save, system), "filled"),
            Gap(12),
        )
        body = Scroll(
            field("first", "account_outline"),
            field("last"),
            field("company", "domain"),
            field("phone", "phone_outline"),
            line("", Row(label)),
            field("email", "email_outline"),
        )
        return Scaffold(bar, body)

    def modal(self, system: System) -> Modal:
        def choose(name: str) -> None:
            self.label = next(code for code in LABELS if LABELS[code] == name)

        return self.choose("Label", list(LABELS.values()), LABELS.get(self.label, ""), choose)
