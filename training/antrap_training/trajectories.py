"""The record of a rollout that rewards and advantages are computed from, in both trainers."""

from copy import copy
from dataclasses import dataclass
from typing import NamedTuple, Self

from antrap_gym.actions import Action
from antrap_gym.agents import Episode, Reply, Result
from antrap_gym.env.mistakes import StepsToGo
from antrap_gym.observations import Element
from antrap_gym.runs.frames import EpisodeFrames
from antrap_gym.runs.recorder import EpisodeRecorder
from antrap_gym.runs.records import JsonObject


@dataclass(frozen=True)
class Step:
    """One action of a rollout, with what the policy was shown."""

    goal: str
    elements: tuple[Element, ...]
    """The screen as the policy was shown it."""
    action: Action
    """What the policy chose, before any trap altered it. Its type is `invalid` if it could not be read or done."""
    text: str
    """A model's reply."""
    trained: bool
    """False in a group's shared prefix, and for a step that a dialect takes without asking the model."""
    steps_to_go: StepsToGo | None
    """None without the built-in phone and a solver."""


@dataclass(frozen=True)
class Trajectory:
    """A finished rollout: its result and its steps."""

    result: Result
    steps: tuple[Step, ...]


class RecordedEpisode(NamedTuple):
    """A rollout as an evaluation would store it."""

    line: JsonObject
    turns: JsonObject
    frames: EpisodeFrames | None


class TrajectoryRecorder:
    """Advances an episode, and keeps its trajectory.

    Args:
        measures: Whether to ask for the steps to go, which makes the solver play.
        stored: Whether to keep what `recorded` needs.
    """

    def __init__(self, episode: Episode, *, measures: bool, stored: bool = False) -> None:
        self.episode, self._steps = episode, tuple[Step, ...]()
        self._measures = measures and episode.android.stage.can_simulate
        self._recorder = EpisodeRecorder(episode) if stored else None

    def advance(self, reply: Reply, *, trained: bool = True) -> None:
        context, action = self.episode.context, self.episode.android.checked(reply.action)
        to_go = StepsToGo.around(self.episode.android, action) if self._measures else None
        self._steps += (Step(context.goal, context.observation["elements"], action, reply.text, trained, to_go),)
        (self._recorder or self.episode).advance(reply)

    def fork(self) -> Self:
        twin = copy(self)
        twin.episode = self.episode.fork()
        twin._recorder = self._recorder and self._recorder.following(twin.episode)
        return twin

    @property
    def trajectory(self) -> Trajectory:
        return Trajectory(self.episode.result, self._steps)

    def recorded(self, *, frames: bool) -> RecordedEpisode | None:
        """The finished episode's records, if it is to be stored."""
        if not (recorder := self._recorder):
            return None
        return RecordedEpisode(*recorder.records(), recorder.frames.render() if frames else None)
