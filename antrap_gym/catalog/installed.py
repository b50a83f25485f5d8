"""The built-in phone's apps and tasks. Every folder of `antrap_gym.sim.apps` is an app."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from antrap_gym.sim import apps
from antrap_gym.sim.phone.app import App
from antrap_gym.sim.suites import cross_app, user_centric
from antrap_gym.sim.tasks.store import Store
from antrap_gym.sim.tasks.task import BuiltinTask


def _modules(package: ModuleType, suffix: str = "") -> list[ModuleType]:
    names = sorted(module.name for module in iter_modules(package.__path__) if module.ispkg or not suffix)
    return [import_module(f"{package.__name__}.{name}{suffix}") for name in names]


APPS: tuple[App, ...] = tuple(module.APP for module in _modules(apps, ".screens"))
TASKS: tuple[BuiltinTask, ...] = tuple(
    task for module in (*_modules(apps, ".tasks"), *_modules(cross_app)) for task in module.TASKS
)
STORES: tuple[Store[Any], ...] = tuple(
    value
    for module in _modules(apps, ".skills")
    for value in vars(module).values()
    if isinstance(value, Store) and value.watched
)
"""The stores checked for side effects."""


@cache
def categories() -> dict[str, tuple[BuiltinTask, ...]]:
    """The tasks of the suite `user_centric`."""
    modules = (module for module in _modules(user_centric) if hasattr(module, "TASKS"))
    return {module.__name__.rpartition(".")[2]: tuple(module.TASKS) for module in modules}
