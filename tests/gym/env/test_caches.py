"""No cache may change what an episode shows or scores."""

import pickle
import zlib
from contextlib import suppress
from functools import partial

import numpy as np
import pytest

from antrap_gym import AndroidEnv
from antrap_gym.errors import DeviceError
from antrap_gym.seeding import generator
from antrap_gym.sim.phone import databases, storage, tables
from antrap_gym.ui import fonts, marks, paint
from antrap_wrappers import Mixed
from tests.helpers import User, some_tasks

CACHES = {
    marks: ("fill", "icon", "text", "label", "control"),
    paint: ("_sprite", "_blend_terms", "_small_rounded"),
    fonts: ("measure", "ellipsize", "wrap", "text_mask"),
    databases: ("query", "emptied"),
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


def inner(store):
    return store.read("/d/inner")


def catching(store):
    try:
        return store.cached(inner)
    except DeviceError:
        return None


READERS = [
    catching,
    lambda store: store.listdir("/d"),
    lambda store: store.stat("/d/sub/file"),
    lambda store: store.get_setting("global", "a"),
    lambda store: store.settings("secure"),
    lambda store: store.now,
]


def test_a_cached_read_follows_every_write_in_every_fork():
    rng, stores = generator("reads"), [storage.MemoryStorage()]
    for number in range(2000):
        store, path = rng.choice(stores[-3:]), rng.choice(["/d/inner", "/d/other", "/d/sub/file", "/elsewhere"])
        writes = [
            partial(store.write, path, b"x" * rng.randrange(3)),
            partial(store.remove, rng.choice([path, "/d", "/d/sub"])),
            partial(store.move, path, "/d/inner"),
            partial(store.put_setting, rng.choice(["global", "secure"]), "a", str(number % 3)),
            partial(store.delete_setting, rng.choice(["global", "secure"]), "a"),
            partial(store.set_clock, int(rng.random() < 0.1)),
            partial(stores.append, store.fork()),
        ]
        with suppress(DeviceError):
            rng.choice(writes)()
        fresh = pickle.loads(pickle.dumps(store))
        for read in rng.sample(READERS, 3):
            assert store.cached(read) == read(fresh)


def test_a_write_elsewhere_does_not_repeat_a_read():
    store, calls = storage.MemoryStorage(), []

    def read(one):
        calls.append(one.listdir("/d"))

    store.cached(read)
    store.write("/elsewhere", b"")
    store.fork().cached(read)
    store.write("/d/file", b"")
    store.cached(read)
    assert list(map(len, calls)) == [0, 1]


def test_a_forks_generator_goes_on_alike_and_apart():
    env = AndroidEnv(pixels=False)
    env.reset(seed=3)
    twin = env.fork()
    assert [twin.reset()[1] for _ in range(2)] == [env.reset()[1] for _ in range(2)]


@pytest.mark.parametrize("bottom", [132, 139, 200])
def test_a_wide_rectangle_fills_its_own_rows_only(bottom):
    frame = paint.paint([(paint.rectangle, (0, 0, 7, 200), (0, 3, 7, bottom), (1, 2, 3))], np.zeros((200, 7, 3), "u1"))
    assert (frame[3:bottom] == (1, 2, 3)).all() and not frame[:3].any() and not frame[bottom:].any()
