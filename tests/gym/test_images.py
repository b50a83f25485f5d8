"""Fast resizing and encoding give what Pillow would."""

import io
import zlib

import numpy as np
import pytest
from PIL import Image

from antrap_gym import Action, AndroidEnv, images


@pytest.fixture(scope="module")
def screens():
    env = AndroidEnv("SystemWifiTurnOn")
    home, settings = env.reset(seed=1)[0], env.step(Action("open_app", app_name="Settings"))[0]
    noise = np.random.default_rng(0).integers(0, 2, (2400, 1080, 3), np.uint8) * 255
    return home["screenshot"], settings["screenshot"], noise, settings["screenshot"].transpose(1, 0, 2)


def distance_from_pillow(screen, size):
    theirs = np.asarray(Image.fromarray(screen).resize(size, Image.Resampling.BICUBIC), np.int16)
    sent = np.asarray(Image.open(io.BytesIO(images.png(screen, size))))
    assert np.array_equal(sent, images.resized(screen, size))
    return np.abs(theirs - sent).max()


@pytest.mark.parametrize("size", [(756, 1680), (736, 1664), (1088, 2400), (1092, 2408), (1080, 2401), (32, 64)])
def test_resizing_is_within_two_levels_of_pillows(screens, size):
    assert max(distance_from_pillow(one, size if len(one) == 2400 else size[::-1]) for one in screens) <= 2


def test_a_cached_band_never_hides_a_change(screens):
    screen = screens[1].copy()
    for row in range(132, 143):  # Around a band's edge, at row 137.
        screen[row, row * 5 : row * 5 + 4] = 0
        assert distance_from_pillow(screen, (756, 1680)) <= 2


@pytest.mark.parametrize("alpha", [False, True])
@pytest.mark.parametrize("flat", [1, 40], ids=["a photograph", "a screen"])
def test_a_png_is_valid_and_lossless(alpha, flat):
    pixels = np.random.default_rng(1).integers(0, 256, (37, 53, 3), np.uint8).repeat(flat, axis=1)[::-1]
    Image.open(io.BytesIO(file := images.png(pixels, alpha=alpha))).verify()
    assert np.array_equal(Image.open(io.BytesIO(file)), Image.fromarray(pixels).convert("RGBA" if alpha else "RGB"))


def test_the_bands_of_a_png_are_one_stream_with_the_right_sum(screens):
    file = images.png(screens[1], (736, 1664))
    assert len(zlib.decompress(file[file.index(b"IDAT") + 4 : -16])) == 1664 * (1 + 3 * 736)


def test_without_the_resizer_pillow_resizes(screens, monkeypatch):
    monkeypatch.setattr(images, "_HAS_RESIZER", False)
    assert distance_from_pillow(screens[1], (736, 1664)) == 0


@pytest.mark.parametrize("factor", [1, 2, 7])
def test_reducing_in_bands_equals_reducing_the_whole(screens, factor):
    assert np.array_equal(images.reduced(screens[0], factor), Image.fromarray(screens[0]).reduce(factor))
