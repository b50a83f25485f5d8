"""`App`, the base classes of its screens, and their interface to the phone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from functools import cached_property, partial
from typing import ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from antrap_gym.devices.copying import shallow
from antrap_gym.devices.storage import NOW, Storage
from antrap_gym.sim.phone.storage import Provider
from antrap_gym.ui.basic import Icon
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem
from antrap_gym.ui.modals import Modal, choice_dialog, dialog
from antrap_gym.ui.pickers import date_picker, time_picker
from antrap_gym.ui.scene import Handler, UiState
from antrap_gym.ui.theme import Color

K = TypeVar("K")
T = TypeVar("T")

_CONTAINERS = dict, list, set


class System(Protocol):
    """The phone's interface for screens."""

    @property
    def storage(self) -> Storage: ...

    def push(self, screen: "Screen") -> None: ...

    def pop(self) -> None:
        """Close the screen in front. After an app's last one comes the home screen."""

    def say(self, message: str) -> None:
        """Show a snackbar on the screen in front, until the next action."""

    def launch(self, package: str) -> None: ...

    def view(self, path: str) -> None:
        """Open a file of shared storage in the first app whose `viewer` takes it. Closing that comes back here."""


@dataclass(kw_only=True)
class Screen(UiState):
    """One page of an app. Its fields are plain data, so it can be forked; its widgets follow from them."""

    dialog: str = ""
    """The name of the open dialog, menu or drawer."""
    fault: str = ""
    """The error shown when the open dialog rejects its input."""
    picked_day: date = NOW.date()  # noqa: RUF009
    paged_to: date | None = None
    """The first of the month that the date picker shows, once that has been changed."""
    picked_time: time = time()
    picking_minutes: bool = False
    caller: str = ""
    """The package of another app that opened this screen."""

    status_bar: ClassVar[Color | None] = "surface"
    """The colour behind the status bar; None for a screen that draws its own backdrop from edge to edge."""
    gesture_bar: ClassVar[Color] = "surface"

    @property
    def variant(self) -> str:
        """The name of its current tab or view mode, for contact sheets; by default its `page`, if it has one."""
        return str(getattr(self, "page", ""))

    def build(self, system: System) -> Widget:
        raise NotImplementedError

    def modal(self, system: System) -> Modal | None:
        """The widget for `self.dialog`. It is asked for only while that is set."""
        return None

    def back(self, system: System) -> None:
        """Handle BACK when there is no keyboard or dialog to close."""
        system.pop()

    def pause(self, system: System) -> None:
        """Called just before the screen leaves the front."""

    def typed(self, system: System) -> None:
        """Called after text or a key goes to the focused field, so that a screen can autosave."""

    def submit(self, system: System) -> None:
        """Handle Enter in a one-line field that no other field follows."""
        self.keyboard = False

    def open(self, name: str, /, **fields: str) -> None:
        """Open a dialog with these values in its text fields; the first of them gets the cursor."""
        self.blur()
        self.dialog, self.fault, self.paged_to = name, "", None
        self.scrolled.pop("dialog", None)
        self.fields.update(fields)
        if fields:
            self.focus_on(next(iter(fields)))

    def close(self) -> None:
        self.blur()
        self.dialog = ""

    def up(self, system: System, color: Color = "on_surface") -> Widget:
        """The arrow at the left of an app bar."""

        def leave() -> None:
            self.blur()
            self.back(system)

        return IconButton("arrow_left", "Navigate up", leave, color)

    def confirm(self, title: str, message: str, verb: str, act: Handler) -> Modal:
        """A confirmation dialog for `act`. Its button has the key "confirm"."""

        def accept() -> None:
            self.close()
            act()

        return dialog(title, message, Button("Cancel", self.close), Button(verb, accept, key="confirm"))

    def _closing(self, act: Callable[[T], object], value: T) -> None:
        self.close()
        act(value)

    def choose(self, title: str, choices: Sequence[str], chosen: str, act: Callable[[str], object]) -> Modal:
        """A dialog of radio buttons, each with its label as its key."""
        return choice_dialog(title, choices, chosen, partial(self._closing, act), self.close)

    def prompt(self, title: str, label: str, act: Callable[[str], str | None], verb: str = "OK") -> Modal:
        """A dialog with the field "name" and the button "confirm". It stays open if `act` returns an error."""

        def accept() -> None:
            text = self.fields.get("name", "").strip()
            self.fault = (act(text) or "") if text else "This cannot be empty"
            if not self.fault:
                self.close()

        field = TextField(self, "name", label, error=self.fault)
        return dialog(title, [field], Button("Cancel", self.close), Button(verb, accept, key="confirm"))

    def ask_date(self, name: str, day: date) -> None:
        """Open the dialog `name`, for which `modal` gives `date_dialog`."""
        self.open(name)
        self.picked_day = day

    @property
    def shown_month(self) -> date:
        return self.paged_to or self.picked_day.replace(day=1)

    def date_dialog(self, act: Callable[[date], object]) -> Modal:
        def move(day: date, month: date) -> None:
            self.picked_day, self.paged_to = day, None if month == day.replace(day=1) else month

        accept = partial(self._closing, act, self.picked_day)
        return date_picker(self.picked_day, self.shown_month, move, accept, self.close)

    def ask_time(self, name: str, at: time) -> None:
        """Open the dialog `name`, for which `modal` gives `time_dialog`."""
        self.open(name)
        self.picked_time, self.picking_minutes = at, False

    def time_dialog(self, act: Callable[[time], object]) -> Modal:
        def move(at: time, minutes: bool) -> None:
            self.picked_time, self.picking_minutes = at, minutes

        accept = partial(self._closing, act, self.picked_time)
        return time_picker(self.picked_time, self.picking_minutes, move, accept, self.close)

    def fork(self) -> Self:
        twin = shallow(self)
        for name, value in vars(self).items():
            if isinstance(value, _CONTAINERS):
                setattr(twin, name, value.copy())
        return twin


@dataclass(kw_only=True)
class RecordScreen(Screen):
    """The page of one record."""

    record_id: int = 0


@dataclass(kw_only=True)
class FormScreen(RecordScreen):
    """The form that changes a record, or with `record_id` 0 adds one."""


@dataclass(kw_only=True)
class ListScreen(Screen, Generic[K]):
    """A list with long-press selection and a search field. BACK ends the selection, then the search."""

    selected: list[K] = field(default_factory=list)
    searching: bool = False

    def toggle(self, item: K) -> None:
        self.keyboard = False
        if item in self.selected:
            self.selected.remove(item)
        else:
            self.selected.append(item)

    def search(self) -> None:
        self.searching = True
        self.focus_on("search")

    def end_search(self) -> None:
        self.searching = False
        self.fields.pop("search", None)
        self.blur()

    def selection_bar(self, *actions: Widget | None, fill: Color = "surface", ink: Color = "on_surface") -> Widget:
        close = IconButton("close", "Clear selection", self.selected.clear, ink)
        return AppBar(close, f"{len(self.selected)} selected", *actions, fill=fill, ink=ink)

    def search_bar(self, system: System, hint: str, fill: Color = "surface") -> Widget:
        return AppBar(self.up(system), TextField(self, "search", hint, kind="bare"), fill=fill)

    def selectable(self, item: K, row: ListItem) -> ListItem:
        """Let a long press on the row select it, and any tap while something is selected."""
        row.on_hold = partial(self.toggle, item)
        if self.selected:
            row.on_tap, row.checked = row.on_hold, item in self.selected
            if row.checked:
                row.highlight = True
                row.leading = Icon("check_circle", "primary", row.leading.width() if row.leading else 24)
        return row

    def matches(self, *texts: str) -> bool:
        query = self.fields.get("search", "").strip().casefold()
        return not query or any(query in text.casefold() for text in texts)

    def back(self, system: System) -> None:
        if self.selected:
            self.selected.clear()
        elif self.searching:
            self.end_search()
        else:
            self.leave(system)

    def leave(self, system: System) -> None:
        system.pop()


class Intent(NamedTuple):
    """A request that names no app, as `am start` makes them."""

    action: str
    data: str
    type: str
    extras: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class App:
    """An app: its name, its icon, its first screen and how its storage is set up."""

    name: str
    component: str
    """The package and its main activity, as in "com.android.settings/.Settings"."""
    icon: str
    hue: int
    """The hue of its icon, and of its theme unless `follows_wallpaper`."""
    start: Callable[[], Screen]
    install: Callable[[Storage], None]
    """Create whichever of the app's databases and folders are missing. It is called at each cold start."""
    follows_wallpaper: bool = False
    aliases: Sequence[str] = ()
    providers: Sequence[Provider] = ()
    label: str = ""
    """The text under its icon, if its name is too long. Give it as an alias too."""
    viewer: Callable[[Storage, str], Screen | None] | None = None
    """The screen that shows the file at a path within shared storage, if this app opens such files."""
    handler: Callable[[Intent], Screen | None] | None = None
    """The screen that an intent opens, if this app takes such intents."""
    dark: bool = False
    """Whether it is dark whatever the phone's setting."""
    chroma: float = 1
    """A factor on the strength of its theme's colours."""

    @cached_property
    def package(self) -> str:
        return self.component.partition("/")[0]
