"""`antrap play`"""

import logging
import sys
from contextlib import ExitStack, suppress
from itertools import islice
from random import SystemRandom
from typing import Annotated, Any

import typer

from antrap_gym.cli.flags import JUDGE, with_flags
from antrap_gym.cli.view import Port
from antrap_gym.env.protocols import is_retried
from antrap_gym.errors import ConfigError
from antrap_gym.evaluation.api import prepared
from antrap_gym.evaluation.attempt import AttemptRunner
from antrap_gym.evaluation.config import EvalConfig
from antrap_gym.runs.verdicts import awaits_verdict
from antrap_gym.viewer.listing import MAX_EPISODES

_FLAGS = ("suite", "tasks", "seed", "instances", "trap_seed", "device", "erase_data", "elements", "shard", "frames")


@with_flags([*_FLAGS, "out", "accept_changes", *JUDGE, "rules_only"])
def play(
    traps: Annotated[str, typer.Option(help="Conditions, as for eval. The player is not told which is which.")] = "all",
    episodes: Annotated[int | None, typer.Option(min=1, help="Stop after this many episodes.")] = None,
    name: Annotated[str, typer.Option(help="What reports call the player.")] = "human",
    attempts: Annotated[int, typer.Option(help="At each instance under each condition.")] = 1,
    protocol: Annotated[str, typer.Option(help="strict or paired.")] = "strict",
    port: Port = None,
    **flags: Any,
) -> None:
    """Do tasks yourself in the browser, with traps unannounced, into an ordinary run. The same command resumes."""
    from antrap_gym.viewer.play import HumanSession, play_app, play_order
    from antrap_gym.viewer.server import serving

    flags |= {"traps": traps, "name": name, "attempts": attempts, "protocol": protocol}
    config = EvalConfig.parse(flags, "play")
    if is_retried(config.protocol):
        raise ConfigError(f"{config.protocol} plays an attempt again until a trap fires, which would give it away")
    session, log, done, errors = HumanSession(), logging.getLogger(AttemptRunner.__module__), 0, 0
    with ExitStack() as stack:
        evaluation = stack.enter_context(prepared(config, session.agent(name)))
        if (total := evaluation.grid.total) > MAX_EPISODES:
            raise ConfigError(
                f"that is {total:,} episodes; a run that is played by hand holds at most {MAX_EPISODES:,}"
            )
        folder = config.out or evaluation.default_folder()
        address = stack.enter_context(serving(play_app(session), port, usual=8471))
        writer, play_one, _ = stack.enter_context(evaluation.opened(folder))
        planned = min(episodes or writer.missing, writer.missing)
        session.is_resumed = writer.missing < len(evaluation.grid.numbers)
        log.disabled = True  # Its warnings name the condition.
        if planned:
            print(f"Open {address}", flush=True)
        try:
            with suppress(KeyboardInterrupt):
                for number, attempt in enumerate(islice(play_order(writer.pending(), SystemRandom()), planned), 1):
                    session.place = number, planned
                    played = play_one(attempt)
                    writer.add(played.line, played.turns, played.frames, played.pictures)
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
    left = writer.missing - done
    rest = f"{left:,} are left, and the same command goes on" if left > 0 else "none is left"
    failed = f", and {errors} ended in an error" if errors else ""
    print(f"{done} episodes were played{failed}; {rest}. For the scores: antrap report {folder}")
