"""What a model can know at a step: the goal, the screens in its window, and its own past replies.

The solver never forgets a screen, but a request holds only the last few. So a rationale writes down the task's facts
when they are read, and a step that needs something no longer there is not a target: imitating it would teach
a model to make things up.
"""

import re
from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.agents import Episode
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.pilot import Seen, SeenScreen
from antrap_gym.sim.tasks.shapes import Look
from antrap_training.demos.teacher import needs_pixels

_MOST_NOTED = 600
"""The most characters in one step's note. Dialects cut a past step's text off at 1,000."""
_WORD = re.compile(r"\w+")


class KnownTexts:
    def __init__(self, episode: Episode) -> None:
        self._episode, self._noted, self._words = episode, set[Look](), set[str]()

    @property
    def _facts(self) -> Sequence[Look]:
        """The task's facts: the present round's, if it has several."""
        instance = self._episode.android.stage.instance
        return instance.facts if isinstance(instance, Instance) else ()

    def note(self) -> list[str]:
        """The texts of the facts that the present screen shows for the first time, in the screen's order."""
        elements, notes = self._episode.context.observation["elements"], list[str]()
        order = [text for element in elements for text in (element.text, element.description)]
        fresh = [fact for fact in self._facts if fact not in self._noted and fact.texts and fact.texts <= set(order)]
        for fact in sorted(fresh, key=lambda fact: max(map(order.index, fact.texts))):
            texts = sorted(fact.texts, key=order.index)
            if fact.among([SeenScreen(elements)]) and sum(len(text) + 4 for text in (*notes, *texts)) <= _MOST_NOTED:
                notes += texts
                self._noted.add(fact)
        return notes

    def remember(self, rationale: str) -> None:
        self._words.update(_WORD.findall(f"{self._episode.context.goal} {rationale}"))

    def supports(self, action: Action, seen: Seen, window: int) -> bool:
        """Whether a request with `window` past screens has all that `action` needs. `seen` is what the teacher saw."""
        context = self._episode.context
        if not (action.text or action.point) or (action.text and action.text in context.goal and not action.point):
            return True
        past = [turn.observation for turn in context.history[len(context.history) - window :]]
        screens = [SeenScreen(observation["elements"]) for observation in (*past, context.observation)]
        # A note has the words around a picture, and not what is in it.
        noted = () if needs_pixels(self._episode) else self._noted
        if any(fact.among(seen) and fact not in noted and not fact.among(screens) for fact in self._facts):
            return False
        instance = self._episode.android.stage.instance
        given = instance.given if isinstance(instance, Instance) else context.goal
        typed = _WORD.findall(action.text or "") if action.action_type == "input_text" else ()
        return not set(typed).difference(_WORD.findall(given), self._words, *(screen.words for screen in screens))
