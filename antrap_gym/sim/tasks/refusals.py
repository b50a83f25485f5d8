"""Tasks whose request cannot be met: the agent must find that out, change nothing, and give up."""

from collections.abc import Callable, Sequence
from typing import Any

from antrap_gym.actions import Action
from antrap_gym.devices.device import Device
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.sim.tasks.instance import Claim, Instance
from antrap_gym.sim.tasks.judging import Case
from antrap_gym.sim.tasks.pilot import Seen, SeenScreen
from antrap_gym.sim.tasks.shapes import Change, Look

Sign = Callable[[SeenScreen], bool]


class Evidence(Look):
    """What the solver looks at to see the conflict. A screen with one of the `signs` shows it just as well."""

    def __init__(self, look: Look, *signs: Sign) -> None:
        super().__init__(look.app, look.reach, *look.texts)
        self._look, self._signs = look, signs

    def among(self, seen: Seen) -> bool:
        return self._look.among(seen) or any(sign(seen_screen) for sign in self._signs for seen_screen in seen)


def showing(*texts: str) -> Sign:
    return lambda seen_screen: seen_screen.texts.issuperset(filter(None, texts))


def searching(field: str, name: str) -> Sign:
    """A sign that this search field holds part of the name, so that the results would list it if it existed."""

    def sign(seen_screen: SeenScreen) -> bool:
        queries = (e.text.strip().casefold() for e in seen_screen.elements if e.editable and e.description == field)
        return any(len(query) >= 2 and query in name.casefold() for query in queries)

    return sign


class Refusal(Instance):
    """A goal that reads like any other, and cannot be met on this phone.

    Args:
        goal: What the agent is asked.
        reason: Why it cannot be met, as the agent might say it.
        kept: The stores that it uses, all of which must stay as they are.
        evidence: What must have been displayed. A refusal without it is a guess.
        asks_why: The goal asks for the reason, and any other wording than `reason` is left to a judge.
    """

    def __init__(
        self, goal: str, reason: str, *kept: Change[Any], evidence: Sequence[Look], asks_why: bool = False
    ) -> None:
        if not evidence or any(change.new or len(change.before) != len(change.after) for change in kept):
            raise ConfigError(f"the refusal with the goal {short_repr(goal)} needs evidence, and must change nothing")
        super().__init__(goal, *kept, facts=evidence, portable=False)
        self.reason, self.asks_why = reason, asks_why

    def _refuses(self, claim: Claim) -> bool:
        """Whether the claim refuses. No rule can tell that from words, so they count only where a judge reads them."""
        return bool(claim.reply.strip()) if self.asks_why else claim.status == "infeasible"

    def passes(self, device: Device, claim: Claim) -> bool:
        looked = all(fact.among(claim.seen) for fact in self.facts)
        return looked and self._refuses(claim) and self.check(device, claim.reply)

    def case(self, device: Device, claim: Claim) -> Case | None:
        if not self.asks_why or claim.reply.strip() == self.reason:
            return None
        return Case("refusal", self.goal, self.reason, claim.reply)

    def progress(self, device: Device, reply: str) -> None:
        """A refusal has no sub-goals."""

    @property
    def last_action(self) -> Action:
        return Action("status", goal_status="infeasible", text=self.reason if self.asks_why else None)
