"""No cache may change what an episode shows or scores."""

import zlib

import numpy as np
import pytest

from antrap_gym import AndroidEnv
from antrap_gym.seeding import generator
from antrap_gym.sim.phone import storage, tables
from antrap_gym.ui import fonts, marks, paint
from antrap_wrappers import Mixed
from tests.helpers import User, some_tasks

CACHES = {
    marks: ("fill", "icon", "text", "label", "control"),
    paint: ("_sprite", "_blend_terms", "_small_rounded"),
    fonts: ("measure", "ellipsize", "wrap", "text_mask"),
    storage: ("_query", "_emptied"),
    tables: ("_records",),
}


def stumble(task):
    """All that is seen by a solver who often acts at random."""
    user, rng = User(Mixed(AndroidEnv(task, scale=0.25), probability=0.3)), generator("stumble", task)
    user.env.action_space.seed(1)
    while not user.done:
        tap = {"action_type": "click", "index": rng.randrange(len(user.elements) or 1)}
        user.do(rng.choices([user.env.unwrapped.solver_action(), tap, user.env.action_space.sample()], (6, 2, 1))[0])
    return [(o["elements"], zlib.crc32(o["screenshot"])) for o in user.observations], user.reward, user.info


@pytest.mark.parametrize("task", some_tasks(5, "caches"))
def test_random_play_is_the_same_without_caches(task, monkeypatch):
    cached = stumble(task)
    for module, names in CACHES.items():
        for name in names:
            monkeypatch.setattr(module, name, getattr(module, name).__wrapped__)
    monkeypatch.setattr(storage.MemoryStorage, "cached", lambda self, read: read(self))
    assert stumble(task) == cached


def test_a_forks_generator_goes_on_alike_and_apart():
    env = AndroidEnv(pixels=False)
    env.reset(seed=3)
    twin = env.fork()
    assert [twin.reset()[1] for _ in range(2)] == [env.reset()[1] for _ in range(2)]


@pytest.mark.parametrize("bottom", [132, 139, 200])
def test_a_wide_rectangle_fills_its_own_rows_only(bottom):
    frame = paint.paint([(paint.rectangle, (0, 0, 7, 200), (0, 3, 7, bottom), (1, 2, 3))], np.zeros((200, 7, 3), "u1"))
    assert (frame[3:bottom] == (1, 2, 3)).all() and not frame[:3].any() and not frame[bottom:].any()
