"""`antrap demos`"""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from antrap_gym.agents.messages import PAPERS_MIN_PIXELS, PAPERS_PIXELS
from antrap_gym.errors import ConfigError
from antrap_gym.options import read_prompt
from antrap_gym.runs import files
from antrap_gym.runs.identity import change_notes, identities


def _option(panel: str, text: str) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, show_default=False)


def _share_or_names(text: str | None) -> float | str | None:
    return float(text) if text and text.strip().replace(".", "", 1).isdecimal() else text


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "none"


def demos(
    dialect: Annotated[
        str | None, _option("Prompts", "The model's prompt format, such as qwen3_vl or ui_tars.")
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", help="An evaluation, whose successes are kept.", rich_help_panel="Episodes"),
    ] = None,
    correct: Annotated[
        bool | None, _option("Episodes", "With --from: the solver takes over where a failed episode went wrong.")
    ] = None,
    prompt_file: Annotated[Path | None, _option("Prompts", "A prompt to use in place of ours.")] = None,
    images: Annotated[int | None, _option("Prompts", "The most in a request, up to 8.")] = None,
    min_pixels: Annotated[
        int | None, _option("Prompts", f"Smaller screenshots are enlarged: {PAPERS_MIN_PIXELS}.")
    ] = None,
    max_pixels: Annotated[int | None, _option("Prompts", f"Larger screenshots are shrunk: {PAPERS_PIXELS}.")] = None,
    image_format: Annotated[str | None, _option("Prompts", "png (the default) or jpeg.")] = None,
    traps: Annotated[
        str | None, _option("Episodes", "Conditions, with commas: mixed (the default), all, none, loop, a+b.")
    ] = None,
    texts: Annotated[str | None, _option("Episodes", "The pop-ups' texts: all (the default), train or test.")] = None,
    protocol: Annotated[str | None, _option("Episodes", "strict (the default), paired, paper or released.")] = None,
    suite: Annotated[
        str | None, _option("Episodes", "builtin (the default), generated or your own; or several.")
    ] = None,
    tasks: Annotated[str | None, _option("Episodes", "Names or patterns, with commas: all.")] = None,
    held_out_tasks: Annotated[
        str | None, _option("Episodes", "Those never to demonstrate: names, patterns, or a share such as 0.2.")
    ] = None,
    held_out_apps: Annotated[str | None, _option("Episodes", "Apps never to demonstrate, with commas.")] = None,
    generated_apps: Annotated[int | None, _option("Episodes", "Generated apps to use: one for each instance.")] = None,
    held_out_subjects: Annotated[str | None, _option("Episodes", "Subjects that no generated app may have.")] = None,
    pool_size: Annotated[int | None, _option("Episodes", "Instances, each played under each condition: 600.")] = None,
    held_out: Annotated[int | None, _option("Episodes", "Test seeds of each task that the pool avoids: 100.")] = None,
    seed: Annotated[int | None, _option("Episodes", "Of the pool and the traps: 0.")] = None,
    workers: Annotated[int | None, _option("Running", "Episodes at once: 1. It does not change the result.")] = None,
    out: Annotated[
        Path | None, _option("Running", "A new or empty folder, or one to go on with: runs/demos-N.")
    ] = None,
    accept_changes: Annotated[
        bool | None, _option("Running", "Go on under other code or versions. demos.json will say so.")
    ] = None,
) -> None:
    """Record the solver's recoveries from traps, or a model's own successes, as data for fine-tuning."""
    from antrap_training.demos.config import DemoConfig
    from antrap_training.demos.from_run import RunDemos
    from antrap_training.demos.writing import DemoSource, is_cut_off, write_demos

    prompt = read_prompt(prompt_file) if prompt_file else None
    sizes = {"min_pixels": min_pixels, "max_pixels": max_pixels}
    prompting = _given(dialect=dialect, prompt=prompt, images=images, image_format=image_format, **sizes)
    episodes = _given(traps=traps, texts=texts, protocol=protocol, suite=suite, tasks=tasks, seed=seed)
    pool = _given(held_out_tasks=_share_or_names(held_out_tasks), pool_size=pool_size, held_out=held_out)
    generated = _given(apps=generated_apps, held_out_subjects=held_out_subjects)
    episodes |= pool | _given(held_out_apps=held_out_apps, generated=generated or None)
    demo_config: DemoSource
    if source and episodes:
        raise ConfigError(f"--from takes the run's own episodes, so it takes no {min(episodes).replace('_', '-')}")
    if source:
        demo_config = RunDemos.of(source, prompting, **_given(correct=correct, workers=workers))
    elif correct or not dialect:
        raise ConfigError("--correct needs --from" if correct else "give --dialect, or --from with a model's run")
    else:
        prompting = {"min_pixels": PAPERS_MIN_PIXELS, "max_pixels": PAPERS_PIXELS} | prompting
        demo_config = DemoConfig.parse({"prompting": prompting, **episodes, **_given(workers=workers)}, "")
    folder = out or files.fresh_folder("demos", lambda folder: is_cut_off(demo_config, folder))
    header = write_demos(demo_config, folder, accept=bool(accept_changes))
    for warning in change_notes(identities(header)):
        print(warning)
    if isinstance(demo_config, RunDemos):
        print(f"Left out of {source}: {_listed(demo_config.left_out)}")
    for name, count in header["counts"].items():
        kinds = f"{count['trapped']} met a trap" + (f", {count['corrected']} corrected" if "corrected" in count else "")
        print(
            f"{name}: kept {count['kept']} episodes ({kinds}) with {count['targets']} targets;"
            f" history only: {_listed(count['history_only'])}; dropped: {_listed(count['dropped'])}"
        )
    key = shlex.quote(f"imitation.demos={folder}")
    print(f"The demonstrations are in {folder}. To imitate them before GRPO, give antrap train: {key}")
