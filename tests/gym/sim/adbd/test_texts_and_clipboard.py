"""What a served phone offers in place of an emulator's console, and its clipboard."""

import pytest

from antrap_gym import Action
from antrap_gym.devices.adb import console
from antrap_gym.errors import UnsupportedError


def test_only_our_served_phone_takes_a_text_without_a_console(served):
    device, words = served.open(), ["sms", "send", "+12025550100", "it's 5:30; $HOME, a\\b"]
    console.send(device.link, words)
    assert device.storage.content_query("content://sms/inbox", ("address", "read", "body")) == (
        (words[2], "0", words[3]),
    )
    assert device.storage.content_query("content://sms/sent", ("_id",)) == ()
    with pytest.raises(UnsupportedError):
        console.send(device.link, ["gsm", "call", "555"])
    served.machine.properties["ro.hardware"] = "oriole"
    with pytest.raises(UnsupportedError):
        console.send(device.link, words)


def test_ctrl_keys_use_the_clipboard_that_clipper_reads_while_in_front(served):
    device = served.open()
    shell = device.link.shell
    shell("am start -a android.intent.action.SENDTO -d sms:555 --es sms_body 'to and fro'")
    device.perform(Action("click", x=200, y=1140))
    shell("input keycombination CTRL_LEFT A; input keycombination 113 52; input keyevent PASTE 279")
    assert served.machine.phone.screen.fields["message"] == "to and fro" * 2
    assert "result=0" in shell("am broadcast -a clipper.get")
    device.perform(Action("open_app", app_name="Clipper"))
    assert 'result=-1, data="to and fro"' in shell("am broadcast -a clipper.get")
