"""The same task in another form: its goal in other words, or its screens in the dark or on a tablet."""

from collections.abc import Sequence

from antrap_gym.catalog.suites import unsolved_names
from antrap_gym.catalog.wordings import WORDINGS, reword, worded_tasks
from antrap_gym.devices.device import TABLET_DENSITY, TABLET_SIZE, Display
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.observations import Size, scaled

DARK, TABLET = SCREENS = ("dark", "tablet")
VARIANTS = (*WORDINGS, *SCREENS)


def check_variant(variant: object, device: object) -> None:
    if variant is not None and variant not in VARIANTS:
        raise unknown_name_error("variant", variant, VARIANTS)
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


def shown_goal(variant: str | None, task_name: str, goal: str) -> str:
    return reword(task_name, goal, variant) if variant in WORDINGS else goal


def screen(variant: str | None, scale: float = 1) -> tuple[Size, float]:
    """The built-in phone's size and density."""
    return scaled(scale, TABLET_SIZE, TABLET_DENSITY) if variant == TABLET else scaled(scale)
