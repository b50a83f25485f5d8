"""`antrap play`"""

import logging
import sys
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from random import SystemRandom
from typing import Annotated

import typer

from antrap_gym.cli import judge
from antrap_gym.cli.view import Port
from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.env.protocols import is_retried
from antrap_gym.errors import ConfigError
from antrap_gym.evaluation.agent_factory import make_judge_spec
from antrap_gym.evaluation.attempt import AttemptRunner
from antrap_gym.evaluation.config import EvalConfig
from antrap_gym.evaluation.runner import Evaluation
from antrap_gym.evaluation.task_selection import scorable_tasks
from antrap_gym.runs.verdicts import awaits_verdict
from antrap_gym.viewer.listing import MAX_EPISODES


def play(
    tasks: Annotated[str, typer.Option(help="Names or patterns, with commas.")] = "all",
    traps: Annotated[str, typer.Option(help="Conditions, as for eval. The player is not told which is which.")] = "all",
    episodes: Annotated[int | None, typer.Option(min=1, help="End this sitting after so many.")] = None,
    name: Annotated[str, typer.Option(help="What reports call the player.")] = "human",
    suite: Annotated[str | None, typer.Option(help="builtin (the default), or any that eval takes.")] = None,
    attempts: Annotated[int, typer.Option(help="At each instance under each condition.")] = 1,
    protocol: Annotated[str | None, typer.Option(help="strict (the default) or paired.")] = None,
    seed: Annotated[int | None, typer.Option(help="The first task seed: 30.")] = None,
    instances: Annotated[int | None, typer.Option(help="Of each task, with seeds counting up: 1.")] = None,
    trap_seed: Annotated[int | None, typer.Option(help="The seed of the traps: 42.")] = None,
    device: Annotated[str | None, typer.Option(help="phone (the default), or adb:SERIAL and so on.")] = None,
    erase_data: Annotated[
        bool | None, typer.Option(help="Give these adb devices up for good: tasks erase their data.")
    ] = None,
    elements: Annotated[bool | None, typer.Option(help="Read the element tree over adb, for the traps: on.")] = None,
    shard: Annotated[str | None, typer.Option(help="i/n: play only that part of the run.")] = None,
    frames: Annotated[str | None, typer.Option(help="Store the screens of none, failures or all: all.")] = None,
    out: Annotated[Path | None, typer.Option(help="The run's folder; by default named after its settings.")] = None,
    accept_changes: Annotated[
        bool | None, typer.Option(help="Resume under another version. Reports will say so.")
    ] = None,
    judge_model: judge.Model = None,
    judge_base_url: judge.BaseUrl = None,
    judge_api: judge.Api = None,
    judge_api_key_env: judge.ApiKeyEnv = None,
    judge_max_tokens: judge.MaxTokens = None,
    judge_extra_body: judge.ExtraBody = None,
    judge_send_seed: judge.SendSeed = None,
    rules_only: judge.RulesOnly = None,
    port: Port = None,
) -> None:
    """Do tasks yourself in the browser, with traps unannounced, into an ordinary run. The same command resumes."""
    flags = {key: value for key, value in locals().items() if value is not None and key not in ("episodes", "port")}
    from antrap_gym.viewer.play import HumanSession, play_app, play_order
    from antrap_gym.viewer.server import serving

    settings, session = EvalConfig.parse(flags, "play"), HumanSession()
    if is_retried(settings.protocol):
        raise ConfigError(f"{settings.protocol} plays an attempt again until a trap fires, which would give it away")
    (chosen, passed_over), conditions = scorable_tasks(settings), parse_conditions(traps)
    judge_spec = make_judge_spec(settings, clients := ExitStack(), connect=True)
    evaluation = Evaluation(session.agent(name), chosen, conditions, settings.rules, judge_spec, passed_over)
    if (total := evaluation.plan.total) > MAX_EPISODES:
        raise ConfigError(f"that is {total:,} episodes; a run that is played by hand holds at most {MAX_EPISODES:,}")
    folder = out or evaluation.default_folder()
    log, done, errors = logging.getLogger(AttemptRunner.__module__), 0, 0
    with (
        clients,
        serving(play_app(session), port, usual=8471) as address,
        evaluation.opened(folder) as (store, play_one, _),
    ):
        planned, log.disabled = min(episodes or store.missing, store.missing), True  # Its warnings name the condition.
        if planned:
            print(f"Open {address}", flush=True)
        try:
            with suppress(KeyboardInterrupt):
                for number, attempt in enumerate(islice(play_order(store.pending(), SystemRandom()), planned), 1):
                    session.place = number, planned
                    played = play_one(attempt)
                    store.add(played.line, played.turns, played.frames, played.pictures)
                    kept = awaits_verdict(played.line)
                    if played.fault:
                        # A judge's fault may quote its answer, and so what the right reply is.
                        fault = "The judge failed. The episode is kept, and the same command asks again."
                        told = fault if kept else f"The device failed: {played.line['faults'][-1]}"
                        print(told, file=sys.stderr)
                    done, errors = done + (kept or not played.fault), errors + bool(played.fault)
                session.finish()
        finally:
            log.disabled = False
    left = (
        f"{store.missing - done:,} are left, and the same command goes on" if store.missing > done else "none is left"
    )
    failed = f", and {errors} ended in an error" * bool(errors)
    print(f"{done} episodes were played{failed}; {left}. For the scores: antrap report {folder}")
