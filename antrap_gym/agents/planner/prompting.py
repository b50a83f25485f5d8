"""The planner's requests: for an action, and for a note on one."""

from collections.abc import Mapping
from functools import partial
from typing import Self

import numpy as np
from PIL import Image, ImageDraw
from pydantic import Field, model_validator

from antrap_gym.actions import Action
from antrap_gym.agents.agent import Context, Turn
from antrap_gym.agents.messages import ImageFormat, Message, Picture, Sizing, encodable, fill
from antrap_gym.agents.planner.plans import PlannedAction
from antrap_gym.data import table
from antrap_gym.observations import Frame
from antrap_gym.options import Options

_RED = "#ff1744"


def _prompt(name: str) -> str:
    return str(table(__package__, "prompts.yaml")[name])


class Planning(Options):
    """The planner's prompts and image settings. Only {instruction} or {goal}, and {apps} are filled in."""

    prompt: str = Field(default_factory=partial(_prompt, "plan"), min_length=1)
    summary_prompt: str = Field(default_factory=partial(_prompt, "summary"), min_length=1)
    min_pixels: int = Field(default=1, ge=1, le=4096 * 4096)
    max_pixels: int = Field(default=4096 * 4096, ge=1024, le=4096 * 4096)
    image_format: ImageFormat = "png"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.min_pixels > self.max_pixels:
            raise ValueError(f"min_pixels ({self.min_pixels}) is above max_pixels ({self.max_pixels})")
        return self

    def encode(self, frame: Frame) -> Picture:
        return Sizing(1, self.min_pixels, self.max_pixels).encode(frame, self.image_format)

    def plan_request(self, context: Context, notes: Mapping[int, str], screen: Picture, drop: int = 0) -> list[Message]:
        """The request for an action, without the `drop` oldest steps. Earlier tasks stay, as one may refer to them."""
        blocks, steps = list[str](), list[str]()
        goals = [*(turn.observation["goal"] for turn in context.history), context.goal]
        for n, turn in enumerate(context.history):
            steps += [f"Step {n + 1}: {_history_entry(turn, notes.get(n, ''))}"] if n >= drop else []
            if turn.reply.action.action_type == "status" or goals[n + 1] != goals[n]:
                blocks.append("\n".join([f"Earlier task: {goals[n]}", *steps]))
                steps = []
        blocks.append("\n".join([f"Task: {context.goal}", *steps]))
        text = encodable("\n\n".join([*blocks, "The screen now:"]))
        return [_system(self.prompt, context.goal, context), Message("user", (text, screen))]

    def summary_request(self, context: Context, turn: Turn, before: Picture, after: Picture) -> list[Message]:
        goal, plan = turn.observation["goal"], plan_of(turn)
        text = f"Task: {goal}\nReason: {plan.reason}\nAction: {plan}\n\nBefore:"
        return [_system(self.summary_prompt, goal, context), Message("user", (text, before, "After:", after))]


def _system(prompt: str, goal: str, context: Context) -> Message:
    return Message("system", (fill(prompt, {"goal": goal, "instruction": goal, "apps": ", ".join(context.apps)}),))


def plan_of(turn: Turn) -> PlannedAction:
    """A turn's plan; only its action if another agent took the step."""
    plan = turn.reply.extra.get("plan")
    return plan if isinstance(plan, PlannedAction) else PlannedAction(turn.reply.action)


def _history_entry(turn: Turn, note: str) -> str:
    plan, action = plan_of(turn), turn.reply.action
    words = [] if plan.action.action_type == "invalid" else [str(plan), note or plan.reason]
    words += [f"Nothing was done: {action.text}"] if action.action_type == "invalid" else []
    return " ".join(filter(None, words))


def ringed(frame: Frame, action: Action) -> Frame:
    """The frame with a ring at the action's point (it hides less than a dot) and a line along a swipe."""
    if not action.point:
        return frame
    image = Image.fromarray(frame)
    pen, unit = ImageDraw.Draw(image), max(1, round(min(image.size) / 180))
    pen.circle(action.point, 6 * unit, outline=_RED, width=unit)
    if action.action_type == "swipe" and (path := action.path(image.size)):
        pen.line(path, _RED, unit)
    return np.asarray(image)
