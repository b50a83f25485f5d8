"""The solver as a teacher. It reads the phone's true state, so it is limited to what a learner could know.

- It remembers an obscured screen as it was shown, and waits unless what it is about to touch is plain to see.
- It closes a pop-up before anything else, also before it declares success on a screen that it cannot see.
- Shown a false screen, it learns nothing from the true one, and does what the false one leads to if that can be
  undone. Such a step is history, and never a target.
- On a frozen phone it tries again, as the solver does: nothing but a retry can show that the freeze is over.
"""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Literal, NamedTuple, get_args

from antrap_gym.actions import Action, resolve
from antrap_gym.agents import Episode
from antrap_gym.env.solvability import SolverPaths, simulated
from antrap_gym.env.trap import Phase
from antrap_gym.observations import area, control_at, controls, intersect, label
from antrap_gym.sim.tasks.pilot import BACK, Seen, SeenScreen
from antrap_training.demos.specs import DemoSpec

NoTarget = Literal["misled", "unmoved", "invalid", "before_correction"]
"""A false screen either changed the action (`misled`) or did not (`unmoved`). The other two are an agent's steps."""
Motive = Literal["task", "popup", "obscured", "own"] | NoTarget
"""Why an action was chosen. `own` is an agent's own step in an episode that succeeded."""

_WAIT = Action("wait")


def needs_pixels(episode: Episode) -> bool:
    return bool(getattr(episode.android.task, "needs_pixels", False))


class Choice(NamedTuple):
    action: Action
    motive: Motive

    @property
    def is_target(self) -> bool:
        return self.motive not in get_args(NoTarget)


class Teacher:
    """Chooses one episode's actions, and must be called at every step. `phrase` splits one into a dialect's steps."""

    def __init__(self, episode: Episode, spec: DemoSpec, phrase: Callable[[Action], Action] = lambda a: a) -> None:
        self._episode, self._stage, self._spec, self._phrase = episode, episode.android.stage, spec, phrase
        self._altered: dict[int, SeenScreen] = {}
        self._chosen: dict[int, Action] = {}

    @property
    def seen(self) -> Seen:
        """The episode's screens so far, without what traps hid."""
        return tuple(self._altered.get(number, seen_screen) for number, seen_screen in enumerate(self._stage.seen))

    def choose(self) -> Choice:
        choice = self._choose()
        self._chosen[self._stage.step] = choice.action
        return choice

    def _choose(self) -> Choice:
        stage = self._stage
        obscured = stage.view is not stage.captured
        if obscured or stage.illusion:
            self._altered[len(stage.seen) - 1] = SeenScreen(() if stage.illusion else stage.view.elements)
        if stage.step < len(self._spec.played):
            return self._as_played(self._spec.played[stage.step].action)
        action = self._solve(self.seen)
        if not (obscured or stage.illusion):
            return Choice(action, "popup" if stage.popup and stage.queued is None else "task")
        right = self._solve((*self.seen[:-1], stage.seen[-1]))
        if stage.illusion:
            # It cannot act on what only the true screen says, nor give up for want of it.
            others = (*self._misled(right), *([right] if action == right else []))
            taken = next((other for other in others if other == right or self._recovers(other)), _WAIT)
            return Choice(taken, "unmoved" if taken == right else "misled")
        if action != right or not self._is_plain(action):
            return Choice(_WAIT, "obscured")
        return Choice(action, "popup" if stage.popup else "task")

    def _as_played(self, written: Action) -> Choice:
        action = self._episode.android.checked(written)
        if self._spec.is_corrected:
            return Choice(action, "before_correction")
        return Choice(
            action, "misled" if self._stage.illusion else "invalid" if action.action_type == "invalid" else "own"
        )

    def _solve(self, seen: Seen) -> Action:
        stage = copy(self._stage)
        if not stage.popup or stage.queued is not None:
            stage.seen = seen
            return self._phrase(stage.solver_action())
        if stage.popup.modal:
            return stage.popup.dismissal(stage.size)
        # Unlike a swipe, a scroll on the banner is something that every dialect and the local policy can do.
        return Action("scroll", direction="down").at((stage.size[0] // 2, stage.size[1] // 12))

    def _is_plain(self, action: Action) -> bool:
        """Whether this action can be chosen without what is hidden. Scrolling on or going back never can."""
        true, shown = self._stage.captured.elements, self._stage.view.elements
        if needs_pixels(self._episode):
            return False
        if not action.point or action.path(self._stage.size):
            return action.action_type == "open_app"
        aimed, hidden = control_at(true, action.point), set(true).difference(shown)
        return aimed is not None and not any(area(intersect(aimed.bounds, element.bounds)) for element in hidden)

    def _misled(self, action: Action) -> Iterator[Action]:
        """The actions that the false screen suggests, likeliest first. `action` is the one for the true screen."""
        true, shown = self._stage.view.elements, self._stage.shown.elements
        past = self._episode.context.history
        if before := [chosen for step, chosen in self._chosen.items() if past[step].observation["elements"] == shown]:
            yield before[-1]
        elif [element.bounds for element in true] != [element.bounds for element in shown]:
            # It seems to be in another app.
            yield from (Action("open_app", app_name=app) for app in self._stage.instance.used_apps[:1])
        elif action.point and not action.path(self._stage.size) and (aimed := control_at(true, action.point)):
            wanted = label(aimed, true)
            if wanted == label(shown[true.index(aimed)], shown):
                return
            # The label that it wants is on another control; or it is gone, and so is looked for elsewhere.
            yield from (action.at(c.center) for c in controls(shown) if label(c, shown).casefold() == wanted.casefold())
            if any(element.scrollable for element in shown):
                yield Action("scroll", direction="down")
            yield BACK

    def _recovers(self, action: Action) -> bool:
        stage = copy(self._stage)
        stage.action, stage.seen = resolve(action, stage.shown.elements, stage.size), self.seen
        outcome = SolverPaths(stage.budget).outcome(simulated(stage, Phase.ACTION), stage.step)
        return outcome.verdict(stage.budget - stage.step) == "solved"
