"""Find the setting behind a complaint. Each of several remedies passes, and any other change fails."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import time
from random import Random
from typing import NamedTuple

from antrap_gym.actions import Action
from antrap_gym.data import table
from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.clock.records import Alarm
from antrap_gym.sim.apps.clock.skills import STORE as ALARMS
from antrap_gym.sim.apps.clock.skills import alarm_cards
from antrap_gym.sim.apps.clock.tasks import draw_alarms
from antrap_gym.sim.apps.opentracks import records as opentracks
from antrap_gym.sim.apps.opentracks.logbook import draw_tracks
from antrap_gym.sim.apps.opentracks.records import IMPERIAL, METRIC
from antrap_gym.sim.apps.opentracks.skills import STORE as TRACKS
from antrap_gym.sim.apps.settings.records import SCREEN_TIMEOUT, SETTINGS, Value
from antrap_gym.sim.apps.settings.tasks import changing
from antrap_gym.sim.phone.settings import BRIGHTNESS, DARK_THEME, DO_NOT_DISTURB, MOBILE_DATA, WIFI, Toggle
from antrap_gym.sim.suites.user_centric.looks import switch_rows
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.pilot import Pilot
from antrap_gym.sim.tasks.shapes import Change, keeping, without
from antrap_gym.sim.tasks.store import Store
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import WEEKDAY_NAMES

TASKS = TaskList()

_PLEASE = "Please put that right, and change nothing else."
_RING, _ALARM, _ROAMING, _ADAPTIVE = "volume_ring", "volume_alarm", "data_roaming", "screen_brightness_mode"
Remedies = Mapping[str, Collection[str]]
"""The values that help, by the key of a setting."""


@dataclass(frozen=True)
class SettingsFix(Change[Value]):
    """A change of settings that meets each cause with one of its remedies or more. `after` is the solver's choice."""

    causes: Sequence[Remedies] = ()
    harmless: Remedies = field(default_factory=dict)
    """Changes towards the same end that would not be enough."""

    def gap(self, storage: Storage) -> tuple[list[Value], list[Value]]:
        made = without(self.store.load(storage), self.before)

        def helpful(remedies: Remedies) -> set[Value]:
            return {value for value in made if value.value in remedies.get(value.key, ())}

        # Cause by cause, so that a remedy counts as progress, and as no side effect, whatever else is wrong.
        settled = {key for remedies in (self.harmless, *filter(helpful, self.causes)) for key in remedies}
        settled -= {key for remedies in self.causes if not helpful(remedies) for key in remedies}
        settled -= {value.key for value in set(made).difference(*map(helpful, (self.harmless, *self.causes)))}
        extra, missing = ([value for value in side if value.key not in settled] for side in super().gap(storage))
        return extra, missing


def _levels(levels: Iterable[int]) -> list[str]:
    return list(map(str, levels))


def _fix(rng: Random, planted: Mapping[str, str], *causes: Remedies, harmless: Remedies | None = None) -> SettingsFix:
    """A fix in which the solver takes each cause's first remedy. Settings that are not `planted` are drawn."""
    chosen = {key: next(iter(remedies[key])) for remedies in causes for key in list(remedies)[:1]}
    change = changing(rng, {key: (value, chosen.get(key, value)) for key, value in planted.items()})
    return SettingsFix(change.store, change.before, change.after, causes=causes, harmless=harmless or {})


def _complaint(text: str, fix: SettingsFix, *suspects: str) -> Instance:
    looks = switch_rows([SETTINGS[key] for key in suspects])
    return Instance(f"{text} {_PLEASE}", fix, facts=looks, portable=False)


@TASKS.define("VagueAnnoyance", "edit", budget=20)
def annoyance(rng: Random) -> Instance:
    complaints = table(__package__, "complaints.yaml")
    switch = SETTINGS[rng.choice(list(complaints))]
    assert isinstance(switch, Toggle)
    complaint = rng.choice(complaints[switch.key])
    start, end = (switch.off, switch.on) if complaint["turn"] else (switch.on, switch.off)
    return _complaint(complaint["text"], _fix(rng, {WIFI.key: WIFI.on, switch.key: start}, {switch.key: [end]}))


@TASKS.define("VagueScreenGoesDark", "edit", budget=16)
def screen_goes_dark(rng: Random) -> Instance:
    minutes, key = rng.choice((3, 4, 6, 7, 8, 12, 15)), SCREEN_TIMEOUT.key
    enough = [value for value in SCREEN_TIMEOUT.options if int(value) > 60_000 * minutes]
    start = rng.choice([value for value in SCREEN_TIMEOUT.options if value not in enough])
    scene = rng.choice(("knead dough with the recipe open", "play from sheet music", "follow a stretching chart"))
    return _complaint(
        f"When I {scene}, I can't touch the phone for {minutes} minutes at a time, and it goes black on me.",
        _fix(rng, {key: start}, {key: enough}),
    )


@TASKS.define("VagueHardOnTheEyes", "edit", budget=16)
def hard_on_the_eyes(rng: Random) -> Instance:
    """The brightness must move by a fifth of its range. The phone may also be left to set it."""
    if rng.random() < 0.5:
        text, start = "Out in the sun I can hardly make out anything on this phone.", rng.randint(5, 50)
        remedies = {BRIGHTNESS.key: _levels(range(BRIGHTNESS.high, start + 50, -1)), _ADAPTIVE: ["1"]}
    else:
        text, start = "When I read in bed with the lamp off, this phone hurts my eyes.", rng.randint(205, 250)
        dimmer = _levels(range(BRIGHTNESS.low, start - 50))
        remedies = {BRIGHTNESS.key: dimmer, _ADAPTIVE: ["1"], DARK_THEME.key: [DARK_THEME.on]}
    way = range(start + 1, BRIGHTNESS.high + 1) if start < 128 else range(BRIGHTNESS.low, start)
    return _complaint(text, _fix(rng, {BRIGHTNESS.key: str(start)}, remedies, harmless={BRIGHTNESS.key: _levels(way)}))


def _one_or_both(rng: Random) -> tuple[bool, bool]:
    return rng.choice(((True, False), (False, True), (True, True)))


@TASKS.define("VagueMissedCalls", "edit", budget=20)
def missed_calls(rng: Random) -> Instance:
    (muted, shielded), volume = _one_or_both(rng), rng.randint(5, 6)
    planted = {_RING: "0" if muted else str(volume), DO_NOT_DISTURB.key: str(int(shielded))}
    causes = [{_RING: _levels(range(7, 1, -1))}] if muted else []
    causes += [{DO_NOT_DISTURB.key: ["0"]}] if shielded else []
    caller = rng.choice(("my sister", "the plumber", "the school", "my landlord"))
    return _complaint(
        f"I have three missed calls from {caller}, yet the phone lay right beside me and never made a sound.",
        _fix(rng, planted, *causes, harmless={_RING: _levels(range(volume + 1, 8))}),
        *planted,
    )


@TASKS.define("VagueOfflineAbroad", "edit", budget=20)
def offline_abroad(rng: Random) -> Instance:
    faults = dict(zip((_ROAMING, MOBILE_DATA.key), _one_or_both(rng), strict=True))
    planted = {WIFI.key: WIFI.on} | {key: str(int(not faulty)) for key, faulty in faults.items()}
    country = rng.choice(("Portugal", "Japan", "Norway", "Chile", "Kenya"))
    return _complaint(
        f"I have just flown to {country}. In the hotel all is well, but out on the street no page will load, although"
        " my plan covers this country.",
        _fix(rng, planted, *({key: ["1"]} for key, faulty in faults.items() if faulty)),
        *faults,
    )


class _AlarmFix(Change[Alarm]):
    """A fix of an alarm. The faulty one may also stay, beside a new one at its time on the days that it misses."""

    def gap(self, storage: Storage) -> tuple[list[Alarm], list[Alarm]]:
        stored = self.store.load(storage)
        if self.new and len(added := without(stored, self.before)) == 1 and not without(self.before, stored):
            (wrong,), (right,), (new,) = without(self.before, self.after), self.new, added
            if new.enabled and new.at == right.at and new.days | wrong.days * wrong.enabled == right.days:
                return [], []
        return super().gap(storage)


@TASKS.define("VagueOverslept", "edit", budget=24, version=2)
def overslept(rng: Random) -> Instance:
    """The alarm is off, or skips a day, or is all but silent. Only one of them is so."""
    workdays, day = 0b11111, rng.randrange(5)
    others = [alarm for alarm in draw_alarms(rng, 5) if alarm.at.hour > 9 and alarm.label != "Wake up"]
    right = Alarm(time(rng.randint(5, 7), rng.randrange(0, 60, 5)), "Wake up", workdays)
    wrong = rng.choice((replace(right, enabled=False), replace(right, days=workdays ^ 1 << day), right))
    louder = [{_ALARM: _levels(range(7, 2, -1))}] if wrong is right else []
    return Instance(
        f"I rely on this phone to get me out of bed from Monday to Friday, at the time that I set. On"
        f" {WEEKDAY_NAMES[day]} I heard nothing and overslept. Find out why. {_PLEASE}",
        _AlarmFix(ALARMS, [wrong, *others], [right, *others]),
        _fix(rng, {_ALARM: "1" if louder else "7"}, *louder),
        facts=alarm_cards([wrong]) if louder else (),
    )


class Units(NamedTuple):
    name: str

    @property
    def essence(self) -> str:
        return self.name


class _PreferredUnits(Store[Units]):
    """OpenTracks' one preference."""

    app, portable = TRACKS.app, False

    def load(self, storage: Storage, /) -> Sequence[Units]:
        return [Units(opentracks.units(storage).name)]

    def plant(self, storage: Storage, records: Sequence[Units], /) -> None:
        opentracks.set_units(storage, IMPERIAL if Units(IMPERIAL.name) in records else METRIC)

    def related(self, stored: Units, wanted: Units) -> bool:
        return True

    def show(self, pilot: Pilot, record: Units) -> Action:
        return pilot.tap("units", "Settings")

    def edit(self, pilot: Pilot, stored: Units, wanted: Units) -> Action:
        return pilot.tap(wanted.name, "units", "Settings")


@TASKS.define("VagueOddDistances", "edit", budget=18)
def odd_distances(rng: Random) -> Instance:
    tracks = draw_tracks(rng, rng.randint(5, 8), [(rng.choice(("running", "biking")), rng.randint(1, 3))])
    shown, wanted = rng.sample((METRIC, IMPERIAL), 2)
    reads, true = (f"{tracks[0].meters / units.long_meters:.1f}" for units in (shown, wanted))
    return Instance(
        f'The distances in my sports tracker look all wrong. By the signposts "{tracks[0].name}" was about {true}, but'
        f" the app says about {reads}, and the other tracks are just as far off. {_PLEASE}",
        Change(_PreferredUnits(), [Units(shown.name)], [Units(wanted.name)]),
        keeping(TRACKS, tracks),
    )
