"""Load an experiment, and train it with either trainer."""

import inspect
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from antrap_gym.catalog import own_code
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.options import parse_yaml, read_yaml, with_prompt_files
from antrap_gym.runs import files
from antrap_training import folders
from antrap_training.experiment import Experiment, LocalExperiment
from antrap_training.folders import Trained
from antrap_training.verl.experiment import FREE, VerlExperiment

_EXPERIMENTS: dict[str, type[Experiment]] = {"local": LocalExperiment, "verl": VerlExperiment}


def put(values: dict[str, Any], name: str, value: object) -> None:
    """Set a dotted key, such as `grpo.iterations`."""
    # A file may nest verl's options or dot them. Kept whole and put last, this one wins over either.
    *sections, key = name.split(".", 1 if name.startswith("verl.") else -1)
    for section in sections:
        if not isinstance(values := values.setdefault(section, {}), dict):
            raise ConfigError(f"cannot set {name}: {section} is a value, not a section")
    values.pop(key, None)
    values.pop(f"{key}_file", None)  # A prompt takes the place of an earlier prompt_file.
    values[key] = value


def read_override(override: str) -> tuple[str, Any]:
    name, equals, text = override.partition("=")
    if not equals:
        raise ConfigError(f"write an override as key=value, not {short_repr(override)}")
    # A pattern of tasks may begin with *, which YAML would take for an alias.
    return name, text if text.startswith("*") else with_prompt_files(parse_yaml(text, name), Path(), name)


def parse_experiment(values: Mapping[str, Any], owner: str) -> Experiment:
    trainer = values.get("trainer", "local")
    if not isinstance(trainer, str) or trainer not in _EXPERIMENTS:
        raise unknown_name_error("trainer", trainer, _EXPERIMENTS)
    return _EXPERIMENTS[trainer].parse(values, owner)


def check_functions(experiment: Experiment) -> None:
    """Import the user's reward and advantage. Parsing does not, since a report must open without them."""
    for name, arguments in ((experiment.reward, ["trajectory"]), (experiment.grpo.advantage, ["group", "rewards"])):
        if own_code.is_name(name):
            try:
                inspect.signature(own_code.load(name)).bind(*arguments)
            except TypeError:
                raise ConfigError(f"{name} must be a function of ({', '.join(arguments)})") from None


def load_experiment(path: Path | str | None, overrides: Sequence[str] = ()) -> Experiment:
    """Read a file, if there is one, and apply overrides such as `trap=loop` or `grpo.iterations=20`."""
    values = read_yaml(Path(path)) if path else {}
    for override in overrides:
        put(values, *read_override(override))
    check_functions(experiment := parse_experiment(values, str(path or "experiment")))
    return experiment


def default_folder(experiment: Experiment) -> Path:
    """The folder runs/train-N in which this experiment was interrupted, or else a new one."""
    free: Sequence[str] = FREE
    if isinstance(experiment, LocalExperiment):
        free = ["policy.*", "imitation.*"] if experiment.init else []  # The checkpoint decides them.
    return files.fresh_folder("train", lambda f: not folders.is_finished(f) and folders.holds(f, experiment, free))


def train(experiment: Experiment, folder: Path | str) -> Trained:
    """Train into `folder`. If that holds the same experiment, resume it, or return at once if it is finished."""
    # The trainers are imported only now, since torch takes seconds and may not be installed.
    if isinstance(experiment, VerlExperiment):
        from antrap_training.verl import launch

        return launch.train(experiment, Path(folder))
    from antrap_training.local import trainer

    assert isinstance(experiment, LocalExperiment)
    return trainer.train(experiment, Path(folder))
