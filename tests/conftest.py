import gc
import re
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from antrap_gym.catalog import plugins, suites
from antrap_gym.cli import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture
def antrap(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, with none of the user's keys or servers in the environment."""
    monkeypatch.chdir(tmp_path)
    for vendor in ("OPENAI", "ANTHROPIC", "GEMINI"):
        monkeypatch.delenv(f"{vendor}_API_KEY", raising=False)
        monkeypatch.delenv(f"{vendor}_BASE_URL", raising=False)

    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run


def install_guide(page, module, tmp_path, monkeypatch):
    """A guide's package, laid out as pip would install it, for this process and those that it starts."""
    guide = (Path(__file__).parents[1] / "docs" / page).read_text()
    code, toml = (re.search(rf"```{kind}\n(.*?)```", guide, re.DOTALL)[1] for kind in ("python", "toml"))
    ((group, points),) = tomllib.loads(toml)["project"]["entry-points"].items()
    yield from install(module, code, group, points, tmp_path, monkeypatch)


def install(module, code, group, points, tmp_path, monkeypatch):
    name = module.replace("_", "-")
    (info := tmp_path / f"site/{module}-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()))
    (info.parent / f"{module}.py").write_text(code)
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.setenv("PYTHONPATH", str(info.parent), prepend=":")
    plugins.registered.cache_clear()
    yield info
    plugins.registered.cache_clear()
    suites._of_package.cache_clear()


@pytest.fixture
def own_trap(tmp_path, monkeypatch):
    yield from install_guide("own-traps.md", "dropped_keys", tmp_path, monkeypatch)


@pytest.fixture
def own_method(tmp_path_factory, monkeypatch):
    """The examples of docs/own-method.md as the module `my_method`, whose path this gives."""
    guide = (Path(__file__).parents[1] / "docs/own-method.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    assert len(examples) == 3 and all(example.count("\n") < 20 for example in examples)
    ((group, points),) = tomllib.loads(re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1])["project"][
        "entry-points"
    ].items()
    for info in install("my_method", "\n\n".join(examples), group, points, tmp_path_factory.mktemp("own"), monkeypatch):
        yield info.parent / "my_method.py"
    sys.modules.pop("my_method", None)


@pytest.fixture
def judged_suite(tmp_path, monkeypatch):
    """tests/judged_suite.py, as the suite `say`."""
    monkeypatch.delenv("JUDGE_API_KEY", raising=False)
    code = (Path(__file__).parent / "judged_suite.py").read_text().replace("from tests.model_server import", "#")
    yield from install("say", code, "antrap.suites", {"say": "say:TASKS"}, tmp_path, monkeypatch)


@pytest.fixture
def own_suite(tmp_path, monkeypatch):
    yield from install_guide("own-tasks.md", "errands", tmp_path, monkeypatch)


@pytest.fixture
def cells_in_this_process(monkeypatch):
    """A sweep's cells start no process, which would take seconds to import torch, and its report has no pictures."""
    from antrap_training.sweep import dispatch, worker
    from antrap_training.sweep.cells import CellFolder
    from antrap_training.sweep.report import writer

    monkeypatch.setattr(dispatch, "_work", lambda folder, place, _: worker.work(CellFolder(folder, place.stored())))
    monkeypatch.setattr(writer, "plots", lambda results: ())
    yield
    gc.unfreeze()
