"""Screens that have nothing to do with the episode: from another app, or from a folder of images."""

from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

from antrap_gym.catalog.suites import find_task, unsolved_names
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Details
from antrap_gym.errors import ConfigError
from antrap_gym.observations import DEFAULT_SIZE, Frame, Size, View, rescale, scaled
from antrap_gym.sim.phone.phone import MIN_SCALE

APPS = "apps"
_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def images(folder: str) -> list[Path]:
    found = sorted(path for path in Path(folder).glob("*") if path.suffix.lower() in _SUFFIXES)
    if not found:
        raise ConfigError(f'{folder} is neither "{APPS}" nor a folder with {", ".join(_SUFFIXES)} images')
    return found


def choose(pool: str, stage: Stage, rng: Random) -> Details:
    if pool != APPS:
        return {"image": str(rng.choice(images(pool)))}
    own, names = set(stage.instance.apps), unsolved_names()
    other = next(name for name in rng.sample(names, len(names)) if own.isdisjoint(find_task(name).apps))
    return {"task": other, "seed": rng.randrange(2**31), "steps": rng.randint(1, 2)}


def _read(path: str, size: Size) -> Frame:
    try:
        with Image.open(path) as image:
            return np.array(image.convert("RGB").resize(size))
    except (OSError, Image.DecompressionBombError) as error:
        raise ConfigError(f"cannot read the image {path}: {error}") from error


def _resized(source: View, size: Size) -> Frame:
    return np.array(Image.fromarray(source.draw()).resize(size))


def view(details: Details, size: Size) -> View:
    """The screen that `choose` chose. An image has no elements."""
    if "image" in details:
        return View((), size, partial(_read, details["image"], size))
    share = min(size) / DEFAULT_SIZE[0]
    drawable = MIN_SCALE <= share < 1 and scaled(share)[0] in (size, size[::-1])
    env = AndroidEnv(details["task"], pixels=False, scale=share if drawable else 1)
    env.reset(seed=details["seed"])
    for _ in range(details["steps"]):
        env.step(env.solver_action())
    if size[0] > size[1]:
        env.stage.device.rotate()
    source = env.stage.device.capture()
    if source.size == size:
        return source
    elements = tuple(rescale(element, source.size, size) for element in source.elements)
    return View(elements, size, partial(_resized, source, size))
