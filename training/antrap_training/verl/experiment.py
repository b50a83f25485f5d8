"""An experiment for verl. Its defaults are Table 6 of the AnTrap paper (arXiv 2608.24099)."""

import math
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from antrap_gym.agents.conversation import Prompting
from antrap_gym.agents.dialects import find_dialect
from antrap_gym.agents.messages import PAPERS_MIN_PIXELS, PAPERS_PIXELS
from antrap_gym.agents.saved_prompting import read_prompting
from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.own_code import is_name
from antrap_gym.catalog.pool import DevicePool
from antrap_gym.catalog.suites import DEFAULT_SUITE, check_suite, select_tasks
from antrap_gym.conditions.condition import CLEAN, Condition, parse_condition, parse_conditions, reads_elements
from antrap_gym.data import table
from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_gym.options import Options, flatten
from antrap_training.experiment import Experiment, is_patterns
from antrap_training.methods import GIGPO, STEPS_TO_GO, TRAJECTORY, Grpo, Imitation

FREE = (
    *("cluster", "device", "erase_data", "max_dropped", "checkpoint_every", "validation.episodes"),
    *("verl.*.gpu_memory_utilization", "verl.*_offload", "verl.*ray_kwargs.*", "verl.trainer.logger"),
    *("verl.*.attn_implementation", "verl.*.use_remove_padding"),
)
"""The keys that may change when a run is resumed, since they do not affect what is learned."""
_PIXELS = {"min_pixels": PAPERS_MIN_PIXELS, "max_pixels": PAPERS_PIXELS}


def presets(kind: str) -> dict[str, Any]:
    return dict(table(__package__, "presets.yaml")[kind])


class VerlGrpo(Grpo):
    iterations: int | None = Field(default=75, ge=0, le=10_000_000)
    groups: int = Field(default=8, ge=1, le=65_536)
    updates: int = Field(default=1, ge=1, le=1024)
    learning_rate: float = Field(default=1e-6, gt=0, le=1)
    share_draw: bool = True
    """Give a group's rollouts the same draw of the traps, so that advantages compare behaviour and not luck."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.branch and not self.share_draw:
            raise ValueError("a group that branches shares its trap, so share_draw cannot be false beside branch")
        if self.groups % self.updates:
            raise ValueError(f"groups ({self.groups}) must be a multiple of updates ({self.updates})")
        return self


class VerlImitation(Imitation):
    """Imitation, with defaults for a pretrained model."""

    steps: int = Field(default=300, ge=1, le=10_000_000)
    learning_rate: float = Field(default=1e-5, gt=0, le=1)


_FROM_SCRATCH = {"steps": 80, "batch_size": 16, "learning_rate": 3e-3}
"""A tiny model's defaults, in which it learns one task well enough to succeed some of the time."""


class Validation(Options):
    every: int = Field(default=15, ge=0)
    """Iterations between validations, which also run before the first and after the last. With 0, never."""
    instances: int = Field(default=2, ge=1, le=1000)
    """Instances of each task, held out or not. All runs share them, and they are neither trained nor tested on."""
    episodes: int | None = Field(default=256, ge=1)
    """The most episodes in one validation. There is no limit by default once `instances` is given."""
    traps: Any = None
    """The conditions, each played once and greedily. By default they are `none` and those trained under."""

    @model_validator(mode="before")
    @classmethod
    def _no_default_limit_beside_instances(cls, given: Any) -> Any:
        return {"episodes": None, **given} if isinstance(given, dict) and "instances" in given else given

    @field_validator("traps")
    @classmethod
    def _traps(cls, traps: object) -> object:
        return None if traps is None else [condition.to_json() for condition in parse_conditions(traps)]


def _find_model(name: str) -> tuple[str, dict[str, Any]]:
    """A model's canonical name, and what is known of how to prompt it."""
    models = presets("models")
    for key, preset in models.items():
        if name.casefold() in (key, preset.get("path", key).casefold()):
            return key, {**_PIXELS, "dialect": preset["dialect"]}
    if (folder := Path(name).expanduser()).is_dir():
        saved = read_prompting(folder)
        return str(folder.resolve()), saved.model_dump() if saved else _PIXELS
    if name.count("/") != 1 or name.startswith((".", "/", "~")):
        raise unknown_name_error("model", name, [*models, "a folder", "OWNER/NAME on the Hugging Face Hub"])
    return name, _PIXELS


class VerlExperiment(Experiment):
    trainer: Literal["verl"] = "verl"
    model: str
    """A preset, a folder, or a name on the Hugging Face Hub."""
    prompting: Prompting
    hardware: str = "1x8"
    """1x8 is one node of 8 GPUs, and 2x8 two. 1x1_lora is one 80 GB GPU with LoRA of rank 32. There is also cpu."""
    cluster: str | None = Field(default=None, min_length=1)
    """The address of a running Ray cluster, or `auto`. Without it, Ray is started on this machine."""
    device: str = PHONE
    """The built-in phone, or the addresses of a `DevicePool`."""
    erase_data: bool = False
    """Give those adb devices up for tasks, which erase their data."""
    elements: bool = True
    """Read the element tree over adb, if the dialect, the method, a trap or a task uses it."""
    max_turns: int = Field(default=50, ge=1, le=10_000)
    """An episode that has not ended after so many steps fails."""
    max_dropped: float = Field(default=0.2, ge=0, lt=1)
    """The share of a batch's rollouts that device failures may cost before the run stops."""
    checkpoint_every: int = Field(default=15, ge=1)
    """Iterations between checkpoints. The latest two are kept."""
    imitation: VerlImitation | None = None
    """Imitation before GRPO. Without it GRPO starts from `model` as it is, unless that is a tiny one."""
    grpo: VerlGrpo = VerlGrpo()
    validation: Validation = Validation()
    verl: dict[str, Any] = Field(default_factory=dict)
    """verl's own options, which win over all else."""

    @model_validator(mode="before")
    @classmethod
    def _prompting_of_the_model(cls, values: Any) -> Any:
        name, given = values.get("model"), values.get("prompting", {})
        if not isinstance(name, str) or not isinstance(given, Mapping):
            return values
        model, known = _find_model(name)
        if "dialect" not in {**known, **given} and set(values) <= set(cls.model_fields):
            raise ValueError(f"{name} is no preset, so name its dialect, as in prompting.dialect=ui_tars")
        if given.get("dialect", known.get("dialect")) != known.get("dialect"):
            known = _PIXELS  # A saved prompt and window belong to their dialect.
        if "architecture" in presets("models").get(model, {}) and isinstance(values.get("imitation"), Mapping):
            values = {**values, "imitation": {**_FROM_SCRATCH, **values["imitation"]}}
        return {**values, "model": model, "prompting": {**known, **given}}

    @field_validator("prompting")
    @classmethod
    def _resolved(cls, prompting: Prompting) -> Prompting:
        return prompting.resolved()

    @field_validator("hardware")
    @classmethod
    def _hardware(cls, name: str) -> str:
        if name not in presets("hardware"):
            raise unknown_name_error("preset", name, presets("hardware"))
        return name

    @model_validator(mode="before")
    @classmethod
    def _tasks_of_the_device(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("device", PHONE) != PHONE:
            tasks, suite = given.get("tasks", "all"), given.get("suite", DEFAULT_SUITE)
            with suppress(ConfigError):  # The fields' own validators say what is wrong, and where.
                if is_patterns(tasks):
                    return {**given, "tasks": select_tasks(tasks, suite, device=given["device"], training=True)}
        return given

    @field_validator("device")
    @classmethod
    def _device(cls, device: str) -> str:
        if device != PHONE:
            DevicePool(device)  # It reads the addresses, and opens nothing.
        return device

    @field_validator("verl")
    @classmethod
    def _flat(cls, options: dict[str, Any]) -> dict[str, Any]:
        return flatten(options)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        check_suite(self.suite, self.device)
        if self.grpo.branch and self.device != PHONE:
            raise ValueError(
                f"grpo.branch needs a device that can fork: the built-in {PHONE} can, {self.device} cannot"
            )
        if not self.elements and find_dialect(self.prompting.dialect).aims_by_index:
            raise ValueError(f"the dialect {self.prompting.dialect} acts on elements, so elements cannot be false")
        if not self.elements and self.grpo.advantage == GIGPO:
            raise ValueError(f"the advantage {GIGPO} tells screens apart by their elements, which cannot be false")
        if self.grpo.advantage == STEPS_TO_GO and self.device != PHONE:
            raise ValueError(f"the advantage {STEPS_TO_GO} needs the solver, which plays only on the built-in {PHONE}")
        for condition in self.validation_conditions:
            condition.check_fit(self.tasks)
        if self.pool_size < self.grpo.groups:
            raise ValueError(f"pool_size must be at least grpo.groups ({self.grpo.groups})")
        if self.grpo.iterations == 0 and not self.first_imitates:
            raise ValueError("with grpo.iterations=0 and no imitation there is nothing to train")
        if (self.validation.episodes or math.inf) < len(self.validation_conditions):
            raise ValueError("validation.episodes must be at least the number of validation.traps")
        return self

    @property
    def reads_elements(self) -> bool:
        """Whether its adb devices read the element tree."""
        conditions = [*self.conditions.conditions, *self.validation_conditions]
        by_method = self.grpo.advantage != TRAJECTORY or is_name(self.reward)
        return self.elements and (by_method or self.prompting.reads_elements or reads_elements(conditions, self.tasks))

    @property
    def first_imitates(self) -> VerlImitation | None:
        """The imitation that comes before GRPO, if any. Random weights never earn a reward, so a tiny model has one."""
        return self.imitation or (VerlImitation.parse(_FROM_SCRATCH, "") if self.architecture else None)

    @property
    def architecture(self) -> str | None:
        """The architecture of the tiny model to make, if the model is one."""
        return dict(presets("models").get(self.model, {})).get("architecture")

    @property
    def validation_conditions(self) -> list[Condition]:
        written = self.validation.traps or [CLEAN, *(condition.to_json() for condition in self.conditions.conditions)]
        return list({condition.name: condition for condition in map(parse_condition, written)}.values())
