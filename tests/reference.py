"""Prints docs/reference.md: `python -m tests.reference > docs/reference.md`."""

import importlib
import inspect
import json
from collections import defaultdict

import typer
from pydantic import BaseModel

from antrap_gym.catalog.suites import find_task, task_names
from antrap_gym.cli import application
from antrap_training.experiment import LocalExperiment
from antrap_training.sweep.config import SweepFile
from antrap_training.verl.experiment import VerlExperiment
from tests.test_public import MODULES, arguments


def entries(rows):
    rows = list(rows)
    assert not (bare := [name for name, meaning in rows if not meaning]), f"these need a docstring: {bare}"
    return "\n".join(f"- {name}: {' '.join(meaning.split())}" for name, meaning in rows)


def commands():
    yield "## Commands\n\nEach flag of `antrap eval` but `--dry-run` is also a key of its YAML files, with `_` for `-`."
    yield "A switch such as `--elements` is turned off by `--no-elements`."
    explained = {}
    for name, command in typer.main.get_command(application()).commands.items():
        rows, shared = [], {}
        for one in command.params:
            written = f"`{' '.join(one.opts) if one.opts[0][0] == '-' else one.name.upper()}`"
            if (first := explained.setdefault((written, one.help), name)) == name:
                rows.append([written, one.help])
            else:
                shared.setdefault(first, []).append(written)
        yield f"### antrap {name}\n\n{command.help}"
        yield from [entries(rows)] if rows else []
        yield from (f"As in `antrap {first}`: {', '.join(flags)}." for first, flags in shared.items())


def fields(model, prefix=""):
    """Each key's default and meaning. A subclass that changes only a default keeps its parent's words."""
    for name, field in model.model_fields.items():
        kinds = [field.annotation, *getattr(field.annotation, "__args__", ())]
        if inner := next((kind for kind in kinds if inspect.isclass(kind) and issubclass(kind, BaseModel)), None):
            yield from fields(inner, f"{prefix}{name}.")
            continue
        own = (getattr(kind, "model_fields", {}).get(name) for kind in model.__mro__)
        default = field.get_default(call_default_factory=True)
        shown = "" if field.is_required() or default in (None, (), {}) else json.dumps(default).replace('"', "")
        yield prefix + name, (shown, next((one.description for one in own if one and one.description), ""))


def keys():
    local, verl, sweep = (dict(fields(model)) for model in (LocalExperiment, VerlExperiment, SweepFile))
    both = {
        key: (default if default == verl[key][0] else f"{default}; verl: {verl[key][0]}", meaning)
        for key, (default, meaning) in local.items()
        if key in verl
    }
    yield "## Keys\n\nDefaults are in parentheses. `antrap train --dry-run` prints an experiment with all of them."
    for title, found in {
        "Both trainers": both,
        "The local trainer": {key: row for key, row in local.items() if key not in both},
        "verl": {key: row for key, row in verl.items() if key not in both},
        "Sweeps": sweep,
    }.items():
        yield f"### {title}"
        yield entries((f"`{key}`" + f" ({default})" * bool(default), told) for key, (default, told) in found.items())


def tasks():
    yield "## Tasks\n\n`antrap tasks` also prints each task's budget, difficulty, devices and goal."
    by_app = defaultdict(list)
    for task in map(find_task, task_names()):
        by_app[task.apps[0] if len(task.apps) == 1 and task.apps[0] != "any" else "Across apps"].append(task.name)
    yield entries((app, ", ".join(names)) for app, names in sorted(by_app.items()))


def names():
    yield "## Python names"
    for module in map(importlib.import_module, MODULES):
        rows = []
        for name in module.__all__:
            thing = getattr(module, name)
            told = (thing.__doc__ or "").partition("\n")[0] if callable(thing) else f"The store of {thing.app.name}."
            taken = ", ".join(arguments(thing)) if inspect.isfunction(thing) else ""
            rows.append([f"`{name}({taken})`" if taken else f"`{name}`", "" if told.startswith(f"{name}(") else told])
        yield f"### {module.__name__}\n\n{entries(rows)}"


def page():
    opening = (
        "# Reference\n\n`python -m tests.reference` writes this page from the code. `help()` tells more of a name."
    )
    return "\n\n".join([opening, *commands(), *keys(), *names(), *tasks()]) + "\n"


if __name__ == "__main__":
    print(page(), end="")
