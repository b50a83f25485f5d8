"""The solver's moves on a canvas."""

from collections.abc import Sequence
from math import dist

from antrap_gym.actions import Action
from antrap_gym.sim.tasks.pilot import Pilot
from antrap_gym.ui.canvas import Stroke

_NEAR = 0.01


def trace(pilot: Pilot, stroke: Stroke, key: str = "Canvas") -> Action:
    """Swipe along a stroke, with the current brush."""
    canvas = next((element for element in pilot.elements if element.description == key), None)
    if not canvas:
        return pilot.tap(key)
    left, top, right, bottom = canvas.bounds
    (x, y), (x2, y2) = ((round(left + u * (right - left)), round(top + v * (bottom - top))) for u, v in stroke[:2])
    return Action("swipe", x=x, y=y, x2=x2, y2=y2)


def on_course(made: Sequence[Stroke], wanted: Sequence[Stroke]) -> bool:
    """Whether the strokes so far are the first of those wanted, at any width."""
    return len(made) <= len(wanted) and all(
        one.color == other.color and max(dist(one.start, other.start), dist(one.end, other.end)) < _NEAR
        for one, other in zip(made, wanted, strict=False)
    )
