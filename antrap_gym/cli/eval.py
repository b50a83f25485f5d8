"""`antrap eval`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from antrap_gym.cli.flags import ALL, with_flags
from antrap_gym.evaluation import api
from antrap_gym.evaluation.config import load_config
from antrap_gym.evaluation.dry_run import describe_run


@with_flags(ALL)
def evaluate(
    files: Annotated[
        list[Path] | None, typer.Argument(help="YAML files with these options as keys. Later ones win, and flags win.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the number of episodes and the first messages, and stop.")
    ] = False,
    **flags: Any,
) -> None:
    """Score an agent, clean and under traps, and print its row of the paper's Table 3. The same command resumes."""
    if dry_run:
        with api.prepared(load_config(files or (), flags), connect=False) as evaluation:
            print(describe_run(evaluation))
        return
    try:
        print(api.evaluate(*files or (), **flags).summary())
    except api.NoScoreError as error:
        print(error.report.summary())
        raise
