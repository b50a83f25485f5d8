"""What the local trainer needs of a policy. A package adds one through the entry point group `antrap.policies`."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from torch import Tensor, nn

from antrap_gym.actions import Action
from antrap_gym.agents import Context
from antrap_gym.errors import ConfigError
from antrap_training.experiment import Architecture

State = TypeVar("State")
Move = TypeVar("Move", bound=Hashable)


class Policy(nn.Module, ABC, Generic[State, Move]):
    """A network that chooses moves. It is made again from its arguments, and then given its saved `state_dict`."""

    pixels: ClassVar[bool] = False
    """Whether `observe` needs screenshots."""
    limits: ClassVar[str] = "The policy has no move for some actions."
    """The start of the warning about tasks in which `from_action` returns None."""

    def __init__(self, architecture: Architecture, apps: Sequence[str]) -> None:
        super().__init__()
        self.architecture, self.apps = architecture, tuple(apps)

    @abstractmethod
    def observe(self, context: Context) -> State:
        """The network's input at this step. It is kept until the batch has been trained on."""

    @abstractmethod
    def sample(
        self, batch: Sequence[State], counts: Sequence[int], rng: Random, temperature: float = 1.0
    ) -> list[list[tuple[Move, float]]]:
        """For each state, that many independent moves with their log-probabilities. Temperature 0 is greedy."""

    @abstractmethod
    def log_probability(self, batch: Sequence[State], moves: Sequence[Move]) -> Tensor:
        """The log-probability of each move in its state, with gradients."""

    @abstractmethod
    def to_action(self, move: Move, state: State) -> Action: ...

    @abstractmethod
    def from_action(self, action: Action, state: State, *, on_popup: bool = False) -> Move | None:
        """The move that does the solver's action, or None if there is none."""

    def with_words_hidden(self, state: State, rng: Random) -> State:
        raise ConfigError(f"the policy {self.architecture.kind} does not support imitation.word_dropout")


AnyPolicy = Policy[Any, Any]
