"""Gymnasium environments in which Android agents meet runtime traps. Importing this registers their ids."""

from antrap_gym.actions import Action
from antrap_gym.catalog.pool import DevicePool
from antrap_gym.catalog.suites import task_names
from antrap_gym.devices.adb.device import AdbDevice
from antrap_gym.devices.device import Device
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.registration import register as _register
from antrap_gym.errors import AnTrapError, ConfigError, DeviceError, ModelError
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

_register()
