"""The list of contacts."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.contacts import provider, records
from antrap_gym.sim.apps.contacts.person import Card, Form, avatar
from antrap_gym.sim.apps.contacts.records import Contact
from antrap_gym.sim.phone.app import App, ListScreen, System
from antrap_gym.ui.basic import Box, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Fab, IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import FAB_CLEARANCE, ListItem, Scaffold, Tab, empty_state, navigation_bar
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import BODY


def row_key(contact_id: int) -> str:
    return f"contact {contact_id}"


@dataclass(kw_only=True)
class People(ListScreen[int]):
    favorites: bool = False

    gesture_bar = "container"

    def leave(self, system: System) -> None:
        if self.favorites:
            self.favorites = False
        else:
            system.pop()

    def _row(self, system: System, contact: Contact) -> Widget:
        row = ListItem(
            contact.title,
            contact.company if contact.name else "",
            leading=avatar(contact),
            trailing=Icon("star", "primary", 20) if contact.starred else None,
            on_tap=lambda: system.push(Card(record_id=contact.id)),
            margin=24,
            key=row_key(contact.id),
        )
        return self.selectable(contact.id, row)

    def build(self, system: System) -> Widget:
        rows = [
            self._row(system, contact)
            for contact in records.load(system.storage)
            if (contact.starred or not self.favorites)
            and self.matches(contact.name, contact.company, contact.phone, contact.email)
        ]
        body = Scroll(*rows, Gap(FAB_CLEARANCE)) if rows else empty_state("account_multiple_outline", "No contacts")
        tabs = navigation_bar(
            Tab("account", "Contacts", not self.favorites, partial(setattr, self, "favorites", False)),
            Tab("star_outline", "Favorites", self.favorites, partial(setattr, self, "favorites", True)),
        )
        fab = None if self.selected or self.searching else Fab("plus", "Create contact", lambda: system.push(Form()))
        return Scaffold(self._bar(system), body, fab=fab, bottom=None if self.keyboard else tabs)

    def _bar(self, system: System) -> Widget:
        if self.selected:
            return self.selection_bar(IconButton("delete_outline", "Delete", partial(self.open, "delete")))
        if self.searching:
            return self.search_bar(system, "Search contacts")
        hint = Row(Icon("magnify"), Text("Search contacts", BODY, "on_surface_variant").grow(), gap=16)
        return Box(Box(hint, (16, 12), fill="container_high", radius=24, on_tap=self.search), (16, 8))

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            records.delete(system.storage, self.selected)
            system.say(f"{len(self.selected)} deleted")
            self.selected.clear()

        return self.confirm("Delete contacts?", "They will be gone from this phone for good.", "Delete", delete)


APP = App(
    "Contacts",
    "com.google.android.contacts/com.android.contacts.activities.PeopleActivity",
    "account",
    262,
    People,
    provider.install,
    follows_wallpaper=True,
    providers=provider.PROVIDERS,
    handler=Form.asked_by,
)
