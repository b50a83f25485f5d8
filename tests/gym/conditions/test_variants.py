"""Variants as part of a condition, and the stability pass rate."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

from antrap_gym.cli.view import open_index
from antrap_gym.conditions.condition import crossed, parse_condition, parse_conditions
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.evaluation.runner import Evaluation
from antrap_gym.runs.grid import AttemptGrid
from antrap_gym.runs.identity import differences, fingerprint
from antrap_gym.runs.statistics import wilson
from antrap_gym.viewer.episodes import page
from tests.made_up_runs import write

WORDED, UNWORDED = "SystemWifiTurnOn", "ContactsAddFavorite"


def header(traps, tasks=(WORDED,), **rules):
    return Evaluation(AgentSpec("solver", print), tasks, parse_conditions(traps), EvalOptions(**rules)).header


def test_a_variant_is_read_in_every_form_and_survives_changes_to_the_traps():
    forms = "Tablet+mixed", ["mixed", "tablet"], {"traps": "mixed", "variant": "tablet"}
    condition, *others = map(parse_condition, forms)
    assert others == [condition] * 2 == [parse_condition(condition.to_json())] * 2 and condition.name == "mixed+tablet"
    changed = condition.without("loop"), condition.drawing("loop"), condition.given("repeats", 2)
    assert {one.variant for one in changed} == {"tablet"}
    assert [c.name for c in crossed(parse_conditions("none,loop"), ["dark"])] == ["none", "loop", "dark", "loop+dark"]
    assert differences(header("{name: x, variant: dark}"), header("{name: x, variant: tablet}"))


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--traps", "dark+tablet"], "at most one variant"),
        (["--traps", "loop+drak"], "Did you mean dark"),
        (["--traps", "{name: none, variant: dark}"], "cannot be named none"),
        (["--traps", "{name: dark, traps: [loop]}"], "cannot be named dark"),
        (["--traps", "dark", "--variants", "tablet"], "has a variant already"),
        (["--variants", "chines"], "Did you mean chinese"),
        (["--variants", "all", "--tasks", UNWORDED], "are not written for"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(antrap, arguments, told):
    assert told in antrap("eval", "--agent", "solver", *arguments, status=2).err and not Path("runs").exists()


def test_a_run_without_variants_is_described_as_it_always_was():
    assert parse_condition("loop").to_json() == {"name": "loop", "traps": [{"loop": {}}]}
    assert fingerprint(header("none,loop", protocol="paper")) == "7612d8e2"


def test_a_task_without_other_wordings_is_planned_in_the_other_forms_only():
    config = header("none,loop", (UNWORDED, WORDED), variants="all", instances=2)["config"]
    jobs = list(map((plan := AttemptGrid(config)).attempt, plan.numbers))
    assert len(set(jobs)) == plan.total == (6 + 10) * 2 * 3
    assert [plan.place(job._asdict()) for job in jobs] == list(plan.numbers)
    assert {job.task for job in jobs if "chinese" in job.condition} == {WORDED}


def test_the_stability_pass_rate_is_over_instances_that_have_all_five_forms(antrap):
    same = "SSS SSS SSS SSS"
    marks = {"none": same, "reworded": "SSS SSF SSS SSS", "chinese": "SSS SFE SSS SSS", "dark": "SSS SSS SSS EEE"}
    write("run", marks | {"tablet": "SSS SSS FFF SSS", "loop": same, "loop+dark": "FFF SSS SSS SSS"})
    figures = json.loads(antrap("report", "run", "--format", "json").out)["runs"][0]["conditions"]
    own, rate = figures["none"]["stability"], (1 + 2 / 3 * 1 / 2 + 0) / 3
    assert (own["instances"], own["unscored"]) == (3, 1) and "stability" not in figures["loop"]
    assert list(own["mean"].values()) == pytest.approx(wilson(rate, 3))
    assert [own[key]["value"] for key in ("pass_at_k", "all_pass")] == [2 / 3, 1 / 3]
    assert own["forms"]["tablet"]["value"] == 2 / 3 and figures["tablet"]["mean"]["value"] == 3 / 4
    assert figures["loop+dark"]["original"] == "loop"
    assert figures["loop+dark"]["drop_from_original"]["mean"]["value"] == 1 / 4
    told = antrap("report", "run").out
    assert re.search(r"none +3 +44\.4 \[", told) and "1 instances lack a score in some form" in told
    row = next(csv.DictReader(io.StringIO(antrap("report", "run", "--format", "csv").out)))
    assert float(row["stability_mean"]) == pytest.approx(rate)


def test_a_drop_under_a_variant_is_not_passed_off_as_the_traps_alone(antrap):
    write("varied", dict.fromkeys(("none", "loop+dark"), "SSS SSS SSS FFF"))
    write("plain", dict.fromkeys(("none", "loop"), "SSS SSS SSS FFF"))
    assert ["the variant itself" in antrap("report", run).out for run in ("varied", "plain")] == [True, False]


def test_no_instance_with_all_five_forms_gives_no_rate(antrap):
    write("run", dict.fromkeys(("none", "reworded", "chinese", "dark"), "S S S S") | {"tablet": "E E E E"})
    own = json.loads(antrap("report", "run", "--format", "json").out)["runs"][0]["conditions"]["none"]["stability"]
    assert own["mean"] is None and "4 instances lack a score in some form" in antrap("report", "run").out


def test_all_variants_are_played_reported_and_redrawn(antrap):
    settings = "--tasks", f"{WORDED},{UNWORDED}", "--traps", "none", "--attempts", 1, "--variants", "all"
    antrap("eval", "--agent", "replay", *settings, "--out", "run")
    told = antrap("report", "run").out
    assert re.search(r"none +1 +100\.0 \[", told) and re.search(r"tablet +2 +100\.0 ", told)
    assert "drops and recovery" not in told and "first plays" not in told
    assert "1 tasks have no other wording" in told and "no trap fired" not in told and "incomplete" not in told
    run = (library := open_index([Path("run")], allow_different=False)).listing(next(iter(library.runs)))
    shown = {row.condition: page(run, row.number)[0] for row in run.rows.values() if row.task == WORDED}
    assert len({shown[name]["goal"] for name in ("none", "reworded", "chinese")}) == 3
    assert len({shown[name]["shots"][0]["seen"] for name in ("none", "dark", "tablet")}) == 3
