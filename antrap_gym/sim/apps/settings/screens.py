"""Settings' pages, built from the tree in `records`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.settings import records
from antrap_gym.sim.apps.settings.records import ITEMS, Choice, Item, Path
from antrap_gym.sim.phone.app import App, ListScreen, Screen, System
from antrap_gym.sim.phone.settings import Level, Setting, Toggle
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Slider, Switch
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AnyOrder, AppBar, ListItem, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Modal, choice_dialog, dialog
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import DISPLAY, Style

_TITLE = Style(20, 24)


def _row(item: Item, on_tap: Handler | None, value: str = "", *, on: bool | None = None) -> Widget:
    return ListItem(
        item.title,
        value or item.summary,
        leading=Icon(item.icon) if item.icon else None,
        trailing=None if on is None else Switch(on),
        on_tap=on_tap,
        checked=on,
        style=_TITLE,
        margin=24,
        key=item.title,
    )


@dataclass(kw_only=True)
class Main(ListScreen[str]):
    def build(self, system: System) -> Widget:
        if self.searching:
            return self._results(system)
        hint = Row(Icon("magnify"), Text("Search settings", _TITLE, "on_surface_variant").grow(), gap=16)
        pages = Scroll(
            Box(Column(Gap(20), Text("Settings", DISPLAY)), (24, 12)),
            Box(Box(hint, (16, 14), fill="container_high", radius=26, on_tap=self.search), (16, 8)),
            *(_row(page, partial(_open, system, (page.title,))) for page in records.PAGES),
        )
        return AnyOrder(pages)

    def _results(self, system: System) -> Widget:
        found = [
            ListItem(
                path[-1],
                " > ".join(path[:-1]),
                on_tap=partial(_open, system, path if isinstance(item.target, Sequence) else path[:-1]),
                margin=24,
            )
            for path, item in ITEMS.items()
            if self.fields.get("search", "").strip() and _searchable(self.fields["search"]) in _searchable(path[-1])
        ]
        bar = AppBar(self.up(system), TextField(self, "search", "Search settings", kind="bare"))
        return Scaffold(bar, Scroll(*found, name="results") if found else empty_state("magnify", "No results"))


def _searchable(text: str) -> str:
    return text.strip().casefold().replace("-", "")


def _open(system: System, path: Path) -> None:
    system.push(Page(path=path))


@dataclass(kw_only=True)
class Page(Screen):
    path: Path

    @property
    def variant(self) -> str:
        return "/".join(self.path)

    def build(self, system: System) -> Widget:
        items = ITEMS[self.path].target
        assert isinstance(items, Sequence)
        rows = (heading(item, 24) if isinstance(item, str) else self._item(system, item) for item in items)
        title = Box(Text(self.path[-1], DISPLAY), (24, 24))
        return Scaffold(AppBar(self.up(system), ""), AnyOrder(Scroll(title, *rows)))

    def _item(self, system: System, item: Item) -> Widget:
        setting, storage = item.target, system.storage
        if isinstance(setting, Toggle):
            return _row(item, partial(setting.flip, storage), on=setting.is_on(storage))
        if isinstance(setting, Level):
            share = setting.share(setting.get(storage))
            slider = Slider(item.title, share, partial(setting.slide, storage), key=item.title)
            return Box(Row(Icon(item.icon), Column(Box(Text(item.title, _TITLE), (16, 0)), slider).grow()), (24, 8))
        if isinstance(setting, Choice):
            return _row(item, partial(self.open, item.title), setting.label(setting.get(storage)))
        if isinstance(setting, Setting):
            value = setting.get(storage)
            return _row(item, partial(self.open, item.title, value=value), value)
        return _row(item, partial(_open, system, (*self.path, item.title)) if setting else None)

    def modal(self, system: System) -> Modal:
        setting, storage = ITEMS[*self.path, self.dialog].target, system.storage
        assert isinstance(setting, Setting)

        def store(value: str) -> None:
            if value:
                setting.put(storage, value)
                self.close()

        if isinstance(setting, Choice):
            values = {setting.label(value): value for value in setting.offered(storage)}
            chosen = setting.label(setting.get(storage))
            return choice_dialog(self.dialog, list(values), chosen, lambda label: store(values[label]), self.close)
        buttons = Button("Cancel", self.close), Button("OK", lambda: store(self.fields["value"].strip()))
        return dialog(self.dialog, [TextField(self, "value", "Name")], *buttons)


APP = App(
    "Settings",
    "com.android.settings/.Settings",
    "cog",
    250,
    Main,
    records.install,
    follows_wallpaper=True,
    aliases=("system settings",),
)
