"""The settings that the app shows, page by page. Values live in Android's settings provider."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import settings as system
from antrap_gym.sim.phone.settings import Level, Setting, Toggle


@dataclass(frozen=True)
class Choice(Setting):
    options: Mapping[str, str]
    """Stored value: label."""
    rare: Mapping[str, str] = field(default_factory=dict)
    """Further options, of which a phone offers only the one that `RARE_CHOICE` names."""

    def label(self, value: str) -> str:
        return self.options.get(value) or self.rare.get(value, value)

    def offered(self, storage: Storage) -> list[str]:
        rare = RARE_CHOICE.get(storage)
        return sorted([*self.options, rare], key=int) if rare in self.rare else list(self.options)


RARE_CHOICE = Setting("global", "antrap_rare_choice", "none")


class Item(NamedTuple):
    """A row: a setting, another page, or with neither a line of information."""

    title: str
    target: "Setting | Sequence[Item | str] | None" = None
    summary: str = ""
    icon: str = ""


_TIMEOUTS = {
    "15000": "15 seconds",
    "30000": "30 seconds",
    "60000": "1 minute",
    "120000": "2 minutes",
    "300000": "5 minutes",
    "600000": "10 minutes",
    "1800000": "30 minutes",
}
_RARE_TIMEOUTS = {str(1000 * seconds): f"{seconds} seconds" for seconds in (20, 40, 45, 90)} | {
    str(60_000 * minutes): f"{minutes} minutes" for minutes in (3, 4, 15, 20)
}
SCREEN_TIMEOUT = Choice("system", "screen_off_timeout", "30000", _TIMEOUTS, _RARE_TIMEOUTS)
DEVICE_NAME = Setting("global", "device_name", "Pixel 6")
_DNS = Choice("global", "private_dns_mode", "opportunistic", {"off": "Off", "opportunistic": "Automatic"})
_MODEL = (Item("Model", summary="Pixel 6"), Item("Android version", summary="13"))

# A string is a heading.
PAGES = (
    Item(
        "Network & internet",
        (
            Item(
                "Internet",
                (
                    Item("Wi-Fi", system.WIFI),
                    Item("Mobile data", system.MOBILE_DATA, "Use the mobile network"),
                    "Network preferences",
                    Item("Turn on automatically", Toggle("global", "wifi_wakeup_enabled", "1"), "Near saved networks"),
                    Item(
                        "Notify for public networks", Toggle("global", "wifi_networks_available_notification_on", "1")
                    ),
                ),
                "Wi-Fi and mobile data",
                "wifi",
            ),
            Item("Airplane mode", system.AIRPLANE_MODE, icon="airplane"),
            Item("Roaming", Toggle("global", "data_roaming", "0"), "Use data abroad", "earth"),
            Item("Private DNS", _DNS, icon="dns_outline"),
        ),
        "Mobile, Wi-Fi, hotspot",
        "wifi",
    ),
    Item(
        "Connected devices",
        (
            Item("Use Bluetooth", system.BLUETOOTH, icon="bluetooth"),
            "Saved devices",
            Item("Car audio", summary="Not connected", icon="car_outline"),
            Item("Headphones", summary="Not connected", icon="headphones"),
        ),
        "Bluetooth, pairing",
        "devices",
    ),
    Item(
        "Notifications",
        (
            "Privacy",
            Item("Notifications on lock screen", Toggle("secure", "lock_screen_show_notifications", "1")),
            "General",
            Item("Notification history", Toggle("secure", "notification_history_enabled", "0")),
            Item("Allow notification snoozing", Toggle("secure", "show_notification_snooze", "0")),
            Item("Notification dot on app icon", Toggle("secure", "notification_badging", "1")),
        ),
        "Notification history, conversations",
        "bell_outline",
    ),
    Item(
        "Battery",
        (
            Item("Battery Saver", system.BATTERY_SAVER, "Limits background activity"),
            Item("Adaptive Battery", Toggle("global", "adaptive_battery_management_enabled", "1")),
            Item("Battery percentage", system.BATTERY_PERCENT, "Show it in the status bar"),
        ),
        "Battery Saver, percentage",
        "battery_outline",
    ),
    Item(
        "Sound & vibration",
        (
            Item("Media volume", Level("system", "volume_music", "5", high=15), icon="music_note"),
            Item("Ring volume", Level("system", "volume_ring", "5", high=7), icon="bell_outline"),
            Item("Alarm volume", Level("system", "volume_alarm", "6", low=1, high=7), icon="alarm"),
            Item("Do Not Disturb", system.DO_NOT_DISTURB),
            Item("Touch sounds", Toggle("system", "sound_effects_enabled", "1")),
            Item("Touch feedback", Toggle("system", "haptic_feedback_enabled", "1")),
        ),
        "Volume, haptics, Do Not Disturb",
        "volume_high",
    ),
    Item(
        "Display",
        (
            "Brightness",
            Item("Brightness level", system.BRIGHTNESS, icon="brightness_6"),
            Item("Adaptive brightness", Toggle("system", "screen_brightness_mode", "0")),
            "Lock display",
            Item("Screen timeout", SCREEN_TIMEOUT),
            "Appearance",
            Item("Dark theme", system.DARK_THEME),
            Item("Auto-rotate screen", system.AUTO_ROTATE),
            Item("Screen saver", Toggle("secure", "screensaver_enabled", "1"), "While charging"),
        ),
        "Dark theme, screen timeout, brightness",
        "brightness_6",
    ),
    Item(
        "Location",
        (
            Item("Use location", system.LOCATION),
            "Location services",
            Item("Wi-Fi scanning", Toggle("global", "wifi_scan_always_enabled", "0")),
            Item("Bluetooth scanning", Toggle("global", "ble_scan_always_enabled", "0")),
        ),
        "Location services, scanning",
        "map_marker_outline",
    ),
    Item(
        "System",
        (
            "Date & time",
            Item("Use 24-hour format", system.CLOCK_24),
            Item("Time zone", summary="GMT+00:00"),
            "Languages & input",
            Item("Use spell checker", Toggle("secure", "spell_checker_enabled", "1")),
            Item("Show passwords", Toggle("system", "show_password", "1"), "Briefly, as you type"),
        ),
        "Languages, time",
        "information_outline",
    ),
    Item("About phone", ("Basic info", Item("Device name", DEVICE_NAME), *_MODEL), "Device name, model", "cellphone"),
)

Path = tuple[str, ...]
"""The titles that lead from the first page to a row."""


def _walk(items: Sequence[Item | str], above: Path = ()) -> Iterator[tuple[Path, Item]]:
    for item in items:
        if isinstance(item, Item):
            yield (path := (*above, item.title)), item
            if isinstance(item.target, Sequence):
                yield from _walk(item.target, path)


ITEMS = dict(_walk(PAGES))
SETTINGS = {item.target.key: item.target for item in ITEMS.values() if isinstance(item.target, Setting)}
PATHS = {item.target.key: path for path, item in ITEMS.items() if isinstance(item.target, Setting)}


class Value(NamedTuple):
    key: str
    value: str

    @property
    def essence(self) -> tuple[str, str]:
        return self.key, self.value.strip()


def _read(storage: Storage) -> tuple[Value, ...]:
    return tuple(Value(key, setting.get(storage)) for key, setting in SETTINGS.items())


def load(storage: Storage) -> Sequence[Value]:
    return storage.cached(_read)


def plant(storage: Storage, values: Sequence[Value]) -> None:
    if RARE_CHOICE.get(storage) != RARE_CHOICE.default:
        RARE_CHOICE.put(storage, RARE_CHOICE.default)
    # Airplane mode moves the radios, so it goes first.
    for key, value in sorted(values, key=lambda value: value.key != system.AIRPLANE_MODE.key):
        SETTINGS[key].put(storage, value)


def install(storage: Storage) -> None:
    for setting in SETTINGS.values():
        if storage.get_setting(setting.namespace, setting.key) is None:
            setting.put(storage, setting.default)
