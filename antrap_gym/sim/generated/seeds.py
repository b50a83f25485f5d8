"""Which app a task and a seed draw."""

from functools import lru_cache

from antrap_gym.seeding import generator
from antrap_gym.sim.generated.schema import Schema, draw_schema, subjects

SEEDS_AN_APP = 2**32
"""Each smaller seed draws an app of its own for each task. From this one on, `seed // SEEDS_AN_APP` numbers the app."""
AppKey = tuple[str | int, ...]


def app_key(task: str, seed: int) -> AppKey:
    return (seed // SEEDS_AN_APP,) if seed >= SEEDS_AN_APP else (task, seed)


def subjects_of(key: AppKey, subject: str = "") -> list[str]:
    """The subjects of an app and of its companion, from which two tasks carry a value. `subject` fixes the first."""
    drawn = generator("subjects", *key).sample(list(subjects()), 2)
    return [subject, next(other for other in drawn if other != subject)] if subject else drawn


@lru_cache(maxsize=64)
def schema_of(key: AppKey, subject: str) -> Schema:
    return draw_schema(subject, generator("app", subject, *key))
