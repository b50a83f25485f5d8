"""`evaluate`, through which the command line, sweeps and users' scripts run an evaluation."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.errors import AnTrapError
from antrap_gym.evaluation.agent_factory import make_agent_spec, make_judge_spec
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.evaluation.config import EvalConfig, load_config
from antrap_gym.evaluation.runner import Evaluation
from antrap_gym.evaluation.task_selection import scorable_tasks
from antrap_gym.report.build import Report, compare


class NoScoreError(AnTrapError):
    """Every episode ended in an error."""

    report: Report


@contextmanager
def prepared(config: EvalConfig, agent: AgentSpec | None = None, *, connect: bool = True) -> Iterator[Evaluation]:
    """Build and check the evaluation, with `agent` in place of the configured one. Its clients close at the end."""
    (tasks, passed_over), conditions = scorable_tasks(config), parse_conditions(config.traps)
    with ExitStack() as stack:
        agent = agent or make_agent_spec(config, stack, connect=connect)
        agent = replace(agent, name=config.name or agent.name)
        judge = make_judge_spec(config, stack, connect=connect)
        evaluation = Evaluation(agent, tasks, conditions, config.options, judge, passed_over)
        if note := evaluation.header["suite_note"]:
            print(f"The suite {config.suite}: {note}", file=sys.stderr)
        yield evaluation


def evaluate(*files: str | Path, agent: str | type | AgentSpec | None = None, **options: Any) -> Report:
    """Score an agent, clean and under traps, into a run folder. The same call resumes it.

    Args:
        files: YAML files of options. A later file wins over an earlier one, and keywords win over both.
        agent: As for `--agent`, or a class of your own.
        options: Those of `antrap eval`, such as `tasks`, `traps`, `base_url` and `out`. None leaves one unset.
    """
    named = f"{agent.__module__}:{agent.__qualname__}" if isinstance(agent, type) else agent
    spec, options["agent"] = (named, None) if isinstance(named, AgentSpec) else (None, named)
    config = load_config(list(map(Path, files)), {key: value for key, value in options.items() if value is not None})
    with prepared(config, spec) as evaluation:
        folder = config.out or evaluation.default_folder()
        print(f"The run is in {folder}", file=sys.stderr)
        run = evaluation.run(folder)
    report, counts = compare([run]), run.condition_counts.values()
    if 0 < sum(counted.outcomes["error"] for counted in counts) == len(evaluation.grid.numbers):
        error = NoScoreError(f"every episode ended in an error, such as: {max(counted.fault for counted in counts)}")
        error.report = report
        raise error
    return report
