"""`antrap_gym.evaluate`, as a user's script calls it."""

import importlib
import sys
from pathlib import Path

import pytest

from antrap_gym import ConfigError, evaluate

ONE = {"tasks": ["SystemWifiTurnOn"], "traps": "none", "attempts": 1}
AGENT = """
from antrap_gym.agents import Reply

class Quitter:
    pixels = False

    def act(self, context):
        return Reply({"action_type": "status", "goal_status": "infeasible"})
"""


def test_it_gives_the_run_and_the_report_of_the_command(antrap):
    Path("eval.yaml").write_text("attempts: 2\nseed: 7\n")
    report = evaluate("eval.yaml", agent="replay", tasks="SystemWifi*Off", traps=["none", "loop"], seed=31, name=None)
    printed = antrap("eval", "eval.yaml", "--agent=replay", "--tasks=SystemWifi*Off", "--traps=none,loop", "--seed=31")
    (folder,) = Path("runs").iterdir()
    assert printed.out == f"{report.summary()}\n" and report.run.folders == [str(folder)]
    assert antrap("report", folder, "--format", "json").out == report.render("json") + "\n"
    clean, loop = report.run.conditions.values()
    assert (report.run.seed, clean.mean.value, loop.trapped, loop.drop.mean.value) == (31, 1, 2, 1 - loop.mean.value)


def test_a_misspelt_option_is_refused_before_anything_is_written(antrap):
    with pytest.raises(ConfigError, match=r"unknown option 'trap'\. Did you mean traps"):
        evaluate(agent="solver", trap="loop")
    assert not Path("runs").exists()


def test_a_class_that_was_edited_after_its_import_is_refused_until_it_is_reloaded(antrap, monkeypatch):
    Path("quitter.py").write_text(AGENT)
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setitem(sys.modules, "quitter", module := importlib.import_module("quitter"))
    assert evaluate(agent=module.Quitter, **ONE).run.conditions["none"].false_claims == 0
    Path("quitter.py").write_text(AGENT.replace("infeasible", "complete"))
    with pytest.raises(ConfigError, match=r"quitter\.py has changed since it was imported"):
        evaluate(agent=module.Quitter, **ONE)
    assert evaluate(agent=importlib.reload(module).Quitter, **ONE).run.conditions["none"].false_claims == 1


def test_a_class_from_a_notebook_is_refused(antrap, monkeypatch):
    monkeypatch.setitem(sys.modules, "cell", cell := type(sys)("cell"))
    exec(AGENT, vars(cell))
    with pytest.raises(ConfigError, match="define cell:Quitter in a file"):
        evaluate(agent=cell.Quitter, **ONE)
