"""Builds the judge, and the agent that `--agent` names: a baseline, dialect, planner, trained folder or class."""

from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from antrap_gym.agents.baselines import BASELINES
from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.clients.service import Service
from antrap_gym.agents.command.agent import AgentCommand
from antrap_gym.agents.command.process import split_command
from antrap_gym.agents.dialects import dialect_names, find_dialect, is_dialect
from antrap_gym.agents.judge import ModelJudge
from antrap_gym.agents.planner.agent import PlannerModels
from antrap_gym.agents.saved_prompting import read_prompting
from antrap_gym.catalog.own_code import is_name, load
from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_gym.evaluation import agent_spec
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.evaluation.config import MODEL_KEYS, PLANNER, EvalConfig
from antrap_gym.runs.verdicts import RULES_ONLY, JudgeSpec

_TIMEOUT, _LOOKS = Service.model_fields["timeout"].default, 2


def make_agent_spec(config: EvalConfig, stack: ExitStack, *, connect: bool) -> AgentSpec:
    """Build the configured agent. `connect` checks keys and servers now, and `stack` closes the clients."""

    def client(service: Service, prefix: str = "") -> Client:
        made = stack.enter_context(closing(Client(service, prefix)))
        if connect:
            made.probe()
        return made

    if bool(config.agent) == bool(config.agent_command):
        raise ConfigError("give --agent or --agent-command, and not both; or a file that names the agent")
    if config.agent_looks and not config.agent_command:
        raise ConfigError("--agent-looks is for --agent-command")
    agent = config.agent or ""
    name, own, dialects = agent.strip().lower().replace("-", "_"), None, dialect_names()
    saved = None if name in ("", *dialects, PLANNER, *BASELINES) else read_prompting(Path(agent))
    is_model = saved or name in dialects or (is_name(agent) and is_dialect(load(agent)))
    if config.agent_args and (is_model or ":" not in agent):
        raise ConfigError(f"agent_args is for an agent's class of your own; {agent} takes none")
    if is_model:
        dialect = saved.dialect if saved else find_dialect(agent).name
        model = client(own := config.service(dialect, agent if saved else None))
        served = (read_prompting(Path(source)) for source in (own.model, *model.served_from))
        spec = agent_spec.model_spec(model, config.prompting(dialect, saved or next(filter(None, served), None)))
        spec = replace(spec, folder=agent if saved else "")
    elif config.agent_command:
        _refuse_unused(config, "--agent-command", {"timeout"})
        arguments, timeout = split_command(config.agent_command), config.given({"timeout"}).get("timeout", _TIMEOUT)
        command = AgentCommand(arguments, timeout, config.agent_looks or _LOOKS)
        spec = agent_spec.command_spec(stack.enter_context(closing(command)))
    elif name == PLANNER:
        own, planning = config.service(PLANNER, None), config.planning()
        grounder, grounding = config.grounder()
        model = client(own)
        spec = agent_spec.planner_spec(PlannerModels(model, planning, client(grounder, "grounder-"), grounding))
    else:
        spec = _without_model(agent, name, config)
    if service := config.popup_service(own):
        spec = agent_spec.with_popups_by(model if service == own else client(service, "popup-"), spec)
    row = config.published if name == PLANNER else config.paper_row  # The paper's rows are of one model alone.
    published = (("published", row),) if row else ()
    return replace(spec, settings=(*spec.settings, *published))


def make_judge_spec(config: EvalConfig, stack: ExitStack, *, connect: bool) -> JudgeSpec | None:
    if not (arguments := config.judge()):
        return RULES_ONLY if config.rules_only else None
    judge = stack.enter_context(closing(ModelJudge(**arguments)))
    if connect:
        judge.client.probe()
    return JudgeSpec(judge, agent_spec.recorded(judge.client) | judge.method, judge.client)


def _refuse_unused(config: EvalConfig, agent: str, taken: set[str]) -> None:
    if unused := next(iter(config.given(MODEL_KEYS - taken)), None):
        raise ConfigError(f"--{unused.replace('_', '-')} is for a served model, and {agent} is none")


def _without_model(agent: str, name: str, config: EvalConfig) -> AgentSpec:
    is_folder = name not in BASELINES and Path(agent[:4000]).is_dir()
    if not (is_folder or name in BASELINES or ":" in agent):
        known = [*BASELINES, *dialect_names(), PLANNER, "a trained folder", "module:Class"]
        raise unknown_name_error("agent", agent, known)
    _refuse_unused(config, agent, {"timeout", "retries", "backoff"} | ({"temperature"} if is_folder else set()))
    if name in BASELINES:
        return AgentSpec(name, BASELINES[name], reads_state=name == "solver", free_to_replay=True)
    if not is_folder:
        return agent_spec.class_spec(agent, config.agent_args)
    from antrap_training.local import checkpoint  # It imports torch, which other agents do without.

    return checkpoint.agent_spec(Path(agent), agent, 1.0 if config.temperature is None else config.temperature)
