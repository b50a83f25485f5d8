"""Runs an agent on tasks × instances × conditions × attempts into a run folder, or resumes that."""

import logging
import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from typing import cast

from antrap_gym.agents.clients.backends import BusyError
from antrap_gym.agents.saved_prompting import read_trained_on, read_trained_tasks
from antrap_gym.catalog import own_code
from antrap_gym.catalog.capabilities import levels
from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.pool import DevicePool
from antrap_gym.catalog.suites import category_of, check_suite, find_suite, find_task
from antrap_gym.catalog.wordings import WORDINGS
from antrap_gym.conditions.condition import Condition, crossed, reads_elements
from antrap_gym.conditions.held_out import TEST_SEEDS, novelties
from antrap_gym.errors import AnTrapError, ConfigError, short_repr
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.evaluation.attempt import AttemptOutput, AttemptRunner
from antrap_gym.evaluation.monitor import IdentityMonitor, TracingRunner
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.evaluation.rejudge import MAX_OUTAGES, judge_pending
from antrap_gym.evaluation.reply_check import ReplyCheck
from antrap_gym.evaluation.workers import Play, in_processes, in_threaded_processes, play_all, processes_for
from antrap_gym.progress_bars import track
from antrap_gym.report.metrics import coverage_notes
from antrap_gym.runs.dependencies import dependencies
from antrap_gym.runs.grid import AttemptGrid
from antrap_gym.runs.identity import ACCEPT, Identity, fingerprint
from antrap_gym.runs.reader import Run
from antrap_gym.runs.records import RunConfig, RunHeader
from antrap_gym.runs.verdicts import JudgeSpec
from antrap_gym.runs.writer import RunWriter, folder_for, open_writer
from antrap_gym.sim.generated.seeds import SEEDS_AN_APP
from antrap_gym.sim.tasks.judging import no_judge
from antrap_gym.sim.tasks.task import EMULATOR

_log = logging.getLogger(__name__)

MAX_EPISODES = 10_000_000
_MOST_CRASHES = 5


@dataclass
class _AttemptSaver:
    """Stores attempts, and stops a run that can go nowhere."""

    writer: RunWriter
    has_worked: bool
    """Whether the agent has finished an episode. Until then a crash may be the set-up's fault, and is held back."""
    outages: int = 0
    crashes: int = 0
    held: list[AttemptOutput] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def __call__(self, played: AttemptOutput) -> None:
        with self.lock:
            crash = played.line.get("crash")
            self.crashes, self.has_worked = self.crashes + 1 if crash else 0, self.has_worked or not crash
            self.held.append(played)
            if self.has_worked:
                self.release()
            if self.crashes >= _MOST_CRASHES:
                kept = "They count as failures, and the same command goes on" if self.has_worked else "None is stored"
                raise AnTrapError(f"in {self.crashes} attempts in a row {crash}. {kept}")

    def release(self) -> None:
        while self.held:
            self._store(self.held.pop(0))

    def _store(self, played: AttemptOutput) -> None:
        self.writer.add(played.line, played.turns, played.frames, played.pictures)
        # The judge's key or name is wrong, and asking again would not help.
        if played.fault and issubclass(played.fault, ConfigError):
            raise ConfigError(f"the episode is kept, and {played.line['faults'][-1]}")
        self.outages = self.outages + 1 if played.fault is BusyError else 0
        if self.outages >= MAX_OUTAGES:
            fault = f"the model's service failed in {self.outages} attempts in a row: {played.line['faults'][-1]}"
            raise AnTrapError(f"{fault}. Finished episodes are kept, and the same command resumes")


class Evaluation:
    """A checked evaluation, ready to run. Creating one touches no device, server or folder.

    `passed_over` are the requested tasks that are left out because they need a judge. The report says so.
    """

    def __init__(
        self,
        agent: AgentSpec,
        tasks: Sequence[str],
        conditions: Sequence[Condition],
        options: EvalOptions,
        judge_spec: JudgeSpec | None = None,
        passed_over: Sequence[str] = (),
    ) -> None:
        if not options.frames and not agent.free_to_replay:
            options = options.model_copy(update={"frames": "all"})
        self.agent, self.options = agent, options
        self._class = str(dict(agent.settings).get("class", ""))
        if (judged := [task for task in tasks if find_task(task).judged]) and not judge_spec:
            raise ConfigError(f"a model must judge {short_repr(judged, 200)}: give --judge-model, or else --rules-only")
        self.judge_spec = judge_spec if judged else None
        conditions = crossed(_fitting(agent, conditions), options.variants)
        self.conditions = {condition.name: condition for condition in conditions}
        if (unworded := max((condition.unfit(tasks) for condition in conditions), key=len)) == list(tasks):
            raise ConfigError(f"the variants {' and '.join(WORDINGS)} are not written for {short_repr(unworded, 200)}")
        named = {"suite", "device", "protocol"}
        config = {
            **options.model_dump(mode="json", exclude={*named, "variants", "allow_unreadable"}),
            "tasks": list(tasks),
            "task_versions": {task: find_task(task).version for task in tasks},
            **({"unworded": unworded} if unworded else {}),
            "conditions": [condition.to_json() for condition in self.conditions.values()],
            "agent": {"name": agent.name, "pixels": agent.pixels, **dict(agent.settings)},
            **({"judge": self.judge_spec.settings} if self.judge_spec else {}),
        }
        self.grid = AttemptGrid(cast(RunConfig, config))
        found = {"suite_note": find_suite(options.suite).completeness(), "episodes": len(self.grid.numbers)}
        found |= {"passed_over": list(passed_over)} if passed_over else {}
        if agent.needs_elements and not agent.pixels:
            found["needs_pixels"] = [task for task in tasks if getattr(find_task(task), "needs_pixels", False)]
        header = {"kind": "evaluation", **options.model_dump(include=named), **found, "config": config}
        self.header = cast(RunHeader, header)
        self._check(tasks)
        for warning in coverage_notes(self.header):
            _log.warning("%s", warning)

    def _model_folders(self) -> list[Path]:
        served = [name for client in self.agent.clients for name in (client.service.model, *client.served_from)]
        return list(map(Path, filter(None, [*served, self.agent.folder])))

    def _novelties(self, tasks: Sequence[str]) -> dict[str, str]:
        """Empty if it is not known what the agent was trained on, or if the seeds number apps that it may have met."""
        trained = self.agent.trained_tasks.union(*map(read_trained_tasks, self._model_folders()))
        return novelties(tasks, trained) if trained and self.options.seeds[-1] < SEEDS_AN_APP else {}

    def _check_unseen(self, tasks: Sequence[str]) -> None:
        agent, seeds, folders = self.agent, self.options.seeds, self._model_folders()
        trained_on = agent.trained_on.union(*map(read_trained_on, folders))
        for task, seed in product(tasks if trained_on else (), seeds):
            if find_task(task).instance(seed).fingerprint in trained_on:
                raise ConfigError(f"{agent.name} was trained on {task} with seed {seed}; choose other seeds")
        elsewhere = [folder for folder in folders if folder.is_absolute() and not os.path.exists(folder)]  # noqa: PTH110
        if elsewhere and not trained_on and not (seeds[0] in TEST_SEEDS and seeds[-1] in TEST_SEEDS):
            _log.warning(
                "Warning: %s is not on this machine, so these seeds cannot be checked against what it was trained on."
                " Use seeds %d to %d, or copy its antrap.json into a folder and give that as --agent",
                *(elsewhere[0], TEST_SEEDS[0], TEST_SEEDS[-1]),
            )

    def _check(self, tasks: Sequence[str]) -> None:
        agent, options = self.agent, self.options
        if self.grid.total > MAX_EPISODES:
            raise ConfigError(f"that is {self.grid.total:,} episodes; a run holds at most {MAX_EPISODES:,}")
        self._check_unseen(tasks)
        check_suite(options.suite, options.device)
        if agent.reads_state and options.device != PHONE:
            raise ConfigError(f"{agent.name} reads the built-in phone's inner state, so it needs --device {PHONE}")
        if agent.needs_elements and not options.elements:
            raise ConfigError(f"{agent.name} acts on elements, so it cannot run with --no-elements")
        if options.device != PHONE and not options.elements:
            for task in (task for task in tasks if EMULATOR not in find_task(task).devices):
                raise ConfigError(f"the check of {task} may read elements, so it cannot run with --no-elements")

    def _identify(self, known: Sequence[Identity]) -> Identity:
        own = dependencies(self._class)
        files = own.files.union(self.agent.files, *(one.files for one in known), filter(None, [self.agent.folder]))
        now = Identity.now(self.header, files, own.packages.union(*(one.code for one in known if one.release)))
        if (mixed := now.mixed_weights()) and not self.options.accept_changes:
            raise ConfigError(f"{mixed}. If they are the same model, add {ACCEPT}, and the run's reports will say so")
        return now

    def default_folder(self) -> Path:
        """A folder named after the settings, so that the same command finds it again."""
        label = re.sub(r"[^A-Za-z0-9._]+", "-", self.agent.name)[-60:].strip("-.")
        name = f"{label or 'eval'}-{fingerprint(self.header)}"
        return folder_for(name, self._identify, accept=self.options.accept_changes)

    @contextmanager
    def opened(self, folder: Path) -> Iterator[tuple[RunWriter, AttemptRunner, int]]:
        """Yield the run's writer, a runner with its devices, and the number of workers."""
        options, pool, workers = self.options, None, self.options.workers or 1
        tasks, header = self.header["config"]["tasks"], self.header.copy()
        with ExitStack() as stack:
            if options.device != PHONE:
                is_read = self.agent.reads_elements or reads_elements(self.conditions.values(), tasks)
                pool = DevicePool(options.device, erase_data=options.erase_data, elements=options.elements and is_read)
                stack.enter_context(pool)
                with pool.lease():  # If there is no device to be had, say so before anything is written.
                    workers = options.workers or pool.discover()
            header["task_apps"] = {task: list(find_task(task).apps) for task in tasks}
            header["task_levels"] = {task: list(found) for task in tasks if (found := levels(task))}
            header["task_categories"] = {task: name for task in tasks if (name := category_of(task))}
            if found_novelties := self._novelties(tasks):
                header["task_novelties"] = found_novelties
            judge = self.judge_spec.judge if self.judge_spec else None
            ask_again = partial(judge_pending, folder, judge or no_judge, workers)
            opening = open_writer(folder, header, self._identify, ask_again, accept=options.accept_changes)
            writer = stack.enter_context(opening)
            if done := len(self.grid.numbers) - writer.missing:
                _log.warning("Resuming %s: %d of %d episodes are done", folder, done, len(self.grid.numbers))
            runner = AttemptRunner(self.agent, self.conditions, options, pool, judge)
            stack.callback(setattr, runner, "stopped", True)
            yield writer, runner, min(workers, writer.missing)

    def run(self, folder: Path) -> Run:
        with self.opened(folder) as (writer, runner, workers), ExitStack() as stack:
            clients = [*self.agent.clients, *filter(None, [self.judge_spec.client if self.judge_spec else None])]
            monitor = IdentityMonitor(writer, clients, accept=self.options.accept_changes)
            play: Play = monitor.watching(recording := TracingRunner(runner, self._class))
            # Work with devices and outside agents is mostly waiting, so threads are enough for it.
            if workers > 1 and not runner.pool and not self.agent.is_outside:
                if not clients:
                    play = monitor.watching(stack.enter_context(in_processes(recording, workers)))
                    workers *= 2  # Each process has a job waiting, and does not idle while its last result is kept.
                elif not own_code.is_loaded():
                    processes = processes_for(workers)
                    play = monitor.watching(stack.enter_context(in_threaded_processes(recording, processes)))
            is_checked = self.agent.first_requests and not self.options.allow_unreadable
            saver = _AttemptSaver(writer, has_worked=writer.missing < len(self.grid.numbers))
            keep = stack.enter_context(ReplyCheck(saver)) if is_checked else saver
            kept = play_all(writer.pending(), play, keep, workers)
            for _ in track(kept, f"Evaluating {self.agent.name}", writer.missing):
                pass
            saver.release()
        return Run.load(folder)


def _fitting(agent: AgentSpec, conditions: Sequence[Condition]) -> list[Condition]:
    if not (trap := agent.spared):
        return list(conditions)
    kept = [condition.without(trap) for condition in conditions]
    reason = f"{trap} is left out for {agent.name}, which names elements and does not aim"
    if not any(kept):
        raise ConfigError(reason)
    if kept != list(conditions):
        _log.warning("%s", reason)
    return [condition for condition in kept if condition]
