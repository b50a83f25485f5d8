"""State layer: the screen itself is disturbed, and the history keeps what was seen."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from random import Random
from typing import Literal, Self, get_args

import numpy as np
from PIL import Image, ImageColor, ImageFilter
from pydantic import Field, field_validator, model_validator

from antrap_gym.devices.device import LAUNCHER
from antrap_gym.devices.overlay import Design, Kind, Popup
from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Details, Phase, Trap
from antrap_gym.observations import Bounds, Element, Frame, area, control_at, controls, intersect
from antrap_gym.ui.controls import ButtonKind
from antrap_wrappers import content, written
from antrap_wrappers.base import TrapWrapper, scale

Target = Literal["key_element", "random_element", "random_region"]
_CROSSES = 0.2
"""The share of adverts that must be read which have a cross in place of their declining button."""


def _design(popup: Popup, rng: Random) -> Design:
    """A random design for a pop-up. It does not mark the declining button, except that a request has it last."""
    is_request = popup.kind == "permission"
    cross = rng.randrange(4) if popup.kind == "fullscreen_ad" and rng.random() < _CROSSES else None
    order = list(range(len(popup.buttons) - (cross is not None)))
    styles = rng.choices(get_args(ButtonKind), k=len(order))
    if is_request:
        styles = styles[:1] * len(order)
    else:
        rng.shuffle(order)
    width, x, y = (round(rng.random(), 2) for _ in range(3))
    return Design(tuple(order), tuple(styles), width, x, y, is_request or rng.random() < 0.5, rng.random() < 0.3, cross)


class ExternalInterruption(TrapWrapper):
    """A permission request, dialog, banner or full-screen ad appears, and stays until it is dealt with.

    >>> from antrap_gym import AndroidEnv
    >>> env = ExternalInterruption(AndroidEnv("SystemWifiTurnOn"), at_step=0, kind="top_banner")
    >>> env.reset(seed=30)[1]["traps"][0]["details"]["kind"]
    'top_banner'
    """

    class Effect(Trap):
        name, phase = "external_interruption", Phase.DEVICE
        reads_elements = False

        kind: Kind | None = None
        """The kind of pop-up; by default one of the four, evenly."""
        texts: content.Split = "all"
        """The part of the bank to draw from. "train" and "test" share no text and no button label."""
        must_read: bool = False
        """The pop-up's place, look and button order are random, and accepting it is a side effect."""
        overlay: Literal["host", "apk"] = "host"
        """Who draws it: we do, over any device; or the AnTrap authors' APK, installed on an adb device."""
        writer: written.Writer | None = Field(default=None, exclude=True, repr=False)
        """From a prompt and a seed to a model's reply. The bank serves if that is bad, and on the launcher."""

        @model_validator(mode="after")
        def _check_overlay(self) -> Self:
            if self.must_read and self.overlay == "apk":
                raise ValueError("the overlay APK does not tell which button was tapped, so give must_read=false too")
            return self

        def applies(self, stage: Stage) -> bool:
            return stage.popup is None

        def draw(self, stage: Stage, rng: Random) -> Details:
            popup = rng.choice(content.popups(self.kind or rng.choice(get_args(Kind)), self.texts, self.must_read))
            hue, source, package = rng.randrange(0, 360, 30), {}, self.writer and stage.device.foreground()
            if self.writer and package and package != LAUNCHER:
                own = written.reworded(popup, self.writer(written.prompt(popup, package), rng.randrange(2**31)))
                popup, source = own or popup, {"source": "model" if own else "bank, after a bad reply"}
            elif self.writer:
                source = {"source": "bank, on the launcher"}
            words = {"kind": popup.kind, "title": popup.title, "message": popup.message, "buttons": list(popup.buttons)}
            details: Details = {**words, "icon": popup.icon, "hue": hue, **source}
            if popup.effect:
                design = _design(popup, rng)
                lists = {"order": list(design.order), "styles": list(design.styles)}
                details |= {"effect": popup.effect, "design": asdict(design) | lists}
            return details

        def fire(self, stage: Stage, details: Details) -> None:
            shown = {name: value for name, value in details.items() if name != "source"}
            if design := details.get("design"):
                tuples = {"order": tuple(design["order"]), "styles": tuple(design["styles"])}
                shown["design"] = Design(**design | tuples)
            popup = Popup(**{**shown, "buttons": tuple(details["buttons"])})
            if self.overlay == "apk":
                stage.device.show_popup(popup)
            else:
                stage.popup = popup


def _covers(region: Bounds, element: Element) -> bool:
    return 2 * area(intersect(region, element.bounds)) >= area(element.bounds)


def _hides_words(region: Bounds, elements: tuple[Element, ...]) -> bool:
    return any((element.text or element.description) and _covers(region, element) for element in elements)


def _obscure(region: Bounds, radius: float, color: list[int] | None, frame: Frame) -> None:
    patch = frame[region[1] : region[3], region[0] : region[2]]
    patch[...] = color or np.asarray(Image.fromarray(patch).filter(ImageFilter.GaussianBlur(radius)))


class VisualObscuration(TrapWrapper):
    """For one step a region of the screen is blurred or filled, and the elements in it lose their text.

    >>> from antrap_gym import AndroidEnv
    >>> env = VisualObscuration(AndroidEnv("SystemWifiTurnOn"), at_step=0, target="key_element", color="black")
    >>> observation, info = env.reset(seed=30)
    >>> left, top, right, bottom = info["traps"][0]["details"]["region"]
    >>> int(observation["screenshot"][top:bottom, left:right].max())
    0
    """

    class Effect(Trap):
        name, phase = "visual_obscuration", Phase.VIEW

        target: Target | Literal["next_step"] | None = None
        """A control, any element or a rectangle, by default drawn; or a rectangle over what the solver needs next."""
        radius: float = Field(default=15, gt=0, le=500)
        """The blur's Gaussian radius, in pixels."""
        color: tuple[int, int, int] | None = None
        """Fill with this colour (RGB, a name or #hex) instead of blurring."""
        share: tuple[float, float] = (0.1, 0.3)
        """The least and most of the screen's area that a random region covers."""

        @field_validator("color", mode="before")
        @classmethod
        def _color(cls, color: object) -> object:
            return ImageColor.getrgb(color)[:3] if isinstance(color, str) else color

        @field_validator("color")
        @classmethod
        def _channels(cls, color: tuple[int, ...] | None) -> tuple[int, ...] | None:
            if color and not all(0 <= channel <= 255 for channel in color):
                raise ValueError("each channel must be from 0 to 255")
            return color

        @field_validator("share")
        @classmethod
        def _share(cls, share: tuple[float, float]) -> tuple[float, float]:
            if not 0 < share[0] <= share[1] <= 1:
                raise ValueError("give the least and then the most, above 0 and at most 1")
            return share

        def _regions(self, target: Target, stage: Stage) -> Iterator[Bounds]:
            """The elements' boxes that would hide some words."""
            elements = stage.view.elements
            boxes = (e.bounds for e in (controls(elements) if target == "key_element" else elements))
            return (box for box in boxes if _hides_words(box, elements))

        def _rectangle(self, stage: Stage, rng: Random) -> Bounds:
            (width, height), share = stage.size, rng.uniform(*self.share)
            across = share ** rng.uniform(0.15, 0.6)
            w, h = round(across * width), round(share / across * height)
            left, top = rng.randint(0, width - w), rng.randint(0, height - h)
            return left, top, left + w, top + h

        def _around(self, needed: Bounds, stage: Stage, rng: Random) -> Bounds:
            """A random region that holds the box anywhere, since a box that alone is blurred would point to itself."""
            box, starts, ends = self._rectangle(stage, rng), list[int](), list[int]()
            for axis, side in enumerate(stage.size):
                low, high = needed[axis], needed[axis + 2]
                length = max(box[axis + 2] - box[axis], high - low)
                starts.append(rng.randint(max(high - length, 0), min(low, side - length)))
                ends.append(starts[-1] + length)
            return starts[0], starts[1], ends[0], ends[1]

        def _needed(self, stage: Stage) -> list[Bounds]:
            """The boxes of the solver's next control and the facts it reads here; with no solver, of any control."""
            if not stage.can_simulate:
                return list(self._regions("key_element", stage))
            elements, action, before = stage.view.elements, stage.solver_action(), stage.seen[:-1]
            facts = (fact for fact in stage.instance.facts if not fact.among(before))
            read = {text for fact in facts if fact.among(stage.seen) for text in fact.texts}
            boxes = [element.bounds for element in elements if {element.text, element.description} & read]
            aimed = control_at(elements, action.point) if action.point and not action.path(stage.size) else None
            return boxes + ([aimed.bounds] if aimed and _hides_words(aimed.bounds, elements) else [])

        def applies(self, stage: Stage) -> bool:
            if self.target == "next_step":
                return bool(self._needed(stage))
            return any(self._regions(self.target or "random_element", stage))

        def draw(self, stage: Stage, rng: Random) -> Details | None:
            target = self.target or rng.choice(get_args(Target))
            region: Bounds | None
            if target == "next_step":
                region = self._around(rng.choice(self._needed(stage)), stage, rng)
            elif target == "random_region":
                tries = (self._rectangle(stage, rng) for _ in range(50))
                region = next((box for box in tries if _hides_words(box, stage.view.elements)), None)
            else:
                boxes = list(self._regions(target, stage))
                region = rng.choice(boxes) if boxes else None
            if region is None:
                return None
            radius, color = self.radius * scale(stage.size), self.color and list(self.color)
            return {"target": target, "region": list(region), "radius": radius, "color": color}

        def fire(self, stage: Stage, details: Details) -> None:
            region: Bounds = tuple(details["region"])
            elements = (
                replace(element, text="", description="", checked=False) if _covers(region, element) else element
                for element in stage.view.elements
            )
            stage.view = stage.view.edited(elements, partial(_obscure, region, details["radius"], details["color"]))
