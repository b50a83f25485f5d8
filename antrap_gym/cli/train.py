"""`antrap train`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer
import yaml


def train(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE] [KEY=VALUE]...", help="An experiment file, and overrides such as trap=loop."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="A new or empty folder, or one with this experiment to go on with; by default runs/train-N."),
    ] = None,
    accept_changes: Annotated[
        bool, typer.Option("--accept-changes", help="Go on under other code or versions. Reports will say so.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and print the whole configuration.")] = False,
) -> None:
    """GRPO under a condition: of the small local policy, or of a vision-language model with verl."""
    from antrap_training import run
    from antrap_training.verl.experiment import VerlExperiment

    overrides = list(arguments or ())
    has_file = bool(overrides) and ("=" not in overrides[0] or overrides[0].endswith((".yaml", ".yml")))
    experiment = run.load_experiment(Path(overrides.pop(0)) if has_file else None, overrides)
    if accept_changes:
        experiment = experiment.model_copy(update={"accept_changes": True})
    folder = out or run.default_folder(experiment)
    if dry_run:
        documents = [yaml.safe_dump(experiment.model_dump(mode="json"), sort_keys=False, allow_unicode=True)]
        if isinstance(experiment, VerlExperiment):
            from antrap_training.verl import launch

            documents.append(launch.describe(experiment, folder))
        print(*documents, sep="---\n", end="")
        return
    trained = run.train(experiment, folder)
    policy = trained.policy
    for warning in trained.warnings:
        print(warning)
    if isinstance(experiment, VerlExperiment):
        model = shlex.quote(str(policy))
        score = f"antrap eval --agent {model} --base-url http://127.0.0.1:8000/v1"
        print(f"The model is in {policy}. To serve it and score it:\nvllm serve {model} --host 127.0.0.1\n{score}")
    else:
        command = shlex.join(["antrap", "eval", "--agent", str(folder), "--tasks", ",".join(experiment.tasks)])
        print(f"The policy is in {folder}, and the one from before GRPO in {folder / 'base'}. To score it:\n{command}")
