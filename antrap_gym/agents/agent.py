"""The agent interface: from a `Context`, which is all that an agent may know, to a `Reply`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from antrap_gym.actions import Action
from antrap_gym.observations import Observation, Size


@dataclass(frozen=True)
class Reply:
    """An agent's action, with the text that it was read from."""

    action: Action
    text: str = ""
    """The model's raw output."""
    repairs: tuple[str, ...] = ()
    """The repairs needed to parse an action from the text."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Whatever the agent or a trainer wants to keep, such as token ids."""


@dataclass(frozen=True)
class Turn:
    """A past step as the paper's history policy keeps it.

    After a Thinking trap it has the true observation and the misled reply; after an Action trap, the
    action that was intended.
    """

    observation: Observation
    reply: Reply


@dataclass(frozen=True)
class Context:
    """All that an agent may know at a step."""

    observation: Observation
    history: tuple[Turn, ...]
    screen: Size
    apps: tuple[str, ...] = ()
    """The names that `open_app` takes."""

    @property
    def goal(self) -> str:
        return self.observation["goal"]

    @property
    def earlier_goals(self) -> list[tuple[int, str]]:
        """The step number and goal of each finished round, in a task of several rounds."""
        return [
            (number, turn.observation["goal"])
            for number, turn in enumerate(self.history, 1)
            if turn.reply.action.action_type == "status" and turn.reply.action.goal_status in ("complete", "infeasible")
        ]


class Agent(Protocol):
    """Anything that chooses a reply from a context."""

    def act(self, context: Context) -> Reply: ...
