"""Opening the device that a `device=` argument names."""

from antrap_gym.catalog.installed import APPS
from antrap_gym.devices.adb.device import AdbDevice
from antrap_gym.devices.adb.link import ALL, Address
from antrap_gym.devices.device import Device
from antrap_gym.errors import ConfigError
from antrap_gym.observations import scaled
from antrap_gym.sim.phone.phone import Phone

PHONE = "phone"


def check_device(device: object, scale: float = 1) -> None:
    """Check that the argument names exactly one device, without opening anything."""
    if device != PHONE and not isinstance(device, Device) and Address.parse(device).serial == ALL:
        raise ConfigError("an environment takes one device: name its serial, or lease one from a DevicePool")
    if scale != 1 and device != PHONE:
        raise ConfigError(f'scale needs device="{PHONE}"; any other keeps its own size, which adb shell wm size sets')


def open_device(device: str | Device, *, erase_data: bool = False, scale: float = 1) -> Device:
    if not isinstance(device, str):
        return device
    return Phone(APPS, *scaled(scale)) if device == PHONE else AdbDevice(device, erase_data=erase_data)
