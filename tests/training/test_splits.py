"""What an experiment keeps out of training, and the conditions that it mixes."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest

from antrap_gym import ConfigError
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.held_out import novelties
from antrap_training import load_experiment
from antrap_training.instances import check_demonstrated, pool_of
from antrap_training.run import parse_experiment
from antrap_training.sweep.grid import load_sweep


def generated(*overrides):
    return load_experiment(None, ["suite=generated", "tasks=DeleteRecord,CarryToRecord", "held_out=2", *overrides])


def schemas(pool):
    """For each instance, its app and then any second one."""
    changes = (find_task(task).instance(seed).changes for task, seed, _ in pool)
    return [list(dict.fromkeys(change.store.schema for change in own)) for own in changes]


def names(*overrides):
    return Counter(
        (apps[0].name, apps[0].structure) for apps in schemas(pool_of(generated("pool_size=40", *overrides)))
    )


def test_the_pool_has_as_many_apps_as_were_asked_for_equally_often():
    one, ten = names("generated.apps=1"), names("generated.apps=10")
    assert list(one.values()) == [40] and list(ten.values()) == [4] * 10 and one.keys() < ten.keys()
    assert len(names()) == 40 and names("generated.apps=1", "seed=1").keys() != one.keys()


@pytest.mark.parametrize("apps", ["null", "30"])
def test_no_app_in_training_has_a_held_out_subject(apps):
    def subjects(*overrides):
        pool = pool_of(generated("pool_size=60", f"generated.apps={apps}", *overrides))
        return {schema.subject for own in schemas(pool) for schema in own}

    held = sorted(subjects())[:12]
    assert subjects(f"generated.held_out_subjects={held}").isdisjoint(held)


def test_demonstrations_of_what_is_kept_out_are_refused():
    pool, three = pool_of(generated("pool_size=20")), generated("pool_size=20", "generated.apps=3")
    check_demonstrated(three, Path("d"), pool_of(three))
    with pytest.raises(ConfigError, match="other apps than the 3"):
        check_demonstrated(three, Path("d"), pool)
    with pytest.raises(ConfigError, match="a subject"):
        check_demonstrated(generated(f"generated.held_out_subjects={schemas(pool)[1][-1].subject}"), Path("d"), pool)


def test_a_subjects_suite_is_no_way_round_what_is_kept_out():
    both = generated("suite=generated,generated.pets", "held_out_tasks=generated/DeleteRecord")
    assert both.trained_tasks == ["generated.pets/CarryToRecord", "generated/CarryToRecord"]
    pets = pool_of(generated("suite=generated.pets", "pool_size=4", "generated.apps=2"))
    for key, message in (("held_out_tasks=DeleteRecord", "held_out_tasks"), ("generated.apps=2", "other apps")):
        with pytest.raises(ConfigError, match=message):
            check_demonstrated(generated("pool_size=4", key), Path("d"), pets)


def test_the_kind_of_policy_follows_the_suite_unless_it_is_given():
    assert (load_experiment(None).policy.kind, generated().policy.kind) == ("elements", "pointer")
    assert parse_experiment(generated("policy.kind=elements").model_dump(mode="json"), "").policy.kind == "elements"


def test_a_held_out_app_takes_its_cross_app_tasks_with_it():
    experiment = load_experiment(None, ["tasks=all", "held_out_apps=[markor]", "held_out_tasks=SystemWifiTurnOn"])
    assert {"MarkorDeleteNote", "ExpenseAddMultipleFromMarkor", "SystemWifiTurnOn"} <= set(experiment.held_out_tasks)
    used = {app for task in experiment.trained_tasks for app in find_task(task).apps}
    assert "Pro Expense" in used and used.isdisjoint({"Markor", "any"})
    assert parse_experiment(experiment.model_dump(mode="json"), "") == experiment


def test_new_keys_are_stored_only_if_used_so_that_earlier_runs_go_on():
    assert load_experiment(None).model_dump().keys().isdisjoint({"mix", "generated", "held_out_apps"})


def test_novelty_tells_instances_tasks_and_apps_apart():
    expected = {
        "MarkorDeleteNote": "unseen instances",
        "MarkorCreateNote": "unseen tasks",
        "generated/AddRecord": "unseen apps",
        "generated.pets/AddRecord": "unseen apps",
        "generated/CheckOut": "unseen tasks in unseen apps",
        "ExpenseAddMultipleFromMarkor": "unseen tasks in unseen apps",
    }
    assert novelties(expected, ["MarkorDeleteNote", "generated/AddRecord"]) == expected


def test_a_mix_draws_by_weight_and_takes_both_forms():
    short = load_experiment(None, ["mix={none: 1, restyled+loop: 3}"])
    assert short == load_experiment(None, ["mix=[none, {traps: [loop], variant: restyled, weight: 3}]"])
    mix, rng = short.conditions, Random(0)
    assert Counter(mix.draw(rng).name for _ in range(2000))["loop+restyled"] == pytest.approx(1500, abs=60)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["mix={none: 1}", "trap=loop"], "either trap or mix"),
        (["mix={none: 0}"], "none: weight must be above 0"),
        (["mix={loop: yes}"], "loop: weight"),
        (["mix=[loop, Loop]"], "given twice"),
        (["mix=loop"], "list of conditions"),
        (["mix=[none, loop]", "grpo.branch=true"], "the condition none has none"),
        (["mix=[mixed]", "grpo.adaptive=true"], "cannot be used with mix"),
        (["held_out_apps=Markr"], "Markor"),
        (["generated.apps=3"], "no task of that suite"),
        (["suite=generated", "generated.apps=5000"], "raise pool_size"),
        (["suite=generated", "generated.held_out_subjects=pet"], "pets"),
        (["suite=generated.pets", "generated.held_out_subjects=pets"], "cannot be held out"),
        (["suite=[generated.pets, generated.books]", "generated.apps=2"], "one generated suite"),
    ],
)
def test_what_cannot_work_is_refused(overrides, message):
    with pytest.raises(ConfigError, match=message):
        load_experiment(None, overrides)


def test_a_sweep_trains_a_row_under_a_mix_and_tests_what_is_held_out(tmp_path):
    (tmp_path / "s.yaml").write_text("""
conditions: [none]
rows: {both: {mix: {none: 1, external_interruption: 2}, generated.apps: 4}}
settings: {generated.apps: [2, 4]}
trap_arguments: {texts: train}
train:
  suite: [builtin, generated]
  tasks: [DeleteRecord, MarkorDeleteNote, SystemWifiTurnOn]
  held_out_apps: [Markor]
  generated: {held_out_subjects: [pets]}
""")
    cells = load_sweep(tmp_path / "s.yaml").cells
    (both,) = (cell for cell in cells if cell.condition == "both")
    assert len(cells) == 5 and both.base == cells[1].name and both.kinds == ("external_interruption",)
    assert both.experiment["mix"][1]["traps"] == [{"external_interruption": {"texts": "train"}}]
    assert {task.rpartition("/")[0] or task for task in both.test["tasks"]} == {"MarkorDeleteNote", "generated.pets"}
    with pytest.raises(ConfigError, match=r"test\.tasks is missing"):
        load_sweep(tmp_path / "s.yaml", ["settings.generated.held_out_subjects=[pets, books]"])
    other = load_sweep(tmp_path / "s.yaml", ["train={suite: generated, tasks: CheckOut}", "test.suite=generated.books"])
    assert other.cells[0].test["tasks"] == ["generated.books/CheckOut"]
