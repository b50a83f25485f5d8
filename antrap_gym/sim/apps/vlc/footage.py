"""The videos that tasks plant: a drawn landscape, with or without a word across it."""

import io
from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw

from antrap_gym.sim.apps.vlc import avi
from antrap_gym.sim.phone.files import File
from antrap_gym.ui import fonts
from antrap_gym.ui.theme import WHITE, Style, tone

SIZE = WIDTH, HEIGHT = 480, 270
LOOKS = 12
"""The number of different landscapes."""
_CAPTION = Style(52, 64, 500)


@lru_cache(maxsize=512)
def _frame(look: int, caption: str) -> bytes:
    hue, peak, sun = 360 * look // LOOKS, 90 + look * 131 % 300, 60 + look * 97 % 360
    image = Image.new("RGB", SIZE, tone(0.82, 0.08, hue))
    draw = ImageDraw.Draw(image)
    draw.ellipse((sun - 26, 30, sun + 26, 82), tone(0.97, 0.07, 95))
    draw.polygon((peak - 260, HEIGHT, peak, 90, peak + 260, HEIGHT), tone(0.6, 0.09, hue + 20))
    draw.ellipse((WIDTH - peak - 420, 190, WIDTH - peak + 420, 520), tone(0.42, 0.08, hue + 50))
    if caption:
        draw.rectangle((0, 95, WIDTH, 175), (20, 20, 20))
        scale = min(1.0, (WIDTH - 32) / fonts.measure(caption, _CAPTION))
        mask = Image.fromarray(fonts.text_mask(caption, _CAPTION, scale).alpha)
        image.paste(WHITE, ((WIDTH - mask.width) // 2, (HEIGHT - mask.height) // 2), mask)
    image.save(out := io.BytesIO(), "JPEG", quality=80)
    return out.getvalue()


def video(path: str, look: int, seconds: int, captions: Sequence[str] = ("",)) -> File:
    """It shows each caption in turn for so many seconds, over another landscape each time."""
    scenes = [(_frame((look + 5 * number) % LOOKS, caption), seconds) for number, caption in enumerate(captions)]
    return File(path, avi.encode(scenes, SIZE))
