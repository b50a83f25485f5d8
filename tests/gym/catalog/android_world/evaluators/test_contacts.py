import re

from antrap_gym.sim.apps.contacts.records import Contact
from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import adding
from tests.bridged import agrees, follow, installed


@installed
def test_adding(served):
    def play(user):
        goal = user.observation["goal"]
        person = Contact(*re.search(r"for (\S+) (\S+)\. Their number is (\S+)\.", goal).groups())
        follow(user, served, Instance(goal, adding(CONTACTS, CONTACTS.load(served.machine.storage), person)))

    agrees(served, "ContactsAddContact", play)


@installed
def test_a_draft(served):
    def play(user):
        first, last, phone, label = re.findall(r"(?:Name|Phone|Label): ([\w-]+)", user.observation["goal"])
        user.open("Contacts").tap("Create contact").type(first, into="First name").type(last, into="Last name")
        assert not user.type(phone, into="Phone").stage.instance.check(user.stage.device, ""), "not without its label"
        user.tap("Mobile", label)

    agrees(served, "ContactsNewContactDraft", play)
