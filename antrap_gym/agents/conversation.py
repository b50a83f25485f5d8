"""Builds a model's request from an episode's context and parses its reply, for evaluation and training alike.

This is the paper's history policy. Past screenshots come from the episode's history, which holds the true frame of a
Thinking trap's step, so the false one is sent once only. Past replies are the model's own, so a misled one stays, and
so does an action that a trap changed on its way to the device.
"""

from copy import copy, deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from antrap_gym.actions import Action, invalid
from antrap_gym.agents import marks
from antrap_gym.agents.agent import Context, Reply
from antrap_gym.agents.dialects import MAX_IMAGES, find_dialect
from antrap_gym.agents.dialects.base import Dialect, PastStep, RequestParts
from antrap_gym.agents.dialects.reading import Geometry, has_closed_a_thought
from antrap_gym.agents.messages import ImageFormat, Message, Part, Picture, Sizing, encodable, fill, joined
from antrap_gym.agents.template import RequestTemplate, states_goal
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.observations import Frame, Observation
from antrap_gym.options import Options, expand_path, read_prompt

RAN_OUT = "the reply ran into the limit on tokens"
_NO_REPLY = "(no reply)"


class Prompting(Options):
    """The settings for a model's prompt and images. Unset ones take the dialect's defaults."""

    dialect: str
    """The model's dialect. A preset or an export names its own."""
    prompt: str | None = Field(default=None, min_length=1)
    """The text of a prompt to use in place of the dialect's. Placeholders such as {goal} are filled in."""
    prompt_file: Path | None = Field(default=None, exclude=True)
    """A file with such a prompt. Its text, and not its path, is stored and compared."""
    images: int | None = Field(default=None, ge=0, le=MAX_IMAGES)
    """The most images in a request, the present screen's included. It is 0 for a text-only dialect, and no other."""
    min_pixels: int | None = Field(default=None, ge=1, le=4096 * 4096)
    """Smaller screenshots are enlarged. In training it is 256 by default."""
    max_pixels: int | None = Field(default=None, ge=1024, le=4096 * 4096)
    """Larger screenshots are shrunk. In training it is the paper's 1270180 by default."""
    image_format: ImageFormat = "png"
    """png or jpeg."""

    @model_validator(mode="before")
    @classmethod
    def _read_prompt_file(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and isinstance(path := given.get("prompt_file"), str | Path)):
            return given
        return {**given, "prompt": read_prompt(Path(expand_path(str(path)))), "prompt_file": None}

    @field_validator("dialect")
    @classmethod
    def _dialect(cls, name: str) -> str:
        return find_dialect(name).name

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        RequestTemplate.read(self.prompt or "")
        if self.sizing.min_pixels > self.sizing.max_pixels:
            raise ValueError(f"min_pixels ({self.min_pixels}) is above max_pixels ({self.sizing.max_pixels})")
        if self.images and not self.needs_pixels:
            raise ValueError(f"{self.dialect} is text only, so images must be 0 or left out, not {self.images}")
        if self.images == 0 and self.needs_pixels:
            raise ValueError(f"{self.dialect} needs images; for a text-only model use the dialect elements")
        if self.images == 1 and find_dialect(self.dialect).marks:
            raise ValueError(f"{self.dialect} needs at least 2 images: the screen, and its copy with marks")
        return self

    @property
    def needs_pixels(self) -> bool:
        """Whether its requests hold screenshots. If not, the environment can be made with `pixels=False`."""
        return find_dialect(self.dialect).needs_pixels

    @property
    def reads_elements(self) -> bool:
        """Whether its requests may depend on the element tree. A user's dialect may read anything."""
        dialect = find_dialect(self.dialect)
        return dialect.aims_by_index or dialect.lists_elements or not dialect.__module__.startswith("antrap_gym.")

    @property
    def may_hold_replies(self) -> bool:
        """Whether a request may have past replies as turns of the model's."""
        dialect = find_dialect(self.dialect)
        if RequestTemplate.read(self.prompt or dialect.prompt):
            return False
        has_own_layout = type(dialect).messages is not Dialect.messages
        return has_own_layout or not dialect.summary or (self.images or dialect.images) > 1 + dialect.marks

    @property
    def sizing(self) -> Sizing:
        own = find_dialect(self.dialect).sizing
        if not self.needs_pixels:
            return own
        most = self.max_pixels or own.max_pixels
        return own._replace(min_pixels=self.min_pixels or min(own.min_pixels, most), max_pixels=most)

    def check_writes(self) -> None:
        if type(find_dialect(self.dialect)).format is Dialect.format:
            raise ConfigError(f"the dialect {self.dialect} needs a method format, to put the solver's actions in words")

    def resolved(self) -> Self:
        """A copy with all defaults filled in, so that it keeps its meaning when they change."""
        dialect = find_dialect(self.dialect)
        limits = {"min_pixels": self.sizing.min_pixels, "max_pixels": self.sizing.max_pixels}
        chosen = {"prompt": self.prompt or dialect.prompt or None, "images": self.images or dialect.images}
        return self.model_copy(update=chosen | limits)


class Conversation:
    """One episode's requests and replies. It caches frames, so if it sees every step the episode need keep one."""

    def __init__(self, prompting: Prompting) -> None:
        self.dialect, self._sizing = deepcopy(find_dialect(prompting.dialect)), prompting.sizing
        self._prompt, self._format = prompting.prompt or self.dialect.prompt, prompting.image_format
        self._template, self._images = RequestTemplate.read(self._prompt), prompting.images or self.dialect.images
        self.window = max(0, self._images - 1 - self.dialect.marks)
        """The most past screens in a request."""
        self._past: dict[int, Picture] = {}
        self._shown: tuple[Frame, Picture, tuple[Part, ...]] | None = None

    def fork(self) -> Self:
        twin = copy(self)
        twin.dialect = deepcopy(self.dialect)  # A user's may keep notes in itself.
        return twin

    def geometry(self, context: Context) -> Geometry:
        return self.dialect.geometry(context.screen, self._sizing.fit(context.screen))

    def _past_picture(self, observation: Observation) -> Picture:
        frame = screenshot(observation)
        return self._shown[1] if self._shown and self._shown[0] is frame else self._sizing.encode(frame, self._format)

    def _screen_parts(self, observation: Observation) -> tuple[Part, ...]:
        if not self.dialect.needs_pixels:
            return (marks.compact_listing(observation["elements"]),)
        frame, elements = screenshot(observation), observation["elements"]
        if not self._shown or self._shown[0] is not frame:
            frames = [frame, marks.marked(frame, elements)] if self.dialect.marks else [frame]
            pictures = [self._sizing.encode(one, self._format) for one in frames]
            listing = [marks.listing(elements, bounds=not self.dialect.marks)] if self.dialect.lists_elements else []
            self._shown = frame, pictures[0], (*pictures, *listing)
        return self._shown[2]

    def request(self, context: Context, drop: int = 0) -> list[Message] | None:
        """The messages for this step, less the `drop` oldest pieces of history: first images, then whole steps.

        None if there are not so many.
        """
        history = context.history
        window = range(max(0, len(history) - self.window), len(history))
        if drop > len(window) + len(history):
            return None
        self._past = {n: self._past.get(n) or self._past_picture(history[n].observation) for n in window}
        past = [
            PastStep(n + 1, self._past[n] if n in window[drop:] else None, self._past_text(history[n].reply, context))
            for n in range(max(0, drop - len(window)), len(history))
        ]
        (width, height), goal = self.geometry(context).extent, instruction(context)
        values = {"width": width, "height": height, "apps": ", ".join(context.apps), "language": "English"}
        values |= {"instruction": goal, "goal": goal}
        screen = self._screen_parts(context.observation)
        parts = RequestParts(fill(self._prompt, values), goal, past, screen, context, states_goal(self._prompt))
        if self._template:
            return self._template.messages(self.dialect, parts, values)
        return self._checked(self.dialect.messages(parts))

    def _checked(self, messages: Any) -> list[Message]:
        """A dialect's request, if every server and chat template will read it alike."""
        fault = f"the dialect {self.dialect.name} must"
        if not isinstance(messages, list | tuple) or not all(isinstance(message, Message) for message in messages):
            raise ConfigError(f"{fault} return a list of Message, not {short_repr(messages)}")
        roles = [message.role for message in messages]
        if roles[-1:] != ["user"] or not {"user", "assistant"}.issuperset(roles[roles[0] == "system" :]):
            raise ConfigError(f"{fault} give any system message first, and a user's last; its roles are {roles}")
        checked = [Message(role, joined([parts] if isinstance(parts, Part) else parts)) for role, parts in messages]
        for role, parts in checked:
            if wrong := [part for part in parts if not isinstance(part, Part if role == "user" else str)]:
                raise ConfigError(f"{fault} give texts, and pictures only to the user; not {short_repr(wrong[0])}")
        if (count := sum(len(message.pictures) for message in checked)) > self._images:
            raise ConfigError(f"{fault} send at most its number of images, {self._images}, and sends {count}")
        return checked

    def _past_text(self, reply: Reply, context: Context) -> str:
        """The history's text for a past reply. One from `closing`, which may end a round, has none of its own."""
        if reply.extra.get("forced"):
            return self.dialect.format(reply.action, self.geometry(context), "I have answered.") or _NO_REPLY
        return _history_text(reply, keep_thinking=self.dialect.keeps_thinking)

    def read(self, text: str, context: Context, reasoning: str = "", *, cut_off: bool = False) -> Reply:
        """Parse a model's text. `reasoning`, which a server returns separately, is recorded and never acted on."""
        if is_unfinished(text, reasoning, cut_off=cut_off) or (cut_off and not self.dialect.closes_calls):
            return Reply(invalid(RAN_OUT), text, extra={"unfinished": True})
        reply = self.dialect.read(text, self.geometry(context))
        return replace(reply, extra={"reasoning": reasoning}) if reasoning else reply

    def closing(self, context: Context) -> Reply | None:
        """The automatic `status` after an `answer`, for dialects whose makers' harness ends the episode there."""
        answered = context.history and context.history[-1].reply.action.action_type == "answer"
        if not (answered and self.dialect.ends_after_answer):
            return None
        # No request is made at this step, and a later round will show the answer's frame after the episode let it go.
        if self.window and "screenshot" in (last := context.history[-1].observation):
            self._past = self._past | {len(context.history) - 1: self._past_picture(last)}
        return Reply(Action("status", goal_status="complete"), extra={"forced": True})


def is_unfinished(text: str, reasoning: str, *, cut_off: bool) -> bool:
    """Whether the reply was cut off while thinking. The chat template opens that block, so no tag need show."""
    return cut_off and not reasoning and not has_closed_a_thought(text)


def screenshot(observation: Observation) -> Frame:
    if "screenshot" not in observation:
        raise ConfigError("a model needs screenshots: make the environment with pixels=True, and show it every step")
    return observation["screenshot"]


def instruction(context: Context) -> str:
    """The goal for the prompt, after those of earlier rounds, to which it may refer."""
    done = [f"Earlier instruction, done at step {number}: {goal}" for number, goal in context.earlier_goals]
    return "\n".join([*done, f"Present instruction: {context.goal}"]) if done else context.goal


def _history_text(reply: Reply, *, keep_thinking: bool) -> str:
    """A reply less its `<think>` block, which thinking models' chat templates also leave out of the history."""
    thought, closed, rest = reply.text.partition("</think>")
    unfinished = reply.extra.get("unfinished") or thought.lstrip().startswith("<think>")
    typed = "</think>" in (reply.action.text or "") and not unfinished
    text = reply.text if closed and (typed or keep_thinking) else rest if closed else "" if unfinished else reply.text
    return encodable(text).strip() or _NO_REPLY
