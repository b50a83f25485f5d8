import re

import pytest

from antrap_gym.sim.apps.files.skills import STORE
from antrap_gym.sim.tasks.filing import filing, into
from antrap_gym.sim.tasks.instance import Instance
from tests.bridged import agrees, follow, installed


def files_plan(goal, storage):
    stored = {file.path: file for file in STORE.load(storage)}
    if moving := re.match(r"Move the file (\S+) from (\w+) .* to the (\w+) within", goal):
        name, source, destination = moving.groups()
        return Instance(goal, filing(STORE, stored.values(), moved=into(destination, [stored[f"{source}/{name}"]])))
    name, folder = re.match(r"Delete the file (\S+) .* in the (\w+) folder", goal).groups()
    return Instance(goal, filing(STORE, stored.values(), deleted=[stored[f"{folder}/{name}"]]))


@installed
@pytest.mark.parametrize("name", ["FilesDeleteFile", "FilesMoveFile"])
def test_its_evaluator_agrees(served, name):
    agrees(
        served, name, lambda user: follow(user, served, files_plan(user.observation["goal"], served.machine.storage))
    )
