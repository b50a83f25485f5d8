"""Text that is drawn over other text, off the screen or too faintly, found from a scene's display list."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from antrap_gym.observations import Bounds, area, center, contains, intersect
from antrap_gym.ui import fonts, paint
from antrap_gym.ui.scene import Scene
from antrap_gym.ui.theme import RGB

_LEAST_CONTRAST = 3
"""WCAG's ratio for large text and for controls."""


class TextLine(NamedTuple):
    text: str
    whole: Bounds
    visible: Bounds
    contrast: float


@lru_cache(maxsize=1024)
def _luminance(color: RGB) -> float:
    linear = (c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in color)
    return float(sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))) + 0.05


def lines(scene: Scene) -> list[TextLine]:
    """The lines of text that nothing later was painted over."""
    found: list[TextLine] = []
    for function, clip, *rest in scene.ops:
        if function is paint.stamp and rest[2][0] is fonts.text_mask:
            x, y, (_, text, style, density), color, ground = rest
            size = style.size * density
            whole = (x, round(y - 0.72 * size), round(x + fonts.measure(text.rstrip(), style) * density), y)
            dark, light = sorted(map(_luminance, (color, ground))) if ground else (1, 21)
            if area(visible := intersect(whole, clip)):
                found.append(TextLine(text, whole, visible, light / dark))
        elif function is paint.scrim:
            found.clear()
        elif function is paint.rectangle or (function is paint.rounded and not rest[2]):
            cover = intersect(rest[0], clip)
            found = [line for line in found if intersect(cover, line.visible) != line.visible]
    return found


def faults(scene: Scene) -> Iterator[str]:
    floating = [target.bounds for target in scene.targets if target.opaque]

    def layer(line: TextLine) -> list[bool]:
        return [contains(bounds, center(line.visible)) for bounds in floating]

    drawn = lines(scene)
    for line in drawn:
        if line.visible[0] == 0 > line.whole[0] or line.visible[2] == scene.size[0] < line.whole[2]:
            yield f"{line.text!r} runs off the screen"
        if line.contrast < _LEAST_CONTRAST:
            yield f"{line.text!r} has a contrast of only {line.contrast:.1f}"
    for one, other in combinations(drawn, 2):
        both = intersect(one.visible, other.visible)
        under_menu = any(area(intersect(bounds, both)) and not contains(bounds, one.visible[:2]) for bounds in floating)
        if area(both) and layer(one) == layer(other) and not under_menu:
            yield f"{one.text!r} and {other.text!r} overlap"


def cut_short(scene: Scene, text: str) -> bool:
    """Whether only the start of this text is drawn, although its element has all of it."""
    drawn = lines(scene)
    if any(line.text == text and line.visible[::2] == line.whole[::2] for line in drawn):
        return False
    return any(line.text == text or (line.text.endswith("…") and text.startswith(line.text[:-1])) for line in drawn)
