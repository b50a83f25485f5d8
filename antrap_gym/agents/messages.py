"""Vendor-neutral messages for a model, and the resizing of their screenshots."""

import io
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

import pybase64
from PIL import Image

from antrap_gym import images
from antrap_gym.observations import Frame, Size

ImageFormat = Literal["png", "jpeg"]
PAPERS_MIN_PIXELS, PAPERS_PIXELS = 256, 1_270_180
"""The fewest and the most pixels of a screenshot in the paper's training."""


class Sizing(NamedTuple):
    """Qwen-VL's rule for image sizes. A server does not resize an image that obeys it, so coordinates stay valid.

    >>> Sizing(28).fit((1080, 2400)), Sizing(32, max_pixels=1_270_080).fit((1080, 2400))
    ((1092, 2408), (736, 1664))
    """

    factor: int = 1
    """Each side is a multiple of it."""
    min_pixels: int = 1
    max_pixels: int = 4096 * 4096
    long_edge: int = 1_000_000

    def fit(self, size: Size) -> Size:
        if max(size) > self.long_edge:
            size = size[0] * self.long_edge // max(size), size[1] * self.long_edge // max(size)
        unit, pixels = self.factor, size[0] * size[1]
        width, height = (max(1, round(side / unit)) * unit for side in size)
        if width * height > self.max_pixels:
            shrink = math.sqrt(pixels / self.max_pixels)
            width, height = (max(1, math.floor(side / shrink / unit)) * unit for side in size)
        elif width * height < self.min_pixels:
            grow = math.sqrt(self.min_pixels / pixels)
            width, height = (math.ceil(side * grow / unit) * unit for side in size)
        return width, height

    def encode(self, frame: Frame, image_format: ImageFormat = "png") -> "Picture":
        return Picture.encode(frame, self.fit((frame.shape[1], frame.shape[0])), image_format)


QWEN_3_SIZING = Sizing(32, 65_536, 16_777_216)


@images.cached_by_pixels
def _encoded(frame: Frame, size: Size, image_format: ImageFormat) -> bytes:
    """The resized image's bytes. Cached, since a group's rollouts see mostly the same screens."""
    if image_format == "png":
        return images.png(frame, size)
    Image.fromarray(images.resized(frame, size)).save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()


@dataclass(frozen=True)
class Picture:
    """A screenshot, resized and encoded."""

    data: bytes = field(repr=False)
    size: Size
    media_type: str

    @classmethod
    def encode(cls, frame: Frame, size: Size, image_format: ImageFormat = "png") -> Self:
        return cls(_encoded(frame, size, image_format), size, f"image/{image_format}")

    def open(self) -> Image.Image:
        return Image.open(io.BytesIO(self.data))

    def base64(self) -> str:
        return pybase64.b64encode_as_string(self.data)

    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.base64()}"


Part = str | Picture


class Message(NamedTuple):
    """One message of a request: a role, and texts and pictures."""

    role: Literal["system", "user", "assistant"]
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def pictures(self) -> list[Picture]:
        return [part for part in self.parts if isinstance(part, Picture)]

    def to_json(self) -> dict[str, Any]:
        """The message as OpenAI's chat API takes it."""
        parts = [
            {"type": "text", "text": p}
            if isinstance(p, str)
            else {"type": "image_url", "image_url": {"url": p.data_url()}}
            for p in self.parts
        ]
        return {"role": self.role, "content": parts if self.pictures else self.text}


def joined(parts: Iterable[Part], separator: str = "") -> tuple[Part, ...]:
    """The parts with adjacent texts made one, since servers and chat templates each join them differently."""
    found: list[Part] = []
    for part in parts:
        if found and isinstance(part, str) and isinstance(found[-1], str):
            found[-1] += separator + part
        elif part != "":
            found.append(part)
    return tuple(found)


def fill(prompt: str, values: Mapping[str, object]) -> str:
    """The prompt with each `{name}` filled in. Other braces, and any in the values, stay.

    >>> fill("{goal} as {'a': {b}}", {"goal": "Type {b}", "apps": "Clock"})
    "Type {b} as {'a': {b}}"
    """
    return re.sub(r"\{(\w+)\}", lambda match: str(values.get(match[1], match[0])), prompt)


def encodable(text: str) -> str:
    """The text without lone surrogates, which JSON lets a server send but UTF-8 cannot carry back."""
    return text.encode("utf-8", "replace").decode("utf-8")
