"""The home screen, the app drawer and the recent apps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, cast

from antrap_gym.devices.storage import NOW
from antrap_gym.observations import Point
from antrap_gym.sim.phone.app import App, ListScreen, Screen, System
from antrap_gym.sim.phone.launcher.wallpaper import wallpaper
from antrap_gym.ui.basic import LOW_SCREEN, Badge, Box, Column, Gap, Icon, Row, Scroll, Text, grid
from antrap_gym.ui.controls import Button
from antrap_gym.ui.dates import weekday_date
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.paint import render
from antrap_gym.ui.scene import Scene, Target
from antrap_gym.ui.theme import BODY, HEADLINE, SMALL, WHITE, Color, Style, tone

_COLUMNS, _ROWS, _CELL = 4, 4, 104
_NAME = Style(13, 18)
_FLING = 48
"""The least length of a swipe that counts, in dp."""


class LauncherSystem(System, Protocol):
    """The phone's wider interface for the launcher's screens."""

    @property
    def apps(self) -> Sequence[App]: ...

    def recent(self) -> Sequence[App]: ...

    def stop(self, package: str) -> None: ...

    def thumbnail(self, package: str, scale: float) -> Scene: ...

    def go_home(self) -> None: ...

    def open_shade(self) -> None: ...


def app_badge(app: App, size: float) -> Widget:
    return Badge(tone(0.56, 0.15, app.hue), WHITE, icon=app.icon, size=size)


def _direction(start: Point, end: Point, density: float) -> str:
    dx, dy = end[0] - start[0], end[1] - start[1]
    if max(abs(dx), abs(dy)) < _FLING * density:
        return ""
    return ("down" if dy > 0 else "up") if abs(dy) >= abs(dx) else ("right" if dx > 0 else "left")


@dataclass
class _Shortcut(Widget):
    app: App
    system: System
    ink: Color

    def height(self, width: float) -> float:
        return _CELL

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.control((x, y, w, h), self.app.package, partial(self.system.launch, self.app.package))
        app_badge(self.app, 58).place(out, x, y + 8, w, 58)
        out.label(self.app.label or self.app.name, x + 2, y + 72, w - 4, _NAME, self.ink, align=0.5)


@dataclass
class _OverWallpaper(Widget):
    """A screen that is placed by hand over the wallpaper, and takes swipes anywhere."""

    draw: Callable[[Layout, float, float], None]
    on_swipe: Callable[[str], None]

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.picture(0, 0, partial(wallpaper, out.theme.hue, out.scene.size))
        out.scene.targets.append(Target(out.clip, drag=lambda a, b: self.on_swipe(_direction(a, b, out.density))))
        self.draw(out, y, h)


@dataclass(kw_only=True)
class Home(Screen):
    cells: tuple[tuple[int, str], ...]
    """The cells that have an icon, each with its package. Other apps are in the drawer only."""

    status_bar = None
    CELLS = _COLUMNS * _ROWS

    def build(self, system: System) -> Widget:
        shell = cast(LauncherSystem, system)

        def search() -> None:
            system.push(drawer := AppDrawer())
            drawer.focus_on("search")

        def draw(out: Layout, top: float, height: float) -> None:
            low = out.height < LOW_SCREEN
            out.label(weekday_date(NOW.date()), 28, top + (4 if low else 36), out.width - 56, HEADLINE, WHITE)
            if not low:
                out.icon("weather_partly_cloudy", 39, top + 84, WHITE, 20)
                out.label("17°C", 56, top + 74, 80, SMALL, WHITE)
            columns = 2 * _COLUMNS if low else _COLUMNS
            bar, width = top + height - 72, (out.width - 24) / columns
            apps = {app.package: app for app in shell.apps}
            for cell, package in self.cells:
                row, column = divmod(cell, columns)
                y = bar - 16 - (self.CELLS // columns - row) * _CELL
                _Shortcut(apps[package], system, WHITE).place(out, 12 + column * width, y, width, _CELL)
            hint = Row(Icon("magnify", "primary"), Text("Search", BODY, "outline").grow(), Icon("microphone"), gap=12)
            Box(hint, (20, 0), fill="container", radius=28, on_tap=search).place(out, 24, bar, out.width - 48, 56)

        def swipe(direction: str) -> None:
            if direction == "up":
                system.push(AppDrawer())
            elif direction == "down":
                shell.open_shade()

        return _OverWallpaper(draw, swipe)

    def back(self, system: System) -> None:
        """BACK does nothing on the home screen."""


@dataclass(kw_only=True)
class AppDrawer(ListScreen[str]):
    def _found(self, system: System) -> list[App]:
        apps = (app for app in cast(LauncherSystem, system).apps if self.matches(app.name))
        return sorted(apps, key=lambda app: (app.label or app.name).casefold())

    def build(self, system: System) -> Widget:
        rows = grid(_COLUMNS, [_Shortcut(app, system, "on_surface") for app in self._found(system)])
        field = Row(Gap(16), Icon("magnify"), TextField(self, "search", "Search apps", kind="bare").grow())
        return Column(Box(Box(field, (0, 4), fill="container_high", radius=28), (16, 12)), Scroll(*rows))

    def submit(self, system: System) -> None:
        if self.fields.get("search") and (found := self._found(system)):
            system.launch(found[0].package)


@dataclass(kw_only=True)
class Recents(Screen):
    """The recent apps screen, the latest at the right. A sideways swipe scrolls; an upward one closes an app."""

    position: int = 0

    status_bar = None
    _SCALE, _LOW_SCALE = 0.68, 0.56

    def build(self, system: System) -> Widget:
        shell = cast(LauncherSystem, system)
        apps = shell.recent()

        def stop(*closed: App) -> None:
            for app in closed:
                shell.stop(app.package)
            self.position = max(self.position - 1, 0)
            if not shell.recent():
                shell.go_home()

        def draw(out: Layout, top: float, height: float) -> None:
            out.scene.targets.append(Target(out.clip, tap=shell.go_home))
            if not apps:
                out.label("No recent items", 0, top + height / 2, out.width, BODY, WHITE, align=0.5)
                return
            scale, above, below = (self._LOW_SCALE, 56, 8) if out.height < LOW_SCREEN else (self._SCALE, 84, 20)
            w, h = scale * out.width, scale * out.height
            for offset, app in enumerate(apps, -self.position):
                if abs(offset) <= 1:
                    x, y = (out.width - w) / 2 - offset * (w + 20), top + above
                    card = shell.thumbnail(app.package, scale)
                    out.picture(x, y, partial(render, card.ops, card.size))
                    app_badge(app, 44).place(out, x, y - 56, w, 44)
                    out.control((x, y, w, h), app.package, partial(system.launch, app.package), description=app.name)
            clear = Button("Clear all", partial(stop, *apps), "tonal")
            clear.place(out, out.width / 2 - 56, top + h + (above + below), 112, 48)

        def swipe(direction: str) -> None:
            if apps and direction == "up":
                stop(apps[min(self.position, len(apps) - 1)])
            elif apps:
                turn = {"right": 1, "left": -1}.get(direction, 0)
                self.position = min(max(self.position + turn, 0), len(apps) - 1)

        return _OverWallpaper(draw, swipe)
