"""The settings of an evaluation that do not depend on the agent."""

import re
from typing import Literal

from pydantic import Field, field_validator

from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import DEFAULT_SUITE
from antrap_gym.conditions.held_out import TASK_SEED
from antrap_gym.conditions.variants import parse_variants
from antrap_gym.env.protocols import STRICT, ProtocolName
from antrap_gym.options import Options


class EvalOptions(Options):
    protocol: ProtocolName = STRICT
    attempts: int = Field(default=3, ge=1, le=1000)
    seed: int = Field(default=TASK_SEED, ge=0, le=2**62)
    instances: int = Field(default=1, ge=1, le=100_000)
    trap_seed: int = 42
    variants: tuple[str, ...] = ()
    """Each condition is also played in these forms."""
    workers: int | None = Field(default=None, ge=1, le=1024)
    """By default one on the built-in phone, and one for each adb device."""
    shard: tuple[int, int] | None = None
    """Which part, from 1, of how many."""
    suite: str = DEFAULT_SUITE
    device: str = PHONE
    """The built-in phone, or the addresses of a `DevicePool`."""
    allow_unreadable: bool = False
    """Go on although nearly no reply of a served model can be read."""
    erase_data: bool = False
    elements: bool = True
    frames: Literal["none", "failures", "all"] | None = None
    """Whose screens are stored: by default all. For an agent that is free to replay, none, or failures' through adb."""
    accept_changes: bool = False
    """Go on although the code, weights, prompts or versions are not those that the run began with."""

    @field_validator("protocol", "frames", mode="before")
    @classmethod
    def _any_case(cls, name: object) -> object:
        return name.strip().lower() if isinstance(name, str) else name

    @field_validator("variants", mode="before")
    @classmethod
    def _variants(cls, written: object) -> object:
        return () if written is None else parse_variants(written)

    @field_validator("shard", mode="before")
    @classmethod
    def _shard(cls, shard: object) -> object:
        if shard is None:
            return None
        text = "/".join(map(str, shard)) if isinstance(shard, list | tuple) else str(shard)
        match = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
        if not match or not 0 <= int(match[1]) <= int(match[2]) > 0:
            raise ValueError("write i/n, with i from 1 to n or from 0 to n - 1")
        # Job arrays count from 0 or from 1. With 0 standing for n, either way covers every part once.
        return int(match[1]) or int(match[2]), int(match[2])

    def stores_frames(self, outcome: str) -> bool:
        frames = self.frames or ("none" if self.device == PHONE else "failures")
        return frames == "all" or (frames == "failures" and outcome == "failure")

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.instances)
