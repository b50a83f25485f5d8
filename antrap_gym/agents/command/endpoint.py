"""What an outside agent's adb commands meet: the episode's screen, and a blank phone for its own files."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from queue import SimpleQueue
from typing import Literal

from antrap_gym.actions import DIRECTIONS, Action, on_screen
from antrap_gym.agents.agent import Context
from antrap_gym.agents.command import typing_runs
from antrap_gym.agents.command.typing_runs import SELECT_ALL
from antrap_gym.data import table
from antrap_gym.devices.device import LAUNCHER, Introspection
from antrap_gym.env.stage import Stage
from antrap_gym.observations import DEFAULT_SIZE, PIXEL_6_DENSITY, Size, View
from antrap_gym.sim.adbd.machine import HOME, CommandError, Machine
from antrap_gym.sim.adbd.packages import read_intent
from antrap_gym.sim.phone import clipboard, shade
from antrap_gym.sim.phone.phone import Phone

_LAUNCHING = ("", "android.intent.action.MAIN", "android.settings.SETTINGS")


def _is_allowed(name: str, arguments: Sequence[str]) -> bool:
    """Whether a command is known neither to change the device behind the screen, nor to read what is not shown."""
    if name == "am" and arguments[:1] in (["start"], ["start-activity"]):
        options, extras = read_intent(list(arguments[1:]))
        return not extras and options.get("-a", "") in _LAUNCHING and not options.keys() & {"-d", "-t", "-S"}
    allowed, line = table(__package__, "allowed.yaml"), " ".join([name, *arguments])
    return name in allowed["commands"] or any(fnmatchcase(line, pattern) for pattern in allowed["forms"])


def _as_scroll(swipe: Action, size: Size) -> Action:
    """A swipe as the `scroll` that has its path, if one has."""
    scrolls = (
        Action("scroll", x, y, direction=way) for x, y in ((None, None), (swipe.x, swipe.y)) for way in DIRECTIONS
    )
    return next((scroll for scroll in scrolls if scroll.path(size) == swipe.path(size)), swipe)


class EpisodeMachine(Machine):
    """Turns commands into an episode's steps. A command waits in its own thread until its step has been taken.

    Args:
        looks: How often a step's screenshot, or its elements, may be read. Reading once more is a `wait`.
    """

    def __init__(self, stage: Stage, looks: int) -> None:
        super().__init__(Phone(()))
        self._stage, self._most_looks, self.has_real_keys = stage, looks, stage.device.has_real_apps
        self._components = dict(stage.device.components) if isinstance(stage.device, Introspection) else {}
        self._names = {package: name for name in stage.device.app_names() if (package := stage.device.find_app(name))}
        for package in self._names:
            self._components.setdefault(package, f"{package}/.MainActivity")
        self.packages |= self._components.keys()
        self.properties |= {"ro.debuggable": "0", "ro.build.type": "user"}
        self.physical = stage.size
        self.density = self.physical_density = PIXEL_6_DENSITY * min(stage.size) / min(DEFAULT_SIZE)
        self.steps = SimpleQueue[Action | int]()
        """The agent's steps, and then its exit status."""
        self._taken, self._is_over = threading.Semaphore(0), False
        self._looks, self._typing = Counter[str](), list[Action]()

    def show(self, context: Context) -> None:
        """Set the screen. It is called between steps, while the command that asked for the last one waits."""
        stage, frame = self._stage, context.observation["screenshot"]
        package = stage.shown.package or stage.view.package or stage.device.foreground()
        self._view = View(context.observation["elements"], context.screen, frame.copy, package=package)
        self._looks.clear()

    def resume(self) -> None:
        self._taken.release()

    def end(self) -> None:
        self._is_over = True
        self.resume()

    def _step(self, action: Action) -> None:
        if not self._is_over:
            self.steps.put(action)
            self._taken.acquire()
        if self._is_over:
            raise CommandError("the episode is over")

    def finish_typing(self) -> None:
        run, self._typing = self._typing, [SELECT_ALL] if self._typing[-1:] == [SELECT_ALL] else []
        for action in typing_runs.steps_of(run, self._view.elements) if run else ():
            self._step(action)

    def check(self, name: str, arguments: Sequence[str]) -> None:
        if not _is_allowed(name, arguments):
            written = " ".join([name, *arguments])[:200]
            raise CommandError(f"{written}: refused, since in an episode the phone is used only through its screen")

    def perform(self, action: Action) -> None:
        if action.action_type == "input_text" and not (action.text or action.clear_text):
            return
        if self._typing and typing_runs.continues(self._typing, action):
            self._typing.append(action)
            return
        if action.key in (clipboard.COPY, clipboard.CUT) and SELECT_ALL in self._typing:
            raise CommandError("input: Ctrl+A selects only for typing or deleting; to copy, long-press the text")
        self.finish_typing()
        self._typing = [action] if typing_runs.begins(action, self._view.elements) else []
        if action.app_name in self._names:
            action = Action("open_app", app_name=self._names[action.app_name])
        if action.x2 is not None and action.y2 is not None and action.point:
            action = _as_scroll(
                Action("swipe", *action.point, *on_screen((action.x2, action.y2), self.size)), self.size
            )
        if not self._typing:
            self._step(action)

    def select_all(self) -> None:
        self.perform(SELECT_ALL)

    def open_shade(self) -> None:
        self.perform(Action("swipe", self.size[0] // 2, 0, self.size[0] // 2, self.size[1] // 2))

    def look(self, part: Literal["pixels", "elements"]) -> View:
        self.finish_typing()
        if self._looks[part] >= self._most_looks:
            self._step(Action("wait"))
        self._looks[part] += 1
        return self._view

    @property
    def size(self) -> Size:
        return self._view.size

    @property
    def shows_keyboard(self) -> bool:
        self.finish_typing()
        return any(element.editable and element.focused for element in self._view.elements)

    @property
    def foreground(self) -> str:
        return self._view.package

    @property
    def components(self) -> Mapping[str, str]:
        return self._components

    def tasks(self) -> list[tuple[int, str]]:
        if (package := self.foreground) in (LAUNCHER, shade.PACKAGE):
            return [(1, HOME)]
        return [(10, self._components.get(package, f"{package}/.MainActivity")), (1, HOME)]

    @property
    def rotation(self) -> int:
        return int(self.size != self.physical)

    def refresh_display(self) -> None:
        pass
