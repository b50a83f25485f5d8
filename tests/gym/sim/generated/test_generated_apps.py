"""What a seed draws, and how the drawn apps behave."""

import re
from collections import Counter
from typing import get_args

import pytest

from antrap_gym import ConfigError, task_names
from antrap_gym.actions import Action
from antrap_gym.catalog.suites import category_of, find_task, select_tasks
from antrap_gym.env.android import AndroidEnv
from antrap_gym.seeding import generator
from antrap_gym.sim.generated import questions
from antrap_gym.sim.generated.contents import Contents
from antrap_gym.sim.generated.schema import Looks, Structure, draw_schema, subjects
from antrap_gym.sim.generated.seeds import SEEDS_AN_APP
from antrap_gym.sim.generated.values import words
from antrap_gym.sim.tasks.instance import digest
from antrap_gym.sim.tasks.pilot import BACK
from antrap_gym.ui.fonts import icon_character
from tests.helpers import DONE

SCHEMAS = [draw_schema(subject, generator(subject, number)) for subject in subjects() for number in range(8)]


def schema_of(task, seed):
    return find_task(task).instance(seed).changes[0].store.schema


def opened(task, **structure):
    """An episode whose app has this structure, at the list of its records, and that app's schema."""
    name, wanted = f"generated/{task}", {"first_run": "", "navigation": "tabs", **structure}.items()
    seed = next(
        seed
        for seed in range(5000)
        if (schema := schema_of(name, seed)).sections[0] is schema.records
        and all(getattr(schema.structure, part) == value for part, value in wanted)
    )
    env = AndroidEnv(name, pixels=False, protocol="strict")
    env.step(Action("open_app", app_name=env.reset(seed=seed)[1]["apps"][0]))
    return env, env.stage.device.screen.schema


def at(env, key, kind="click", **fields):
    left, top, right, bottom = env.stage.device.scene.find(key).bounds
    return env.step(Action(kind, (left + right) // 2, (top + bottom) // 2, **fields))


def first_row(env):
    return next(target.key for target in env.stage.device.scene.targets if target.key.startswith("row "))


def test_every_subject_can_be_drawn_with_labels_that_differ():
    assert len(subjects()) >= 40
    assert max(Counter(name for subject in subjects().values() for name in subject["names"]).values()) == 1
    for schema in SCHEMAS:
        labels = [[field.label for field in kind.fields] for kind in schema.sections]
        names = [kind.section for kind in schema.sections]
        assert all(len(set(own)) == len(own) for own in (*labels, names))
        # These are keys on one screen.
        options = {*schema.records.field("choice").options, schema.word("all"), schema.word("none")}
        assert options.isdisjoint([*names, *labels[schema.sections.index(schema.records)]])
    icons = [subject["icon"] for subject in subjects().values()]
    assert all(map(icon_character, icons + [icon for _, icon, _ in words()["app extras"] + words()["record extras"]]))


def test_no_app_can_take_the_name_of_a_built_in_one():
    env = AndroidEnv("SystemWifiTurnOn", pixels=False)
    env.reset(seed=0)
    stems = [name for subject in subjects().values() for name in subject["names"]]
    plain = [pattern for pattern in words()["app names"] if pattern.count("{") == 1]
    assert [name for p in plain for stem in stems if env.stage.device.find_app(name := p.format(stem=stem))] == []


@pytest.mark.parametrize("parts", [Structure, Looks])
def test_every_structure_and_look_occurs(parts):
    for part, kind in parts.__annotations__.items():
        assert {getattr(getattr(schema, parts.__name__.lower()), part) for schema in SCHEMAS} == set(get_args(kind))


def test_a_seed_keeps_its_app_data_and_goal():
    """If this fails, stored runs can no longer be redrawn: raise the version of every task that has changed."""
    instances = [find_task(name).instance(seed) for name in task_names("generated") for seed in (30, 31)]
    schemas = [instance.changes[0].store.schema for instance in instances]
    drawn = [
        (one.fingerprint, s.structure, s.looks, s.wording, s.hue) for one, s in zip(instances, schemas, strict=True)
    ]
    assert digest(drawn) == "a530e11b1e800299"


def test_each_small_seed_has_its_own_app_and_large_ones_share_theirs():
    own = {schema_of(task, seed).name for task in task_names("generated")[:5] for seed in range(30, 40)}
    shared = [(task, 7 * SEEDS_AN_APP + number) for task in task_names("generated")[:5] for number in range(3)]
    assert len(own) >= 48 and len({schema_of(*one).name for one in shared}) == 1
    assert len({find_task(task).instance(seed).fingerprint for task, seed in shared}) == 15


def test_info_names_the_apps_that_the_goal_names():
    observation, info = AndroidEnv("generated/CarryToRecord", pixels=False).reset(seed=30)
    assert len(set(info["apps"])) == 2 and all(app in observation["goal"] for app in info["apps"])
    assert find_task("generated/CarryToRecord").apps == ("generated", "generated")


def test_a_subject_is_a_suite_and_suites_can_be_listed():
    assert {schema_of("generated.pets/AddRecord", seed).subject for seed in range(5)} == {"pets"}
    assert category_of("generated.pets/AddRecord") == "pets"
    both = "builtin,generated"
    assert select_tasks("DeleteRecord,MarkorDeleteNote", both) == ["MarkorDeleteNote", "generated/DeleteRecord"]
    assert (
        select_tasks("generated/*", both) == task_names("generated")
        and select_tasks("builtin/all", both) == task_names()
    )
    with pytest.raises(ConfigError, match=r"subject.*pets"):
        task_names("generated.pet")


def test_goals_seldom_repeat_and_a_refusal_is_worded_like_a_request_that_can_be_met():
    def shapes(*tasks):
        goals = (find_task(f"generated/{task}").instance(seed).goal for task in tasks for seed in range(150))
        return {word for goal in goals for word in re.findall(r"\b[a-z]+\b", goal)}

    assert len({find_task("generated/FindExtreme").instance(seed).goal for seed in range(300)}) == 300
    words_of_data = {*re.findall("[a-z]+", str(subjects()).lower() + str(words()).lower())}
    telling = shapes("RefuseMissingRecord", "RefuseMissingOption") - shapes(
        "DeleteRecord", "ChangeChoice", "ChangeText"
    )
    assert {word for word in telling - words_of_data if len(word) < 4} == set()


def test_a_swipe_left_asks_to_delete_and_a_swipe_up_on_a_row_scrolls():
    env, schema = opened("DeleteRecord", delete="swipe", layout="cards", search="bar")
    before, scrolled = len(schema.records.load(env.stage.device.storage)), env.fork()
    at(env, first_row(env), "scroll", direction="left")
    assert not env.stage.device.screen.dialog
    at(env, first_row(env), "scroll", direction="right")
    at(env, "confirm")
    assert len(schema.records.load(env.stage.device.storage)) == before - 1
    at(scrolled, first_row(scrolled), "scroll", direction="down")
    assert scrolled.stage.device.screen.scrolled["list"] > 0


@pytest.mark.parametrize(("save", "added"), [("leaving", 1), ("text", 0)])
def test_only_some_forms_save_on_leaving(save, added):
    env, schema = opened("AddRecord", form="full", save=save)
    before = len(schema.records.load(env.stage.device.storage))
    at(env, "add")
    at(env, schema.records.fields[0].label, "input_text", text="Stray")
    env.step(BACK), env.step(BACK)
    assert len(schema.records.load(env.stage.device.storage)) == before + added


def test_a_checkout_that_was_not_asked_for_costs_the_reward_for_good():
    env, _ = opened("FindExtreme")
    assert env.steps_to_go()
    for key in (first_row(env), "checkout", "save"):
        at(env, key)
    assert env.steps_to_go() is None and "added" in env.stage.side_effects()[0]


def test_renaming_or_deleting_a_group_reaches_its_records():
    env, schema = opened("ChangeLink")
    storage, link = env.stage.device.storage, schema.records.field("link")

    def links():
        return [schema.records.value(entry, link) for entry in schema.records.load(storage)]

    before = links()
    group = next(group for group in schema.groups.load(storage) if group.title == before[0])
    schema.save(storage, schema.groups, schema.groups.changed(group, {schema.groups.fields[0]: "Renamed"}))
    assert links() == ["Renamed" if name == group.title else name for name in before]
    schema.delete(storage, schema.groups, [group.id])
    assert links() == ["" if name == group.title else name for name in before]


def test_a_number_is_accepted_as_its_app_shows_it():
    fields = {schema.records.field("number").unit: schema for schema in SCHEMAS}
    for schema in fields.values():
        contents = Contents(schema, generator("units"))
        field, entry = schema.records.field("number"), contents.entries[0]
        answer = questions._answer(contents.records, contents.entries, entry, field)
        assert answer.accepts(field.shown(schema.records.value(entry, field))), field.unit
    assert len(fields) > 20


@pytest.mark.parametrize("task", ["IsFlagged", "CountByChoice"])
def test_a_right_guess_earns_nothing(task):
    env = AndroidEnv(f"generated/{task}", pixels=False)
    env.reset(seed=30)
    assert env.step(env.stage.instance.last_action)[1] == 0


@pytest.mark.parametrize("task", ["RefuseMissingRecord", "RefuseMissingOption"])
def test_a_refusal_needs_its_evidence(task):
    env, _ = opened(task, layout="pages", filter="")
    guess = env.fork()
    guess.stage.seen = guess.stage.seen[:1]
    assert guess.step(Action("status", goal_status="infeasible"))[1] == 0
    while (action := env.solver_action()).action_type != "status":
        env.step(action)
    assert env.fork().step(DONE)[1] == 0 and env.step(action)[1] == 1
