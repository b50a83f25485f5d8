"""A model behind one or more servers: load balancing and retries."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import SystemRandom

from antrap_gym.agents.clients.backends import AnthropicBackend, ApiBackend, BusyError, Completion, OpenAiBackend
from antrap_gym.agents.clients.service import Service
from antrap_gym.agents.clients.turn_taking import waiting
from antrap_gym.agents.messages import Message
from antrap_gym.agents.served_by import source_of
from antrap_gym.errors import short_repr

_log = logging.getLogger(__name__)

_MAX_PAUSE = 60
_MAX_ASKED_PAUSE = 600
_RATE_LIMIT_FACTOR = 8
"""Rate limits are by the minute, so the pauses must add up to more than that."""


class Client:
    """A thread-safe client for one model. It connects on first use."""

    def __init__(self, service: Service, prefix: str = "") -> None:
        self.service, self.prefix = service, prefix
        """The prefix of this model's flags, such as `grounder-`, for error messages."""
        self.served_from: list[str] = []
        """The folders or repositories that the servers name when they are probed."""
        self._lock = threading.Lock()
        self._load: dict[ApiBackend, int] = {}
        """Requests in flight, with the server that was used longest ago first."""
        self._sources: dict[str, str] = {}
        """What each server named, for a copy in another process, which does not probe."""

    def __getstate__(self) -> dict[str, object]:
        sources = {backend.url: backend.source for backend in self._load}
        return {**vars(self), "_lock": None, "_load": {}, "_sources": sources}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def _backends(self) -> list[ApiBackend]:
        with self._lock:
            if not self._load:
                kind = AnthropicBackend if self.service.api == "anthropic" else OpenAiBackend
                self._load = {kind(self.service, url, self.prefix): 0 for url in self.service.base_url}
                for backend in self._load:
                    backend.source = self._sources.get(backend.url, "")
            return list(self._load)

    def close(self) -> None:
        for backend in list(self._load):
            backend.close()

    def list_models(self) -> list[dict[str, str] | None]:
        """The models that each server lists. Updates `served_from`."""
        lists = {backend: backend.probe() for backend in self._backends()}
        for backend, models in lists.items():
            backend.source = source_of(self.service.model, models) or backend.source
        self.served_from = sorted({backend.source for backend in lists if backend.source})
        return list(lists.values())

    def probe(self) -> list[dict[str, str] | None]:
        """The models that each server lists. Raises if the key is missing or a server cannot be reached."""
        lists = self.list_models()
        # Some servers answer for whichever model they hold. Anthropic's list has pages, and lacks aliases.
        for models in lists if self.service.api == "openai" else ():
            if models and not any(name.removeprefix("models/") == self.service.model for name in models):
                listed = short_repr(list(models), 200)
                _log.warning("Warning: a server does not list %s, but %s", self.service.model, listed)
        return lists

    @contextmanager
    def _least_busy(self, failed: Sequence[ApiBackend]) -> Iterator[ApiBackend]:
        with self._lock:
            backend = min(self._load, key=lambda backend: (failed.count(backend), self._load[backend]))
            self._load[backend] = self._load.pop(backend) + 1
        try:
            yield backend
        finally:
            with self._lock:
                self._load[backend] -= 1

    @waiting()
    def complete(self, messages: Sequence[Message], seed: int) -> Completion:
        """Send a request. After a temporary fault, try the other servers, and then all again after a pause."""
        servers, failed = len(self._backends()), list[ApiBackend]()
        while True:
            with self._least_busy(failed) as backend:
                try:
                    return backend.complete(messages, seed)
                except BusyError as error:
                    failed.append(backend)
                    if len(failed) == servers * (self.service.retries + 1):
                        raise
                    _log.info("%s", error)
                    asked, backoff = error.wait, self.service.backoff * (_RATE_LIMIT_FACTOR if error.rate_limit else 1)
            rounds, untried = divmod(len(failed), servers)
            if not untried:
                # The jitter keeps workers from all coming back at once. It decides nothing in an episode.
                pause = min(backoff * 2 ** (rounds - 1), _MAX_PAUSE) * SystemRandom().uniform(0.75, 1)
                time.sleep(max(pause, min(asked, _MAX_ASKED_PAUSE)))
