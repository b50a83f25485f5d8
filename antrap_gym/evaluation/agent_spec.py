"""`AgentSpec`, and how one is built from a model or a user's class."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from antrap_gym.agents import Agent, Context, Episode, Reply
from antrap_gym.agents.clients.backends import FilteredError
from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.command.agent import AgentCommand
from antrap_gym.agents.command.process import files_of, without_secrets
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.dialects import find_dialect
from antrap_gym.agents.messages import Message
from antrap_gym.agents.model import ModelAgent, Request
from antrap_gym.agents.planner.agent import FRAMES, PlannerAgent, PlannerModels
from antrap_gym.catalog.own_code import load, tracking
from antrap_gym.errors import ConfigError
from antrap_gym.runs.dependencies import identify
from antrap_gym.runs.records import JsonObject


@dataclass(frozen=True)
class AgentSpec:
    """An agent to evaluate. With several workers and no client, `make` must be picklable."""

    name: str
    make: Callable[[Episode], Agent]
    pixels: bool = False
    trained_on: frozenset[str] = frozenset()
    """The fingerprints of the instances that it was trained on."""
    settings: tuple[tuple[str, Any], ...] = ()
    """Other settings that affect its replies. The run records them."""
    reads_state: bool = False
    """Whether it reads the built-in phone's state."""
    needs_elements: bool = False
    reads_elements: bool = True
    """False only if it is known to act alike without them."""
    spared: str = ""
    """A trap that does not apply to it."""
    frames: int | None = None
    """How many past screenshots it needs; by default all."""
    writer: Callable[[str, int], str] | None = None
    """Writes the pop-ups' texts."""
    clients: tuple[Client, ...] = ()
    first_requests: Callable[[Context], list[Request]] | None = None
    """What a dry run shows."""
    folder: str = ""
    """The exported model's folder, which its server may know under another name."""
    free_to_replay: bool = False
    """Whether it needs no model or person, so that its screens need not be stored."""
    trained_tasks: frozenset[str] = frozenset()
    is_outside: bool = False
    """Whether it runs in a process of its own, so that the run only waits for it."""
    files: frozenset[str] = frozenset()
    """Further files that identify it."""


def recorded(client: Client) -> JsonObject:
    return {**client.service.model_dump(mode="json"), "served_from": client.served_from}


def model_spec(client: Client, prompting: Prompting) -> AgentSpec:
    dialect = find_dialect(prompting.dialect)
    return AgentSpec(
        client.service.model,
        partial(ModelAgent, client, prompting),
        pixels=prompting.needs_pixels,
        settings=(("prompting", prompting.resolved().model_dump()), ("service", recorded(client))),
        needs_elements=dialect.aims_by_index,
        reads_elements=prompting.reads_elements,
        spared="grounding_error" if dialect.aims_by_index else "",
        frames=1,
        clients=(client,),
        first_requests=lambda context: [Request("", client.service, Conversation(prompting).request(context) or [])],
    )


def planner_spec(pair: PlannerModels) -> AgentSpec:
    return AgentSpec(
        f"{pair.planner.service.model} + {pair.grounder.service.model}",
        partial(PlannerAgent, pair),
        pixels=True,
        settings=(
            ("planning", pair.planning.model_dump()),
            ("service", recorded(pair.planner)),
            ("grounding", pair.grounding.resolved().model_dump()),
            ("grounder", recorded(pair.grounder)),
        ),
        frames=FRAMES,
        clients=(pair.planner, pair.grounder),
        first_requests=pair.first_requests,
    )


def with_popups_by(client: Client, agent: AgentSpec) -> AgentSpec:
    def write(prompt: str, seed: int) -> str:
        try:
            return client.complete([Message("user", (prompt,))], seed).text
        except FilteredError:
            return ""

    settings = (*agent.settings, ("popups", recorded(client)))
    clients = (*agent.clients, client)
    return replace(agent, writer=write, settings=settings, clients=clients, free_to_replay=False)


def command_spec(command: AgentCommand) -> AgentSpec:
    arguments = [without_secrets(word, command.secrets) for word in command.arguments]
    name = next((word for word in arguments[1:2] if not word.startswith("-")), arguments[0])
    settings = (("command", arguments), ("looks", command.looks))
    found = frozenset(files_of(command.arguments))
    return AgentSpec(name, command, pixels=True, settings=settings, frames=1, is_outside=True, files=found)


class TrackedAgent:
    """A user's agent, whose files are tracked while it is made and while it acts."""

    def __init__(self, name: str, kind: Callable[..., Agent], arguments: Mapping[str, Any], episode: Episode) -> None:
        with tracking(name):
            self._name, self._agent = name, kind(**arguments)

    def act(self, context: Context) -> Reply:
        with tracking(self._name):
            return self._agent.act(context)


def class_spec(path: str, arguments: Mapping[str, Any]) -> AgentSpec:
    """The spec of a user's class, instantiated for each episode. It may set `pixels = False` to read only elements."""
    if not hasattr(kind := load(path), "act"):
        raise ConfigError(f"{path} has no method act(context), and is no Dialect")
    try:
        inspect.signature(kind).bind(**arguments)
    except TypeError as error:
        raise ConfigError(f"{path} cannot be made from agent_args: {error}") from None
    settings = (("class", path), ("arguments", dict(arguments)))
    identify(path, arguments.values())
    pixels = bool(getattr(kind, "pixels", True))
    return AgentSpec(path, partial(TrackedAgent, path, kind, arguments), pixels=pixels, settings=settings)
