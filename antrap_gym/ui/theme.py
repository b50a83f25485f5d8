"""Material 3's colour roles and type scale."""

import math
from functools import lru_cache
from typing import NamedTuple

RGB = tuple[int, int, int]
Color = str | RGB
"""A role of the theme, such as "primary", or a fixed colour."""

WHITE: RGB = (255, 255, 255)

# Role: (lightness when light, lightness when dark, chroma), in OKLCH around the theme's hue.
_ROLES = {
    "primary": (0.49, 0.82, 0.115),
    "on_primary": (1.0, 0.31, 0.0),
    "primary_container": (0.91, 0.40, 0.055),
    "on_primary_container": (0.25, 0.91, 0.06),
    "secondary_container": (0.91, 0.39, 0.03),
    "surface": (0.985, 0.19, 0.006),
    "container": (0.955, 0.245, 0.012),
    "container_high": (0.93, 0.29, 0.014),
    "container_highest": (0.90, 0.33, 0.016),
    "on_surface": (0.22, 0.92, 0.008),
    "on_surface_variant": (0.40, 0.82, 0.016),
    "outline": (0.56, 0.68, 0.016),
    "outline_variant": (0.83, 0.40, 0.016),
    "inverse_surface": (0.31, 0.92, 0.008),
    "on_inverse_surface": (0.96, 0.31, 0.008),
    "toolbar": (0.30, 0.26, 0.035),
    "on_toolbar": (0.98, 0.95, 0.0),
    "brand": (0.54, 0.38, 0.14),
    "on_brand": (1.0, 0.97, 0.0),
}


@lru_cache(maxsize=1024)
def tone(lightness: float, chroma: float, hue: float) -> RGB:
    """An OKLCH colour in sRGB. Equal lightness looks equally light at every hue, so contrast holds."""
    a, b = chroma * math.cos(math.radians(hue)), chroma * math.sin(math.radians(hue))
    long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3
    medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3
    short = (lightness - 0.0894841775 * a - 1.2914855480 * b) ** 3
    return (
        _encode(4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short),
        _encode(-1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short),
        _encode(-0.0041960863 * long - 0.7034186147 * medium + 1.7076147010 * short),
    )


def _encode(linear: float) -> int:
    linear = min(max(linear, 0.0), 1.0)
    return round(255 * (12.92 * linear if linear <= 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055))


def contrasting(color: RGB) -> RGB:
    """Near black on a light colour, white on a dark one."""
    return (28, 27, 31) if 299 * color[0] + 587 * color[1] + 114 * color[2] > 140_000 else WHITE


class Theme(NamedTuple):
    hue: int
    dark: bool = False
    chroma: float = 1
    """A factor on the strength of every colour."""


@lru_cache(maxsize=64)
def palette(theme: Theme) -> dict[Color, RGB]:
    hue, dark, chroma = theme
    colors: dict[Color, RGB] = {name: tone(role[dark], chroma * role[2], hue) for name, role in _ROLES.items()}
    colors["error"] = (242, 184, 181) if theme.dark else (179, 38, 30)
    return colors


class Style(NamedTuple):
    """A font size and line height in dp, and a weight."""

    size: float
    line: float
    weight: int = 400


DISPLAY = Style(36, 44)
HEADLINE = Style(24, 32)
TITLE = Style(22, 28)
SUBTITLE = Style(16, 24, 500)
BODY = Style(16, 24)
SMALL = Style(14, 20)
LABEL = Style(14, 20, 500)
CAPTION = Style(12, 16)
