"""What programs may rely on is listed in public.txt. `python -m tests.test_public` prints the present list."""

import importlib
import inspect
import tomllib
from pathlib import Path

import gymnasium as gym
import typer

from antrap_gym import adapters
from antrap_gym.adapters.discrete import ActionMenu
from antrap_gym.cli import application
from antrap_gym.devices.adb.device import AdbOptions
from antrap_training.folders import Trained
from antrap_wrappers import Stage

MODULES = [
    "antrap_gym",
    "antrap_gym.adapters",
    "antrap_gym.agents",
    "antrap_gym.agents.dialects",
    "antrap_gym.agents.judge",
    "antrap_gym.authoring",
    "antrap_gym.catalog.capabilities",
    "antrap_training",
    "antrap_training.local.policies",
    "antrap_wrappers",
]
KEYWORDS = {
    "antrap_gym.AdbDevice": AdbOptions,
    "antrap_gym.adapters.ArrayObservation": adapters.Encoding,
    "antrap_gym.adapters.DiscreteAction": ActionMenu,
    "antrap_gym.adapters.Split": adapters.SplitOptions,
}


def arguments(thing):
    if hasattr(thing, "Effect"):
        return thing.option_names()
    ours = getattr(thing, "__module__", "").startswith("antrap_")
    if not ours or not callable(thing) or (inspect.isclass(thing) and issubclass(thing, (Exception, dict, Stage))):
        return []
    if hasattr(thing, "__members__"):
        return list(thing.__members__)
    named = inspect.signature(thing).parameters.values()
    return [one.name for one in named if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]


def surface():
    found = {name: [] for name in gym.registry if name.startswith("AnTrap/")}
    for module in map(importlib.import_module, MODULES):
        found.update((f"{module.__name__}.{name}", arguments(getattr(module, name))) for name in module.__all__)
    for name, options in KEYWORDS.items():
        found[name] += options.model_fields
    found["antrap_training.train gives"] = arguments(Trained)
    # A saved policy's numbers stand for these, in this order: a new app or action must not join the default menu.
    for part in ("system", "apps", "gestures"):
        found[f"antrap_gym.adapters.DiscreteAction {part}"] = [n.replace(" ", "_") for n in getattr(ActionMenu(), part)]
    root = typer.main.get_command(application())
    for name, command in {"": root, **root.commands}.items():
        found[f"antrap {name}".strip()] = sorted(
            flag for one in command.params for flag in one.opts if flag.startswith("-")
        )
    return found


def test_the_public_names_arguments_and_flags_are_those_promised():
    lines = Path(__file__).with_name("public.txt").read_text(encoding="utf-8").splitlines()
    promised = {name: words.split() for name, _, words in (line.partition(":") for line in lines)}
    assert surface() == promised


def test_every_flag_has_its_help():
    commands = typer.main.get_command(application()).commands.values()
    assert [one.name for command in commands for one in command.params if not one.help] == []


def test_the_command_gives_the_version(antrap):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert antrap("--version").out == f"antrap-gym {project['version']}\n"


if __name__ == "__main__":
    for name, words in sorted(surface().items()):
        print(f"{name}:", *words)
