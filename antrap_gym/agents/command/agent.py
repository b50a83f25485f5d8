"""`CommandAgent`: a program that is started for each episode, and whose adb commands are the episode's steps."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from weakref import WeakSet

from antrap_gym.actions import Action
from antrap_gym.agents.agent import Context, Reply
from antrap_gym.agents.command.endpoint import EpisodeMachine
from antrap_gym.agents.command.process import GOAL, AgentProcess, secrets_of, without_secrets
from antrap_gym.agents.conversation import instruction
from antrap_gym.agents.episode import Episode
from antrap_gym.devices.adb.server import NO_DISCOVERY
from antrap_gym.errors import AgentCrashError, AnTrapError, ConfigError
from antrap_gym.options import read_text
from antrap_gym.sim.adbd.host import SERIAL, HostServer
from antrap_gym.sim.adbd.machine import CommandError
from antrap_gym.sim.adbd.server import HOST

_STATUSES = {0: "complete", 3: "infeasible"}


class AgentCommand:
    """Makes each episode's agent, and ends those that are left when a run stops.

    Args:
        timeout: The most seconds between two steps.
        looks: As for `EpisodeMachine`.
    """

    def __init__(self, arguments: Sequence[str], timeout: float, looks: int) -> None:
        self.arguments, self.timeout, self.looks = arguments, timeout, looks
        self.secrets, self.is_closed = secrets_of(arguments), False
        self.running = WeakSet[AgentProcess]()
        self.lock = threading.Lock()

    def __call__(self, episode: Episode) -> "CommandAgent":
        return CommandAgent(self, episode)

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
            for process in self.running:
                process.end()


class CommandAgent:
    def __init__(self, command: AgentCommand, episode: Episode) -> None:
        self._command = command
        self._machine, self._stack = EpisodeMachine(episode.android.stage, command.looks), ExitStack()
        self._folder = Path(self._stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        self._server = self._stack.enter_context(HostServer(self._machine))
        self._stack.callback(self._machine.end)
        self._process: AgentProcess | None = None

    def close(self) -> None:
        self._stack.close()

    def _start(self, goal: str) -> AgentProcess:
        """Start the command. A task of several rounds starts it for each."""
        (answer := self._folder / "answer.txt").write_bytes(b"")
        variables = {
            "ANDROID_ADB_SERVER_HOST": HOST,
            "ANDROID_ADB_SERVER_PORT": str(self._server.port),
            "ANDROID_SERIAL": SERIAL,
            "ANTRAP_GOAL": goal,
            "ANTRAP_ANSWER": str(answer),
        }
        arguments = [word.replace(GOAL, goal) for word in self._command.arguments]
        with self._command.lock:
            if self._command.is_closed:
                raise AnTrapError("the run was stopped")
            process = AgentProcess(arguments, variables | NO_DISCOVERY, self._folder / "output.txt")
            self._command.running.add(process)
        self._stack.callback(process.end)
        threading.Thread(target=self._await_exit, args=(process,), daemon=True).start()
        return process

    def _await_exit(self, process: AgentProcess) -> None:
        status = process.wait()
        process.end()
        with self._machine.lock, suppress(CommandError):
            self._machine.finish_typing()
            self._machine.steps.put(status)

    def _output(self, process: AgentProcess) -> str:
        return without_secrets(process.new_output(), self._command.secrets)

    def _crash(self, what: str, output: str) -> AgentCrashError:
        return AgentCrashError(f"the agent {what}" + (f": {' '.join(output.split())[-300:]}" if output else ""))

    def _answer(self) -> str | None:
        try:
            return read_text(self._folder / "answer.txt").strip() or None
        except ConfigError as error:
            raise self._crash("left an answer that cannot be read", str(error).rpartition("answer.txt")[2]) from None

    def act(self, context: Context) -> Reply:
        self._machine.show(context)
        if process := self._process:
            self._machine.resume()
        else:
            process = self._process = self._start(instruction(context))
        try:
            step = self._machine.steps.get(timeout=self._command.timeout)
        except Empty:
            raise self._crash(f"took no step in {self._command.timeout:g} s", self._output(process)) from None
        process.note_children()
        if isinstance(step, Action):
            return Reply(step, self._output(process))
        self._process = None
        if self._command.is_closed:
            raise AnTrapError("the run was stopped")
        if step not in _STATUSES:
            raise self._crash(f"exited with the status {step}", self._output(process))
        if step == 0 and not self._server.was_used:
            raise ConfigError(
                "the agent finished without using the adb server at ANDROID_ADB_SERVER_PORT. If it drove a device"
                " by another way, it met no trap; have it use that port and ANDROID_SERIAL"
            )
        return Reply(Action("status", goal_status=_STATUSES[step], text=self._answer()), self._output(process))
