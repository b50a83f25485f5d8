"""`antrap judge`, and the options by which any command is given a judge."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from antrap_gym.errors import AnTrapError, ConfigError
from antrap_gym.evaluation.agent_factory import make_judge_spec
from antrap_gym.evaluation.config import load_config
from antrap_gym.evaluation.rejudge import rejudge
from antrap_gym.report.build import compare, writer
from antrap_gym.runs.reader import Run
from antrap_gym.runs.verdicts import UNDECIDED, UNKNOWN


def _option(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Judge", show_default=False)


Model = Annotated[str | None, _option("The model that decides what a task's rules cannot.")]
BaseUrl = Annotated[list[str] | None, _option("Its server, or several.")]
Api = Annotated[str | None, _option("openai (the default) or anthropic.")]
ApiKeyEnv = Annotated[str | None, _option("The variable with its key: JUDGE_API_KEY, if that is set.")]
MaxTokens = Annotated[int | None, _option("Of its answer: 4096.")]
ExtraBody = Annotated[str | None, _option("More fields of its requests.")]
SendSeed = Annotated[bool | None, _option("Seed each of its requests: on.")]
RulesOnly = Annotated[bool | None, _option("Ask no judge, and pass what the rules pass. Scores are upper bounds.")]

_TOLD = {UNDECIDED: "no verdict", UNKNOWN: "cannot be known without playing again"}


def judge(
    run: Annotated[Path, typer.Argument(help="A run's folder. It is left as it is.")],
    out: Annotated[Path, typer.Option(help="The folder of the same run with the new verdicts.")],
    judge_model: Model = None,
    judge_base_url: BaseUrl = None,
    judge_api: Api = None,
    judge_api_key_env: ApiKeyEnv = None,
    judge_max_tokens: MaxTokens = None,
    judge_extra_body: ExtraBody = None,
    judge_send_seed: SendSeed = None,
    timeout: Annotated[float | None, typer.Option(help="Seconds for a whole reply: 300.")] = None,
    retries: Annotated[int | None, typer.Option(help="Of a request, after a passing fault: 5.")] = None,
    backoff: Annotated[float | None, typer.Option(help="Seconds before the first retry: 0.5.")] = None,
    workers: Annotated[int | None, typer.Option(help="Requests at once: 1.")] = None,
) -> None:
    """Recompute a run's verdicts and outcomes from its stored cases, without playing. The same command resumes."""
    flags = {key: value for key, value in locals().items() if value is not None and key != "run"}
    settings = load_config((), flags)
    with ExitStack() as stack:
        if not (judge_spec := make_judge_spec(settings, stack, connect=True)):
            raise ConfigError("name the judge with --judge-model and --judge-base-url")
        changes = rejudge(run, judge_spec, out, settings.workers or 1)
    print(f"The run is in {out}", file=sys.stderr)
    print(
        f"Of {changes.total()} judged attempts, {sum(n for (a, b), n in changes.items() if a == b)} stay as they were."
    )
    for (before, after), count in sorted(changes.items()):
        if before != after:
            print(f"{count} were: {_TOLD.get(before, before)}; and are now: {_TOLD.get(after, after)}.")
    print(f"\n{writer('table')(compare([Run.load(out)]))}")
    if waiting := sum(count for (_, after), count in changes.items() if after == UNDECIDED):
        raise AnTrapError(f"{waiting} attempts have no verdict yet; the same command asks the judge again")
