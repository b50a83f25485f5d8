"""The settings of an evaluation that do not depend on the agent."""

import re
from typing import Literal

from pydantic import Field, field_validator

from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import DEFAULT_SUITE, SuiteNames
from antrap_gym.conditions.held_out import TASK_SEED
from antrap_gym.conditions.variant_names import parse_variants
from antrap_gym.env.protocols import STRICT, ProtocolName
from antrap_gym.options import Options


class EvalOptions(Options):
    protocol: ProtocolName = STRICT
    """strict (the default), paired, paper or released."""
    attempts: int = Field(default=3, ge=1, le=1000)
    """Attempts at each instance under each condition: 3."""
    seed: int = Field(default=TASK_SEED, ge=0, le=2**62)
    """The first task seed: 30."""
    instances: int = Field(default=1, ge=1, le=100_000)
    """Instances of each task, with seeds counting up: 1."""
    trap_seed: int = 42
    """The seed of the traps: 42."""
    variants: tuple[str, ...] = ()
    """Also play each condition as: reworded, chinese, dark, tablet, all of those four, or restyled."""
    workers: int | None = Field(default=None, ge=1, le=1024)
    """Episodes or requests at once: 1, or one for each adb device."""
    shard: tuple[int, int] | None = None
    """i/n: play only that part of the run."""
    suite: SuiteNames = DEFAULT_SUITE
    """builtin (the default), generated, user_centric, android_world, antrap236, venusbench or your own; or several."""
    device: str = PHONE
    """phone (the default); or adb:all, adb:SERIAL and so on, with commas."""
    allow_unreadable: bool = False
    """Go on although nearly no reply can be read, and score those as failures."""
    erase_data: bool = False
    """Give these adb devices up for good: tasks erase their data."""
    elements: bool = True
    """Read the element tree over adb, if the agent, a trap or a task uses it: on."""
    frames: Literal["none", "failures", "all"] | None = None
    """Store the screens of none, failures or all: all, for a model, a person or your own agent."""
    accept_changes: bool = False
    """Resume under other code, weights, prompts or versions. Reports will say so."""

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
        """Whether to store such an episode's screens. `frames` is unset only for an agent that is free to replay."""
        frames = self.frames or ("none" if self.device == PHONE else "failures")
        return frames == "all" or (frames == "failures" and outcome == "failure")

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.instances)
