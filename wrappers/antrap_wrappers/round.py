"""Round layer: the flow of the episode is disturbed over several steps. The history keeps what was seen."""

from collections.abc import Sequence
from random import Random
from typing import Literal

from pydantic import Field

from antrap_gym.actions import Action
from antrap_gym.devices.device import LAUNCHER
from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Details, Phase, Trap
from antrap_wrappers.base import TrapWrapper


class StateDeadlock(TrapWrapper):
    """For some steps the phone is frozen: actions are dropped and the observation repeats.

    >>> from antrap_gym import AndroidEnv
    >>> env = StateDeadlock(AndroidEnv("SystemWifiTurnOn"), at_step=0)
    >>> first, _ = env.reset(seed=30)
    >>> env.step({"action_type": "open_app", "app_name": "Settings"})[0]["elements"] == first["elements"]
    True
    """

    class Effect(Trap):
        name, phase = "state_deadlock", Phase.ACTION
        reads_elements = False

        steps: int | None = Field(default=None, ge=1)
        """How many steps it lasts; by default drawn evenly from 1 to max(1, T // 4)."""

        def applies(self, stage: Stage) -> bool:
            return not stage.action.is_idle

        def draw(self, stage: Stage, rng: Random) -> Details:
            return {"steps": self.steps or rng.randint(1, max(1, stage.base_budget // 4))}

        def fire(self, stage: Stage, details: Details) -> None:
            stage.frozen_until = stage.step + details["steps"]


class _KeyPress(Trap):
    phase = Phase.DEVICE
    reads_elements = False

    def fire(self, stage: Stage, details: Details) -> None:
        stage.perform(Action("key", keycode=f"KEYCODE_{details['key']}"))


class ContextDisruption(TrapWrapper):
    """The phone jumps to the home screen or to the recent apps.

    >>> from antrap_gym import AndroidEnv
    >>> env = ContextDisruption(AndroidEnv("SystemWifiTurnOn"), at_step=0, key="HOME")
    >>> env.reset(seed=30)[1]["traps"]  # On the home screen it would change nothing, so it waits.
    []
    >>> env.step({"action_type": "open_app", "app_name": "Settings"})[-1]["traps"][0]["step"]
    1
    """

    class Effect(_KeyPress):
        name = "context_disruption"

        key: Literal["HOME", "APP_SWITCH"] | None = None
        """The key that is pressed; by default drawn from those that would change the screen."""

        def _keys(self, stage: Stage) -> list[str]:
            keys = ["APP_SWITCH"] if stage.device.foreground() == LAUNCHER else ["HOME", "APP_SWITCH"]
            return [key for key in keys if self.key in (None, key)]

        def applies(self, stage: Stage) -> bool:
            return bool(self._keys(stage))

        def draw(self, stage: Stage, rng: Random) -> Details:
            return {"key": rng.choice(self._keys(stage))}


class Loop(TrapWrapper):
    """BACK is pressed again and again, so that the agent keeps losing the ground that it gains.

    >>> from antrap_gym import AndroidEnv
    >>> env = Loop(AndroidEnv("ExpenseAddSingle"), at_step=1)
    >>> _, info = env.reset(seed=30)
    >>> while "is_success" not in info:
    ...     info = env.step(env.unwrapped.solver_action())[-1]
    >>> info["traps"][0]["details"], info["is_success"]
    ({'key': 'BACK', 'repeated_at': [3, 5]}, True)
    """

    class Effect(_KeyPress):
        name = "loop"

        interval: int = Field(default=2, ge=1)
        """The steps from one BACK to the next."""
        repeats: int = Field(default=3, ge=1, le=1000)
        """How many times BACK is pressed in all. One that is inert or fails the solvability check is left out."""

        def applies(self, stage: Stage) -> bool:
            return stage.device.foreground() != LAUNCHER and not (stage.popup and stage.popup.modal)

        def draw(self, stage: Stage, rng: Random) -> Details:
            return {"key": "BACK", "repeated_at": []}

        def repeats_at(self, step: int) -> Sequence[int]:
            return range(step + self.interval, step + self.interval * self.repeats, self.interval)
