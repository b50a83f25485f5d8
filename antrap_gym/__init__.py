"""Gymnasium environments in which Android agents meet runtime traps. Importing this registers their ids."""

from importlib import import_module
from typing import TYPE_CHECKING

from antrap_gym.env.registration import register as _register
from antrap_gym.errors import AnTrapError, ConfigError, DeviceError, ModelError
from antrap_gym.garbage import collection_paused as _collection_paused

if TYPE_CHECKING:
    from antrap_gym.actions import Action
    from antrap_gym.catalog.pool import DevicePool
    from antrap_gym.catalog.suites import task_names
    from antrap_gym.devices.adb.device import AdbDevice
    from antrap_gym.devices.device import Device
    from antrap_gym.env.android import AndroidEnv
    from antrap_gym.evaluation.api import evaluate
    from antrap_gym.observations import Element, Observation
    from antrap_gym.report.build import Report

__all__ = [
    "Action",
    "AdbDevice",
    "AnTrapError",
    "AndroidEnv",
    "ConfigError",
    "Device",
    "DeviceError",
    "DevicePool",
    "Element",
    "ModelError",
    "Observation",
    "Report",
    "evaluate",
    "task_names",
]

_MODULES = {
    "Action": "actions",
    "DevicePool": "catalog.pool",
    "task_names": "catalog.suites",
    "AdbDevice": "devices.adb.device",
    "Device": "devices.device",
    "AndroidEnv": "env.android",
    "evaluate": "evaluation.api",
    "Element": "observations",
    "Observation": "observations",
    "Report": "report.build",
}
"""Each name is imported at its first use, so that a program waits only for what it needs."""


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with _collection_paused():  # Imports leave no garbage, and looking for it would take a sixth of their time.
        return globals().setdefault(name, getattr(import_module(f"{__name__}.{_MODULES[name]}"), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


_register()
