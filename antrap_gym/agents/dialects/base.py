"""A dialect is how one family of models is prompted, and how its replies are read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from antrap_gym.actions import Action, invalid, resolve
from antrap_gym.agents.agent import Reply
from antrap_gym.agents.dialects.reading import Geometry, UnreadableError, after_opening_thought
from antrap_gym.agents.messages import Message, Part, Picture, Sizing
from antrap_gym.data import table
from antrap_gym.errors import ConfigError
from antrap_gym.observations import Size

MAX_REPLY = 2_000_000
_MAX_SUMMARY = 1000


class PastStep(NamedTuple):
    """A past step as a request shows it."""

    number: int
    picture: Picture | None
    text: str


@dataclass(frozen=True)
class Dialect:
    name: str
    prompt_name: str
    sizing: Sizing
    images: int
    """How many images a request holds at most, unless the user says otherwise. With 0 the dialect is text only."""
    grid: int | None = None
    """The value that stands for the screen's far edge. With None, coordinates are pixels of the image."""
    summary: str = ""
    """A regex for the summary that replaces a step once its screenshot is dropped. If empty, the step stays a turn."""
    ends_after_answer: bool = False
    marks: bool = False
    """The screenshot is followed by a copy with numbered elements."""

    lists_elements: ClassVar[bool] = False
    prompt_is_system: ClassVar[bool] = True
    has_answer: ClassVar[bool] = True
    """It has an action for answering. Otherwise the answer goes with the action that ends the task."""
    aims_typing: ClassVar[bool] = False
    """One action can choose a field, clear it and type."""
    typing_clears: ClassVar[bool] = False
    """Typing always replaces what the field holds."""
    keeps_thinking: ClassVar[bool] = False
    """A `<think>` block is part of the reply's format, and stays in the history."""
    closes_calls: ClassVar[bool] = True
    """A call shows where it ends. Otherwise only the server can tell that its last value was cut off."""
    dropped_screen: ClassVar[str] = ""
    """The user's turn in place of a screenshot that is no longer sent. If empty, there is no such turn."""

    @property
    def prompt(self) -> str:
        return str(table(__package__, "prompts.yaml")[self.prompt_name]).rstrip("\n")

    @property
    def needs_pixels(self) -> bool:
        return self.images > 0

    @property
    def aims_by_index(self) -> bool:
        """Whether its prompt asks for an element's index, and offers no coordinates."""
        return self.marks or not self.needs_pixels

    def geometry(self, screen: Size, image: Size) -> Geometry:
        if self.grid:
            # The makers' code divides by 999, while their prompts and training data also put the edge at 1000.
            slack = 1 if self.grid == 999 else 0
            return Geometry(screen, (self.grid, self.grid), f"the 0-{self.grid} grid of {self.name}", slack)
        return Geometry(screen, image, f"the {image[0]} x {image[1]} pixels of the image, in which {self.name} counts")

    def read(self, text: str, geometry: Geometry) -> Reply:
        """Parse a reply. One with no action gives `invalid`, which costs a step; it never raises."""
        repairs: list[str] = []
        try:
            if len(text) > MAX_REPLY:
                raise UnreadableError(f"the reply is longer than {MAX_REPLY:,} characters")
            action = resolve(self._read(after_opening_thought(text), geometry, repairs), None, geometry.screen)
        except UnreadableError as error:
            action = invalid(str(error))
        return Reply(action, text, () if action.action_type == "invalid" else tuple(dict.fromkeys(repairs)))

    def _read(self, text: str, geometry: Geometry, repairs: list[str]) -> Action:
        raise NotImplementedError

    def write(self, action: Action, geometry: Geometry, thought: str = "") -> str:
        """A reply that `read` takes for this action, or for one with the same effect, to the grid's precision."""
        checked = resolve(action, None, geometry.screen)
        own_typing = not checked.point and bool(checked.clear_text) == self.typing_clears
        plain = checked.action_type != "input_text" or own_typing
        sayable = checked.action_type != "invalid" and (self.aims_typing or (plain and checked.index is None))
        written = self._write(checked, geometry, " ".join(thought.split()) or "Next step.") if sayable else None
        if written is None:
            raise ConfigError(f"{self.name} has no way to say {action.to_dict()}")
        return written

    def _write(self, action: Action, geometry: Geometry, thought: str) -> str | None:
        raise NotImplementedError

    def recall(self, text: str) -> str:
        """A past reply as it is sent back."""
        return text

    def _summarize(self, step: PastStep) -> str:
        found = re.search(self.summary, step.text, re.DOTALL | re.MULTILINE)
        words = " ".join((found[1] if found else step.text)[:_MAX_SUMMARY].split())
        return f"Step {step.number}: {words}"

    def messages(self, prompt: str, goal: str, past: Sequence[PastStep], now: Sequence[Part]) -> list[Message]:
        """Lay out a request. `goal` is empty if the prompt already states it."""
        lines = [] if self.prompt_is_system else [prompt]
        lines += [f"Task: {goal}"] if goal else []
        turns = [step for step in past if step.picture or not self.summary]
        if self.summary and (older := [self._summarize(step) for step in past if not step.picture]):
            lines.append("\n".join(["What you have done so far:", *older]))
        messages = [Message("system", (prompt,))] if self.prompt_is_system else []
        pending: list[Part] = ["\n\n".join(lines)] if lines else []
        for step in turns:
            pending += [step.picture] if step.picture else []
            pending = pending or ([self.dropped_screen] if self.dropped_screen else [])
            messages += [Message("user", tuple(pending))] if pending else []
            messages.append(Message("assistant", (self.recall(step.text),)))
            pending = []
        return [*messages, Message("user", _joined((*pending, *now)))]


def _joined(parts: Sequence[Part]) -> tuple[Part, ...]:
    """The parts with adjacent texts made one, since servers and chat templates each join them differently."""
    joined: list[Part] = []
    for part in parts:
        if joined and isinstance(part, str) and isinstance(joined[-1], str):
            joined[-1] = f"{joined[-1]}\n\n{part}"
        else:
            joined.append(part)
    return tuple(joined)
