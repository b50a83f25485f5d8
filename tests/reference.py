"""Prints docs/reference.md: `python -m tests.reference > docs/reference.md`."""

import importlib
import inspect

import typer
from pydantic import BaseModel

from antrap_gym.cli import application
from antrap_training.experiment import LocalExperiment
from antrap_training.sweep.config import SweepFile
from antrap_training.verl.experiment import VerlExperiment
from tests.test_public import MODULES, arguments

KEYS = {
    "A local experiment": (LocalExperiment, "training.md#experiments"),
    "A verl experiment": (VerlExperiment, "verl.md#keys"),
    "A sweep": (SweepFile, "sweeps.md#the-file"),
}


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join("| " + " | ".join(" ".join(c.split()).replace("|", "\\|") for c in row) + " |" for row in lines)


def commands():
    yield "## Commands\n\nEach flag of `antrap eval` is also a key of its YAML files, with `_` for `-`."
    explained = {}
    for name, command in typer.main.get_command(application()).commands.items():
        rows, shared = [], {}
        for one in command.params:
            written = f"`{' '.join(one.opts + one.secondary_opts) if one.opts[0][0] == '-' else one.name.upper()}`"
            if (first := explained.setdefault((written, one.help), name)) == name:
                rows.append([written, one.help])
            else:
                shared.setdefault(first, []).append(written)
        yield f"### antrap {name}\n\n{command.help}"
        yield from [table(["Argument", "Meaning"], rows)] if rows else []
        yield from (f"As in `antrap {first}`: {', '.join(flags)}." for first, flags in shared.items())


def key_names(model, prefix=""):
    for name, field in model.model_fields.items():
        kinds = [field.annotation, *getattr(field.annotation, "__args__", ())]
        inner = next((kind for kind in kinds if inspect.isclass(kind) and issubclass(kind, BaseModel)), None)
        yield from key_names(inner, f"{prefix}{name}.") if inner else [f"`{prefix}{name}`"]


def keys():
    yield "## Keys of configuration files\n\n`antrap train --dry-run` prints an experiment with all its defaults."
    for title, (model, page) in KEYS.items():
        yield f"[{title}]({page}) has {', '.join(key_names(model))}."


def names():
    yield "## Python names"
    for module in map(importlib.import_module, MODULES):
        rows = []
        for name in module.__all__:
            thing = getattr(module, name)
            is_ours = callable(thing) and getattr(thing, "__module__", "").startswith("antrap_")
            told = (thing.__doc__ or "").partition("\n")[0] if is_ours else ""
            taken = ", ".join(arguments(thing)) if inspect.isfunction(thing) else ""
            rows.append([f"`{name}({taken})`" if taken else f"`{name}`", "" if told.startswith(f"{name}(") else told])
        yield f"### {module.__name__}\n\n{table(['Name', 'What it is'], rows)}"


def page():
    opening = (
        "# Reference\n\n`python -m tests.reference` writes this page from the code. `help()` tells more of a name."
    )
    return "\n\n".join([opening, *commands(), *keys(), *names()]) + "\n"


if __name__ == "__main__":
    print(page(), end="")
