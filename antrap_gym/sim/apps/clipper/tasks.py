"""Tasks about the clipboard."""

from random import Random

from antrap_gym.data import table
from antrap_gym.sim.apps.clipper.records import Clip
from antrap_gym.sim.apps.clipper.skills import STORE
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def draw_clips(rng: Random, count: int) -> list[Clip]:
    """Short texts of one line, each with a code that cannot be guessed."""
    return [
        Clip(pattern.format(code=f"{''.join(rng.sample('ABCDEFGHJKMNPRSTUVWXYZ', 2))}{rng.randint(1000, 9999)}"))
        for pattern in rng.sample(table(__package__)["clips"], count)
    ]


@TASKS.define("SystemCopyToClipboard", "edit", budget=10)
def copy_to_clipboard(rng: Random) -> Instance:
    old, new = draw_clips(rng, 2)
    goal = Goal('Put the text "{text}" on the clipboard, through Clipper or from any text field.', text=new.text)
    return Instance(goal, Change(STORE, [old], [new]))
