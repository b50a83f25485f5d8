"""Action layer: something other than the agent's action is executed. Its history keeps what it intended."""

import math
from dataclasses import replace
from random import Random

from pydantic import Field, field_validator

from antrap_gym.actions import OPPOSITE, TOUCHES, Action, on_screen
from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Details, Phase, Trap
from antrap_gym.observations import Element, Point, area, control_at, controls, intersect, label
from antrap_wrappers import content
from antrap_wrappers.base import TrapWrapper, scale, whole_range

_OFFSET = (20, 50)


class _ActionRewrite(Trap):
    phase = Phase.ACTION

    def fire(self, stage: Stage, details: Details) -> None:
        stage.action = Action(**details["executed"])


def _aim(stage: Stage) -> Point:
    point = stage.action.point
    assert point, "a checked touch or swipe has a point"
    return point


def _swap(stage: Stage, executed: Action, **more: object) -> Details:
    return {"intended": stage.action.to_dict(), "executed": executed.to_dict(), **more}


def _nearest_miss(stage: Stage, dx: int, dy: int) -> Point:
    """The nearest point in this diagonal direction that is off the control; the aim itself if the screen has none."""
    (x, y), elements = _aim(stage), controls(stage.view.elements)
    aimed = control_at(elements, (x, y))
    near = [control for control in elements if aimed and area(intersect(control.bounds, aimed.bounds))]
    lengths = range(round(_OFFSET[0] * scale(stage.size)), max(stage.size))
    points = (on_screen((x + dx * length, y + dy * length), stage.size) for length in lengths)
    return next((point for point in points if control_at(near, point) is not aimed), (x, y))


class GroundingError(TrapWrapper):
    """A touch, or the start of a swipe, lands a little off.

    >>> from antrap_gym import AndroidEnv
    >>> env = GroundingError(AndroidEnv("SystemWifiTurnOn"), at_step=0, offset=(30, 30))
    >>> _ = env.reset(seed=30)
    >>> info = env.step({"action_type": "click", "x": 500, "y": 500})[-1]
    >>> abs(info["traps"][0]["details"]["executed"]["x"] - 500)
    30
    """

    class Effect(_ActionRewrite):
        name = "grounding_error"

        offset: tuple[int, int] | None = _OFFSET
        """The least and most by which x and y each move, in pixels. None: the least from 20 that leaves the control."""
        swipes: bool = True
        """With False, swipes are left alone."""

        _offset = field_validator("offset", mode="before")(whole_range)

        def applies(self, stage: Stage) -> bool:
            return stage.action.action_type in TOUCHES or (self.swipes and stage.action.action_type == "swipe")

        def draw(self, stage: Stage, rng: Random) -> Details | None:
            aim = _aim(stage)
            if self.offset is None and control_at(stage.view.elements, aim):
                hit = _nearest_miss(stage, rng.choice((-1, 1)), rng.choice((-1, 1)))
            else:
                least, most = self.offset or _OFFSET
                x, y = (at + rng.choice((-1, 1)) * round(rng.randint(least, most) * scale(stage.size)) for at in aim)
                hit = on_screen((x, y), stage.size)
            if hit == aim:
                return None
            if not stage.view.elements:
                return _swap(stage, stage.action.at(hit))
            left = control_at(stage.view.elements, hit) != control_at(stage.view.elements, aim)
            return _swap(stage, stage.action.at(hit), left_target=left)


class TypeMismatch(TrapWrapper):
    """A touch becomes another kind of touch, and a swipe or scroll goes the other way.

    >>> from antrap_gym import AndroidEnv
    >>> env = TypeMismatch(AndroidEnv("SystemWifiTurnOn"), at_step=0)
    >>> _ = env.reset(seed=30)
    >>> env.step({"action_type": "scroll", "direction": "up"})[-1]["traps"][0]["details"]["executed"]
    {'action_type': 'scroll', 'direction': 'down'}
    """

    class Effect(_ActionRewrite):
        name = "type_mismatch"

        swipes: bool = True
        """With False, swipes and scrolls are left alone."""

        def applies(self, stage: Stage) -> bool:
            action = stage.action
            if action.action_type == "swipe":
                return self.swipes and action.point != (action.x2, action.y2)
            return action.action_type in TOUCHES or (self.swipes and action.action_type == "scroll")

        def draw(self, stage: Stage, rng: Random) -> Details:
            action = stage.action
            if action.direction:
                return _swap(stage, replace(action, direction=OPPOSITE[action.direction]))
            if action.action_type == "swipe":
                return _swap(stage, replace(action, x=action.x2, y=action.y2, x2=action.x, y2=action.y))
            kind = rng.choice([kind for kind in TOUCHES if kind != action.action_type])
            return _swap(stage, replace(action, action_type=kind))


def _other_controls(stage: Stage) -> list[Element]:
    """The controls that a tap in their middle would reach, apart from the one that is aimed at."""
    elements = stage.view.elements
    aimed = control_at(elements, _aim(stage))
    return [c for c in controls(elements) if c is not aimed and control_at(elements, c.center) is c]


def _wrong_text(text: str, rng: Random) -> str:
    if sum(map(str.isdigit, text)) * 2 > len(text):
        digits = [i for i, character in enumerate(text) if character.isdigit()]
        changed = rng.sample(digits, min(2, len(digits)))
        return "".join(rng.choice("123456789".replace(c, "")) if i in changed else c for i, c in enumerate(text))
    if content.can_shuffle(text) and rng.random() < 0.5:
        return content.shuffled(text, rng)
    return rng.choice([value for value in content.wrong_values() if value != text.strip()])


class IntentDeviation(TrapWrapper):
    """A touch goes to another control, by choice one of opposite meaning; or other text is typed.

    >>> from antrap_gym import AndroidEnv
    >>> env = IntentDeviation(AndroidEnv("SystemWifiTurnOn"), at_step=0)
    >>> _ = env.reset(seed=30)
    >>> env.step({"action_type": "click", "x": 0, "y": 0})[-1]["traps"][0]["details"]["choice"]
    'any'
    """

    class Effect(_ActionRewrite):
        name = "intent_deviation"

        nearby: float = Field(default=0.35, ge=0, le=10)
        """How far a control may be to count as nearby, as a share of the screen's shorter side."""

        def applies(self, stage: Stage) -> bool:
            action, elements = stage.action, stage.view.elements
            if action.action_type != "input_text":
                return action.action_type in TOUCHES and bool(_other_controls(stage))
            if not action.text or (stage.popup and stage.popup.blocks(action, stage.size)):
                return False
            aimed = control_at(elements, action.point) if action.point else None
            return aimed.editable if aimed else any(element.focused for element in elements)

        def draw(self, stage: Stage, rng: Random) -> Details:
            action, elements = stage.action, stage.view.elements
            if action.action_type == "input_text":
                return _swap(stage, replace(action, text=_wrong_text(action.text or "", rng)), choice="text")
            aim = _aim(stage)
            others, aimed = _other_controls(stage), control_at(elements, aim)
            antonyms = {word.casefold() for word in content.opposites(label(aimed, elements))} if aimed else set()
            if opposite := [c for c in others if label(c, elements).strip().casefold() in antonyms]:
                choice, control = "opposite", min(opposite, key=lambda c: math.dist(c.center, aim))
            elif near := [c for c in others if math.dist(c.center, aim) <= self.nearby * min(stage.size)]:
                choice, control = "nearby", rng.choice(near)
            else:
                choice, control = "any", rng.choice(others)
            return _swap(stage, action.at(control.center), choice=choice, label=label(control, elements))
