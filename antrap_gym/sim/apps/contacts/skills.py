"""How the solver works Contacts."""

from antrap_gym.actions import Action
from antrap_gym.sim.apps.contacts import records
from antrap_gym.sim.apps.contacts.person import FIELDS, Card, Form
from antrap_gym.sim.apps.contacts.records import LABELS, Contact
from antrap_gym.sim.apps.contacts.screens import APP, People, row_key
from antrap_gym.sim.tasks.pilot import BACK, Pilot
from antrap_gym.sim.tasks.store import ListStore


class Contacts(ListStore[Contact]):
    app, page, form, selecting = APP, Card, Form, People
    to_add, to_edit, to_delete = ("Create contact",), ("Edit contact",), ("confirm", "Delete", "More options")
    load = staticmethod(records.load)
    plant = staticmethod(records.plant)
    row_key = staticmethod(row_key)

    def related(self, stored: Contact, wanted: Contact) -> bool:
        return stored.first == wanted.first or stored.phone == wanted.phone

    def _enter(self, pilot: Pilot, form: Form, wanted: Contact) -> Action | None:
        typing = pilot.fill_all((key, getattr(wanted, key)) for key in FIELDS)
        return typing or (None if form.label == wanted.label else pilot.tap(LABELS[wanted.label], "label"))

    def complete(self, pilot: Pilot, form: Form, wanted: Contact) -> Action:
        return self._enter(pilot, form, wanted) or pilot.tap("Save")

    def draft(self, pilot: Pilot, wanted: Contact) -> Action:
        """Fill in the form for a new contact, and uncover it, but never save."""
        if isinstance(form := pilot.screen, Form) and not form.record_id:
            return self._enter(pilot, form, wanted) or BACK
        return pilot.tap(*self.to_add)

    def edit(self, pilot: Pilot, stored: Contact, wanted: Contact) -> Action:
        screen = pilot.screen
        if isinstance(screen, Card | Form) and screen.record_id == stored.id and stored.starred != wanted.starred:
            return pilot.tap("Add to favorites", "Remove from favorites")
        return super().edit(pilot, stored, wanted)


STORE = Contacts()
