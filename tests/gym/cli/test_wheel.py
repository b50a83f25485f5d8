"""The package as a user has it who has no checkout."""

import os
import subprocess
import sys
from importlib.metadata import PathDistribution
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from antrap_gym.data import shipped_configs
from tests.helpers import ROOT


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def run(site, folder, *arguments, first="pass"):
    """The wheel's `antrap` command, after the statement `first`."""
    (script,) = PathDistribution(next(site.glob("*.dist-info"))).entry_points.select(name="antrap")
    code = f"import sys; {first}; from {script.module} import {script.attr} as main; sys.exit(main())"
    environment = {**os.environ, "PYTHONPATH": str(site)}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_it_has_the_configurations_under_their_names_in_the_docs(site, tmp_path):
    assert all((site / "antrap_gym" / name).is_file() for name in shipped_configs())
    ended = run(site, tmp_path, "train", "configs/local/mixed.yaml", "--dry-run")
    assert "name: mixed" in ended.stdout and str(site) in ended.stderr


def test_the_advice_for_a_missing_extra_needs_no_checkout(site, tmp_path):
    ended = run(site, tmp_path, "demo", first="sys.modules['torch'] = None")
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert sys.executable in ended.stderr and ended.stderr.endswith('"antrap-gym[train]"\n')
