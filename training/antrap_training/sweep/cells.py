"""A sweep's folder: its plan, its cells and their status."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from filelock import FileLock, Timeout
from pydantic import Field, ValidationError, ValidationInfo, field_validator

from antrap_gym.agents.clients.service import checked_url
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.options import Options, flatten, read_versioned
from antrap_gym.runs import files
from antrap_training import folders
from antrap_training.run import parse_experiment
from antrap_training.verl.experiment import FREE

FORMAT = 1
BASE = "base"
"""The row of the policy that GRPO starts from."""
PLAN = files.SWEEP
UNNAMED_TRAINING_PROTOCOL, UNNAMED_TEST_PROTOCOL = "paired", "paper"
"""The protocols that format 1 implies where a stored cell, or a test's key, names none."""
Metric = Literal["pass_at_k", "mean"]


class ServerConfig(Options):
    """How a verl cell's model is served while it is tested."""

    command: tuple[str, ...] = Field(
        default=("vllm", "serve", "{model}", "--host", "127.0.0.1", "--port", "{port}", "--max-model-len", "32768"),
        min_length=1,
    )
    """The command that serves a verl cell's model, with `{model}` and `{port}` filled in."""
    wait: float = Field(default=1800, gt=0)
    """Seconds to wait for it to start."""
    url: str | None = None
    """A server that is running already, in place of `command`."""
    loads_on_demand: bool = False
    """Whether that server loads any model that a request names, and so need not list the cell's."""

    @field_validator("url")
    @classmethod
    def _url(cls, url: str | None) -> str | None:
        return url and ",".join(map(checked_url, url.split(",")))


class Cell(Options):
    """One policy to train and test. It holds all that a worker needs."""

    name: str
    condition: str
    kinds: tuple[str, ...]
    """The traps that its training can meet."""
    settings: dict[str, Any]
    """The swept settings that affect it."""
    seed: int
    experiment: dict[str, Any]
    base: str
    """The name of the cell that has its policy before GRPO."""
    base_experiment: dict[str, Any]
    test: dict[str, Any]
    test_key: str
    """A digest of the test, so that a new test needs no new training."""
    server: ServerConfig
    files: dict[str, str] = Field(default_factory=dict)
    """The digests of the files that it is trained from and tested with, by path."""
    inherited_tasks: tuple[str, ...] = ()
    """The tasks that its starting policy or its demonstrations have seen."""
    accept_changes: bool = False

    @field_validator("experiment", "base_experiment", "test")
    @classmethod
    def _with_protocol(cls, values: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        return {"protocol": UNNAMED_TEST_PROTOCOL if info.field_name == "test" else UNNAMED_TRAINING_PROTOCOL} | values


class SweepPlan(Options):
    format: Literal[1] = 1
    name: str
    trainer: str
    metric: Metric
    reference: str
    settings: dict[str, list[Any]]
    cells: tuple[Cell, ...]

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.parse(read_versioned(folder / PLAN, FORMAT), str(folder / PLAN))


class CellStatus(NamedTuple):
    state: Literal["waiting", "training", "testing", "interrupted", "failed", "done"]
    detail: str = ""


class CellFolder:
    def __init__(self, sweep: Path, cell: Cell) -> None:
        self.cell, self.folder = cell, sweep / "cells" / cell.name
        self.spec, self.log, self.failure = (self.folder / name for name in ("cell.json", "log.txt", "failure.txt"))
        self.base = sweep / "bases" / cell.base
        self.train = self.base if cell.condition == BASE else self.folder / "train"
        self.test = self.folder / f"test-{cell.test_key}"
        self.done = self.folder / f"test-{cell.test_key}.done"

    @contextmanager
    def held(self, timeout: float) -> Iterator[bool]:
        """Lock the cell, and yield whether that worked. The system frees the lock when its holder dies."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.folder / files.LOCK, timeout=timeout).acquire()
        except Timeout:
            yield False
            return
        with lock:
            yield True

    def status(self) -> CellStatus:
        if self.done.exists():
            return CellStatus("done")
        if not self.spec.exists():
            return CellStatus("waiting")
        with self.held(timeout=0) as free:
            if free and self.failure.exists():
                return CellStatus("failed", self.failure.read_text(encoding="utf-8"))
        if (self.test / files.HEADER).exists():
            total = read_versioned(self.test / files.HEADER, files.FORMAT)["episodes"]
            played = sum(1 for _ in files.read_lines(self.test / files.EPISODES))
            return CellStatus("interrupted" if free else "testing", f"{played} of {total} episodes")
        steps = sum(line["phase"] == "grpo" for _, line in files.read_lines(self.train / folders.METRICS))
        return CellStatus("interrupted" if free else "training", f"{steps} GRPO iterations" if steps else "")

    def is_begun(self) -> bool:
        return self.spec.exists() and ((self.train / files.HEADER).exists() or any(self.folder.glob("test-*")))

    def stored(self) -> Cell:
        """The cell as it was last run."""
        try:
            return Cell.model_validate_json(self.spec.read_bytes())
        except ValidationError:
            raise ConfigError(f"{self.spec} is damaged") from None

    def check_unchanged(self) -> None:
        if not self.is_begun():
            return
        trained, earlier = (self.train / files.HEADER).exists(), self.stored().experiment
        old, new = (
            flatten(parse_experiment(values, self.cell.name).model_dump(mode="json"))
            for values in (earlier, self.cell.experiment)
        )
        # A model that is only tested depends on nothing but itself and how it is prompted.
        for key in folders.changed_keys(old, new, FREE):
            if trained or key.startswith(("trainer", "model", "prompting.")):
                change = f"{key} {short_repr(old.get(key))}, not {short_repr(new.get(key))}"
                raise ConfigError(f"{self.folder} was run with {change}; choose another folder with --out")


def settle(plan: SweepPlan, folder: Path) -> None:
    """Write the plan into the folder. Cells may be added and the test changed, but nothing trained may change."""
    folder.mkdir(parents=True, exist_ok=True)
    if not any((folder / name).exists() for name in (PLAN, files.LOCK)):
        files.claim_folder(folder)
    with FileLock(folder / files.LOCK):
        if (folder / PLAN).exists():
            SweepPlan.load(folder)
        for cell in plan.cells:
            CellFolder(folder, cell).check_unchanged()
        files.replace_file(folder / PLAN, [plan.model_dump_json(indent=2).encode()])
