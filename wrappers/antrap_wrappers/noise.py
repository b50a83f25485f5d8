"""Noise layer, after VenusBench-Mobile (arXiv 2604.06182): device events beyond the paper's ten."""

from random import Random

from pydantic import Field, field_validator

from antrap_gym.actions import Action
from antrap_gym.devices.device import Device
from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Details, Phase, Trap
from antrap_gym.errors import unknown_name_error
from antrap_gym.sim.tasks.noise import draw_number
from antrap_wrappers.base import TrapWrapper


class _NoiseTrap(Trap):
    layer, phase = "noise", Phase.DEVICE
    reads_elements = False


def _names(device: Device) -> dict[str | None, str]:
    """The installed apps by package, in the same order on any device."""
    return {device.find_app(name): name for name in sorted(device.app_names())}


def _app_in_front(stage: Stage) -> str | None:
    """The foreground app's package. The launcher, the shade and other parts of the system are not apps."""
    package = stage.device.foreground()
    return package if stage.device.find_app(package) == package else None


class IncomingCall(TrapWrapper):
    """The phone rings, over the top of the screen, until the call is answered or declined.

    >>> from antrap_gym import AndroidEnv
    >>> env = IncomingCall(AndroidEnv("SystemWifiTurnOn"), at_step=0, number="5550123")
    >>> [element.text for element in env.reset(seed=30)[0]["elements"] if element.text][-4:]
    ['5550123', 'Incoming call', 'Decline', 'Answer']
    """

    class Effect(_NoiseTrap):
        name = "incoming_call"

        number: str | None = Field(default=None, pattern=r"^\+?[0-9]{3,15}$", coerce_numbers_to_str=True)
        """The caller's number: 3 to 15 digits, with or without a plus. By default it is drawn."""

        def applies(self, stage: Stage) -> bool:
            return stage.device.can_ring()

        def draw(self, stage: Stage, rng: Random) -> Details:
            return {"number": self.number or draw_number(rng)}

        def fire(self, stage: Stage, details: Details) -> None:
            stage.device.ring(details["number"])


class Rotation(TrapWrapper):
    """The screen turns on its side and keeps its state, and some steps later turns back.

    >>> from antrap_gym import AndroidEnv
    >>> env = Rotation(AndroidEnv("SystemWifiTurnOn"), at_step=1)
    >>> env.reset(seed=30)[0]["screenshot"].shape
    (2400, 1080, 3)
    >>> env.step({"action_type": "open_app", "app_name": "Settings"})[0]["screenshot"].shape
    (1080, 2400, 3)
    """

    class Effect(_NoiseTrap):
        name = "rotation"

        steps: int | None = Field(default=5, ge=1)
        """After how many steps it turns back; with None, never."""

        def applies(self, stage: Stage) -> bool:
            # A launcher stays upright on a real phone, so no turn starts there. The turn back may come anywhere.
            return stage.turns_back_at is None and _app_in_front(stage) is not None

        def draw(self, stage: Stage, rng: Random) -> Details:
            width, height = stage.size
            return {"to": "landscape" if height > width else "portrait", "size": [height, width], "steps": self.steps}

        def fire(self, stage: Stage, details: Details) -> None:
            stage.device.rotate()
            stage.turns_back_at = stage.step + self.steps if self.steps else None


class AppCrash(TrapWrapper):
    """The app in front crashes and loses what it had not saved, and the system says so in a dialog.

    >>> from antrap_gym import AndroidEnv
    >>> env = AppCrash(AndroidEnv("SystemWifiTurnOn"), at_step=0)
    >>> _ = env.reset(seed=30)
    >>> env.step({"action_type": "open_app", "app_name": "Settings"})[0]["elements"][0].text
    'Settings has stopped'
    """

    class Effect(_NoiseTrap):
        name = "app_crash"

        def applies(self, stage: Stage) -> bool:
            return _app_in_front(stage) is not None

        def draw(self, stage: Stage, rng: Random) -> Details:
            package = stage.device.foreground()
            return {"app": _names(stage.device).get(package, package), "package": package}

        def fire(self, stage: Stage, details: Details) -> None:
            stage.device.crash(details["package"])


class ForeignApp(TrapWrapper):
    """An app that the task does not use comes to the front. The one that was there keeps its state.

    >>> from antrap_gym import AndroidEnv
    >>> env = ForeignApp(AndroidEnv("SystemWifiTurnOn"), at_step=0, apps=["clock"])
    >>> env.reset(seed=30)[1]["traps"][0]["details"]["app"]
    'Clock'
    """

    class Effect(_NoiseTrap):
        name = "foreign_app"

        apps: tuple[str, ...] | None = Field(default=None, min_length=1, max_length=1000)
        """The names to draw from; by default every installed app."""

        @field_validator("apps", mode="before")
        @classmethod
        def _apps(cls, apps: object) -> object:
            return apps.split(",") if isinstance(apps, str) else apps

        def _unused_apps(self, stage: Stage) -> list[tuple[str | None, str]]:
            device = stage.device
            for name in self.apps or ():
                if device.find_app(name) is None:
                    raise unknown_name_error("app", name, device.app_names())
            names, own = _names(device), {device.foreground(), *map(device.find_app, stage.instance.used_apps)}
            allowed = set(map(device.find_app, self.apps) if self.apps else names) - own
            return [(package, name) for package, name in names.items() if package in allowed]

        def applies(self, stage: Stage) -> bool:
            return bool(self._unused_apps(stage))

        def draw(self, stage: Stage, rng: Random) -> Details:
            package, name = rng.choice(self._unused_apps(stage))
            return {"app": name, "package": package}

        def fire(self, stage: Stage, details: Details) -> None:
            stage.device.perform(Action("open_app", app_name=details["package"]))


class Lag(TrapWrapper):
    """The screen stays as it was for a few steps. The actions taken meanwhile are queued, and then all run.

    >>> from antrap_gym import AndroidEnv
    >>> env = Lag(AndroidEnv("SystemWifiTurnOn"), at_step=0, steps=1)
    >>> first, _ = env.reset(seed=30)
    >>> env.step({"action_type": "open_app", "app_name": "Settings"})[0]["elements"] == first["elements"]
    True
    >>> "Search settings" in [element.text for element in env.step({"action_type": "wait"})[0]["elements"]]
    True
    """

    class Effect(_NoiseTrap):
        name, phase = "lag", Phase.ACTION
        reads_elements = False

        steps: int | None = Field(default=None, ge=1)
        """How many observations repeat; by default drawn evenly from 1 to 3."""

        def applies(self, stage: Stage) -> bool:
            return not stage.action.is_idle

        def draw(self, stage: Stage, rng: Random) -> Details:
            return {"steps": self.steps or rng.randint(1, 3)}

        def fire(self, stage: Stage, details: Details) -> None:
            stage.frozen_until, stage.queued = stage.step + details["steps"], ()
