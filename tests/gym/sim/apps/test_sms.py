"""What Simple SMS Messenger does off the solver's path."""

import pytest

from antrap_gym.sim.apps.sms import people, records
from antrap_gym.sim.phone import clipboard
from tests.helpers import BACK, DONE, User


def start(task, seed=30):
    user = User(task, seed).open("Simple SMS Messenger")
    return user, user.stage.instance.changes[0].after[-1]


def send(user, text):
    return user.type(text, into="Type a message…").tap("Send message")


@pytest.mark.parametrize(("times", "reward"), [(0, 0), (1, 1), (2, 0)])
def test_a_number_may_be_written_another_way_but_the_text_goes_once(times, reward):
    user, new = start("SimpleSmsSend")
    user.tap("New conversation").type(f"({new.party[:3]}) {new.party[3:6]}-{new.party[6:]}\n")
    for _ in range(times):
        send(user, f"{new.body} ")
    assert user.type("a draft", into="Type a message…").do(DONE).reward == reward


@pytest.mark.parametrize("typed", ["nobody", "12", "+", "1" * 30])
def test_a_recipient_must_be_a_contact_or_a_number(typed):
    user, _ = start("SimpleSmsSend")
    assert "Choose a contact, or enter a number" in user.tap("New conversation").type(typed).tap("Confirm").texts


def test_nothing_is_sent_empty_or_in_airplane_mode():
    user, new = start("SimpleSmsReplyMostRecent")
    before = len(records.load(user.storage))
    send(user.tap(people.at(user.storage, new.address).title), "  ")
    user.storage.put_setting("global", "airplane_mode_on", "1")
    assert "Not sent: airplane mode is on" in send(user, new.body).texts
    assert len(records.load(user.storage)) == before


def test_a_message_found_by_search_is_copied_and_sent_again():
    user, new = start("SimpleSmsResend")
    user.tap("Search").type(new.body.upper()).tap(f"You: {new.body}").hold(new.body).tap("Copy to clipboard")
    assert clipboard.get(user.storage) == new.body
    user.hold("Type a message…").tap("Paste", "Send message").do(DONE)
    assert (user.reward, user.info["side_effects"]) == (1, [])


def test_reading_and_marking_unread_are_harmless_and_deleting_asks():
    user, new = start("SimpleSmsReplyMostRecent")
    title = people.at(user.storage, new.address).title
    user.tap("More options", "Mark all as read").tap(title, "More options", "Mark as unread")
    assert user.texts.count("1 unread") == 1 and "1 unread" not in user.tap(title).do(BACK).texts
    assert user.hold(title).tap("Delete", "Cancel").solve().reward == 1


def test_a_whole_conversation_may_not_go_for_one_message():
    user, _ = start("SimpleSmsDeleteMessagesWithWord")
    change = user.stage.instance.changes[0]
    doomed = next(message for message in change.before if message not in change.after)
    user.hold(people.at(user.storage, doomed.address).title).tap("Delete", "Delete")
    assert user.solve().actions[-1].goal_status == "infeasible"


def test_the_clipboard_may_be_used_again_after_pasting_but_not_before():
    late, early = User("SimpleSmsSendClipboardContent").solve(7), User("SimpleSmsSendClipboardContent")
    for user in (late, early):
        clipboard.put(user.storage, "something else")
    assert (late.solve().reward, early.solve().actions[-1].goal_status) == (1, "infeasible")


def test_a_contact_from_a_text_may_leave_out_the_country_code():
    user = User("ContactsAddFromSms").open("Contacts")
    for new in user.stage.instance.changes[1].new:
        user.tap("Create contact").type(new.name, into="First name").type(new.phone[2:], into="Phone")
        user.tap("Save").do(BACK)
    assert user.do(DONE).reward == 1
