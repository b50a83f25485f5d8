"""Demonstrations from an evaluation: an agent's successes, and its failures with the solver taking over."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from antrap_gym.actions import resolve
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.dialects import find_dialect
from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.condition import Condition, parse_condition
from antrap_gym.conditions.held_out import TEST_SEEDS
from antrap_gym.env.protocols import known_protocol
from antrap_gym.errors import ConfigError
from antrap_gym.evaluation.replay import replay
from antrap_gym.options import Options
from antrap_gym.progress_bars import track
from antrap_gym.runs import digests, files
from antrap_gym.runs.grid import AttemptGrid
from antrap_gym.runs.reader import Run, load_runs, placed_lines
from antrap_gym.runs.records import EpisodeRecord, TurnRecord, TurnsRecord, checked, trap_attempt, was_played
from antrap_training.demos.config import DemoPrompting
from antrap_training.demos.specs import DemoSpec, PlayedStep
from antrap_training.instances import PoolInstance

_log = logging.getLogger(__name__)

_ANY_SIZE = (2**20, 2**20)


def _one_run(folder: Path) -> Run:
    if len(runs := load_runs([folder])) > 1:
        raise ConfigError(f"{folder} holds {len(runs)} runs; give --from one of them")
    if (run := runs[0]).header["device"] != PHONE:
        raise ConfigError(f"{folder} was played through adb, and only the built-in phone can draw its screens again")
    if "popups" in run.config["agent"]:
        raise ConfigError(f"a model wrote the pop-ups of {folder}; evaluate with --popups bank")
    return run


def _episodes(run: Run) -> Iterator[tuple[EpisodeRecord, TurnsRecord]]:
    """The episodes that were played to their end, with their turns."""
    grid = AttemptGrid(run.config | {"shard": None})
    lines = {grid.place(line): line for line in run.episodes() if was_played(line)}
    turns = {place: line for folder in run.folders for place, _, line in placed_lines(folder / files.TURNS, grid)}
    for place, line in sorted(lines.items()):
        yield line, checked(TurnsRecord, turns.get(place), f"an episode of {line['task']} in {files.TURNS}")


class RunDemos(Options):
    """The options of `antrap demos --from`. It offers what `DemoConfig` does to the writer."""

    folder: Path
    prompting: DemoPrompting
    correct: bool = False
    workers: int = Field(default=1, ge=1, le=256)

    @classmethod
    def of(cls, folder: Path, prompting: Mapping[str, Any], **options: Any) -> Self:
        """`prompting` has the settings that differ from those of the run's model."""
        own = _one_run(folder).config["agent"].get("prompting", {})
        if not own and "dialect" not in prompting:
            raise ConfigError(f"the agent of {folder} has no dialect; give --dialect")
        same = own and find_dialect(prompting.get("dialect", own["dialect"])).name == own["dialect"]
        made = cls.parse({"folder": folder, "prompting": {**(own if same else {}), **prompting}, **options}, "")
        if made.correct or not made._keeps_replies:
            made.prompting.check_writes()
        if own and not made._keeps_replies:
            _log.warning("The model's replies do not fit this dialect or image size, so only its actions are kept")
        if made._run.seeds.start < TEST_SEEDS.stop and TEST_SEEDS.start < made._run.seeds.stop:
            _log.warning(
                "Warning: %s has test seeds, on which a model that learns from it is refused. To keep them for"
                " testing, make the run with antrap eval --seed 1000",
                folder,
            )
        return made

    @cached_property
    def _run(self) -> Run:
        return _one_run(self.folder)

    @cached_property
    def _keeps_replies(self) -> bool:
        """Whether the model's replies mean the same under this prompting."""
        if (own := self._run.config["agent"].get("prompting", {})).get("dialect") != self.prompting.dialect:
            return False
        dialect, sizings = (
            Conversation(self.prompting).dialect,
            (Prompting.parse(own, "run").sizing, self.prompting.sizing),
        )
        return sizings[0] == sizings[1] or dialect.geometry(_ANY_SIZE, (1, 1)).extent != (1, 1)

    @property
    def demonstrated_tasks(self) -> list[str]:
        return self._run.config["tasks"]

    @cached_property
    def conditions(self) -> list[Condition]:
        return list(map(parse_condition, self._run.config["conditions"]))

    def _step(self, turn: TurnRecord) -> PlayedStep:
        action = resolve(turn["action"], None, _ANY_SIZE)
        if not self._keeps_replies:
            return PlayedStep(action)
        how = str(turn.get("reasoning", "")), bool(turn.get("cut_off")), int(turn.get("dropped", 0))
        return PlayedStep(action, str(turn["text"]), *how)

    def _spec(self, line: EpisodeRecord, turns: TurnsRecord) -> DemoSpec | str:
        """An episode's spec, or why it has none."""
        task, run = find_task(line["task"]), self._run
        if line["outcome"] != "success" and not (self.correct and line["outcome"] == "failure"):
            return line["outcome"]
        if task.judged:
            return "judged"
        try:
            if replay(run.header, line, turns).changed:
                return "replays_otherwise"
        except ConfigError:
            return "replays_otherwise"
        instance = PoolInstance(task.name, line["seed"], task.instance(line["seed"]).fingerprint)
        condition = next(condition for condition in self.conditions if condition.name == line["condition"])
        numbers = run.config["trap_seed"], trap_attempt(line), line.get("draw", 0)
        played = tuple(map(self._step, turns["turns"]))
        spec = DemoSpec(instance, condition, known_protocol(run.header["protocol"]), *numbers, played)
        return spec if line["outcome"] == "success" else spec.corrected(spec.start(pixels=False)) or "not_correctable"

    @cached_property
    def _found(self) -> list[DemoSpec | str]:
        return [self._spec(*episode) for episode in track(list(_episodes(self._run)), f"Replaying {self.folder}")]

    @property
    def left_out(self) -> dict[str, int]:
        """The run's episodes that give no demonstration, by reason."""
        return dict(sorted(Counter(found for found in self._found if isinstance(found, str)).items()))

    def specs(self, pool: Sequence[PoolInstance] = ()) -> list[DemoSpec]:
        if not (specs := [found for found in self._found if isinstance(found, DemoSpec)]):
            hint = "; with --correct, the solver finishes failed ones" if "failure" in self.left_out else ""
            raise ConfigError(f"{self.folder} has no episode to learn from: {self.left_out or 'it is empty'}{hint}")
        return specs

    def to_json(self) -> dict[str, Any]:
        """The options that affect the demonstrations. The run is known by its content."""
        content = sorted(digests.of_path(folder / files.TURNS) for folder in self._run.folders)
        return {
            "from": {"agent": self._run.config["agent"]["name"], "episodes": digests.of_text(str(content))},
            "correct": self.correct,
            "protocol": self._run.header["protocol"],
            "traps": [condition.to_json() for condition in self.conditions],
            "prompting": self.prompting.model_dump(),
        }
