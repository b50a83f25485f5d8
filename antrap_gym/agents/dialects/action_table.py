"""The base of dialects whose actions are a table of names and arguments, each with one meaning."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from antrap_gym.actions import GOAL_STATUSES, TOUCHES, Action
from antrap_gym.agents.dialects.base import Dialect
from antrap_gym.agents.dialects.reading import Arguments, Geometry, UnreadableError, keycode, kind_of
from antrap_gym.errors import short_repr
from antrap_gym.observations import Point

_WORDS = ("content", "message", "value", "text", "answer", "reason")
"""The names that models have for the words that go with an ending."""


class TableDialect(Dialect):
    actions: ClassVar[Mapping[str, tuple[str, ...]]]
    """For each name, its meaning and then its arguments. A meaning is an action type, a goal status or a keycode.

    Of several names with one meaning, the first is written.
    """
    harmless: ClassVar[tuple[str, ...]] = ()
    """The arguments that the makers' format has and that change nothing here."""
    aim: ClassVar[tuple[str, ...]] = ()
    """The argument with which typing would choose its field."""

    def _name_of(self, meaning: str | None) -> str | None:
        return next((name for name, row in self.actions.items() if row[0] == meaning), None)

    def _action(self, name: str, values: Mapping[str, Any], geometry: Geometry, repairs: list[str]) -> Action:
        kind = kind_of(name, self.actions, repairs)
        own = next((own for own in self.actions if own.lower() == name.strip().lower()), self._name_of(kind))
        if own is None:
            raise UnreadableError(f"{self.name} has no action {short_repr(name)}")
        arguments = Arguments(values, geometry, repairs, quoted=True)
        action = self._meant(arguments, *self.actions[own])
        arguments.flag_unused(*self.harmless)
        return action

    def _meant(self, arguments: Arguments, meaning: str, *names: str) -> Action:
        if meaning in GOAL_STATUSES:
            given = (*names, *_WORDS)
            if arguments.has(*(unknown := arguments.values.keys() - {*given})):  # It may say that the task failed.
                raise UnreadableError(f"an ending takes only {names[0]}, not {short_repr(min(unknown))}")
            said = arguments.text(*given) if arguments.has(*given) else None
            arguments.repairs += ["name of the argument"] if said and not arguments.has(*names) else []
            return Action("status", goal_status=meaning, text=said)
        match meaning:
            case "input_text":
                typing = Action(meaning, text=arguments.text(*names), clear_text=self.typing_clears or None)
                return arguments.aimed(typing, *self.aim)
            case "answer":
                return Action(meaning, text=arguments.text(*names))
            case "open_app":
                return Action(meaning, app_name=arguments.text(*names))
            case "key":
                return Action.pressing(keycode(arguments.text(*names)))
        return arguments.common_action(meaning, names[:1], names[1:], "") or Action.pressing(meaning)

    def _call(self, action: Action, geometry: Geometry) -> tuple[str, dict[str, str | Point]] | None:
        """The name and arguments that say an action, if any do."""
        values: list[str | Point]
        if path := action.path(geometry.screen):
            action, values = replace(action, action_type="swipe"), [*map(geometry.from_screen, path)]
        elif action.action_type in TOUCHES and action.point:
            values = [geometry.from_screen(action.point)]
        else:
            values = [action.text or action.app_name or (action.keycode or "").removeprefix("KEYCODE_").lower()]
        if name := self._name_of(action.goal_status or action.keycode) or self._name_of(action.action_type):
            return name, dict(zip(self.actions[name][1:], values, strict=False))
        return None
