"""One episode of a VenusBench-Mobile task: its hook, freezes, rounds, timed events and cases for a judge."""

import io
import re
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from antrap_gym.actions import Action
from antrap_gym.catalog.android_world import workers
from antrap_gym.catalog.android_world.tasks import BridgedInstance, through_adb
from antrap_gym.data import table
from antrap_gym.devices.adb import screen
from antrap_gym.devices.device import Device
from antrap_gym.errors import UnsupportedError
from antrap_gym.observations import Frame
from antrap_gym.sim.tasks.instance import Claim, TaskInstance
from antrap_gym.sim.tasks.judging import OF_TEXT, Case, JudgeKind


def notes() -> Any:
    return table(__package__, "venusbench.yaml")


def _frame(source: Path | io.BytesIO) -> Frame:
    try:
        with Image.open(source) as image:
            white = Image.new("RGBA", image.size, "white")
            return np.asarray(Image.alpha_composite(white, image.convert("RGBA")).convert("RGB"))
    except OSError as error:
        raise UnsupportedError(f"a picture for the judge cannot be read: {error}") from None


class VenusEpisode(BridgedInstance):
    """A VenusBench-Mobile instance. An adb device cannot be forked, so it is mutable and is its own next round."""

    def __init__(self, name: str, seed: int, about: Mapping[str, Any]) -> None:
        super().__init__(name, seed)
        self._about = about
        self._frozen = self._more = False
        self._question: dict[str, Any] | None = None
        self._screenshot = b""
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._listener: threading.Thread | None = None
        self._fault: Exception | None = None

    def _call(self, method: str, *arguments: object) -> Any:
        with self._lock:
            if self._fault:
                raise self._fault
            assert self._worker
            try:
                return self._worker.call(method, *arguments, device=self._device)
            except Exception as error:
                self._fault = error
                raise

    def set_up(self, device: Device) -> None:
        device = through_adb(device)
        needs_console = self._about["calls"] or (self._about["texts"] and device.has_real_apps)
        # Refused now: if that waited until the first call or message is due, only longer episodes would go uncounted.
        if needs_console and not re.fullmatch(r"emulator-\d+", device.link.address.serial):
            raise UnsupportedError(f"{self._name} needs an emulator's console, which {device.name} has not")
        super().set_up(device)
        self.tick(device, 0)

    def tick(self, device: Device, step: int) -> None:
        calls = self._device.link.calls
        state = self._call("tick", step)
        self.goal, self._frozen = state["goal"], state["numb"]
        if self._device.link.calls != calls:
            device.perform(Action("wait"))  # Or the capture could be of the screen before the hook.
        if state["threads"] and not (self._listener and self._listener.is_alive()):
            self._listener = threading.Thread(target=self._listen, daemon=True)
            self._listener.start()

    def _listen(self) -> None:
        """Relay the calls and messages that some tasks send from a thread, on the host's clock, between steps too."""
        while not self._stopped.wait(0.05):
            try:
                if not self._call("listen"):
                    return
            except Exception:
                return  # The next step raises it.

    def admits(self, device: Device, step: int) -> bool:
        if self._fault:
            raise self._fault
        return not self._frozen

    def passes(self, device: Device, claim: Claim) -> bool:
        self._more, self._question = False, None
        if claim.status != "complete" and "Refusal" not in self._name:
            return False
        if self._about["judged"]:
            self._screenshot = screen.screenshot(self._device.link)  # Before the evaluator can disturb it.
        try:
            settled = self._call("settle", claim.reply)
        except workers.TaskCodeError as error:
            self.check_error = str(error)
            return False
        self._more, self._question = settled["more"], settled["question"]
        return bool(settled["passed"])

    def case(self, device: Device, claim: Claim) -> Case | None:
        """The case for the judge. It has the agent's goal, where the fork often passes the unfilled template."""
        if not (question := self._question):
            return None
        kind: JudgeKind = "screen" if self._name in notes()["by_content"] else question["kind"]
        if kind in OF_TEXT:
            reference = f"{question['reference']} {notes()['addenda'].get(self._name, '')}".strip()
            return Case(kind, self.goal, reference, claim.reply)
        before = self._before(kind, question["key"])
        return Case(kind, self.goal, pictures=(*map(_frame, before), _frame(io.BytesIO(self._screenshot))))

    def _before(self, kind: str, key: str) -> list[Path]:
        """The reference page, or the picture to be edited."""
        if kind == "same_page":
            found = [Path(page) for name, page in self._about["pages"].items() if name == key]
        elif kind == "edit":
            named = re.findall(r"\w+\.\w+", self.goal, re.ASCII)
            found = [path for folder in self._about["folders"] for path in Path(folder).iterdir() if path.name in named]
        else:
            return []
        if len(found) != 1:
            raise UnsupportedError(f"{self._name} needs exactly one picture for the judge to compare the screen with")
        return found

    def next_round(self) -> TaskInstance | None:
        """This instance, if a round is left. The next `tick` sets its goal."""
        return self if self._more else None

    def progress(self, device: Device, reply: str) -> None:
        """None, since a score would be that of one round, or of the rules without the judge."""
        self._stop_listening()

    def _stop_listening(self) -> None:
        self._stopped.set()
        if self._listener:
            self._listener.join()

    def tear_down(self) -> None:
        self._stop_listening()
        super().tear_down()
