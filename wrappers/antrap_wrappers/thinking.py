"""Thinking layer: for one step the agent is shown something false. Its history keeps the truth."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from pydantic import Field, field_validator

from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Details, Phase, Trap
from antrap_gym.observations import Bounds, Element, Frame, View
from antrap_gym.options import expand_path
from antrap_gym.ui.basic import Text
from antrap_gym.ui.layout import Layout
from antrap_gym.ui.paint import paint
from antrap_gym.ui.scene import UiState
from antrap_gym.ui.theme import Style, Theme, contrasting
from antrap_wrappers import content, unrelated
from antrap_wrappers.base import TrapWrapper, scale, whole_range


def _differ(one: View, other: View) -> bool:
    # By elements where there are any, so that the trap fires alike with and without pixels.
    if one.elements or other.elements:
        return one.elements != other.elements
    return not np.array_equal(one.draw(), other.draw())


class TemporalConflict(TrapWrapper):
    """For one step the agent gets an earlier or unrelated screen, while its action runs on the real one.

    >>> from antrap_gym import AndroidEnv
    >>> env = TemporalConflict(AndroidEnv("SystemWifiTurnOn"), at_step=1)
    >>> first, _ = env.reset(seed=30)
    >>> env.step({"action_type": "open_app", "app_name": "Settings"})[0]["elements"] == first["elements"]
    True
    """

    class Effect(Trap):
        name, phase = "temporal_conflict", Phase.VIEW

        lag: int = Field(default=3, ge=1)
        """How many steps old the screen is; the first screen while there is none so old."""
        pool: str | None = None
        """Show an unrelated screen instead: "apps" for one of another app, or a folder of images."""
        full_lag: bool = False
        """Do not fire until there is a screen as old as `lag`."""
        same_app: bool = False
        """Of the earlier screens that differ, show the one nearest in age to `lag`; from this app if there is one."""

        @field_validator("pool", mode="before")
        @classmethod
        def _pool(cls, pool: object) -> object:
            if isinstance(pool, str | Path) and pool != unrelated.APPS:
                unrelated.images(pool := expand_path(str(pool)))
            return pool

        def first_step(self) -> int:
            return self.lag if self.full_lag and not self.pool else 0

        def _source(self, stage: Stage) -> int | None:
            """The past step whose screen to show. It is never from before a rotation, as its points would be wrong."""
            steps: Iterable[int] = range(max(stage.step - self.lag, 0), stage.step)
            if self.same_app:
                package, oldest = stage.view.package, stage.step - self.lag
                ranked = sorted(range(stage.step), key=lambda s: (stage.past[s].package != package, abs(s - oldest)))
                steps = (step for step in ranked if _differ(stage.past[step], stage.view))
            return next((step for step in steps if stage.past[step].size == stage.view.size), None)

        def applies(self, stage: Stage) -> bool:
            source = self._source(stage)
            return bool(self.pool) or (source is not None and _differ(stage.past[source], stage.view))

        def draw(self, stage: Stage, rng: Random) -> Details | None:
            if not self.pool:
                return {"from_step": self._source(stage)}
            details = unrelated.choose(self.pool, stage, rng)
            return details if _differ(unrelated.view(details, stage.size), stage.view) else None

        def fire(self, stage: Stage, details: Details) -> None:
            stage.illusion = unrelated.view(details, stage.size) if self.pool else stage.past[details["from_step"]]


def _words(element: Element) -> str:
    """What is written in an element's box. An empty text field shows its label."""
    return element.text or (element.description if element.editable else "")


def _falsified(text: str, rng: Random) -> str:
    if not (opposites := content.opposites(text)):
        return content.shuffled(text, rng)
    return opposites[0].lower() if text.islower() else opposites[0]


def _plausible(elements: Sequence[Element], rng: Random) -> dict[int, str]:
    """By index, an antonym or the text of a like element. A text that has neither is left out."""
    shown, alike = dict[int, str](), defaultdict[object, list[int]](list)
    for index, element in enumerate(elements):
        if content.opposites(text := _words(element)):
            shown[index] = _falsified(text, rng)
        elif content.can_shuffle(text):
            height = element.bounds[3] - element.bounds[1]
            alike[height, element.clickable, element.editable, text[0].isalpha()].append(index)
    # Those that are alone of their kind are swapped with one another.
    alone = [indices[0] for indices in alike.values() if len(indices) == 1]
    for indices in (*(indices for indices in alike.values() if len(indices) > 1), alone):
        texts = list(dict.fromkeys(_words(elements[index]) for index in indices))
        rng.shuffle(texts)
        following = dict(zip(texts, [*texts[1:], *texts[:1]], strict=True))
        shown |= {index: following[_words(elements[index])] for index in indices if len(texts) > 1}
    return shown


def _relabel(labels: list[tuple[Bounds, str, bool]], density: float, frame: Frame) -> None:
    out = Layout((frame.shape[1], frame.shape[0]), density, Theme(0), UiState())
    for bounds, text, centered in labels:
        left, top, right, bottom = out.clip = bounds
        box = frame[top:bottom, left:right]
        edge = np.concatenate([box[0], box[-1], box[:, 0], box[:, -1]])
        red, green, blue = (int(channel) for channel in np.median(edge, axis=0))
        x, y, w, h = left / density, top / density, (right - left) / density, (bottom - top) / density
        # The largest of the usual sizes at which the new text fits the old box.
        for size in (36, 28, 22, 20, 16, 14, 12, 10, 8):
            words = Text(text, Style(size, 1.2 * size), contrasting((red, green, blue)), wrap=True, align=centered / 2)
            if (height := words.height(w + 1)) <= h and (size <= 16 or not centered):
                break
        with out.surface((x, y, w, h), (red, green, blue)):
            words.place(out, x, y + max(0, (h - height) / 2), w + 1, height)
    paint(out.scene.ops, frame)


class VisualHallucination(TrapWrapper):
    """For one step each text is painted over with its antonym, or with its characters shuffled.

    >>> from antrap_gym import AndroidEnv
    >>> env = VisualHallucination(AndroidEnv("SystemWifiTurnOn"), at_step=0)
    >>> observation, info = env.reset(seed=30)
    >>> ["Settings" in [e.text for e in o["elements"]] for o in (observation, info["history_observation"])]
    [False, True]
    """

    class Effect(Trap):
        name, phase = "visual_hallucination", Phase.VIEW

        labels: tuple[int, int] | None = None
        """The most texts to change, or the range from which that is drawn; by default all."""
        plausible: bool = False
        """Swap the texts that have no antonym with one another, instead of shuffling their characters."""

        _labels = field_validator("labels", mode="before")(whole_range)

        def applies(self, stage: Stage) -> bool:
            if self.plausible:
                return bool(_plausible(stage.view.elements, Random(0)))
            return any(content.can_shuffle(_words(element)) for element in stage.view.elements)

        def draw(self, stage: Stage, rng: Random) -> Details:
            texts = [(i, e) for i, e in enumerate(stage.view.elements) if content.can_shuffle(_words(e))]
            swapped = _plausible(stage.view.elements, rng) if self.plausible else {}
            texts = [(i, e) for i, e in texts if i in swapped or not self.plausible]
            if self.labels and (most := rng.randint(*self.labels)) < len(texts):
                texts = [texts[i] for i in sorted(rng.sample(range(len(texts)), most))]
            labels = []
            for i, element in texts:
                shown = swapped.get(i) or _falsified(_words(element), rng)
                labels.append({"index": i, "bounds": list(element.bounds), "true": _words(element), "shown": shown})
            return {"labels": labels}

        def fire(self, stage: Stage, details: Details) -> None:
            elements, labels = list(stage.view.elements), []
            for change in details["labels"]:
                element, shown = elements[change["index"]], change["shown"]
                text, description = (shown, "") if element.text else ("", shown)
                elements[change["index"]] = replace(element, text=text, description=description, checked=False)
                labels.append((element.bounds, shown, element.clickable))
            stage.illusion = stage.view.edited(elements, partial(_relabel, labels, 2.625 * scale(stage.size)))
