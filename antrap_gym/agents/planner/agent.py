"""The planner agent. A step has up to three kinds of call: a note on the last step, a plan, and grounding its targets.

The notes are the history, so the paper's history policy applies to them. A note is written from the frame that the
history holds of its step, and from the next one. That next frame is at first only what the agent is shown, which a
Thinking trap may have falsified. If the history then turns out to hold another, the note is written again.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from antrap_gym.actions import Action, invalid
from antrap_gym.agents.agent import Context, Reply, Turn
from antrap_gym.agents.clients.backends import Completion, TooLongError
from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.conversation import screenshot
from antrap_gym.agents.dialects.reading import UnreadableError
from antrap_gym.agents.episode import Episode
from antrap_gym.agents.messages import Message, Picture
from antrap_gym.agents.model import Request
from antrap_gym.agents.planner.grounding import Grounding
from antrap_gym.agents.planner.plans import PlannedAction, read_note, read_plan
from antrap_gym.agents.planner.prompting import Planning, ringed
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.observations import Frame
from antrap_gym.seeding import generator

FRAMES = 2
"""How many past screenshots the episode must keep: those on both sides of a note that is written again."""

Role = Literal["summary", "rewrite", "planner", "grounder"]
_HEADINGS: dict[Role, str] = {
    "rewrite": "Summary of the step before last, written again from the true screen",
    "summary": "Summary of the last step",
    "planner": "Planner",
    "grounder": "Grounder",
}


class PlannerModels(NamedTuple):
    """The two models and their prompting."""

    planner: Client
    planning: Planning
    grounder: Client
    grounding: Grounding

    def first_requests(self, context: Context) -> list[Request]:
        """The first request, and one of each other kind as if the planner had chosen a tap."""
        frame = screenshot(context.observation)
        plan = PlannedAction(Action("click"), ("<the planner's words>",), "<its reason>")
        screen, turn = self.planning.encode(frame), Turn(context.observation, Reply(plan.action, extra={"plan": plan}))
        finding = self.grounding.request(plan.targets[0], self.grounding.sizing.encode(frame))
        summary = self.planning.summary_request(context, turn, screen, screen)
        return [
            Request("", self.planner.service, self.planning.plan_request(context, {}, screen)),
            Request("A request to find a target", self.grounder.service, finding),
            Request("A request for a summary", self.planner.service, summary),
        ]


class PlannerAgent:
    """The planner agent of one episode, which must see every step. A reply's text is both models' output."""

    def __init__(self, pair: PlannerModels, episode: Episode) -> None:
        self._pair, self._rng = pair, generator("model", *episode.key)
        self._notes: dict[int, str] = {}
        self._shown: tuple[Frame, Picture] | None = None
        self._drop = 0
        self._have_fitted: set[Role] = set()
        self._calls: list[tuple[Role, Completion]] = []
        self._repairs: list[str] = []

    def act(self, context: Context) -> Reply:
        self._calls, self._repairs = [], []
        frame, steps = screenshot(context.observation), len(context.history)
        screen = self._pair.planning.encode(frame)
        if steps > 1 and self._shown:
            true = screenshot(context.history[-1].observation)
            if true is not self._shown[0] and not np.array_equal(true, self._shown[0]):
                self._write_note("rewrite", context, steps - 2, self._encoded(true))
        if steps:
            self._write_note("summary", context, steps - 1, screen)
        self._shown = frame, screen
        plan = self._plan(context, screen)
        self._repairs += plan.repairs
        return self._reply(self._aim(plan, frame, context), plan)

    def _ask(self, role: Role, messages: Sequence[Message]) -> Completion:
        client = self._pair.grounder if role == "grounder" else self._pair.planner
        try:
            completion = client.complete(messages, self._rng.randrange(2**31))
        except TooLongError as error:
            if role == "rewrite" or role in self._have_fitted:
                raise
            flag = f"--{client.prefix}max-pixels"
            raise ConfigError(f"even a first request for the {role} is too long; lower {flag}: {error}") from None
        self._have_fitted.add(role)
        self._calls.append((role, completion))
        return completion

    def _encoded(self, frame: Frame) -> Picture:
        return self._shown[1] if self._shown and self._shown[0] is frame else self._pair.planning.encode(frame)

    def _write_note(self, role: Role, context: Context, step: int, after: Picture) -> None:
        turn = context.history[step]
        if turn.reply.action.action_type in ("invalid", "status"):
            return
        before = self._encoded(ringed(screenshot(turn.observation), turn.reply.action))
        request = self._pair.planning.summary_request(context, turn, before, after)
        self._notes[step] = read_note(self._ask(role, request))
        self._repairs += [] if self._notes[step] else ["reason for a missing summary"]

    def _plan(self, context: Context, screen: Picture) -> PlannedAction:
        while True:
            request = self._pair.planning.plan_request(context, self._notes, screen, self._drop)
            try:
                return read_plan(self._ask("planner", request))
            except TooLongError:
                if self._drop == len(context.history):
                    raise
                self._drop += 1

    def _aim(self, plan: PlannedAction, frame: Frame, context: Context) -> Action:
        if not plan.targets:
            return plan.action
        grounding, picture, points = self._pair.grounding, self._pair.grounding.sizing.encode(frame), []
        for target in plan.targets:
            said = self._ask("grounder", grounding.request(target, picture))
            try:
                points.append(grounding.read(said, grounding.geometry(context.screen, picture.size), self._repairs))
            except UnreadableError as error:
                return invalid(f"the grounder did not find {short_repr(target)}: {error}")
        return plan.aimed(points)

    def _reply(self, action: Action, plan: PlannedAction) -> Reply:
        calls = self._calls
        extra: dict[str, Any] = {
            "plan": plan,
            "model_calls": [{"role": role, **said._asdict()} for role, said in calls],
            "reasoning": _transcript([(role, said.reasoning) for role, said in calls if said.reasoning]) or None,
            "cut_off": any(said.cut_off for _, said in calls),
            "dropped": self._drop,
        }
        for name in ("input_tokens", "output_tokens"):
            counts = [getattr(said, name) for _, said in calls]
            extra[name] = None if None in counts else sum(counts)  # A partial sum would look like the total.
        repairs = () if action.action_type == "invalid" else tuple(dict.fromkeys(self._repairs))
        return Reply(action, _transcript([(role, said.text) for role, said in calls]), repairs, extra)


def _transcript(texts: Sequence[tuple[Role, str]]) -> str:
    return "\n\n".join(f"[{_HEADINGS[role]}]\n{text}" for role, text in texts)
