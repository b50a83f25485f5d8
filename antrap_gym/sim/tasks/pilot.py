"""The solver's controls: moves that use only the public action space, on what is visible."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date, time
from functools import cached_property
from itertools import dropwhile
from typing import cast

from antrap_gym.actions import Action, on_screen
from antrap_gym.devices.device import DeviceState
from antrap_gym.errors import AnTrapError
from antrap_gym.observations import Element, Point, area, center, intersect, label
from antrap_gym.sim.phone import clipboard
from antrap_gym.sim.phone.app import App, K, ListScreen, Screen
from antrap_gym.ui.controls import Slider
from antrap_gym.ui.scene import Scroller


class SeenScreen:
    """One true screen of the episode."""

    def __init__(self, elements: tuple[Element, ...]) -> None:
        self.elements = elements

    @cached_property
    def key(self) -> int:
        """A hash of the screen, valid within one process."""
        return hash(self.elements)

    @cached_property
    def texts(self) -> frozenset[str]:
        return frozenset([e.text for e in self.elements] + [e.description for e in self.elements])

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(_WORD.findall(" ".join(self.texts)))

    def shows_switch(self, name: str, on: bool) -> bool:
        return any(e.checkable and e.checked == on and label(e, self.elements) == name for e in self.elements)


Seen = Sequence[SeenScreen]

BACK = Action("navigate_back")
_WORD = re.compile(r"\w+")


class StuckError(AnTrapError):
    """The task cannot be finished from here with what the goal and the screens have shown."""


class Pilot:
    """The solver's moves, each of which gives the next action, or None if nothing is left to do, to chain with `or`.

    A move whose control is nowhere on the screen presses BACK. That one rule closes stray keyboards,
    dialogs and pages, so skills need only describe the way forward. The toolbar of a text field is closed first too.
    """

    def __init__(self, insight: DeviceState, goal: str, seen: Seen) -> None:
        self.package, self.screen, self.storage = insight.package, cast(Screen, insight.screen), insight.storage
        self._scene, self._goal, self.seen = insight.scene, goal, seen

    @property
    def elements(self) -> Sequence[Element]:
        return self._scene.elements

    def knows(self, *texts: str) -> bool:
        """Whether every word of these has been in the goal or on a screen."""
        if not (unstated := [text for text in texts if text not in self._goal]):
            return True
        words = set(_WORD.findall(" ".join(unstated))).difference(_WORD.findall(self._goal))
        return not words.difference(*(seen_screen.words for seen_screen in self.seen))

    def enter(self, app: App) -> Action | None:
        return None if self.package == app.package else Action("open_app", app_name=app.name)

    def offers(self, key: str) -> bool:
        """Whether the control is on the screen or can be scrolled onto it."""
        return bool(self._scene.find(key) or self._scene.locate(key))

    def _has_toolbar(self, field: str) -> bool:
        return self.screen.text_toolbar and self.screen.focus == field and bool(self._scene.find(clipboard.TOOLBAR))

    def _toolbar_hinders(self, key: str) -> bool:
        return self._has_toolbar(self.screen.focus) and key not in clipboard.LABELS

    def _aim(self, key: str) -> Point | None:
        """The middle of a control, if it is wholly scrolled in and nothing floats over that point."""
        if self._toolbar_hinders(key):
            return None
        target, found = self._scene.find(key), self._scene.locate(key)
        if target and not (found and found[1]) and self._scene.pressed(point := center(target.bounds)) is target:
            return point
        return None

    def _approach(self, key: str) -> Action:
        if self._toolbar_hinders(key) or not (found := self._scene.locate(key)):
            return BACK
        scroller, distance = found
        scroll = Action("scroll", direction="up" if distance < 0 else "down")
        _, top, _, bottom = scroller.bounds
        # The plain action drags from the middle of the screen, which a short list may not reach.
        scroll = scroll if top <= self._scene.size[1] // 2 < bottom else scroll.at(center(scroller.bounds))
        return self._short_scroll(scroll, key, scroller, distance) or scroll

    def _short_scroll(self, scroll: Action, key: str, scroller: Scroller, distance: int) -> Action | None:
        """An action to use in place of `scroll` if, in landscape, that would take the row right through a low list."""
        (width, height), (_, top, _, bottom) = self._scene.size, scroller.bounds
        if width < height or not distance or not (path := scroll.path((width, height))):
            return None
        (x, y), (_, end) = path
        left = top - scroller.rows[0][1] if distance < 0 else scroller.rows[-1][2] - bottom
        room = bottom - top - next(lower - upper for row, upper, lower in scroller.rows if row.has(key))
        if min(abs(end - y), left) <= abs(distance) + room:
            return None
        if self.screen.keyboard:
            return BACK
        length = max(abs(distance) + room // 2, height // 20)  # A shorter swipe would be a tap.
        return Action("swipe", x, y, *on_screen((x, y + length if distance < 0 else y - length), (width, height)))

    def _on(self, key: str, action: Action) -> Action:
        return action.at(point) if (point := self._aim(key)) else self._approach(key)

    def tap(self, *keys: str) -> Action:
        """Tap the first of these controls that the screen offers."""
        return self._on(next(filter(self.offers, keys), keys[0]), Action("click"))

    def hold(self, key: str) -> Action:
        return self._on(key, Action("long_press"))

    def swipe_left(self, key: str) -> Action:
        return self._on(key, Action("scroll", direction="right"))

    def slide(self, key: str, share: float) -> Action:
        if not (point := self._aim(key)) or not (target := self._scene.find(key)):
            return self._approach(key)
        left, _, right, _ = target.bounds
        # Either end is surest to hit from just beyond the track.
        ends = {0.0: Slider.INSET / 2, 1.0: 1 - Slider.INSET / 2}
        along = ends.get(share, Slider.INSET + share * (1 - 2 * Slider.INSET))
        return Action("click", x=round(left + along * (right - left)), y=point[1])

    def fill(self, key: str, value: str) -> Action | None:
        """Make a text field hold `value`. The solver may type only words that it has been shown, or else paste."""
        if self.screen.fields.get(key, "").strip() == value.strip():
            return None
        unread = value not in self._goal and clipboard.get(self.storage) == value
        if unread and not any(value in seen_screen.texts for seen_screen in self.seen):
            return self.paste(key)
        if not self.knows(value):
            raise StuckError(f"{value!r} was never shown")
        typing = Action("input_text", text=value, clear_text=True)
        return typing if self._has_toolbar(key) else self._on(key, typing)

    def _on_whole_text(self, key: str, button: str) -> Action:
        if not self._has_toolbar(key):
            return self.hold(key)
        return self.tap(button if self.screen.all_selected else clipboard.SELECT_ALL)

    def copy(self, key: str) -> Action | None:
        """Put all that a text field holds on the clipboard."""
        if not (text := self.screen.fields.get(key)):
            raise StuckError("there is nothing to copy")
        return None if clipboard.get(self.storage) == text else self._on_whole_text(key, clipboard.COPY)

    def paste(self, key: str) -> Action | None:
        """Make a text field hold what the clipboard does. The field must take such text as it is."""
        if not (text := clipboard.get(self.storage)):
            raise StuckError("there is nothing to paste")
        return None if self.screen.fields.get(key) == text else self._on_whole_text(key, clipboard.PASTE)

    def fill_all(self, values: Iterable[tuple[str, str]]) -> Action | None:
        return next(filter(None, (self.fill(key, value) for key, value in values)), None)

    def pick_date(self, day: date) -> Action:
        """In the open date picker, choose this day and accept it."""
        if self.screen.picked_day == day:
            return self.tap("OK")
        return self.tap(day.isoformat(), "Next month" if self.screen.shown_month < day else "Previous month")

    def pick_time(self, at: time) -> Action:
        """In the open time picker, choose this time and accept it. The dial has every fifth minute."""
        picked = self.screen.picked_time
        if picked.hour != at.hour:
            return self.tap(f"{at.hour} hours", "Hour")
        if picked.minute != at.minute and at.minute % 5:
            raise StuckError(f"the dial does not have {at}")
        return self.tap(f"{at.minute} minutes", "Minute") if picked.minute != at.minute else self.tap("OK")

    def uncover(self, action: Action) -> Action:
        """The action, or a scroll if it taps a row that a floating button partly hides, so that the row can be read."""
        row = self._scene.pressed(action.point) if action.action_type == "click" and action.point else None
        if row and (found := self._scene.locate(row.key)) and found[0].rows[-1][2] > found[0].bounds[3] + 1:
            above = dropwhile(lambda target: target is not row, self._scene.targets)
            if any(target.opaque and area(intersect(target.bounds, row.bounds)) for target in above):
                return self._approach(row.key)
        return action

    def nearest(self, keys: Sequence[str]) -> str:
        """Of several rows, the one to deal with first: the topmost in view, else the least far to scroll."""

        def distance(key: str) -> tuple[float, int]:
            found, target = self._scene.locate(key), self._scene.find(key)
            return abs(found[1]) if found else float("inf"), target.bounds[1] if target else 0

        return min(keys, key=distance)

    def select(self, screen: ListScreen[K], wanted: Collection[K], key: Callable[[K], str]) -> Action | None:
        """Make a list's selection be those of `wanted` that it offers; a search may hide the others for now."""
        wrong = [item for item in screen.selected if item not in wanted]
        if wrong and len(wrong) == len(screen.selected):
            return BACK
        todo = wrong or [item for item in wanted if item not in screen.selected and self.offers(key(item))]
        if not todo:
            return None if screen.selected else BACK
        row = self.nearest([key(item) for item in todo])
        return self.tap(row) if screen.selected else self.hold(row)
