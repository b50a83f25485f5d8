"""`Phone`, the built-in device: a display, gestures and keys for a set of apps."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Self

from antrap_gym.actions import Action
from antrap_gym.devices.copying import shallow
from antrap_gym.devices.device import LAUNCHER, TABLET_DENSITY, TABLET_SIZE, DeviceState, name_key
from antrap_gym.devices.overlay import Popup
from antrap_gym.errors import ConfigError, DeviceError
from antrap_gym.observations import DEFAULT_SIZE, PIXEL_6_DENSITY, Point, Size, View, scaled
from antrap_gym.seeding import generator
from antrap_gym.sim.phone import clipboard, interruptions, keyboard, settings, shade, window
from antrap_gym.sim.phone.app import App, Screen
from antrap_gym.sim.phone.interruptions import DIALER, InCall, PhoneCall
from antrap_gym.sim.phone.launcher.screens import Home, Recents
from antrap_gym.sim.phone.launcher.wallpaper import HUES
from antrap_gym.sim.phone.navigation import BackStacks
from antrap_gym.sim.phone.storage import SCRATCH, MemoryStorage
from antrap_gym.ui.fields import field_after
from antrap_gym.ui.layout import Layout
from antrap_gym.ui.scene import FieldRules, Scene
from antrap_gym.ui.skin import PLAIN, Skin
from antrap_gym.ui.theme import Theme

MIN_SCALE = 0.25
_EDGE = 16
"""How near a side of the screen, in dp, a swipe must start to be the BACK gesture."""
_SLOP = 8
"""A finger that moves less than this, in dp, has tapped."""
_MAX_ENTERS = 20
"""The most Enters pressed for one text, besides its last, since each lays out the screen again."""


@lru_cache(maxsize=8)
def _factory_image(apps: tuple[App, ...]) -> MemoryStorage:
    storage = MemoryStorage([provider for app in apps for provider in app.providers])
    for app in apps:
        app.install(storage)
    return storage


@lru_cache(maxsize=8)
def _names(apps: tuple[App, ...]) -> dict[str, str]:
    return {name_key(name): app.package for app in apps for name in (app.name, app.package, *app.aliases)}


class Phone(BackStacks):
    """Implements `Device` for the environment."""

    can_fork, has_real_apps = True, False
    name = "phone"
    skin = PLAIN
    """It can draw in the dark theme without changing the setting, which a task may use."""
    _usual_display: tuple[Size, float] | None = None

    def __init__(self, apps: Sequence[App], size: Size = DEFAULT_SIZE, density: float = PIXEL_6_DENSITY) -> None:
        self._factory_apps = tuple(apps)
        self.size, self.density, self.turned = size, density, False
        self.reset(0)

    def reset(self, seed: int, *, erase: bool = True) -> None:
        """Restore the factory state whatever `erase` is, as no user's data is here."""
        rng = generator("phone", seed)
        self._set_apps(self._factory_apps)
        self.storage = _factory_image(self.apps).fork()
        self._hue = rng.choice(HUES)
        pinned = rng.sample(list(self._by_package), min(len(self.apps), rng.randint(10, Home.CELLS)))
        cells = tuple(sorted(zip(rng.sample(range(Home.CELLS), len(pinned)), pinned, strict=True)))
        self._stacks = {LAUNCHER: [Home(cells=cells)]}
        self._mode: keyboard.Mode = "lower"
        self._scene = None
        self.call: PhoneCall | None = None
        self.crashed = None
        if self.turned:
            self.rotate()

    def _set_apps(self, apps: tuple[App, ...]) -> None:
        self.apps, self._by_package, self._names = apps, {app.package: app for app in apps}, _names(apps)

    def install(self, app: App) -> None:
        """Add an app to the drawer until the next reset, unless it is there."""
        if self._by_package.get(app.package) is not app:
            if taken := [name for name in (app.name, app.package) if self.find_app(name)]:
                raise ConfigError(f"the phone has another app called {taken[0]}")
            self._set_apps((*self.apps, app))
            self.storage.serve(app.providers)
            app.install(self.storage)

    def __getstate__(self) -> dict[str, object]:
        # A scene's handlers act on this very phone, so a copy must lay out its own.
        return {**vars(self), "_scene": None}

    def fork(self) -> Self:
        twin = shallow(self)
        twin.storage, twin._scene = self.storage.fork(), None
        twin._stacks = {package: [screen.fork() for screen in stack] for package, stack in self._stacks.items()}
        return twin

    def matches(self, other: "Phone", packages: Collection[str]) -> bool:
        """Whether both would respond alike to any actions that bring no other packages than these to the front."""

        def state(phone: Phone) -> object:
            stacks = [[(type(screen), vars(screen)) for screen in phone._stacks.get(name, ())] for name in packages]
            return phone.foreground(), phone.size, phone.turned, phone._mode, phone.call, phone.crashed, stacks

        return state(self) == state(other) and self.storage.holds_the_same(other.storage)

    def close(self) -> None:
        pass

    def check_health(self) -> None:
        pass

    def app_names(self) -> list[str]:
        return [app.name for app in self.apps]

    @property
    def components(self) -> dict[str, str]:
        return {app.package: app.component for app in self.apps}

    def state_digest(self) -> str:
        return str(hash((self.foreground(), *self.scene.elements, self.storage.contents(without=SCRATCH))))

    def find_app(self, name: str) -> str | None:
        return self._names.get(name_key(name))

    @property
    def scene(self) -> Scene:
        """The screen in front, laid out again after each action or outside write to storage."""
        if self._scene is None or self._scene[0] != self.storage.revision:
            try:
                self._scene = self.storage.revision, self.thumbnail(self.foreground(), 1)
            except DeviceError:
                # Its database was removed or damaged from outside, and the app crashes as a real one would.
                for app in self.recent():
                    self.force_stop(app.package)
                self._scene = self.storage.revision, self.thumbnail(self.foreground(), 1)
        return self._scene[1]

    def thumbnail(self, package: str, scale: float) -> Scene:
        app, screen = self._by_package.get(package), self._stacks[package][-1]
        hue = app.hue if app and not app.follows_wallpaper else self._hue
        dark = package == shade.PACKAGE or self.is_dark() or bool(app and app.dark)
        theme = self.skin.theme(Theme(hue, dark, app.chroma if app else 1))
        size = round(self.size[0] * scale), round(self.size[1] * scale)
        out = Layout(size, self.density * scale, theme, screen, self.skin)
        window.compose(out, screen, self, self._mode, self._soft_key)
        if (self.call or self.crashed) and scale == 1:
            interruptions.place(out, self)
        return out.finish()

    def resize(self, size: Size, density: float) -> None:
        """Set the upright size and the density, keeping the field being typed in visible."""
        self.size, self.density, self.turned, self._scene = size, density, False, None
        if self.screen.keyboard:
            self._reveal_focus()

    def set_display(self, *, dark: bool = False, tablet: bool = False, scale: float = 1) -> None:
        self.restyle(Skin(dark=dark))
        if tablet:
            self._usual_display = self.size, self.density
            self.resize(*scaled(scale, TABLET_SIZE, TABLET_DENSITY))

    def restyle(self, skin: Skin) -> None:
        """Replace the last variant of the screen with this skin."""
        if self._usual_display:
            self.resize(*self._usual_display)
        self.skin, self._scene = skin, None
        self._usual_display = None if skin == PLAIN else (self.size, self.density)
        self.density *= skin.zoom

    def is_dark(self) -> bool:
        return self.skin.dark or settings.DARK_THEME.is_on(self.storage)

    def show_popup(self, popup: Popup) -> None:
        raise ConfigError('the overlay APK needs an adb device; on the built-in phone use overlay="host"')

    def capture(self) -> View:
        return self.scene.view(self.foreground())

    def inspect(self) -> DeviceState:
        dismissal = interruptions.dismissal(self.scene) if self.call or self.crashed else None
        return DeviceState(self.foreground(), self.screen, self.scene, self.storage, dismissal)

    # Noise

    def can_ring(self) -> bool:
        silenced = settings.AIRPLANE_MODE.is_on(self.storage) or settings.DO_NOT_DISTURB.is_on(self.storage)
        return not silenced and not self.call

    def ring(self, number: str) -> None:
        self.call, self._scene = PhoneCall(number), None

    def answer(self) -> None:
        """Take the call that is ringing, or go back to the one that is going on."""
        if self.call:
            self.call = self.call._replace(answered=True)
            self._bring_to_front(DIALER, [InCall(number=self.call.number)])

    def hang_up(self) -> None:
        self.call, self._scene = None, None
        self.stop(DIALER)

    def rotate(self) -> None:
        turned = not self.turned
        self.resize(self.size[::-1], self.density)
        self.turned = turned

    def crash(self, package: str) -> None:
        if package in self._stacks and package in self._by_package:
            self.force_stop(package)
            self.crashed = self._by_package[package]

    # Input

    def perform(self, action: Action) -> None:
        kind, point, before = action.action_type, action.point, self.screen
        scene, had_keyboard = self.scene, before.keyboard
        before.snackbar = ""
        before.text_toolbar &= kind == "wait"
        if path := action.path(self.size):
            self._swipe(scene, *path)
        elif key := action.key:
            self._press(key)
        elif kind == "open_app":
            self.launch(self.find_app(action.app_name or "") or "")
        elif point:
            (scene.hold if kind == "long_press" else scene.tap)(point)
        self._scene = None
        if kind == "double_tap" and point:
            self.scene.tap_again(point)
            self._scene = None
        elif kind == "input_text":
            self._type(action.text or "", clear=bool(action.clear_text))
        if self.screen.keyboard and not had_keyboard:
            self._mode, self._scene = "lower", None
            self._reveal_focus()

    def _swipe(self, scene: Scene, start: Point, end: Point) -> None:
        x, y, dx, dy = (value / self.density for value in (*start, end[0] - start[0], end[1] - start[1]))
        width, height = (side / self.density for side in self.size)
        if max(abs(dx), abs(dy)) < _SLOP:
            scene.tap(start)
        elif y < window.STATUS_BAR and dy > abs(dx):
            self.open_shade()
        elif y >= height - window.GESTURE_BAR and -dy > abs(dx) and not isinstance(self.screen, Home):
            self.go_home()
        elif (x < _EDGE and dx > abs(dy)) or (x >= width - _EDGE and -dx > abs(dy)):
            self._press("KEYCODE_BACK")
        else:
            scene.drag(start, end)

    def _press(self, key: str) -> None:
        screen = self.screen
        if key == "KEYCODE_BACK":
            if self.crashed:
                self.close_crash_dialog()
            elif self.scene.find(clipboard.TOOLBAR):
                screen.anchor = None
            elif screen.keyboard:
                screen.keyboard = False
            elif screen.dialog:
                screen.close()
            else:
                screen.back(self)
        elif key == "KEYCODE_HOME":
            self.go_home()
        elif key == "KEYCODE_APP_SWITCH":
            self.go_home()
            if not isinstance(screen, Recents):
                self.push(Recents())
            elif apps := self.recent():
                self.launch(apps[0].package)
        elif key == "KEYCODE_CALL":
            self.answer()
        elif key == "KEYCODE_ENDCALL":
            self.hang_up()
        elif key == "KEYCODE_ENTER":
            self._type("\n")
        elif rules := self._reveal_focus().rules:
            if key in (clipboard.CUT, clipboard.COPY, clipboard.PASTE):
                self._use_clipboard(key, rules)
            else:
                keyboard.edit(screen, rules, key)
            screen.typed(self)

    def _use_clipboard(self, key: str, rules: FieldRules) -> None:
        screen = self.screen
        if key == clipboard.PASTE:
            if text := clipboard.get(self.storage):
                keyboard.insert(screen, rules, text if rules.multiline else text.replace("\n", " "))
        elif screen.selected_text:
            clipboard.put(self.storage, screen.selected_text)
            if key == clipboard.CUT:
                keyboard.insert(screen, rules, "")
            screen.anchor = None
            self.say("Copied")

    def _soft_key(self, key: str) -> None:
        """Handle a tap on the keyboard or on a text field's toolbar."""
        self._mode = keyboard.next_mode(self._mode, key)
        if key == clipboard.SELECT_ALL:
            self.select_all()
            self.screen.text_toolbar = True
        elif key in keyboard.KEYCODES or key in clipboard.LABELS:
            self._press(keyboard.KEYCODES.get(key, key))
        elif len(key) == 1:
            self._type(key)

    def select_all(self) -> None:
        self.screen.select_all_text()
        self._scene = None

    def _type(self, text: str, *, clear: bool = False) -> None:
        """Type into the focused field, if there is one. In a one-line field a run of newlines is Enter."""
        enters = 0
        while (text or clear) and (rules := self._reveal_focus().rules):
            screen = self.screen
            if not rules.multiline and (enters := enters + 1) > _MAX_ENTERS:
                text = text.replace("\n", "", text.count("\n") - 1)
            line, enter, text = (text, "", "") if rules.multiline else text.partition("\n")
            if clear:
                screen.select_all_text()
            if line or clear:
                keyboard.insert(screen, rules, line)
                screen.typed(self)
            if enter:
                self._submit(screen)
            text, clear, self._scene = text.lstrip("\n"), False, None

    def _submit(self, screen: Screen) -> None:
        """Handle Enter. In a dialog with one text field it taps "confirm", and in a form it goes to the next field."""
        self._scene = None
        asks = screen.dialog and sum(element.editable for element in self.scene.elements) == 1
        if asks and (button := self.scene.find("confirm")) and button.tap:
            button.tap()
        elif following := field_after(self.scene, screen.focus):
            screen.focus_on(following)
            self._scene = None
            self._reveal_focus()
        else:
            screen.submit(self)

    def _reveal_focus(self) -> Scene:
        """Scroll the focused field into view, as Android does when the keyboard rises or a key is pressed."""
        if self.screen.focus and (found := self.scene.locate(self.screen.focus)) and found[1]:
            found[0].move(found[1])
            self._scene = None
        return self.scene
