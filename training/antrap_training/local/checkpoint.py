"""A policy on disk (`policy.json` and `policy.safetensors`), and as an agent to evaluate."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from safetensors.torch import save as serialize

from antrap_gym.agents import Context, Episode, Reply
from antrap_gym.errors import ConfigError
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.options import read_versioned
from antrap_gym.runs import files
from antrap_gym.seeding import generator
from antrap_training.experiment import Architecture
from antrap_training.inputs import DESCRIPTION, WEIGHTS, checkpoint_folder, tasks_seen
from antrap_training.local.policies import new_policy
from antrap_training.local.policies.base import AnyPolicy

FORMAT = 1
"""The checkpoint format. A change to the network, its features or its moves needs a new number."""


def is_whole(folder: Path) -> bool:
    return (folder / DESCRIPTION).is_file()


def save(policy: AnyPolicy, trained_on: Iterable[str], folder: Path, tasks: Iterable[str] = ()) -> None:
    """Write a checkpoint. `trained_on` are the fingerprints of instances, and `tasks` their tasks."""
    folder.mkdir(exist_ok=not is_whole(folder))  # A run that was killed here has left a part of one.
    weights = {name: tensor.cpu() for name, tensor in policy.state_dict().items()}
    files.replace_file(folder / WEIGHTS, [serialize(weights)])
    description = {
        "format": FORMAT,
        "architecture": policy.architecture.model_dump(),
        "apps": policy.apps,
        "trained_tasks": sorted(tasks),
        "trained_on": sorted(trained_on),
    }
    # Written last, so a folder that has it is whole.
    files.replace_file(folder / DESCRIPTION, [json.dumps(description).encode()])


def load(path: Path) -> tuple[AnyPolicy, frozenset[str]]:
    """A policy and the fingerprints of what it was trained on. For a training run's folder, its final policy."""
    if (folder := checkpoint_folder(path)) is None:
        raise ConfigError(f"{path} is neither a checkpoint nor a finished training run: it has no {DESCRIPTION}")
    description = read_versioned(folder / DESCRIPTION, FORMAT)
    try:
        policy = new_policy(Architecture.parse(description["architecture"], str(folder)), description["apps"])
        policy.load_state_dict(load_file(folder / WEIGHTS))
        return policy, frozenset(description["trained_on"])
    except (KeyError, TypeError, OSError, RuntimeError, SafetensorError) as error:
        raise ConfigError(f"the checkpoint {folder} is damaged: {str(error).splitlines()[0]}") from None


class CheckpointAgent:
    def __init__(self, policy: AnyPolicy, temperature: float, *seed: str | int) -> None:
        self._policy, self._temperature, self._rng = policy, temperature, generator("policy", *seed)

    def act(self, context: Context) -> Reply:
        state = self._policy.observe(context)
        [[(move, _)]] = self._policy.sample([state], [1], self._rng, self._temperature)
        return Reply(self._policy.to_action(move, state))


@dataclass
class _Agents:
    """Makes an agent for each episode. A worker process gets the path, and loads the weights once."""

    path: Path
    temperature: float

    @cached_property
    def _policy(self) -> AnyPolicy:
        torch.set_num_threads(1)  # More threads are slower on so small a network, and would make sums vary.
        return load(self.path)[0]

    def __call__(self, episode: Episode) -> CheckpointAgent:
        return CheckpointAgent(self._policy, self.temperature, *episode.key)


def agent_spec(path: Path, name: str, temperature: float = 1.0) -> AgentSpec:
    policy, trained_on = load(path)
    weights = sha256(b"".join(tensor.numpy().tobytes() for tensor in policy.state_dict().values())).hexdigest()[:12]
    settings = (("checkpoint", str(path)), ("weights", weights), ("temperature", temperature))
    agents, tasks = _Agents(path, temperature), frozenset(tasks_seen({"init": str(path)}))
    return AgentSpec(name, agents, policy.pixels, trained_on, settings, free_to_replay=True, trained_tasks=tasks)
