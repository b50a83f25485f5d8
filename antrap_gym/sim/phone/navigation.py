"""The running apps' back stacks, and moving between their screens."""

from antrap_gym.devices.device import LAUNCHER
from antrap_gym.sim.phone import shade
from antrap_gym.sim.phone.app import App, Intent, Screen
from antrap_gym.sim.phone.storage import MemoryStorage
from antrap_gym.ui.scene import Scene


class BackStacks:
    """The part of `Phone` that implements `System` for its screens."""

    apps: tuple[App, ...]
    storage: MemoryStorage
    crashed: App | None
    """The app whose crash dialog is open."""
    _by_package: dict[str, App]
    _stacks: dict[str, list[Screen]]
    """One for each package that is running, in the order in which they were last in front."""
    _scene: tuple[int, Scene] | None
    """The screen as it was last laid out, with the storage's revision then. None if it has changed since."""

    def foreground(self) -> str:
        return next(reversed(self._stacks))

    @property
    def screen(self) -> Screen:
        return self._stacks[self.foreground()][-1]

    def push(self, screen: Screen) -> None:
        self._pause()
        self._stacks[self.foreground()].append(screen)

    def pop(self) -> None:
        self._pause()
        package = self.foreground()
        if len(self._stacks[package]) > 1:
            if (caller := self._stacks[package].pop().caller) in self._stacks:
                self._bring_to_front(caller, self._stacks[caller])
        elif package == shade.PACKAGE:
            self.stop(package)
        else:
            self.go_home()  # Since Android 12, BACK on an app's first screen leaves it running.

    def say(self, message: str) -> None:
        self.screen.snackbar = message

    def launch(self, package: str) -> None:
        if app := self._by_package.get(package):
            if package not in self._stacks:
                app.install(self.storage)
            if app is self.crashed:
                self.close_crash_dialog()
            self._bring_to_front(package, self._stacks.get(package) or [app.start()])

    def view(self, path: str) -> None:
        for app in self.apps:
            if app.viewer and (screen := app.viewer(self.storage, path)):
                app.install(self.storage)
                screen.caller = self.foreground() if self.foreground() != app.package else ""
                self._bring_to_front(app.package, [*(self._stacks.get(app.package) or [app.start()]), screen])
                return
        self.say("No app can open this file")

    def start(self, intent: Intent) -> bool:
        """Open the first app whose `handler` takes the intent, if there is one."""
        for app in self.apps:
            if app.handler and (screen := app.handler(intent)):
                self.launch(app.package)
                self.push(screen)
                self._scene = None
                return True
        return False

    def go_home(self) -> None:
        self.crashed = None
        self._bring_to_front(LAUNCHER, self._stacks[LAUNCHER])

    def open_shade(self) -> None:
        self._pause()
        self._stacks.setdefault(shade.PACKAGE, [shade.Shade()])
        self._scene = None

    def recent(self) -> list[App]:
        return [self._by_package[package] for package in reversed(self._stacks) if package in self._by_package]

    def stop(self, package: str) -> None:
        """Close an app at once, with no chance to save."""
        if self._stacks.pop(package, None):
            self._scene = None

    def force_stop(self, package: str) -> None:
        """Stop an app from outside, and go to the home screen if it was in front."""
        if package != LAUNCHER and package in self._stacks:
            in_front = package == self.beneath_shade()
            self.stop(package)
            if in_front:
                self.go_home()

    def beneath_shade(self) -> str:
        return next(package for package in reversed(self._stacks) if package != shade.PACKAGE)

    def _pause(self) -> None:
        self.screen.keyboard, self.screen.text_toolbar, self.screen.snackbar = False, False, ""
        self.screen.pause(self)

    def _bring_to_front(self, package: str, stack: list[Screen]) -> None:
        if package != self.foreground():
            self._pause()
        self.stop(shade.PACKAGE)
        del self._stacks[LAUNCHER][1:]
        self.stop(package)
        self._stacks[package] = stack

    def close_crash_dialog(self) -> None:
        self.crashed, self._scene = None, None
