"""Agents that need no model. Each is made for one episode."""

from collections.abc import Callable

from antrap_gym.actions import Action
from antrap_gym.agents.agent import Agent, Context, Reply
from antrap_gym.agents.episode import Episode
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.spaces import ActionSpace
from antrap_gym.errors import ConfigError
from antrap_gym.observations import controls
from antrap_gym.seeding import generator
from antrap_gym.sim.tasks.judging import trusting


class Solver:
    """The task's own solver. It reads the phone's true state, so it is the upper bound."""

    def __init__(self, episode: Episode) -> None:
        self._env = episode.android

    def act(self, context: Context) -> Reply:
        return Reply(self._env.solver_action())


class Replay:
    """Plays the solver's clean actions without looking: what each trap costs an agent that never recovers."""

    def __init__(self, episode: Episode) -> None:
        if not episode.android.stage.instance.has_solver:
            raise ConfigError("replay plays a solver's actions, and only the built-in tasks have a solver")
        env = AndroidEnv(pixels=False, judge=trusting, variant=episode.android.variant)
        clean = Episode(env, task=episode.task, seed=episode.seed)
        clean.play(Solver(clean))
        self._replies = [turn.reply for turn in clean.context.history]

    def act(self, context: Context) -> Reply:
        return self._replies[len(context.history)]


class RandomAgent:
    """Taps a random control half the time, and otherwise does anything. It is the lower bound."""

    def __init__(self, episode: Episode) -> None:
        self._rng = generator("random agent", *episode.key)
        self._space = ActionSpace(episode.context.screen)
        self._space.seed(self._rng.randrange(2**31))

    def act(self, context: Context) -> Reply:
        if (targets := controls(context.observation["elements"])) and self._rng.random() < 0.5:
            return Reply(Action("click").at(self._rng.choice(targets).center))
        self._space.size = context.screen  # The screen may have rotated.
        return Reply(self._space.sample())


BASELINES: dict[str, Callable[[Episode], Agent]] = {"solver": Solver, "random": RandomAgent, "replay": Replay}
