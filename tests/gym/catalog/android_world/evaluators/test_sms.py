import re

import pytest

from antrap_gym.sim.apps.clipper.records import Clip
from antrap_gym.sim.apps.clipper.skills import STORE as CLIPBOARD
from antrap_gym.sim.apps.markor.records import Note
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.sms import people
from antrap_gym.sim.apps.sms.drawing import bubbles
from antrap_gym.sim.apps.sms.records import Message
from antrap_gym.sim.apps.sms.skills import STORE as MESSAGES
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, adding
from tests.bridged import agrees, follow, installed


def plan(name, goal, storage):
    stored, clips = MESSAGES.load(storage), CLIPBOARD.load(storage)

    def parts(pattern):
        return re.search(pattern, goal, re.DOTALL).groups()

    def sending(number, body):
        return adding(MESSAGES, stored, Message(number, body))

    def noting(path, text):
        return adding(NOTES, NOTES.load(storage), Note(path, text))

    def passing_on(source, sent, recipient):
        named = {person.name: person for person in people.load(storage)}
        last = [message for message in stored if (message.party, message.sent) == (named[source].party, sent)][-1]
        return Instance(goal, sending(named[recipient].number, last.body), facts=bubbles(named[source], [last]))

    match name.removeprefix("SimpleSms"):
        case "Send":
            return Instance(goal, sending(*parts(r"to (\S+) with message: (.*)")))
        case "Reply":
            return Instance(goal, sending(*parts(r"to (\S+) with message: (.*) in Simple SMS")))
        case "ReplyMostRecent":
            return Instance(goal, sending(stored[-1].address, *parts(r"with message: (.*)")))
        case "SendClipboardContent":
            return Instance(goal, sending(*parts(r"to (\S+) with"), clips[0].text))
        case "Resend":
            (friend,) = parts(r"sent to (.*) in Simple")
            return passing_on(friend, True, friend)
        case "SendReceivedAddress":
            recipient, source = parts(r"event to (.*) that (.*) just")
            return passing_on(source, False, recipient)
        case "MarkorCreateNoteAndSms":
            path, text, number = parts(r"named (\S+) with the following text: (.*)\. Share .* number (\S+) via")
            return Instance(goal, noting(path, text), sending(number, text))
        case "MarkorCreateNoteFromClipboard":
            return Instance(goal, noting(*parts(r"named (\S+)\. Perform"), clips[0].text))
    return Instance(goal, Change(CLIPBOARD, clips, [Clip(*parts(r"clipboard: (.*)"))]))


@installed
@pytest.mark.parametrize(
    "name",
    [
        "MarkorCreateNoteAndSms",
        "MarkorCreateNoteFromClipboard",
        "SimpleSmsReply",
        "SimpleSmsReplyMostRecent",
        "SimpleSmsResend",
        "SimpleSmsSend",
        "SimpleSmsSendClipboardContent",
        "SimpleSmsSendReceivedAddress",
        "SystemCopyToClipboard",
    ],
)
def test_its_evaluator_agrees(served, name):
    def play(user):
        follow(user, served, plan(name, user.observation["goal"], served.machine.storage))

    # Its SMS tasks sleep for 10 to 25 seconds an episode.
    agrees(served, name, play, seeds=(30,) if "Sms" in name else (30, 31))
