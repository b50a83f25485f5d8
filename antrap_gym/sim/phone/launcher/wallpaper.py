"""Wallpapers: soft hills in the theme's hue."""

from functools import lru_cache

import numpy as np

from antrap_gym.observations import Frame, Size
from antrap_gym.seeding import generator
from antrap_gym.ui.theme import tone

HUES = (25, 70, 140, 185, 225, 260, 300, 345)


@lru_cache(maxsize=len(HUES))
def wallpaper(hue: int, size: Size) -> Frame:
    width, height = size
    rng = generator("wallpaper", hue)
    sky = np.linspace(tone(0.42, 0.09, hue + 30), tone(0.72, 0.10, hue - 20), height).astype(np.uint8)
    image = np.repeat(sky[:, None], width, axis=1)
    across = np.arange(width) / width
    for layer in range(4):
        wave = np.sin(across * rng.uniform(3, 7) + rng.uniform(0, 6)) * rng.uniform(0.02, 0.04)
        ridge = ((0.5 + 0.11 * layer + wave) * height).astype(int)
        color = np.array(tone(0.55 - 0.075 * layer, 0.09, hue + 8 * layer), np.uint8)
        top, bottom = ridge.min(), ridge.max()
        image[top:bottom][np.arange(top, bottom)[:, None] >= ridge] = color
        image[bottom:] = np.tile(color, (width, 1))
    return image
