"""Ctrl-C, a full disk and a missing extra each get one line."""

import resource
import signal
import subprocess
import sys

import pytest

from antrap_gym import cli
from antrap_gym.cli import launcher

INTERRUPTED_IMPORT = """
import runpy, signal, sys

class Interrupt:
    def find_spec(self, name, *_):
        if name == "gymnasium":
            signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupt())
launcher = runpy.run_path(sys.argv[1], run_name="_antrap_launcher")
sys.exit(launcher["main"]() if sys.argv[2] == "command" else __import__("antrap_gym"))
"""


@pytest.mark.parametrize(
    ("process", "ending"), [("command", (130, "antrap: interrupted\n")), ("worker", (-signal.SIGINT, ""))]
)
def test_ctrl_c_while_the_package_is_imported(process, ending):
    command = [sys.executable, "-c", INTERRUPTED_IMPORT, launcher.__file__, process]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == ending


def test_ctrl_c_that_a_library_wraps_is_told_from_a_fault_in_the_code(antrap, monkeypatch):
    def importing(cause):
        def run(*_, **__):
            try:
                raise cause
            finally:
                raise ImportError("initialization failed")

        return run

    monkeypatch.setattr(cli, "application", importing(KeyboardInterrupt))
    assert antrap("tasks", status=130).err == "antrap: interrupted\n"
    monkeypatch.setattr(cli, "application", importing(ValueError))
    with pytest.raises(ImportError):
        antrap("tasks")


def test_a_checkpoint_that_does_not_fit_on_the_disk(antrap):
    command = ["train", "tasks=SystemWifiTurnOn", "pool_size=1", "imitation.steps=2", "grpo.iterations=0"]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, limits[1]))
    try:
        error = antrap(*command, "--out", "run", status=1).err
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert error.splitlines()[-1].startswith("antrap: cannot write") and "File too large" in error
    antrap(*command, "--out", "run")
