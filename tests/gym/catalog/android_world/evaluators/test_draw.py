import re

from tests.bridged import agrees, installed


def play(user):
    stem, extension = re.search(r"Name it (\S+)(\.\w+)\. Save", user.observation["goal"]).groups()
    user.open("Simple Draw Pro").swipe(300, 800, 800, 1400).tap("Save").type(stem, clear=True)
    user.tap(extension, "OK", "sdk_gphone_x86_64", "Pictures", "Save")


@installed
def test_its_evaluator_agrees(served):
    agrees(served, "SimpleDrawProCreateDrawing", play, seeds=(30, 31, 32))
