"""How the solver works Simple SMS Messenger."""

from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.devices.storage import NOW_MS
from antrap_gym.sim.apps.sms import people, records
from antrap_gym.sim.apps.sms.people import Person
from antrap_gym.sim.apps.sms.records import Message
from antrap_gym.sim.apps.sms.screens import APP, NEW, Conversations, Recipients, person_key, row_key
from antrap_gym.sim.apps.sms.thread import SEND, Thread, bubble_key
from antrap_gym.sim.phone.settings import AIRPLANE_MODE
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.shapes import without
from antrap_gym.sim.tasks.store import Store


def _reach(pilot: Pilot, message: Message, *, selecting: bool = False) -> Action | None:
    """Get to the conversation that the message belongs in; with nothing selected, unless that is allowed."""
    screen, party = pilot.screen, message.party
    if isinstance(screen, Thread) and screen.party == party:
        return BACK if screen.selected and not selecting else None
    exists = party in records.conversations(pilot.storage)
    if isinstance(screen, Conversations) and not screen.selected:
        return pilot.tap(row_key(party) if exists else NEW)
    if not isinstance(screen, Recipients) or exists:
        return BACK
    if any(person.party == party for person in people.load(pilot.storage)):
        return pilot.tap(person_key(party))
    return pilot.fill("recipient", message.address) or pilot.tap("Confirm")


class Messages(Store[Message]):
    """Android lets only the default SMS app write messages, and the real app shows them from a cache of its own."""

    app, portable = APP, False
    unchecked = ("read",)
    """Merely looking at a conversation changes that."""
    load = staticmethod(records.load)
    plant = staticmethod(records.plant)
    is_lasting = staticmethod(lambda message: message.sent)

    def related(self, stored: Message, wanted: Message) -> bool:
        return False

    def edit(self, pilot: Pilot, stored: Message, wanted: Message) -> Action:
        raise StuckError("a message cannot be changed")

    def show(self, pilot: Pilot, record: Message) -> Action:
        return _reach(pilot, record) or pilot.tap(bubble_key(record.id))

    def add(self, pilot: Pilot, record: Message) -> Action:
        if not record.sent or record.date < NOW_MS or AIRPLANE_MODE.is_on(pilot.storage):
            raise StuckError("only a new message can be sent, and not in airplane mode")
        return _reach(pilot, record) or pilot.fill("message", record.body) or pilot.tap(SEND)

    def delete(self, pilot: Pilot, doomed: Sequence[Message]) -> Action:
        screen = pilot.screen
        surviving = {message.party for message in without(self.load(pilot.storage), doomed)}
        if singly := [message for message in doomed if message.party in surviving]:
            first = next((m for m in singly if isinstance(screen, Thread) and m.party == screen.party), singly[0])
            if action := _reach(pilot, first, selecting=True):
                return action
            assert isinstance(screen, Thread)
            action = pilot.select(screen, [message.id for message in singly], bubble_key)
        elif isinstance(screen, Conversations):
            action = pilot.select(screen, list(dict.fromkeys(message.party for message in doomed)), row_key)
        else:
            return BACK
        return action or pilot.tap("confirm", "Delete")


class Names(Store[Person]):
    """The address book, for tasks that only need it to put names to numbers."""

    app, portable = APP, False
    watched = False  # The Contacts app has a store of its own for them.
    load = staticmethod(people.load)
    plant = staticmethod(people.plant)

    def related(self, stored: Person, wanted: Person) -> bool:
        return False

    def edit(self, pilot: Pilot, stored: Person, wanted: Person) -> Action:
        raise StuckError("this app cannot change contacts")

    def show(self, pilot: Pilot, record: Person) -> Action:
        return pilot.tap(person_key(record.party), NEW)


STORE = Messages()
NAMES = Names()
