"""A model behind one or more servers: sharing the load, and trying again."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import SystemRandom

from antrap_gym.agents.clients.backends import AnthropicWire, BusyError, Completion, OpenAiWire, Wire
from antrap_gym.agents.clients.service import Service
from antrap_gym.agents.messages import Message
from antrap_gym.agents.served import source_of
from antrap_gym.errors import brief

_log = logging.getLogger(__name__)

_MAX_PAUSE = 60
_MAX_ASKED_PAUSE = 600
_RATE_LIMIT_FACTOR = 8
"""Rate limits are by the minute, so the pauses must add up to more than that."""


class Client:
    """Threads may share it. It connects when it is first used."""

    def __init__(self, service: Service, prefix: str = "") -> None:
        self.service, self.prefix = service, prefix
        """What this model's flags start with, such as `grounder-`, for errors to name them."""
        self.served_from: list[str] = []
        """The folders or repositories that the servers name when they are probed."""
        self._lock = threading.Lock()
        self._load: dict[Wire, int] = {}
        """Requests in flight, with the server that was used longest ago first."""

    def _wires(self) -> list[Wire]:
        with self._lock:
            if not self._load:
                kind = AnthropicWire if self.service.api == "anthropic" else OpenAiWire
                self._load = {kind(self.service, url, self.prefix): 0 for url in self.service.base_url}
            return list(self._load)

    def close(self) -> None:
        for wire in list(self._load):
            wire.close()

    def list_models(self) -> list[dict[str, str] | None]:
        """What each server lists. It brings `served_from` up to date."""
        lists = {wire: wire.probe() for wire in self._wires()}
        for wire, models in lists.items():
            wire.source = source_of(self.service.model, models) or wire.source
        self.served_from = sorted({wire.source for wire in lists if wire.source})
        return list(lists.values())

    def probe(self) -> list[dict[str, str] | None]:
        """Stop at once if the key is missing or a server cannot be reached. Returns what each server lists."""
        lists = self.list_models()
        # Some servers answer for whichever model they hold. Anthropic's list has pages, and lacks aliases.
        for models in lists if self.service.api == "openai" else ():
            if models and not any(name.removeprefix("models/") == self.service.model for name in models):
                _log.warning("Warning: a server does not list %s, but %s", self.service.model, brief(list(models), 200))
        return lists

    @contextmanager
    def _least_busy(self, failed: Sequence[Wire]) -> Iterator[Wire]:
        with self._lock:
            wire = min(self._load, key=lambda wire: (failed.count(wire), self._load[wire]))
            self._load[wire] = self._load.pop(wire) + 1
        try:
            yield wire
        finally:
            with self._lock:
                self._load[wire] -= 1

    def complete(self, messages: Sequence[Message], seed: int) -> Completion:
        """After a passing fault the other servers are tried first, and then all again after a pause."""
        servers, failed = len(self._wires()), list[Wire]()
        while True:
            with self._least_busy(failed) as wire:
                try:
                    return wire.complete(messages, seed)
                except BusyError as error:
                    failed.append(wire)
                    if len(failed) == servers * (self.service.retries + 1):
                        raise
                    _log.info("%s", error)
                    asked, backoff = error.wait, self.service.backoff * (_RATE_LIMIT_FACTOR if error.rate_limit else 1)
            rounds, untried = divmod(len(failed), servers)
            if not untried:
                # The jitter keeps workers from all coming back at once. It decides nothing in an episode.
                pause = min(backoff * 2 ** (rounds - 1), _MAX_PAUSE) * SystemRandom().uniform(0.75, 1)
                time.sleep(max(pause, min(asked, _MAX_ASKED_PAUSE)))
