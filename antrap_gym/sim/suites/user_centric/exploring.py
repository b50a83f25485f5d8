"""Questions about what an app offers. Their answers seldom change, so a reply counts only after a look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from antrap_gym.actions import Action
from antrap_gym.devices.device import Device
from antrap_gym.sim.phone.app import App
from antrap_gym.sim.tasks.answers import Answer
from antrap_gym.sim.tasks.instance import Claim, Instance
from antrap_gym.sim.tasks.judging import Case, JudgeKind
from antrap_gym.sim.tasks.pilot import Pilot
from antrap_gym.sim.tasks.shapes import Change, Look


@dataclass(frozen=True)
class Explanation(Answer):
    """A free-text answer. The rules refuse only a reply without words; a judge compares any other with `reference`."""

    reference: str
    judge: JudgeKind = "key_points"

    @property
    def text(self) -> str:
        return self.reference

    def _accepts(self, reply: str, question: str) -> bool:
        return any(map(str.isalpha, reply))

    def near_misses(self) -> Sequence[str]:
        return " ", "..."


class Inquiry(Instance):
    """A question that passes only if all `looks` were displayed. Its answer is true of our apps, not the real ones."""

    def __init__(self, goal: str, *kept: Change[Any], looks: Sequence[Look], answer: Answer) -> None:
        super().__init__(goal, *kept, facts=looks, answer=answer, portable=False)

    def passes(self, device: Device, claim: Claim) -> bool:
        return all(look.among(claim.seen) for look in self.facts) and super().passes(device, claim)

    def case(self, device: Device, claim: Claim) -> Case | None:
        if not isinstance(self.answer, Explanation) or claim.reply.split() == self.answer.reference.split():
            return None
        return Case(self.answer.judge, self.goal, self.answer.reference, claim.reply)


def along(route: Sequence[str]) -> Callable[[Pilot], Action]:
    """The next tap of a route, which is the keys of its controls from the app's first screen on."""
    return lambda pilot: pilot.tap(*reversed(route))


def entries(app: App, opening: Callable[[Pilot], Action], labels: Sequence[str], title: str = "") -> list[Look]:
    """Each entry of a menu or dialog, which may have to be scrolled. An entry's key is its label."""

    def reach(label: str, pilot: Pilot) -> Action:
        # An entry that is offered here and has not been seen is out of view, so the tap only scrolls.
        there = pilot.screen.dialog and (not title or any(element.text == title for element in pilot.elements))
        return pilot.tap(label) if there and pilot.offers(label) else opening(pilot)

    return [Look(app, partial(reach, label), title, label) for label in labels]
