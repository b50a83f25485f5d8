"""Train the base policy to imitate the solver, in clean episodes or under traps."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import torch

from antrap_gym.actions import Action
from antrap_gym.agents import Context, Episode, Reply, Result
from antrap_gym.observations import control_at
from antrap_gym.progress_bars import track
from antrap_training.demos.specs import DemoSpec
from antrap_training.demos.teacher import Teacher
from antrap_training.local.policies.base import AnyPolicy
from antrap_training.methods import Corrections, Imitation

Example = tuple[object, object]
"""A state and the solver's move in it."""


class Demonstrated(NamedTuple):
    examples: list[Example]
    unsolvable: set[str]
    """The tasks with a step before any trap that the policy has no move for."""
    results: list[Result]
    """Every episode's result. One that was not rewarded gave no examples."""


def _centered(action: Action, context: Context) -> Action:
    """An agent's touch as the solver would aim it, since that is what a policy has moves for."""
    control = (
        action.point and not action.path(context.screen) and control_at(context.observation["elements"], action.point)
    )
    return action.at(control.center) if control else action


def demonstrate(policy: AnyPolicy, started: Iterable[tuple[DemoSpec, Episode]]) -> Demonstrated:
    """The teacher's steps in each episode, as the policy's moves."""
    shown = Demonstrated([], set(), [])
    for spec, episode in started:
        teacher, examples = Teacher(episode, spec), []
        while not episode.done:
            choice = teacher.choose()
            if choice.is_target:
                state = policy.observe(episode.context)
                action = _centered(choice.action, episode.context) if choice.motive == "own" else choice.action
                if (move := policy.from_action(action, state, on_popup=choice.motive == "popup")) is not None:
                    examples.append((state, move))
                elif not episode.traps and choice.motive != "own":
                    shown.unsolvable.add(episode.task)
            episode.advance(Reply(choice.action))
        shown.results.append(episode.result)
        if episode.result.success:
            shown.examples.extend(examples)
    return shown


def imitate_batch(
    policy: AnyPolicy,
    optimizer: torch.optim.Optimizer,
    examples: Sequence[Example],
    options: Imitation | Corrections,
    rng: Random,
) -> float:
    """Take one optimizer step on a batch of the examples, and return its loss."""
    batch = rng.choices(examples, k=options.batch_size)
    states, hidden = [state for state, _ in batch], round(options.word_dropout * len(batch))
    states[:hidden] = [policy.with_words_hidden(state, rng) for state in states[:hidden]]
    loss = -policy.log_probability(states, [move for _, move in batch]).mean()
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(policy.parameters(), 1.0)
    optimizer.step()
    return loss.item()


class ImitationTrainer:
    """Maximises the likelihood of the examples, in place."""

    def __init__(self, policy: AnyPolicy, examples: Sequence[Example], options: Imitation, rng: Random) -> None:
        self.policy, self.step = policy, 0
        self._examples, self._options, self._rng = examples, options, rng
        self._optimizer = torch.optim.AdamW(policy.parameters(), options.learning_rate)
        # The schedule divides by the length of its warm-up, so very short runs get the start of a longer one.
        steps = max(options.steps, 10)
        self._schedule = torch.optim.lr_scheduler.OneCycleLR(self._optimizer, options.learning_rate, total_steps=steps)

    def state_dict(self) -> dict[str, Any]:
        optimizer, schedule = self._optimizer.state_dict(), self._schedule.state_dict()
        return {"optimizer": optimizer, "schedule": schedule, "rng": self._rng.getstate()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._optimizer.load_state_dict(state["optimizer"])
        self._schedule.load_state_dict(state["schedule"])
        self._rng.setstate(state["rng"])

    def run(self) -> Iterator[float]:
        """Run the remaining steps, yielding each one's loss."""
        for _ in track(range(self.step, self._options.steps), "Imitating the solver"):
            loss = imitate_batch(self.policy, self._optimizer, self._examples, self._options, self._rng)
            self._schedule.step()
            self.step += 1
            yield loss
