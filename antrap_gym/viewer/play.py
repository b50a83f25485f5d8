"""A person as an agent. The page gets the goal and the screenshot, as a model does, and no hint of a trap."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from flask import Flask
from PIL import Image

from antrap_gym.actions import Action, resolve
from antrap_gym.agents import Context, Episode, Reply
from antrap_gym.errors import ConfigError
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.options import Options
from antrap_gym.runs.frames import jpeg
from antrap_gym.runs.grid import Attempt
from antrap_gym.runs.records import JsonObject
from antrap_gym.viewer.episodes import data_url
from antrap_gym.viewer.server import make_app, posted

_PACE = 0.35
"""The least seconds that a step takes. A trap is simulated before it fires, and that delay would give it away."""
_WARNED_STEPS = 5
"""The page is told of the budget only this near its end, since a condition may have a budget of its own."""
_POLL_SECONDS = 20
"""For how many seconds a request waits for the next screen, before the page has to ask again."""


def play_order(attempts: Iterable[Attempt], rng: Random) -> Iterator[Attempt]:
    """Order the attempts in shuffled rounds with each condition once, repeating no instance while another is left.

    A person remembers a task, so the paper gives each one task a subcategory.
    """
    queues, left, met = defaultdict[str, list[Attempt]](list), Counter[object](), Counter[object]()
    for attempt in attempts:
        queues[attempt.condition].append(attempt)
        left[attempt[:2]] += 1
    for queue in queues.values():
        rng.shuffle(queue)
    while turn := [queue for queue in queues.values() if queue]:
        for queue in rng.sample(turn, len(turn)):
            queue.remove(attempt := min(queue, key=lambda attempt: (met[attempt[:2]], -left[attempt[:2]])))
            met[attempt[:2]] += 1
            left[attempt[:2]] -= 1
            yield attempt


class _PostedAction(Options):
    turn: str
    """The turn of the screen acted on. A double click or a second tab must not act on one not yet seen."""
    action: dict[str, Any]


class HumanSession:
    """Passes screens and actions between the thread that plays the episodes and those that answer the page."""

    def __init__(self) -> None:
        self._changed, self._end_seen = threading.Condition(), threading.Event()
        self._state: JsonObject = {"phase": "waiting"}
        self._action: Action | None = None
        self._started, self._plays, self._due = time.time_ns(), 0, 0.0
        self._budget, self.is_resumed = 0, False
        self.place = (1, 1)
        """Which task of how many is being played."""

    def agent(self, name: str) -> AgentSpec:
        return AgentSpec(name, self._start_episode, pixels=True, settings=(("person", True),), frames=1)

    def _start_episode(self, episode: Episode) -> "HumanSession":
        self._plays, self._budget = self._plays + 1, episode.android.stage.budget
        return self

    def act(self, context: Context) -> Reply:
        play, step = f"{self._started}.{self._plays}", len(context.history)
        state = {"phase": "playing", "play": play, "turn": f"{play}.{step}", "step": step, "place": self.place}
        state |= {"goal": context.goal, "size": context.screen, "apps": context.apps}
        elements, left = context.observation["elements"], self._budget - step
        state |= {"left": left if left <= _WARNED_STEPS else None, "resumed": self.is_resumed}
        state["typing"] = any(e.editable and e.focused for e in elements) if elements else None
        state["earlier"] = [goal for _, goal in context.earlier_goals]
        state["picture"] = data_url(jpeg(Image.fromarray(context.observation["screenshot"]), quality=85))
        time.sleep(max(0.0, self._due - time.monotonic()))
        with self._changed:
            self._state, self._action = state, None
            self._changed.notify_all()
            while self._action is None:
                self._changed.wait(1)  # With no time limit, Windows would not let Ctrl-C through.
            return Reply(self._action)

    def finish(self) -> None:
        """Tell the page that the session is over, and wait briefly for it to ask."""
        with self._changed:
            self._state = {"phase": "over"}
            self._changed.notify_all()
        if self._plays and self._end_seen.wait(2):
            time.sleep(0.1)

    def state(self) -> JsonObject:
        with self._changed:
            self._changed.wait_for(lambda: self._state["phase"] != "waiting", _POLL_SECONDS)
            if self._state["phase"] == "over":
                self._end_seen.set()
            return self._state

    def move(self, move: _PostedAction) -> JsonObject:
        with self._changed:
            if self._state.get("turn") != move.turn:
                return {**self.state(), "stale": True}
            # The page cannot make a bad action, so one is refused and costs no step. An index is a model's aid.
            if (action := resolve(move.action, (), self._state["size"])).action_type == "invalid":
                raise ConfigError(action.text)
            self._state, self._action, self._due = {"phase": "waiting"}, action, time.monotonic() + _PACE
            self._changed.notify_all()
        return self.state()


def play_app(session: HumanSession) -> Flask:
    """The web app for playing. It has none of the viewer's routes, which would reveal the traps."""
    app = make_app("play.html")
    app.add_url_rule("/data/state", "state", session.state)
    app.add_url_rule("/data/move", "move", lambda: session.move(posted(_PostedAction)), methods=["POST"])
    return app
