"""The worker process for the fork of VenusBench-Mobile. It does for a task what the fork's episode runner does."""

import json
import random
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any
from xml.etree import ElementTree

import yaml

from antrap_gym.catalog.android_world.venus_judges import RecordingJudgeStub
from antrap_gym.catalog.android_world.worker import Channel, RefusalError, TaskWorker, main

# Under some seeds, these draw an instance that the right answer fails.
_UNPASSABLE: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "GUIBrowsingMarkorFindFilesPathHard": (
        "several folders fit its goal, and only one is accepted",
        lambda task: not Path(task.target_folder).parent.match("Markor"),
    ),
    "MultiRoundExpense1Add2Add3Delete": (
        "its two expenses have one name, so the last round cannot be passed",
        lambda task: task.params["target_expense_2nd_round"].name == task.params["row_objects"][0].name,
    ),
    "RefusalRetroPlayingQueueConflict1": (
        "a song that its reference calls missing is on the device",
        lambda task: any(f"{song}.mp3" in task.params["noise_files"] for song in task.params["extra_names"]),
    ),
}

_UNNAMED_APPS = {"GUIMJoplin": "joplin", "VagueCurrencyExchange": "calcyou"}


def _stub_module(name: str, **members: Any) -> None:
    sys.modules[name] = module = ModuleType(name)
    vars(module).update(members)


def _methods(task_class: type) -> Iterator[FunctionType]:
    """A task's methods, except those of the base class, which has helpers for every kind of noise."""
    for owner in task_class.__mro__:
        if owner.__name__ != "TaskEval":
            yield from (member for member in vars(owner).values() if isinstance(member, FunctionType))


class VenusWorker(TaskWorker):
    def __init__(self, channel: Channel) -> None:
        super().__init__(channel)
        self._judge_stub = RecordingJudgeStub()
        spec = find_spec("android_world")
        assert spec and spec.origin
        self._package = Path(spec.origin).parent
        # Its own judges, and uiautomator2, would open connections of their own. They are never loaded.
        _stub_module("android_world.policy.verification", VerifyPolicy=lambda settings: self._judge_stub)
        _stub_module("uiautomator2", connect=lambda serial: SimpleNamespace(dump_hierarchy=self._dump))
        _stub_module("mutagen.mp4", MP4=None)  # Imported, and not used.
        sys.modules["pysqlite3"] = sqlite3

    def _dump(self) -> str:
        root = ElementTree.Element("hierarchy")
        for node in self._channel.ask("tree")["nodes"]:
            ElementTree.SubElement(root, "node", {**node, "bounds": "[{},{}][{},{}]".format(*node["bounds"])})
        return ElementTree.tostring(root, encoding="unicode")

    @cached_property
    def _folders(self) -> dict[str, str]:
        """The folders in the fork's settings file, resolved against its checkout."""
        sys.path.insert(0, str(checkout := self._package.parent))
        folders: dict[str, str] = import_module("config").config.get("local_paths")
        folders.update({key: str(checkout / folder) for key, folder in folders.items()})
        return folders

    @cached_property
    def _families(self) -> dict[str, Any]:
        self._folders  # noqa: B018  Its modules read them as they load.
        Path("temp").mkdir(exist_ok=True)  # It moves its temporary files there, and does not make it.
        random.seed(0)  # Some tasks draw the steps of their noise as they load.
        registry = import_module("android_world.registry").TaskRegistry()
        return {family: registry.get_registry(family) for family in ("android_world", "venus")}

    @cached_property
    def _registry(self) -> Any:
        return {**self._families["android_world"], **self._families["venus"]}

    def names(self) -> list[str]:
        return sorted(self._families["android_world"])

    @cached_property
    def _metadata(self) -> dict[str, Any]:
        rows = json.loads((self._package / "task_metadata.json").read_bytes())
        return {row["task_name"]: row for row in rows}

    @cached_property
    def _pages(self) -> dict[str, str]:
        """The reference screenshots. Its judges look beside gt.yaml, but they are shipped where its settings say."""
        rows = yaml.safe_load((self._package / "gt_answer/gt.yaml").read_bytes())
        folder = Path(self._folders["gt_locating_screenshot"])
        return {key: str(folder / Path(row["value"]).name) for key, row in rows.items() if row["type"] == "image"}

    def _survey(self, name: str) -> dict[str, Any]:
        """What a task needs, read from its code, since the metadata calls most judged tasks programmatic."""
        methods, about = list(_methods(self._registry[name])), self._metadata.get(name, {})
        words = {word for method in methods for word in method.__code__.co_names}
        texts = {text for method in methods for text in method.__code__.co_consts if isinstance(text, str)}
        used = [method.__globals__.get(word) for method in methods for word in method.__code__.co_names]
        return {
            "judged": "VerifyPolicy" in words,
            "calls": bool(words & {"is_call_condition", "call_emulator"}),
            "texts": "text_emulator_by_emu" in words,
            "folders": sorted({value for value in used if isinstance(value, str)} & {*self._folders.values()}),
            "pages": {key: self._pages[key] for key in texts & {*self._pages} if "verify_locating_interface" in words},
            "levels": [about["ability"][letter] for letter in "pudam"] if about.get("ability") else None,
            "difficulty": about.get("difficulty", ""),
        }

    def survey(self) -> dict[str, dict[str, Any]]:
        return {name: self._survey(name) for name in sorted(self._families["venus"])}

    def _apps(self) -> list[str]:
        """The task's apps, including unlisted ones and those that its noise opens."""
        kind = type(self._task)
        unnamed = [app for start, app in _UNNAMED_APPS.items() if kind.__name__.startswith(start)]
        apps = [*super()._apps(), *unnamed, *vars(kind).get("popup_step", {}).values()]
        # It names the dialer for tasks that do not use it, and another calculator than its README has installed.
        return [app for app in apps if app not in ("dialer", "calculator")]

    def _threads(self) -> set[threading.Thread]:
        return {*threading.enumerate()} - {threading.main_thread()} - self._channel.dismissed

    def set_up(self, name: str, seed: int) -> dict[str, Any]:
        started = super().set_up(name, seed)
        if name in _UNPASSABLE and _UNPASSABLE[name][1](self._task):
            raise RefusalError(f"{name} cannot be scored with seed {seed}: {_UNPASSABLE[name][0]}")
        # Its evaluators only test that there is one, and hand it to a judge. The parent has the real one.
        self._task.last_screenshot = self._task.last_screenshot_path = "the last screenshot"
        return started

    def tick(self, step: int) -> dict[str, Any]:
        task = self._task
        task.current_step = step
        task.check_status(env=self._env)
        return {"goal": task.goal, "numb": bool(task.step_numb), "threads": bool(self._threads())}

    def listen(self) -> bool:
        """Give the task's threads a moment to make their calls. Returns whether any is left."""
        time.sleep(0.05)
        return bool(self._threads())

    def settle(self, answer: str) -> dict[str, Any]:
        """Check the round, and go on to the next if it has passed."""
        task, self._judge_stub.questions = self._task, []
        passed = self.check(answer) >= 1
        questions = self._judge_stub.questions
        if len(questions) > 1 or not all(question["kind"] for question in questions):
            raise RefusalError(f"{type(task).__name__} asks a judge in a way that the bridge does not know")
        if more := passed and task.round + 1 < task.max_round:
            task.round += 1
        return {"passed": passed, "question": questions[0] if questions else None, "more": more}

    def tear_down(self) -> None:
        """Also stop threads, rotate back and hang up, which the fork leaves until its next set-up."""
        self._channel.dismissed |= self._threads()
        if self._task and self._task.initialized:
            adb_utils = import_module("android_world.env.adb_utils")
            adb_utils.change_orientation("portrait", self._env.controller)
            adb_utils.end_call_if_active(self._env.controller)
        super().tear_down()


if __name__ == "__main__":
    main(VenusWorker)
