"""Clock's one screen: a bar, the tab in front, and the tabs."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.clock import alarms, cities, records, timing
from antrap_gym.sim.apps.clock.state import ALARM, CLOCK, STOPWATCH, TIMER, Tabs
from antrap_gym.sim.phone.app import App, System
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, Scaffold, Tab, navigation_bar
from antrap_gym.ui.modals import Menu, Modal

_ICONS = {ALARM: "alarm", CLOCK: "clock_outline", TIMER: "timer_sand", STOPWATCH: "timer_outline"}


@dataclass(kw_only=True)
class DeskClock(Tabs):
    def _turn_to(self, page: str) -> None:
        if page != self.page:
            self.page, self.deleted = page, None
            self.scrolled.clear()

    def _body(self, system: System) -> Widget:
        if self.page == ALARM:
            return alarms.build(self, system.storage)
        if self.page == TIMER:
            return timing.build_timers(self, system.storage)
        return cities.build(self, system) if self.page == CLOCK else timing.build_stopwatch(system.storage)

    def build(self, system: System) -> Widget:
        more = IconButton("dots_vertical", "More options", partial(self.open, "menu"))
        tabs = (Tab(icon, page, page == self.page, partial(self._turn_to, page)) for page, icon in _ICONS.items())
        bar = AppBar(None, self.page, more if self.page == CLOCK else None)
        return Scaffold(bar, self._body(system), bottom=navigation_bar(*tabs))

    def modal(self, system: System) -> Modal:
        if self.dialog != "menu":
            return {ALARM: alarms.modal, CLOCK: cities.modal, TIMER: timing.timer_modal}[self.page](
                self, system.storage
            )
        order, seconds = "time" if self.by_name else "name", "Hide" if self.with_seconds else "Show"
        items = {
            f"Sort cities by {order}": partial(setattr, self, "by_name", not self.by_name),
            f"{seconds} seconds": partial(setattr, self, "with_seconds", not self.with_seconds),
        }
        return Menu(items, self.close)


APP = App(
    "Clock",
    "com.google.android.deskclock/com.android.deskclock.DeskClock",
    "clock_outline",
    262,
    DeskClock,
    records.install,
    follows_wallpaper=True,
)
