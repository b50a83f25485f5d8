"""Which episodes are demonstrated."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from antrap_gym.actions import Action
from antrap_gym.agents import Episode, Reply
from antrap_gym.conditions.condition import Condition
from antrap_gym.env.mistakes import StepsToGo, correctable_at
from antrap_gym.env.protocols import ProtocolName
from antrap_gym.seeding import generator
from antrap_training.instances import PoolInstance


class PlayedStep(NamedTuple):
    """A step that an agent took, and that a demonstration takes again."""

    action: Action
    text: str | None = None
    """The model's reply, if the demonstration can use it as it is."""
    reasoning: str = ""
    cut_off: bool = False
    dropped: int = 0
    """The pieces of history that its request lacked."""


class DemoSpec(NamedTuple):
    """Everything that determines an episode, except the solver's actions."""

    instance: PoolInstance
    condition: Condition
    protocol: ProtocolName
    trap_seed: int
    attempt: int = 0
    draw: int = 0
    played: tuple[PlayedStep, ...] = ()
    """An agent's own steps. The solver takes any that follow."""
    is_corrected: bool = False
    """The agent failed, so its steps are history only."""

    def start(self, *, pixels: bool) -> Episode:
        env = self.condition.make_env(pixels=pixels, trap_seed=self.trap_seed, protocol=self.protocol)
        numbers = {"seed": self.instance.seed, "attempt": self.attempt, "draw": self.draw}
        return Episode(env, task=self.instance.task, frames=1 if pixels else None, **numbers)

    def corrected(self, episode: Episode) -> Self | None:
        """This failure, up to the step at which the solver takes over; None if it can at none.

        `episode` is one of this spec that has just started, and is used up.
        """
        measured = []
        if not episode.android.stage.can_simulate:
            return None
        for step in self.played:
            if not episode.done:
                measured.append(StepsToGo.around(episode.android, step.action))
                episode.advance(Reply(step.action))
        takeover = correctable_at(measured, episode.android.stage.budget)
        return None if takeover is None else self._replace(played=self.played[:takeover], is_corrected=True)


def demo_specs(
    pool: Sequence[PoolInstance], conditions: Sequence[Condition], protocol: ProtocolName, seed: int
) -> list[DemoSpec]:
    """A spec for every instance under every condition."""
    trap_seed = generator("demonstrations", seed).randrange(2**31)
    return [DemoSpec(instance, condition, protocol, trap_seed) for instance in pool for condition in conditions]
