"""Asking a grounding model where something is, and reading its box or point. Nothing here evaluates text."""

import re
from itertools import islice
from typing import NamedTuple, Self

from pydantic import Field, field_validator

from antrap_gym.agents.clients.backends import Completion
from antrap_gym.agents.conversation import RAN_OUT
from antrap_gym.agents.dialects.reading import MAX_CALLS, NUMBER, Geometry, UnreadableError
from antrap_gym.agents.messages import Message, Picture, Sizing, fill
from antrap_gym.agents.planner.plans import without_thoughts
from antrap_gym.data import table
from antrap_gym.errors import short_repr, unknown_name_error
from antrap_gym.observations import Point, Size
from antrap_gym.options import Options

MAX_ANSWER = 20_000


class CoordinateConvention(NamedTuple):
    sizing: Sizing
    grid: int | None = None
    """The value that stands for the screen's far edge. With None, coordinates are pixels of the image."""
    y_first: bool = False


CONVENTIONS = {
    # Most models that count in pixels are built on Qwen2.5-VL, whose server would resize any other image.
    "pixels": CoordinateConvention(Sizing(28, 3136, 12_845_056)),
    "grid": CoordinateConvention(Sizing(), 1000),
    "grid_yx": CoordinateConvention(Sizing(), 1000, y_first=True),
    "fraction": CoordinateConvention(Sizing(), 1),
}

_N = f"(?:{NUMBER.pattern})"
_PAIR = rf"{_N}\s*+,\s*+{_N}"
_CORNER = rf"[\[(]\s*+{_PAIR}\s*+[\])]"
_PLACE = re.compile(
    rf"""
    (?P<listed>
        {_CORNER} (?: \s*+,\s*+ {_CORNER} )?+ (?P<goes_on> \s*+,\s*+ (?:[\[(]|\Z) )?
      | [\[(] \s*+ {_PAIR} \s*+,\s*+ {_PAIR} \s*+ [\])]
      | <(?:point|bbox)> \s*+ {_N} (?: [\s,]++ {_N} (?: [\s,]++ {_N} [\s,]++ {_N} )? ) \s*+ </
      | \A \s*+ {_PAIR} (?: \s*+,\s*+ {_PAIR} )? \s*+ \Z
    )
    | (?P<named> \bx["']?\s*+[:=]\s*+ {_N} [\s,]++ ["']?y["']?\s*+[:=]\s*+ {_N} )
      (?= \s*+ (?:[,)}}]|\Z) ) (?! .{{,9}}width )  # With a width, they would be a box's corner.
    """,
    re.VERBOSE,
)
# Where a model repeats the description, which may hold numbers of its own.
_ECHO = re.compile(r'<\|object_ref_start\|>[^<]*+|"label"\s*+:\s*+"(?:[^"\\]|\\.)*+"')
_ACTION = re.compile(r"^[#* \t]*+Action\**+:", re.MULTILINE)


class Grounding(Options):
    """The settings for the grounder's prompt, image and coordinates."""

    coordinates: str
    prompt: str | None = None
    """{target}, and {width} and {height} (the range of the coordinates) are filled in; other braces are text."""
    max_pixels: int | None = Field(default=None, ge=3136, le=4096 * 4096)
    long_edge: int | None = Field(default=None, ge=28)

    @field_validator("coordinates")
    @classmethod
    def _coordinates(cls, name: str) -> str:
        if (plain := name.strip().lower().replace("-", "_")) not in CONVENTIONS:
            raise unknown_name_error("convention", name, CONVENTIONS)
        return plain

    @field_validator("prompt")
    @classmethod
    def _prompt(cls, prompt: str | None) -> str | None:
        if prompt is not None and "{target}" not in prompt:
            raise ValueError("it must hold {target}, where the planner's description goes")
        return prompt

    @property
    def wording(self) -> str:
        return self.prompt or str(table(__package__, "prompts.yaml")["ground"][self.coordinates])

    @property
    def sizing(self) -> Sizing:
        own = CONVENTIONS[self.coordinates].sizing
        return own._replace(max_pixels=self.max_pixels or own.max_pixels, long_edge=self.long_edge or own.long_edge)

    def resolved(self) -> Self:
        """A copy with all defaults filled in, so that it keeps its meaning when they change."""
        return self.model_copy(update={"prompt": self.wording, "max_pixels": self.sizing.max_pixels})

    def geometry(self, screen: Size, image: Size) -> Geometry:
        if grid := CONVENTIONS[self.coordinates].grid:
            return Geometry(screen, (grid, grid), f"the range from 0 to {grid}")
        return Geometry(screen, image, f"the {image[0]} x {image[1]} pixels of the image")

    def request(self, target: str, picture: Picture) -> list[Message]:
        width, height = self.geometry(picture.size, picture.size).extent
        return [Message("user", (picture, fill(self.wording, {"target": target, "width": width, "height": height})))]

    def read(self, said: Completion, geometry: Geometry, repairs: list[str]) -> Point:
        """The point, or the centre of the box, on the screen. Raises `UnreadableError` if there is neither."""
        if said.cut_off:
            raise UnreadableError(RAN_OUT)
        numbers, named = _first_place(said.text, repairs)
        if all(number == -1 for number in numbers):
            raise UnreadableError("it says that there is no such thing")
        # Read as pixels or on a grid, they would all be taps on the screen's corner.
        if geometry.extent != (1, 1) and all(0 <= n <= 1 for n in numbers) and any(n % 1 for n in numbers):
            raise UnreadableError(f"it gave fractions, but its coordinates are set to {self.coordinates}")
        xs, ys = numbers[::2], numbers[1::2]
        if CONVENTIONS[self.coordinates].y_first and not named:
            xs, ys = ys, xs
        first, last = geometry.to_screen(xs[0], ys[0]), geometry.to_screen(xs[-1], ys[-1])
        if xs[0] > xs[-1] or ys[0] > ys[-1]:
            raise UnreadableError("its box ends before it begins")
        return (first[0] + last[0]) // 2, (first[1] + last[1]) // 2


def _first_place(text: str, repairs: list[str]) -> tuple[list[float], bool]:
    """The numbers of the first point or box, and whether they were named x and y."""
    if len(answer := _ACTION.split(without_thoughts(text))[-1]) > MAX_ANSWER:
        raise UnreadableError(f"its answer is longer than {MAX_ANSWER:,} characters")
    found = list(islice(_PLACE.finditer(_ECHO.sub("", answer)), MAX_CALLS))
    if not found or found[0]["goes_on"]:
        raise UnreadableError(f"it gave no box or point, but {short_repr(answer)}")
    places = [[float(number) for number in NUMBER.findall(place[0])] for place in found]
    if any(place != places[0] for place in places):
        repairs.append("first of several places")
    return places[0], bool(found[0]["named"])
