"""The system settings that the phone itself obeys or shows, under Android's own keys and values."""

from dataclasses import dataclass

from antrap_gym.devices.storage import Namespace, Storage


@dataclass(frozen=True)
class Setting:
    namespace: Namespace
    key: str
    default: str

    def get(self, storage: Storage) -> str:
        value = storage.get_setting(self.namespace, self.key)
        return self.default if value is None else value

    def put(self, storage: Storage, value: str) -> None:
        storage.put_setting(self.namespace, self.key, value)


@dataclass(frozen=True)
class Toggle(Setting):
    """A setting that is on or off. `get` gives one of those two values, whatever synonym is stored."""

    on: str = "1"
    off: str = "0"
    also_on: tuple[str, ...] = ()

    def get(self, storage: Storage) -> str:
        return self.on if super().get(storage) in (self.on, *self.also_on) else self.off

    def is_on(self, storage: Storage) -> bool:
        return self.get(storage) == self.on

    def flip(self, storage: Storage) -> None:
        self.put(storage, self.off if self.is_on(storage) else self.on)


@dataclass(frozen=True)
class Level(Setting):
    """A whole number set by a slider."""

    low: int = 0
    high: int = 1

    def share(self, value: str) -> float:
        number = int(value) if value.isdecimal() else self.low
        return min(max((number - self.low) / (self.high - self.low), 0.0), 1.0)

    def slide(self, storage: Storage, share: float) -> None:
        self.put(storage, str(self.low + round(share * (self.high - self.low))))


class _AirplaneMode(Toggle):
    def flip(self, storage: Storage) -> None:
        """Toggle the radios too. Android marks those it suspends (Wi-Fi 3, Bluetooth 2) to restore them later."""
        super().flip(storage)
        for radio, suspended in ((WIFI, "3"), (BLUETOOTH, "2")):
            if self.is_on(storage):
                if radio.is_on(storage):
                    radio.put(storage, suspended)
            elif storage.get_setting(radio.namespace, radio.key) == suspended:
                radio.put(storage, radio.on)


WIFI = Toggle("global", "wifi_on", "1", also_on=("2",))
BLUETOOTH = Toggle("global", "bluetooth_on", "1")
MOBILE_DATA = Toggle("global", "mobile_data", "1")
AIRPLANE_MODE = _AirplaneMode("global", "airplane_mode_on", "0")
DO_NOT_DISTURB = Toggle("global", "zen_mode", "0", also_on=("2", "3"))
BATTERY_SAVER = Toggle("global", "low_power", "0")
AUTO_ROTATE = Toggle("system", "accelerometer_rotation", "0")
BATTERY_PERCENT = Toggle("system", "status_bar_show_battery_percent", "0")
CLOCK_24 = Toggle("system", "time_12_24", "24", on="24", off="12")
DARK_THEME = Toggle("secure", "ui_night_mode", "1", on="2", off="1")
LOCATION = Toggle("secure", "location_mode", "3", on="3", also_on=("1", "2"))
BRIGHTNESS = Level("system", "screen_brightness", "102", low=1, high=255)
