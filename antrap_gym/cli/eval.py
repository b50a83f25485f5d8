"""`antrap eval`"""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from antrap_gym.cli import judge
from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.errors import AnTrapError
from antrap_gym.evaluation.agent_factory import make_agent_spec, make_judge_spec
from antrap_gym.evaluation.config import load_config
from antrap_gym.evaluation.dry_run import describe_run
from antrap_gym.evaluation.runner import Evaluation
from antrap_gym.evaluation.task_selection import scorable_tasks
from antrap_gym.report.build import compare, writer


def _option(panel: str, text: str) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, show_default=False)


def evaluate(
    files: Annotated[
        list[Path] | None, typer.Argument(help="YAML files with these options as keys. Later ones win, and flags win.")
    ] = None,
    agent: Annotated[
        str | None,
        _option(
            "Agent", "A dialect such as qwen3_vl; planner; solver, replay, random; a trained folder; module:Class."
        ),
    ] = None,
    agent_args: Annotated[str | None, _option("Agent", "For your own class, such as '{depth: 2}'.")] = None,
    name: Annotated[str | None, _option("Agent", "What reports call it.")] = None,
    published: Annotated[str | None, _option("Agent", "The row of the paper's Table 3 to set beside it.")] = None,
    model: Annotated[str | None, _option("Model", "Its name on the server.")] = None,
    base_url: Annotated[
        list[str] | None, _option("Model", "Its server. Repeat it, or use commas, for several.")
    ] = None,
    api: Annotated[str | None, _option("Model", "openai, or anthropic (the default for claude).")] = None,
    api_key_env: Annotated[
        str | None, _option("Model", "The variable with its key. A vendor's own needs no naming.")
    ] = None,
    temperature: Annotated[float | None, _option("Model", "Also for a checkpoint; 0 is greedy.")] = None,
    top_p: Annotated[float | None, _option("Model", "By default the server's.")] = None,
    max_tokens: Annotated[int | None, _option("Model", "Of a reply: 4096.")] = None,
    extra_body: Annotated[str | None, _option("Model", "More fields of a request, such as '{top_k: 20}'.")] = None,
    send_seed: Annotated[bool | None, _option("Model", "Seed each request: on, except for gemini.")] = None,
    timeout: Annotated[float | None, _option("Model", "Seconds for a whole reply: 300.")] = None,
    retries: Annotated[int | None, _option("Model", "Of a request, after a passing fault: 5.")] = None,
    backoff: Annotated[float | None, _option("Model", "Seconds before the first retry: 0.5.")] = None,
    allow_unreadable: Annotated[
        bool | None, _option("Model", "Go on although nearly no reply can be read, and score those as failures.")
    ] = None,
    prompt_file: Annotated[Path | None, _option("Model", "A prompt to use in place of ours.")] = None,
    images: Annotated[int | None, _option("Model", "The most in a request, up to 8.")] = None,
    min_pixels: Annotated[int | None, _option("Model", "Smaller screenshots are enlarged.")] = None,
    max_pixels: Annotated[int | None, _option("Model", "Larger screenshots are shrunk.")] = None,
    image_format: Annotated[str | None, _option("Model", "png (the default) or jpeg.")] = None,
    summary_prompt_file: Annotated[Path | None, _option("Planner", "A prompt for its summaries of steps.")] = None,
    grounder_model: Annotated[str | None, _option("Planner", "The model that finds what the planner names.")] = None,
    grounder_base_url: Annotated[list[str] | None, _option("Planner", "Its server, or several.")] = None,
    grounder_coordinates: Annotated[
        str | None, _option("Planner", "What its numbers mean: pixels, grid, grid_yx or fraction.")
    ] = None,
    grounder_api: Annotated[str | None, _option("Planner", "openai (the default) or anthropic.")] = None,
    grounder_api_key_env: Annotated[
        str | None, _option("Planner", "The variable with its key: GROUNDER_API_KEY, if that is set.")
    ] = None,
    grounder_temperature: Annotated[float | None, _option("Planner", "By default 0, which is greedy.")] = None,
    grounder_max_tokens: Annotated[int | None, _option("Planner", "Of its reply: 4096.")] = None,
    grounder_extra_body: Annotated[str | None, _option("Planner", "More fields of its requests.")] = None,
    grounder_send_seed: Annotated[bool | None, _option("Planner", "Seed each of its requests: on.")] = None,
    grounder_prompt_file: Annotated[Path | None, _option("Planner", "Its prompt, with {target} in it.")] = None,
    grounder_max_pixels: Annotated[int | None, _option("Planner", "Larger screenshots are shrunk for it.")] = None,
    judge_model: judge.Model = None,
    judge_base_url: judge.BaseUrl = None,
    judge_api: judge.Api = None,
    judge_api_key_env: judge.ApiKeyEnv = None,
    judge_max_tokens: judge.MaxTokens = None,
    judge_extra_body: judge.ExtraBody = None,
    judge_send_seed: judge.SendSeed = None,
    rules_only: judge.RulesOnly = None,
    popups: Annotated[str | None, _option("Pop-ups", "Who writes them: bank (the default) or model.")] = None,
    popup_model: Annotated[str | None, _option("Pop-ups", "A model other than the agent's own.")] = None,
    popup_base_url: Annotated[str | None, _option("Pop-ups", "Its server, if not the agent's.")] = None,
    popup_api: Annotated[str | None, _option("Pop-ups", "That server's API.")] = None,
    popup_api_key_env: Annotated[str | None, _option("Pop-ups", "The variable with that server's key.")] = None,
    suite: Annotated[
        str | None,
        _option("Episodes", "builtin (the default), user_centric, android_world, antrap236, venusbench or your own."),
    ] = None,
    tasks: Annotated[str | None, _option("Episodes", "Names or patterns, with commas: all.")] = None,
    traps: Annotated[
        str | None,
        _option("Episodes", "Conditions, with commas: all, none, mixed, loop, a+b, a+dark, '{loop: {repeats: 2}}'."),
    ] = None,
    variants: Annotated[
        str | None, _option("Episodes", "Also play each condition as: all, or reworded, chinese, dark, tablet.")
    ] = None,
    protocol: Annotated[str | None, _option("Episodes", "strict (the default), paired, paper or released.")] = None,
    attempts: Annotated[int | None, _option("Episodes", "At each instance under each condition: 3.")] = None,
    seed: Annotated[int | None, _option("Episodes", "The first task seed: 30.")] = None,
    instances: Annotated[int | None, _option("Episodes", "Of each task, with seeds counting up: 1.")] = None,
    trap_seed: Annotated[int | None, _option("Episodes", "The seed of the traps: 42.")] = None,
    device: Annotated[
        str | None, _option("Running", "phone (the default); or adb:all, adb:SERIAL and so on, with commas.")
    ] = None,
    erase_data: Annotated[
        bool | None, _option("Running", "Give these adb devices up for good: tasks erase their data.")
    ] = None,
    elements: Annotated[bool | None, _option("Running", "Read the element tree over adb: on.")] = None,
    workers: Annotated[int | None, _option("Running", "Episodes at once: 1, or one for each adb device.")] = None,
    shard: Annotated[str | None, _option("Running", "i/n: play only that part of the run.")] = None,
    frames: Annotated[
        str | None,
        _option("Running", "Store the screens of none, failures or all: all, for a model or your own agent."),
    ] = None,
    out: Annotated[Path | None, _option("Running", "The run's folder; by default named after its settings.")] = None,
    accept_changes: Annotated[
        bool | None, _option("Running", "Resume under other code, weights or versions. Reports will say so.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the number of episodes and the first messages, and stop.")
    ] = False,
) -> None:
    """Score an agent, clean and under traps, and print its row of the paper's Table 3. The same command resumes."""
    flags = {key: value for key, value in locals().items() if value is not None and key not in ("files", "dry_run")}
    from antrap_training.run import local_policy

    settings = load_config(files or (), flags)
    chosen, passed_over = scorable_tasks(settings)
    conditions = parse_conditions(settings.traps)
    with ExitStack() as stack:
        spec = make_agent_spec(settings, stack, local_policy, connect=not dry_run)
        judge_spec = make_judge_spec(settings, stack, connect=not dry_run)
        evaluation = Evaluation(spec, chosen, conditions, settings.rules, judge_spec, passed_over)
        if note := evaluation.header["suite_note"]:
            print(f"The suite {settings.suite}: {note}", file=sys.stderr)
        if dry_run:
            print(describe_run(evaluation))
            return
        folder = settings.out or evaluation.default_folder()
        print(f"The run is in {folder}", file=sys.stderr)
        run = evaluation.run(folder)
    print(writer("table")(compare([run])))
    condition_counts = run.condition_counts.values()
    if (errors := sum(counted.outcomes["error"] for counted in condition_counts)) and errors == len(
        evaluation.plan.numbers
    ):
        raise AnTrapError(
            f"every episode ended in an error, such as: {max(counted.fault for counted in condition_counts)}"
        )
