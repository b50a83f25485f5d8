"""Which episodes are demonstrated."""

from collections.abc import Sequence
from typing import NamedTuple

from antrap_gym.agents import Episode
from antrap_gym.conditions.condition import Condition
from antrap_gym.env.protocols import ProtocolName
from antrap_gym.seeding import generator
from antrap_training.instances import PoolInstance


class DemoSpec(NamedTuple):
    """Everything that determines an episode, except its actions."""

    instance: PoolInstance
    condition: Condition
    protocol: ProtocolName
    trap_seed: int

    def start(self, *, pixels: bool) -> Episode:
        env = self.condition.make_env(pixels=pixels, trap_seed=self.trap_seed, protocol=self.protocol)
        return Episode(env, task=self.instance.task, seed=self.instance.seed, frames=1 if pixels else None)


def demo_specs(
    pool: Sequence[PoolInstance], conditions: Sequence[Condition], protocol: ProtocolName, seed: int
) -> list[DemoSpec]:
    """A spec for every instance under every condition."""
    trap_seed = generator("demonstrations", seed).randrange(2**31)
    return [DemoSpec(instance, condition, protocol, trap_seed) for instance in pool for condition in conditions]
