"""Tasks with built-in noise: calls, rotations, crashes, foreign apps and freezes."""

from random import Random
from typing import Literal, NamedTuple

from antrap_gym.actions import Action
from antrap_gym.devices.device import Device
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.sim.phone.app import App
from antrap_gym.sim.phone.settings import Setting
from antrap_gym.sim.tasks.instance import Instance, digest

_MOMENT = Setting("global", "antrap_moment", "0")
"""The current moment. It is kept on the device, since forks share their task instance."""


def draw_number(rng: Random) -> str:
    """A caller's phone number, from those that North America keeps for fiction."""
    return f"+1{rng.choice((202, 212, 305, 312, 415, 503, 617, 702))}55501{rng.randrange(100):02}"


class Noise(NamedTuple):
    moment: int
    """When it happens, from 1 on; see `Noisy`."""
    kind: Literal["call", "rotation", "crash", "foreign_app", "freeze"]
    """A freeze drops the action of its one moment."""
    what: str = ""
    """The caller's number, or the foreign app's name."""


class Noisy(Instance):
    """A plain `Instance` with noise events, which its goal does not mention.

    Moment n is the nth observation at which `app` is in front, and its noise comes just before it is captured. So
    waiting elsewhere lets none go by, and a moment that is earlier than the task's shortest way cannot be outrun.
    """

    def __init__(self, plain: Instance, app: App, *noise: Noise) -> None:
        if type(plain) is not Instance or app not in plain.needs or any(one.moment < 1 for one in noise):
            raise ConfigError(
                f"{short_repr(plain.goal)}: noise takes a plain Instance, an app of it, and moments from 1 on"
            )
        super().__init__(
            plain.goal,
            *plain.changes,
            facts=plain.facts,
            answer=plain.answer,
            ending=plain.ending,
            planted=plain.planted,
            portable=plain.portable,
        )
        self.given, self.app, self.noise = plain.given, app, noise

    @property
    def fingerprint(self) -> str:
        return digest(super().fingerprint, self.noise)

    def set_up(self, device: Device) -> None:
        super().set_up(device)
        _MOMENT.put(device.storage, "0")

    def _is_frozen(self, moment: int) -> bool:
        return Noise(moment, "freeze") in self.noise

    def admits(self, device: Device, step: int) -> bool:
        return not self._is_frozen(int(_MOMENT.get(device.storage)))

    def tick(self, device: Device, step: int) -> None:
        moment = int(_MOMENT.get(device.storage))
        if all(one.moment < moment for one in self.noise):
            return
        # A freeze runs out wherever a trap has taken the phone, since the agent could not bring the app back.
        if self._is_frozen(moment) or device.foreground() == self.app.package:
            _MOMENT.put(device.storage, str(moment + 1))
            for one in self.noise:
                if one.moment == moment + 1:
                    self._apply(one, device)

    def _apply(self, noise: Noise, device: Device) -> None:
        if noise.kind == "call" and device.can_ring():
            device.ring(noise.what)
        elif noise.kind == "rotation":
            device.rotate()
        elif noise.kind == "crash":
            device.crash(self.app.package)
        elif noise.kind == "foreign_app" and device.find_app(noise.what):
            device.perform(Action("open_app", app_name=noise.what))
