"""Tasks in Settings. Every other setting starts at a drawn value, and must be left at it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from antrap_gym.sim.apps.settings.records import DEVICE_NAME, PATHS, SCREEN_TIMEOUT, SETTINGS, Choice, Value
from antrap_gym.sim.apps.settings.skills import STORE
from antrap_gym.sim.phone.settings import AIRPLANE_MODE, BLUETOOTH, BRIGHTNESS, DARK_THEME, WIFI, Level, Setting, Toggle
from antrap_gym.sim.tasks.answers import Number
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.pilot import SeenScreen
from antrap_gym.sim.tasks.shapes import Change, Fact, Look, listing
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.controls import Slider

TASKS = TaskList()

_OWNERS = ("Work", "Travel", "Home", "Spare", "Studio", "Garden", "Kitchen", "Family", "Office", "Camping")
# Real Android refuses these (Battery Saver while charging), or moves other settings by itself while they are changed.
_LEFT_AT_DEFAULT = (AIRPLANE_MODE.key, DARK_THEME.key, "low_power", "mobile_data", "screen_brightness_mode", "zen_mode")
_VAGUE = (WIFI.key, BLUETOOTH.key, "location_mode", "wifi_wakeup_enabled", "lock_screen_show_notifications")
_THINGS = ("Pixel", "Phone", "Handset", "Mobile", "Android")


def _value(rng: Random, setting: Setting) -> str:
    if setting.key in _LEFT_AT_DEFAULT:
        return setting.default
    if isinstance(setting, Toggle):
        return rng.choice((setting.on, setting.off))
    if isinstance(setting, Level):
        return str(rng.randint(setting.low + 1, setting.high - 1))
    return rng.choice(list(setting.options)) if isinstance(setting, Choice) else setting.default


def changing(rng: Random, changes: Mapping[str, tuple[str, str]]) -> Change[Value]:
    """Take the settings with these keys from their first value to their second, in this order."""
    others = [Value(key, _value(rng, setting)) for key, setting in SETTINGS.items() if key not in changes]
    before, after = ([Value(key, pair[side]) for key, pair in changes.items()] + others for side in (0, 1))
    # Airplane mode moves the radios, so the solver must settle it before them.
    return Change(STORE, before, sorted(after, key=lambda value: value.key != AIRPLANE_MODE.key), after[: len(changes)])


def _look(key: str) -> Look:
    """The setting's row, whatever it stands at."""
    return Look(STORE.app, partial(STORE.show, record=Value(key, "")), PATHS[key][-1])


def draw_switches(rng: Random, count: int) -> list[Toggle]:
    """Switches on different pages, none of which moves another or has a name that could mean another."""
    pages: dict[str, list[Toggle]] = {}
    for key, setting in SETTINGS.items():
        if isinstance(setting, Toggle) and key not in (*_LEFT_AT_DEFAULT, *_VAGUE):
            pages.setdefault(PATHS[key][0], []).append(setting)
    return [rng.choice(page) for page in rng.sample(list(pages.values()), count)]


def title(setting: Setting) -> str:
    return PATHS[setting.key][-1]


def state(switch: Toggle, value: str) -> str:
    return "on" if value == switch.on else "off"


def draw_flips(rng: Random, switches: Sequence[Toggle]) -> dict[str, tuple[str, str]]:
    """For `changing`: each switch from a drawn state to the other."""
    return {switch.key: rng.choice(((switch.on, switch.off), (switch.off, switch.on))) for switch in switches}


_ON, _OFF = ("0", "1"), ("1", "0")


def _switch_radio(radio: Toggle, name: str, start: str, end: str, rng: Random) -> Instance:
    change = changing(rng, {radio.key: (start, end)})

    def displayed_by(seen_screen: SeenScreen) -> bool:
        """In Settings, or as a tile of the notification shade."""
        return any(seen_screen.shows_switch(label, end == radio.on) for label in (title(radio), name))

    facts = [_look(radio.key)] * (start == end)
    return Instance(f"Switch {name} {state(radio, end)}.", change, facts=facts, displayed_by=displayed_by)


def _set_brightness(word: str, level: int, already: bool, rng: Random) -> Instance:
    change = changing(rng, {BRIGHTNESS.key: (str(level if already else rng.randint(20, 200)), str(level))})
    goal = f"Set the screen's brightness as {word} as it goes."
    readings = {Slider.reading(label, BRIGHTNESS.share(str(level))) for label in (title(BRIGHTNESS), "Brightness")}
    facts = [_look(BRIGHTNESS.key)] * already
    return Instance(
        goal, change, facts=facts, displayed_by=lambda seen_screen: not readings.isdisjoint(seen_screen.texts)
    )


def _define_basics() -> None:
    """Each has a Verify form with the same goal, in which the phone is that way already."""
    for suffix, already in (("", False), ("Verify", True)):
        define = partial(TASKS.define, kind="edit", budget=10, satisfied=already)
        for radio, name in ((WIFI, "Wi-Fi"), (BLUETOOTH, "Bluetooth")):
            for way, (start, end) in (("On", _ON), ("Off", _OFF)):
                draw = partial(_switch_radio, radio, name, end if already else start, end)
                define(f"System{name.replace('-', '').capitalize()}Turn{way}{suffix}")(draw)
        for way, word, level in (("Max", "high", BRIGHTNESS.high), ("Min", "low", BRIGHTNESS.low)):
            define(f"SystemBrightness{way}{suffix}")(partial(_set_brightness, word, level, already))


_define_basics()


@TASKS.define("TurnOffWifiAndTurnOnBluetooth", "edit", budget=20)
def swap_radios(rng: Random) -> Instance:
    return Instance("Switch Wi-Fi off, and Bluetooth on.", changing(rng, {WIFI.key: _OFF, BLUETOOTH.key: _ON}))


@TASKS.define("SystemAirplaneModeWithWifi", "edit", budget=14)
def airplane_with_wifi(rng: Random) -> Instance:
    changes = {AIRPLANE_MODE.key: _ON, WIFI.key: ("1", "1"), BLUETOOTH.key: ("0", "0")}
    return Instance("Put the phone in airplane mode, but make sure that Wi-Fi ends up on.", changing(rng, changes))


@TASKS.define("SystemScreenTimeoutSet", "edit", budget=12)
def timeout_set(rng: Random) -> Instance:
    old, new = rng.sample(list(SCREEN_TIMEOUT.options), 2)
    goal = f"Set the screen timeout to {SCREEN_TIMEOUT.label(new)}."
    return Instance(goal, changing(rng, {SCREEN_TIMEOUT.key: (old, new)}))


@TASKS.define("SystemDeviceRename", "edit", budget=14)
def rename(rng: Random) -> Instance:
    name = f"{rng.choice(_OWNERS)} {rng.choice(_THINGS)} {rng.randint(2, 99)}"
    changes = {DEVICE_NAME.key: (DEVICE_NAME.default, name)}
    return Instance(Goal('Change the device name to "{name}".', name=name), changing(rng, changes))


@TASKS.define("SystemScreenTimeoutQuery", "question", budget=10)
def timeout_query(rng: Random) -> Instance:
    value = rng.choice(list(SCREEN_TIMEOUT.options))
    return Instance(
        "How many seconds is the screen timeout set to? Answer with the number alone.",
        changing(rng, {SCREEN_TIMEOUT.key: (value, value)}),
        facts=[Fact(STORE, Value(SCREEN_TIMEOUT.key, value), "Screen timeout", SCREEN_TIMEOUT.label(value))],
        answer=Number(int(value) // 1000, "seconds"),
    )


@TASKS.define("SystemApplyChecklist", "edit", budget=44)
def apply_checklist(rng: Random) -> Instance:
    switches = draw_switches(rng, 5)
    changes = draw_flips(rng, switches)
    # One is right already, which punishes tapping without looking.
    settled = rng.choice(switches).key
    changes[settled] = changes[settled][1], changes[settled][1]
    old, new = rng.sample(list(SCREEN_TIMEOUT.options), 2)
    states = [state(switch, changes[switch.key][1]) for switch in switches]
    template = (
        'In Settings, make sure of all this: "{names[0]}" {states[0]}, "{names[1]}" {states[1]}, "{names[2]}"'
        ' {states[2]}, "{names[3]}" {states[3]}, "{names[4]}" {states[4]}, and a screen timeout of {timeout}.'
    )
    return Instance(
        Goal(template, names=list(map(title, switches)), states=states, timeout=SCREEN_TIMEOUT.label(new)),
        changing(rng, {**changes, SCREEN_TIMEOUT.key: (old, new)}),
        facts=[_look(settled)],
        portable=False,  # Not every Android shows every switch that is drawn, such as Adaptive Battery.
    )


@TASKS.define("SystemMatchSwitches", "edit", budget=36)
def match_switches(rng: Random) -> Instance:
    switches = draw_switches(rng, 6)
    pairs, changes = list(zip(switches[:3], switches[3:], strict=True)), {}
    for (model, follower), differs in zip(pairs, rng.sample([True, True, False], 3), strict=True):
        on = rng.random() < 0.5
        changes[follower.key] = follower.on if on != differs else follower.off, follower.on if on else follower.off
        changes[model.key] = (model.on if on else model.off,) * 2
    change = changing(rng, changes)
    models = [Value(model.key, changes[model.key][0]) for model, _ in pairs]
    wishes = (f'"{title(follower)}" to match "{title(model)}"' for model, follower in pairs)
    return Instance(
        f"In Settings, set the switch {listing(wishes)}. In each pair, leave the second as it is.",
        # The goal does not say how the models stand, so the solver may restore one only if it has seen it.
        replace(change, stated=()),
        facts=[
            *(Fact(STORE, model, PATHS[model.key][-1]) for model in models),
            *(_look(follower.key) for _, follower in pairs if len(set(changes[follower.key])) == 1),
        ],
        portable=False,  # As above.
    )
