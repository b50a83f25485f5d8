"""A dialect is how one family of models is prompted, and how its replies are read."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from antrap_gym.actions import Action, invalid, resolve
from antrap_gym.agents.agent import Context, Reply
from antrap_gym.agents.dialects.reading import Geometry, UnreadableError, after_opening_thought
from antrap_gym.agents.messages import Message, Part, Picture, Sizing, joined
from antrap_gym.data import table
from antrap_gym.errors import ConfigError
from antrap_gym.observations import Size

MAX_REPLY = 2_000_000
_MAX_SUMMARY = 1000


class PastStep(NamedTuple):
    """A past step as a request shows it."""

    number: int
    """It counts from 1."""
    picture: Picture | None
    """The screen before the step, if that is among the last few."""
    text: str
    """The model's reply, less its thinking."""


class RequestParts(NamedTuple):
    """What a dialect makes a request of."""

    prompt: str
    """With its placeholders filled in."""
    goal: str
    past: Sequence[PastStep]
    """Without the oldest steps, if the request was too long with them."""
    screen: tuple[Part, ...]
    """The present screenshot; and its copy with marks and the list of elements, if the dialect has those."""
    context: Context
    states_goal: bool = False
    """Whether the prompt has the goal in it."""


class Dialect:
    """How a family of models is prompted, and how its replies are read. Each episode has a copy of its own."""

    name = ""
    """The name under which it was looked up."""
    prompt_name = ""
    """The key of a built-in prompt."""
    sizing = Sizing()
    images = 1
    """How many images a request holds at most, unless the user says otherwise. With 0 the dialect is text only."""
    grid: int | None = None
    """The value that stands for the screen's far edge. With None, coordinates are pixels of the image."""
    summary = ""
    """A regex for the summary that replaces a step once its screenshot is dropped. If empty, the step stays a turn."""
    ends_after_answer = False
    marks = False
    """The screenshot is followed by a copy with numbered elements."""
    lists_elements = False
    prompt_is_system = True
    has_answer = True
    """It has an action for answering. Otherwise the answer goes with the action that ends the task."""
    aims_typing = False
    """One action can choose a field, clear it and type."""
    typing_clears = False
    """Typing always replaces what the field holds."""
    keeps_thinking = False
    """A `<think>` block is part of the reply's format, and stays in the history."""
    closes_calls = True
    """A call shows where it ends. Otherwise only the server can tell that its last value was cut off."""
    dropped_screen = ""
    """The user's turn in place of a screenshot that is no longer sent. If empty, there is no such turn."""

    @property
    def prompt(self) -> str:
        return str(table(__package__, "prompts.yaml")[self.prompt_name]).rstrip("\n") if self.prompt_name else ""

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
            action = resolve(self.parse(after_opening_thought(text), geometry, repairs), None, geometry.screen)
        except UnreadableError as error:
            action = invalid(str(error))
        return Reply(action, text, () if action.action_type == "invalid" else tuple(dict.fromkeys(repairs)))

    def parse(self, text: str, geometry: Geometry, repairs: list[str]) -> Action:
        """The action in a reply. Raises `UnreadableError` if there is none, and adds each repair to `repairs`."""
        raise NotImplementedError

    def write(self, action: Action, geometry: Geometry, thought: str = "") -> str:
        """A reply that `read` takes for this action, or for one with the same effect, to the grid's precision."""
        checked = resolve(action, None, geometry.screen)
        own_typing = not checked.point and bool(checked.clear_text) == self.typing_clears
        plain = checked.action_type != "input_text" or own_typing
        sayable = checked.action_type != "invalid" and (self.aims_typing or (plain and checked.index is None))
        written = self.format(checked, geometry, " ".join(thought.split()) or "Next step.") if sayable else None
        if written is None:
            raise ConfigError(f"{self.name} has no way to say {action.to_dict()}")
        return written

    def format(self, action: Action, geometry: Geometry, thought: str) -> str | None:
        """The reply that says this action, or None if none does. Only demonstrations need it."""
        return None

    def recall(self, text: str) -> str:
        """A past reply as it is sent back."""
        return text

    def summarize(self, step: PastStep) -> str:
        """A past step on one line."""
        found = self.summary and re.search(self.summary, step.text, re.DOTALL | re.MULTILINE)
        words = " ".join((found[1] if found else step.text)[:_MAX_SUMMARY].split())
        return f"Step {step.number}: {words}"

    def messages(self, parts: RequestParts) -> list[Message]:
        """Lay out a request."""
        prompt, past = parts.prompt, parts.past
        lines = [prompt] if prompt and not self.prompt_is_system else []
        lines += [] if parts.states_goal else [f"Task: {parts.goal}"]
        turns = [step for step in past if step.picture or not self.summary]
        if self.summary and (older := [self.summarize(step) for step in past if not step.picture]):
            lines.append("\n".join(["What you have done so far:", *older]))
        messages = [Message("system", (prompt,))] if prompt and self.prompt_is_system else []
        pending: list[Part] = ["\n\n".join(lines)] if lines else []
        for step in turns:
            pending += [step.picture] if step.picture else []
            pending = pending or ([self.dropped_screen] if self.dropped_screen else [])
            messages += [Message("user", tuple(pending))] if pending else []
            messages.append(Message("assistant", (self.recall(step.text),)))
            pending = []
        return [*messages, Message("user", joined((*pending, *parts.screen), "\n\n"))]
