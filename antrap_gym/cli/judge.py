"""`antrap judge`"""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from antrap_gym.cli.flags import JUDGE, with_flags
from antrap_gym.errors import AnTrapError, ConfigError
from antrap_gym.evaluation.agent_factory import make_judge_spec
from antrap_gym.evaluation.config import load_config
from antrap_gym.evaluation.rejudge import rejudge
from antrap_gym.report.build import compare
from antrap_gym.runs.reader import Run
from antrap_gym.runs.verdicts import UNDECIDED, UNKNOWN

_LABELS = {UNDECIDED: "no verdict", UNKNOWN: "cannot be known without playing again"}


@with_flags([*JUDGE, "timeout", "retries", "backoff", "workers"])
def judge(
    run: Annotated[Path, typer.Argument(help="A run's folder. It is left as it is.")],
    out: Annotated[Path, typer.Option(help="The folder of the same run with the new verdicts.")],
    **flags: Any,
) -> None:
    """Recompute a run's verdicts and outcomes from its stored cases, without playing. The same command resumes."""
    config = load_config((), flags)
    with ExitStack() as stack:
        if not (judge_spec := make_judge_spec(config, stack, connect=True)):
            raise ConfigError("name the judge with --judge-model and --judge-base-url")
        changes = rejudge(run, judge_spec, out, config.workers or 1)
    print(f"The run is in {out}", file=sys.stderr)
    unchanged = sum(count for (before, after), count in changes.items() if before == after)
    print(f"Of {changes.total()} judged attempts, {unchanged} stay as they were.")
    for (before, after), count in sorted(changes.items()):
        if before != after:
            print(f"{count} were: {_LABELS.get(before, before)}; and are now: {_LABELS.get(after, after)}.")
    print(f"\n{compare([Run.load(out)])}")
    if waiting := sum(count for (_, after), count in changes.items() if after == UNDECIDED):
        raise AnTrapError(f"{waiting} attempts have no verdict yet; the same command asks the judge again")
