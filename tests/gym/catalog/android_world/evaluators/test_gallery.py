from antrap_gym.sim.apps.gallery.skills import STORE
from antrap_gym.sim.tasks.filing import filing, placed
from antrap_gym.sim.tasks.instance import Instance
from tests.bridged import agrees, follow, installed


@installed
def test_its_evaluator_agrees(served):
    def play(user):
        goal, stored = user.observation["goal"], STORE.load(served.machine.storage)
        named = [file for file in stored if f" {file.name} in {file.folder} " in goal]
        follow(user, served, Instance(goal, filing(STORE, stored, added=placed("Download", named))))

    agrees(served, "SaveCopyOfReceiptTaskEval", play)
