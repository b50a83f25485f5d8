"""The same task in another form: its goal in other words, or its screens dark, on a tablet or restyled."""

from collections.abc import Sequence
from typing import cast

from antrap_gym.catalog.suites import unsolved_names
from antrap_gym.catalog.wordings import WORDINGS, reword, worded_tasks
from antrap_gym.devices.device import TABLET_DENSITY, TABLET_SIZE, Device, Display
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.observations import Size, scaled
from antrap_gym.seeding import generator
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.sim.tasks.task import PHONE
from antrap_gym.ui.skin import Skin

DARK, TABLET, RESTYLED = SCREENS = ("dark", "tablet", "restyled")
VARIANTS = (*WORDINGS, *SCREENS)
STABILITY_VARIANTS = (*WORDINGS, DARK, TABLET)
"""VenusBench-Mobile's four, over which the stability pass rate is defined."""


def check_variant(variant: object, device: object) -> None:
    if variant is not None and variant not in VARIANTS:
        raise unknown_name_error("variant", variant, VARIANTS)
    if variant == RESTYLED and device != PHONE and not isinstance(device, Phone):
        raise ConfigError(f"the variant {variant} needs the built-in phone")
    if variant in SCREENS and not isinstance(device, str | Display):
        raise ConfigError(f"the variant {variant} needs the built-in phone or an adb device")


def check_task(variant: str | None, name: str) -> None:
    if variant in WORDINGS and name not in worded_tasks():
        raise ConfigError(
            f"the variant {variant} needs a task that has other wordings, and {short_repr(name)} has none"
        )


def task_pool(variant: str | None) -> Sequence[str]:
    """The tasks that a reset draws from if none is named."""
    return sorted({*unsolved_names()} & {*worded_tasks()}) if variant in WORDINGS else unsolved_names()


def set_screen(device: Device, variant: str | None, task_name: str, seed: int, scale: float) -> None:
    """Replace the device's last variant of the screen with this one, or with none."""
    if variant == RESTYLED:
        cast(Phone, device).restyle(Skin.draw(generator("skin", task_name, seed)))
    elif isinstance(device, Display):
        device.set_display(dark=variant == DARK, tablet=variant == TABLET, scale=scale)


def shown_goal(variant: str | None, task_name: str, goal: str) -> str:
    return reword(task_name, goal, variant) if variant in WORDINGS else goal


def screen(variant: str | None, scale: float = 1) -> tuple[Size, float]:
    """The built-in phone's size and density."""
    return scaled(scale, TABLET_SIZE, TABLET_DENSITY) if variant == TABLET else scaled(scale)
