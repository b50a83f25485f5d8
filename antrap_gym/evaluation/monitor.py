"""Keeps a run's identity up to date: records the models and files used, and stops if they change."""

import logging
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.served_by import ServedBy, collecting_answers, distinct_models, is_alias
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.evaluation.attempt import AttemptOutput, AttemptRunner
from antrap_gym.evaluation.workers import Play
from antrap_gym.runs.dependencies import Dependencies, dependencies
from antrap_gym.runs.digests import of_path, of_weights
from antrap_gym.runs.grid import Attempt
from antrap_gym.runs.identity import ACCEPT, Identity
from antrap_gym.runs.writer import RunWriter

_log = logging.getLogger(__name__)

_TEXTS = (".txt", ".md", ".yaml", ".yml", ".toml", ".json", ".jinja")
"""Suffixes of files that an agent may reread in each episode. Modules are read once, so edits to them do no harm."""
_GO_ON = f"Finished episodes are kept. Choose another --out; or go on with {ACCEPT}, and its reports will say so"


@dataclass
class TracingRunner:
    """Adds to an attempt's record the models and weights that answered."""

    runner: AttemptRunner
    agent: str
    """module:Class, if it is the user's own."""

    def __call__(self, attempt: Attempt) -> AttemptOutput:
        with collecting_answers() as answers:
            played = self.runner(attempt)
        if named := _by_asked(answers, "model"):
            played.line["answered_as"] = named
        if sources := _by_asked(answers, "source"):
            played.line["served_from"] = sources
        if self.agent:
            played.dependencies = dependencies(self.agent)
        return played


def _by_asked(answers: Iterable[ServedBy], part: str) -> dict[str, list[str]]:
    pairs = sorted({(answer.asked, getattr(answer, part)) for answer in answers if getattr(answer, part)})
    return {asked: [name for one, name in pairs if one == asked] for asked, _ in pairs}


class IdentityMonitor:
    """Checks the run's identity after each attempt. A refused attempt is not stored, so resuming plays it again."""

    def __init__(self, writer: RunWriter, clients: Sequence[Client], *, accept: bool) -> None:
        self._writer, self._accept, self._lock = writer, accept, threading.Lock()
        self._served = [(c, list(c.served_from), of_weights(c.served_from)) for c in clients if c.served_from]

    def watching(self, play: Play) -> Play:
        return lambda attempt: self._checked(play(attempt))

    def _checked(self, played: AttemptOutput) -> AttemptOutput:
        for client, sources, weights in self._served:
            self._check_weights(client, sources, weights)
        with self._lock:
            self._check_texts(played.dependencies)
            identity = self._with_answers(self._writer.identity, played.line.get("answered_as", {}))
            self._writer.revise(_with_dependencies(identity, played.dependencies))
        return played

    def _check_texts(self, found: Dependencies) -> None:
        known = self._writer.identity
        now = {name: of_path(Path(name)) for name in found.files & known.files.keys() if name.endswith(_TEXTS)}
        if edited := [name for name, digest in now.items() if digest != known.files[name]]:
            if not self._accept:
                raise ConfigError(f"{min(edited)} has changed during the run. {_GO_ON}")
            self._writer.change(known.model_copy(update={"files": known.files | now}))

    def _check_weights(self, client: Client, sources: Sequence[str], weights: Sequence[str]) -> None:
        with suppress(ConfigError):  # A server that is down has changed nothing.
            client.list_models()
        now = list(client.served_from)
        found = of_weights(now)
        if set(found) - set(weights) if weights and found else set(now) - set(sources):
            fault = f"the weights of {client.service.model} have changed during the run"
            raise ConfigError(f"{fault}, and are now {short_repr(now, 200)}. {_GO_ON}")

    def _with_answers(self, identity: Identity, answers: dict[str, list[str]]) -> Identity:
        known = dict(identity.answered_as)
        for asked, names in answers.items():
            before, known[asked] = known.get(asked, []), sorted({*known.get(asked, []), *names})
            models = distinct_models(asked, known[asked])
            if len(models) > max(1, len(distinct_models(asked, before))) and not self._accept:
                raise ConfigError(f"{asked} has been answered by different models: {short_repr(models, 200)}. {_GO_ON}")
            for name in names:
                if name not in before and not is_alias(asked, name):
                    _log.warning(
                        "Warning: %s was asked for, and the server answers as %s", asked, short_repr(name, 200)
                    )
        return identity.model_copy(update={"answered_as": known})


def _with_dependencies(identity: Identity, found: Dependencies) -> Identity:
    files, packages = found.files - identity.files.keys(), found.packages - identity.code.keys()
    if files or packages:
        identity = identity.joined(Identity.now({}, files, packages))
    return identity.model_copy(update={"files": {f: d for f, d in identity.files.items() if f not in found.written}})
