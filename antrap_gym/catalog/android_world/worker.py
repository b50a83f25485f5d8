"""The worker process. It alone imports AndroidWorld.

It reads requests as lines of JSON, and writes either `{"result": ...}`, `{"error": ...}`, `{"refusal": ...}`, or
`{"adb": ...}`, which asks the parent to make a call and is answered in turn.
"""

import base64
import hashlib
import json
import os
import random
import sys
import threading
import traceback
import types
from functools import cached_property
from typing import IO, Any

import numpy as np


class RefusalError(Exception):
    """The task cannot be scored correctly."""


class Channel:
    def __init__(self, output: IO[str]) -> None:
        self._output = output
        self.turn = threading.Lock()
        """Held while awaiting the parent. So a task's own threads reach the device only during a request."""
        self.dismissed: set[threading.Thread] = set()
        """Threads of tasks that are over. They end at their next call."""

    def send(self, **message: Any) -> None:
        self._output.write(json.dumps(message) + "\n")
        self._output.flush()

    def receive(self) -> Any:
        if not (line := sys.stdin.readline()):
            os._exit(0)  # The parent has gone. An exception could be swallowed by a task's own handlers.
        return json.loads(line)

    def ask(self, *request: Any) -> Any:
        with self.turn:
            if threading.current_thread() in self.dismissed:
                raise SystemExit
            self.send(adb=request)
            return self.receive()

    def execute_command(self, args: list[str], timeout: float | None = None, device_specific: bool = True) -> bytes:
        """What android_env's `AdbController` does, without its habit of restarting the adb server."""
        from android_env.components import errors

        reply = self.ask(*args)
        output = base64.b64decode(reply["output"])
        if reply["status"]:
            raise errors.AdbControllerError(f"adb {' '.join(args)}: {output.decode(errors='replace')}")
        return output


def _forest(nodes: list[dict[str, Any]]) -> Any:
    """The nodes as an accessibility forest."""
    from android_env.proto.a11y import android_accessibility_forest_pb2

    forest = android_accessibility_forest_pb2.AndroidAccessibilityForest()
    tree = forest.windows.add().tree
    for node in nodes:
        new = tree.nodes.add(
            text=node.get("text"),
            hint_text=node.get("hint"),
            content_description=node.get("content-desc"),
            class_name=node.get("class"),
            package_name=node.get("package"),
            view_id_resource_name=node.get("resource-id"),
            is_visible_to_user=True,
            is_editable=node.get("class", "").endswith("EditText"),
            **{f"is_{flag}": node.get(flag) == "true" for flag in _FLAGS},
        )
        box = new.bounds_in_screen
        box.left, box.top, box.right, box.bottom = node["bounds"]
    return forest


_FLAGS = ("checkable", "checked", "clickable", "enabled", "focusable", "focused", "scrollable", "selected")


class Env:
    """As much of AndroidWorld's environment as its tasks use."""

    interaction_cache = ""

    def __init__(self, channel: Channel) -> None:
        from android_env.components import adb_call_parser
        from android_world.env import android_world_controller as module

        self._channel = channel
        calls = types.SimpleNamespace(execute_adb_call=adb_call_parser.AdbCallParser(channel).parse)
        self.controller = module.AndroidWorldController(calls, a11y_method=module.A11yMethod.UIAUTOMATOR)
        # Its own way of dumping can return an old tree, and leaves a file among the user's.
        self.controller.get_ui_elements = lambda: self.get_state().ui_elements

    def get_state(self, wait_to_stabilize: bool = False) -> Any:
        from android_world.env import interface

        forest = _forest(self._channel.ask("tree").get("nodes", ()))
        return interface.State.create_and_infer_elements(None, forest)


class TaskWorker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._task: Any = None

    @cached_property
    def _registry(self) -> Any:
        from android_world import registry

        return registry.TaskRegistry().get_registry(registry.TaskRegistry.ANDROID_WORLD_FAMILY)

    def names(self) -> list[str]:
        return sorted(self._registry)

    def _instantiate(self, name: str, suite_seed: int) -> Any:
        """The first instance of the task in AndroidWorld's suite of that seed."""
        seed = int(hashlib.sha256(f"{suite_seed}_{name}_0".encode()).hexdigest(), 16) % 2**32
        task_class = self._registry[name]
        task_class.set_device_time(None)
        random.seed(seed)
        np.random.seed(seed)
        return task_class({**task_class.generate_random_params(), "seed": seed})

    def describe(self, name: str, seed: int) -> dict[str, Any]:
        task = self._instantiate(name, seed)
        return {"goal": task.goal, "budget": int(10 * task.complexity), "apps": list(task.app_names)}

    def _apps(self) -> list[str]:
        return list(self._task.app_names)

    def set_up(self, name: str, seed: int) -> dict[str, Any]:
        from android_world.env import adb_utils

        self._task, self._env = self._instantiate(name, seed), Env(self._channel)
        task = self._task
        activities = filter(None, map(adb_utils.get_adb_activity, filter(None, self._apps())))
        self._channel.ask("needs", *(activity.partition("/")[0] for activity in activities))
        task.initialize_task(self._env)
        # Some goals are filled in only during the set-up.
        return {"goal": task.goal, "home": bool(task.start_on_home_screen)}

    def check(self, answer: str) -> float:
        self._env.interaction_cache = answer
        return float(self._task.is_successful(self._env))

    def tear_down(self) -> None:
        task, self._task = self._task, None
        if task and task.initialized:
            task.tear_down(self._env)


def main(kind: type[TaskWorker] = TaskWorker) -> None:
    # Tasks print. Keep the real stdout for messages, and send theirs where stderr goes.
    channel = Channel(os.fdopen(os.dup(1), "w", encoding="utf-8"))
    os.dup2(2, 1)
    worker = kind(channel)
    method, *arguments = channel.receive()
    while True:
        try:
            answer = {"result": getattr(worker, method)(*arguments)}
        except RefusalError as error:
            answer = {"refusal": str(error)}
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            text = f"{type(error).__name__}: {error} (in {where.name})"
            answer = {"error": text, "missing": isinstance(error, ImportError)}
        with channel.turn:
            channel.send(**answer)
            method, *arguments = channel.receive()


if __name__ == "__main__":
    main()
