"""AndroidWorld's tasks behind our `Task` interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from antrap_gym.actions import Action
from antrap_gym.catalog.android_world import workers
from antrap_gym.devices.adb import screen, system
from antrap_gym.devices.adb.device import AdbDevice
from antrap_gym.devices.device import Device
from antrap_gym.errors import ConfigError, UnsupportedError
from antrap_gym.sim.tasks.instance import TaskInstance
from antrap_gym.sim.tasks.task import EMULATOR

PREFIX = "android_world/"
# These are refused before they start. Found out only at the end, their successes alone would go uncounted.
_READS_HINTS, _NEVER_IDLE = ("ContactsNewContactDraft",), ("ClockStopWatchRunning",)


@cache
def installed_names() -> tuple[str, ...]:
    return tuple(PREFIX + name for name in workers.call("names"))


@lru_cache(maxsize=4096)
def describe(name: str, seed: int) -> Any:
    return workers.call("describe", name, seed)


def through_adb(device: Device) -> AdbDevice:
    if not isinstance(device, AdbDevice):
        raise ConfigError("AndroidWorld's tasks run through adb: give an emulator, or one from antrap serve-phone")
    return device


class BridgedInstance(TaskInstance):
    erases = True

    def __init__(self, name: str, seed: int) -> None:
        description = describe(name, seed)
        super().__init__(description["goal"])
        self.apps = tuple(description["apps"])
        self._name, self._seed = name, seed
        self._score: float | None = None
        self._worker: workers.WorkerProcess | None = None

    def set_up(self, device: Device) -> None:
        device = through_adb(device)
        if not device.may_erase:
            raise ConfigError(system.not_erasable(device.name))
        if self._name in _READS_HINTS:
            device.ask_for_hints()
            if not any("hint" in node for node in screen.dump(device.link)[0]):
                raise UnsupportedError(f"{self._name} is judged by hints of fields, which {device.name} does not dump")
        if self._name in _NEVER_IDLE and device.has_real_apps:
            raise UnsupportedError(f"{self._name} is judged on a moving screen, which uiautomator cannot dump")
        self._device, self._worker = device, workers.take()
        started = self._worker.call("set_up", self._name, self._seed, device=device)
        self.goal = started["goal"]
        device.perform(Action("navigate_home" if started["home"] else "wait"))

    def check(self, device: Device, reply: str) -> bool:
        """Whether the evaluator gives the full score. Half of a composite task counts as a failure."""
        assert self._worker
        try:
            self._score = float(self._worker.call("check", reply, device=self._device))
        except workers.TaskCodeError as error:
            # Some evaluators raise if a note is gone or one too many. As an error, that would earn a free replay.
            self._score, self.check_error = 0.0, str(error)
        return self._score >= 1

    def progress(self, device: Device, reply: str) -> float | None:
        """The evaluator's own score. It is asked only once, since asking may open an app."""
        if self._score is None:
            self.check(device, reply)
        return min(self._score or 0.0, 1.0)

    def tear_down(self) -> None:
        worker, self._worker = self._worker, None
        if worker and worker.alive:
            try:
                worker.call("tear_down", device=self._device)
            finally:
                workers.give_back(worker)


@dataclass(frozen=True)
class BridgedTask:
    """A task of AndroidWorld or a fork. The seed is its suite seed, so 30 gives the instances of its default run."""

    name: str
    version, devices = 1, (EMULATOR,)

    @property
    def budget(self) -> int:
        return int(describe(self.name.partition("/")[2], 30)["budget"])

    @property
    def apps(self) -> Sequence[str]:
        return self.instance(30).apps

    def instance(self, seed: int) -> TaskInstance:
        return BridgedInstance(self.name.partition("/")[2], seed)


class AndroidWorldTask(BridgedTask):
    kind, difficulty, judged = "android_world", "", False

    @property
    def satisfied(self) -> bool:
        # The stopwatch is paused from the start too, but the evaluator wants to see it on the screen.
        return self.name.endswith("Verify") and not self.name.endswith("ClockStopWatchPausedVerify")
