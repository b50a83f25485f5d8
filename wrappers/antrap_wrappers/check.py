"""Tests a trap for what scores and training rely on."""

import json
import os
import pickle
import subprocess
import sys
import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.protocols import STRICT, TIMING
from antrap_gym.env.solvability import clean_path
from antrap_gym.env.taxonomy import wrapper_class
from antrap_gym.env.trap import Trap
from antrap_gym.errors import AnTrapError
from antrap_gym.seeding import generator
from antrap_gym.tools.audit import shortcuts
from antrap_gym.tools.audit.walks import SolverRun
from antrap_wrappers.base import TrapWrapper

_TASKS = ("ContactsLookUpEmail", "ExpenseAddSingle", "MarkorCreateNote", "MarkorDeleteNote", "SystemWifiTurnOn")
_SUBPROCESS_SCRIPT = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
cases = pickle.load(sys.stdin.buffer)
print([case.play(pixels=False).trace for case in cases])
"""

Trace = list[int]
"""A checksum of all that each step returned."""


class TrapCheckError(AnTrapError, AssertionError):
    """A trap lacks one of the properties."""


class Checked(NamedTuple):
    episodes: int
    fired: int
    """The episodes in which it fired."""
    withheld: int
    """Its first draws that would have stopped the solver."""


class _Play(NamedTuple):
    trace: Trace
    info: dict[str, Any]


def _checksum(observation: Any, info: dict[str, Any]) -> int:
    shown = zlib.crc32(repr((observation["elements"], info["traps"], info.get("is_success"))).encode())
    return zlib.crc32(observation.get("screenshot", b""), shown)


def _finish(env: AndroidEnv, info: dict[str, Any], steps: int = -1) -> _Play:
    trace = list[int]()
    while not env.stage.done and len(trace) != steps:
        observation, *_, info = env.step(env.solver_action())
        trace.append(_checksum(observation, info))
    return _Play(trace, info)


class _CheckedEpisode(NamedTuple):
    wrapper: type[TrapWrapper]
    arguments: dict[str, Any]
    task: str
    seed: int

    def start(self, *, pixels: bool) -> tuple[AndroidEnv, _Play]:
        env = AndroidEnv(self.task, pixels=pixels)
        observation, info = self.wrapper(env, **self.arguments).reset(seed=self.seed)
        return env, _Play([_checksum(observation, info)], info)

    def play(self, *, pixels: bool) -> _Play:
        env, first = self.start(pixels=pixels)
        rest = _finish(env, first.info)
        return _Play(first.trace + rest.trace, rest.info)

    def require(self, holds: bool, fault: str) -> None:
        if not holds:
            raise TrapCheckError(f"{self.wrapper.__name__}, on {self.task} with seed {self.seed}, {fault}")

    def clean_screens(self, traps: Sequence[Trap]) -> list[object]:
        """The solver's clean episode, in which these traps are asked at every step but never fire."""
        env = AndroidEnv(self.task, pixels=False)
        env.reset(seed=self.seed)
        screens: list[object] = []
        for phase, stage in clean_path(env.stage):
            for trap in traps:
                if trap.phase is phase and trap.applies(stage):
                    trap.draw(stage, generator("check", stage.step))
            screens.append((stage.shown.elements, stage.action, stage.frozen_until, stage.device.capture().elements))
        return screens

    def check(self) -> _Play:
        traps = self.wrapper(AndroidEnv(), **self.arguments).plan.traps
        passes = self.clean_screens(traps) == self.clean_screens(())
        self.require(passes, "fails pass-through: applies() or draw() changes the episode, which only fire() may")
        drawn, played = self.play(pixels=True), self.play(pixels=False)
        same = drawn.trace == self.play(pixels=True).trace
        self.require(same, "fails determinism: the same seed gave two episodes. Use only the rng of draw()")
        same = drawn.info["traps"] == played.info["traps"]
        self.require(same, "fails determinism: it fires otherwise without pixels")
        try:
            plain = json.loads(json.dumps(played.info["traps"], allow_nan=False)) == played.info["traps"]
        except (TypeError, ValueError):
            plain = False
        self.require(plain, "fails determinism: draw() must return JSON data (lists, not tuples), to be recorded")
        env, first = self.start(pixels=False)
        for step in range(1, len(played.trace)):
            forked = _finish(env.fork(), first.info).trace == played.trace[step:]
            alike = forked and _finish(env, first.info, steps=1).trace == played.trace[step : step + 1]
            self.require(alike, f"fails forking: a fork at step {step - 1} and its original differ. Keep no state")
        self.require(played.info["is_success"], "fails solvability: the solver could not finish")
        return played


def _check_shortcuts(cases: Sequence[_CheckedEpisode]) -> None:
    """Raise if the trap leaves a shortcut under `strict`, always with that protocol's timing."""
    passes, wrapper = Counter[str](), cases[0].wrapper
    arguments = {name: value for name, value in cases[0].arguments.items() if name not in TIMING}
    for case in cases:
        env = AndroidEnv(case.task, pixels=False, protocol=STRICT)
        env.reset(seed=case.seed)
        trapped, clean = wrapper(env, **arguments), SolverRun.of(env.fork())
        info = trapped.reset(seed=case.seed)[1]
        passes.update(shortcuts.waiting(env, clean.actions))
        solved = _finish(env, info).info["is_success"]
        case.require(solved, "fails solvability: the solver could not finish under strict")
    env.reset(seed=0)
    rules = shortcuts.popup_rules(env.stage, trapped.plan.traps)
    for fault in (*shortcuts.waiting_faults(passes, len(cases)), *shortcuts.popup_faults(rules)):
        raise TrapCheckError(f"{wrapper.__name__} leaves a shortcut: {fault}")


def _subprocess_traces(cases: Sequence[_CheckedEpisode]) -> list[Trace] | None:
    """The same episodes in a process with another hash seed; None if no other process can import the trap."""
    wrapper = cases[0].wrapper
    if wrapper.__module__ == "__main__" or "<locals>" in wrapper.__qualname__:
        return None
    try:
        sent = pickle.dumps(sys.path) + pickle.dumps(cases)
    except (pickle.PicklingError, AttributeError):
        return None
    seed = {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    done = subprocess.run(
        [sys.executable, "-c", _SUBPROCESS_SCRIPT], input=sent, capture_output=True, env=os.environ | seed
    )
    if done.returncode:
        fault = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise TrapCheckError(f"{wrapper.__name__} cannot run in another process: {fault}")
    return list(json.loads(done.stdout.splitlines()[-1]))


def check_trap(
    trap: type[TrapWrapper] | str, *, tasks: Sequence[str] = _TASKS, seeds: Sequence[int] = (30, 31), **arguments: Any
) -> Checked:
    """Play the solver under a trap, and raise an `AssertionError` that names the first property that it lacks.

    The properties are pass-through, determinism, forking, solvability and no shortcut. `arguments` go to the wrapper.

    >>> check_trap("loop", tasks=["SystemWifiTurnOn"], repeats=1)
    Checked(episodes=2, fired=2, withheld=0)
    """
    wrapper = wrapper_class(trap) if isinstance(trap, str) else trap
    arguments = {"timing": "uniform", **arguments}
    cases = [_CheckedEpisode(wrapper, arguments, task, seed) for task, seed in product(tasks, seeds)]
    plays = [case.check() for case in cases]
    fired, withheld = sum(bool(p.info["traps"]) for p in plays), sum(len(p.info["withheld"]) for p in plays)
    if not fired:
        unsolvable = "fails solvability: every draw would have stopped the solver"
        why = unsolvable if withheld else "never applied to these tasks"
        raise TrapCheckError(f"{wrapper.__name__} {why}, so it never fired")
    for case, here, there in zip(cases, plays, _subprocess_traces(cases) or (), strict=False):
        same = here.trace == there
        case.require(same, "fails determinism: another process gave another episode. Avoid hash() and sets")
    _check_shortcuts(cases)
    return Checked(len(cases), fired, withheld)
