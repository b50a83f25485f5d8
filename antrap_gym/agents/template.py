"""A prompt that lays out the whole request: the system message, a line that holds `{user}`, and the user's turn."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

from antrap_gym.agents.dialects.base import Dialect, RequestParts
from antrap_gym.agents.messages import Message, Part, fill, joined
from antrap_gym.errors import ConfigError

_USER = re.compile(r"^[ \t]*\{user\}[ \t]*$\n?", re.MULTILINE)
_SCREEN, _HISTORY = "{screen}", "{history}"


def states_goal(prompt: str) -> bool:
    return "{instruction}" in prompt or "{goal}" in prompt


class RequestTemplate(NamedTuple):
    system: str
    user: str

    @classmethod
    def read(cls, prompt: str) -> Self | None:
        """None if the prompt has no line `{user}`, and so leaves the layout to the dialect."""
        system, *users = _USER.split(prompt)
        if not users:
            return None
        if _SCREEN in system or _HISTORY in system:
            raise ConfigError(f"in a prompt, {_SCREEN} and {_HISTORY} belong below the line {{user}}")
        if len(users) > 1 or users[0].count(_SCREEN) != 1 or users[0].count(_HISTORY) > 1:
            raise ConfigError(
                f"a prompt takes one line {{user}}, and below it {_SCREEN} once and {_HISTORY} at most once"
            )
        if not states_goal(prompt):
            raise ConfigError("a prompt with a line {user} must say where the task goes, with {goal}")
        return cls(system.rstrip("\n"), users[0])

    def _user_parts(self, dialect: Dialect, parts: RequestParts, values: Mapping[str, object]) -> Iterator[Part]:
        for piece in re.split(f"({re.escape(_SCREEN)}|{re.escape(_HISTORY)})", self.user):
            if piece == _SCREEN:
                yield from parts.screen
            elif piece == _HISTORY:
                for step in parts.past:
                    yield from filter(None, [step is not parts.past[0] and "\n", step.picture, dialect.summarize(step)])
            else:
                yield fill(piece, values)

    def messages(self, dialect: Dialect, parts: RequestParts, values: Mapping[str, object]) -> list[Message]:
        system = [Message("system", (fill(self.system, values),))] if self.system.strip() else []
        return [*system, Message("user", joined(self._user_parts(dialect, parts, values)))]
