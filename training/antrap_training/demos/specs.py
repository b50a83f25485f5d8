"""Which episodes are demonstrated."""

from collections.abc import Sequence
from typing import NamedTuple

from antrap_gym.agents import Episode
from antrap_gym.conditions.condition import Condition
from antrap_gym.env.protocols import ProtocolName
from antrap_gym.seeding import generator
from antrap_training.instances import Member


class Lesson(NamedTuple):
    """All that fixes an episode, but for its actions."""

    member: Member
    condition: Condition
    protocol: ProtocolName
    trap_seed: int

    def start(self, *, pixels: bool) -> Episode:
        env = self.condition.make_env(pixels=pixels, trap_seed=self.trap_seed, protocol=self.protocol)
        return Episode(env, task=self.member.task, seed=self.member.seed, frames=1 if pixels else None)


def lessons(pool: Sequence[Member], conditions: Sequence[Condition], protocol: ProtocolName, seed: int) -> list[Lesson]:
    """Every instance under every condition."""
    trap_seed = generator("demonstrations", seed).randrange(2**31)
    return [Lesson(member, condition, protocol, trap_seed) for member in pool for condition in conditions]
