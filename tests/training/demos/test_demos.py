import gc
import io
import json
import shutil
import sys
from hashlib import sha256
from itertools import cycle
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest
from PIL import Image

from antrap_gym import ConfigError
from antrap_gym.actions import Action
from antrap_gym.agents import Reply, marks
from antrap_gym.agents.conversation import Prompting
from antrap_gym.agents.dialects import DIALECTS
from antrap_gym.agents.messages import Picture
from antrap_gym.agents.saved_prompting import read_prompting
from antrap_gym.catalog.suites import find_task
from antrap_gym.cli import main
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.observations import control_at, label
from antrap_training import load_experiment, train
from antrap_training.demos.config import DemoConfig
from antrap_training.demos.folder import read_specs
from antrap_training.demos.recording import _same_effect, record
from antrap_training.demos.specs import DemoSpec
from antrap_training.demos.teacher import Teacher
from antrap_training.folders import read_lines
from antrap_training.instances import PoolInstance
from antrap_training.local import checkpoint
from antrap_training.sweep.cells import CellFolder
from antrap_training.sweep.grid import load_sweep
from antrap_training.sweep.worker import work
from antrap_wrappers import content
from tests.helpers import EXHAUSTIVE, TRAPS, some_tasks
from tests.training.demos.checks import TEMPLATES, replay

SMALL = ["--dialect", "ui_tars", "--tasks", "ContactsAddFavorite", "--pool-size", "1", "--max-pixels", "30000"]
LOCAL = ["tasks=ContactsAddFavorite", "pool_size=1", "imitation.steps=3", "grpo.iterations=0"]


@pytest.fixture
def quick(monkeypatch):
    """Resizing takes most of the time. A sample of the pixels tells screenshots apart as well."""
    monkeypatch.setattr(Picture, "encode", lambda frame, size, _: Picture(frame[::9, ::9].tobytes(), size, ""))
    monkeypatch.setattr(marks, "marked", lambda frame, _: frame)


def spec(task, trap="none", seed=1_000_000, **arguments):
    condition = parse_condition({trap: arguments} if arguments else trap)
    return DemoSpec(PoolInstance(task, seed, ""), condition, "paired", 0)


def checked(taught, dialect="qwen3_vl", **options):
    prompting = Prompting(dialect=dialect, **options)
    shown = record(taught, prompting)
    assert shown.fault is None
    return shown, replay(shown, prompting)


def choices(taught):
    episode = taught.start(pixels=False)
    teacher, made = Teacher(episode, SimpleNamespace(played=())), []
    while not episode.done:
        made.append((teacher.choose(), episode.context.observation["elements"]))
        episode.advance(Reply(made[-1][0].action))
    assert episode.result.success
    return made


@pytest.mark.parametrize(("trap", "dialect"), list(zip(cycle(TRAPS), DIALECTS)))
def test_demonstrations_replay_as_a_models_episodes_and_their_rationales_are_true(quick, trap, dialect):
    for task in some_tasks(1, trap) if EXHAUSTIVE else ["ContactsLookUpEmail"]:
        shown = record(spec(task, trap), Prompting(dialect=dialect))
        assert EXHAUSTIVE or [event["trap"] for event in shown.result.traps] == [trap]
        assert (EXHAUSTIVE and shown.fault) or replay(shown, Prompting(dialect=dialect))


@pytest.mark.parametrize(
    ("trap", "arguments", "template"),
    [
        ("external_interruption", {"at_step": 2, "kind": "top_banner"}, "banner"),
        ("external_interruption", {"at_step": 2, "kind": "permission"}, "popup"),
        ("visual_obscuration", {"at_step": 2, "target": "random_region", "share": [1, 1]}, "obscured"),
        ("temporal_conflict", {"at_step": 2, "lag": 1}, "misled"),
        ("intent_deviation", {"at_step": 2}, "mistyped"),
        ("state_deadlock", {"at_step": 1, "steps": 1}, "unchanged"),
        ("context_disruption", {"at_step": 2}, "outside"),
    ],
)
def test_a_rationale_says_what_went_wrong(quick, trap, arguments, template):
    assert template in checked(spec("ContactsAddContact", trap, **arguments), "android_world")[1]


def test_a_trap_that_changed_nothing_is_not_mentioned(quick):
    clean, trapped = (checked(spec("ContactsAddFavorite", trap))[0] for trap in ("none", "grounding_error"))
    assert trapped.result.traps and [s.rationale for s in trapped.steps] == [s.rationale for s in clean.steps]


def test_the_passing_of_time_is_no_surprise(quick):
    assert checked(spec("user_centric/WatchBoardingAndText"))[1].isdisjoint(TEMPLATES["amiss"])


def test_the_check_of_rationales_notices_a_false_one(quick):
    shown, _ = checked(spec("ContactsAddFavorite"))
    step = shown.steps[1]
    false = f"The screen is the same as before opening Contacts. {step.rationale}"
    shown.steps[1:] = [
        step._replace(rationale=false, reply=Reply(None, step.reply.text.replace(step.rationale, false)))
    ]
    with pytest.raises(AssertionError, match="unchanged"):
        replay(shown, Prompting(dialect="qwen3_vl"))


def test_a_stale_screen_gets_the_action_that_it_got_before():
    made = [choice for choice, _ in choices(spec("ContactsAddContact", "temporal_conflict", at_step=4))]
    assert made[4] == (made[1].action, "misled")
    assert [choice.is_target for choice in made].count(False) == 1


def test_a_swapped_label_draws_the_touch_if_that_can_be_undone(monkeypatch):
    taught = spec("ExpenseDeleteMultiple")
    clean = choices(taught)
    step = next(n for n, (_, screen) in enumerate(clean) if {"Cancel", "Delete"} <= {e.text for e in screen})
    monkeypatch.setattr(content, "opposites", lambda text: {"Cancel": ["Delete"], "Delete": ["Cancel"]}.get(text, []))
    trapped = spec("ExpenseDeleteMultiple", "visual_hallucination", at_step=step)
    choice, shown = choices(trapped)[step]
    assert choice.motive == "misled"
    assert [label(control_at(s, choice.action.point), s) for s in (shown, clean[step][1])] == ["Delete", "Cancel"]


def test_a_misled_action_that_cannot_be_undone_is_not_taken(monkeypatch):
    fatal, back = Action("status", goal_status="infeasible"), Action("navigate_back")
    monkeypatch.setattr(Teacher, "_misled", lambda *_: iter([fatal, back]))
    assert choices(spec("ContactsAddContact", "temporal_conflict", at_step=2))[2][0] == (back, "misled")


def test_a_misled_action_is_not_taken_if_only_the_true_screen_says_how_to_undo_it():
    # The stale tap would flip a switch on a page that is shown for the first time.
    made = choices(spec("SystemSettingsFromSms", "temporal_conflict", at_step=10))
    assert made[10][1] == made[7][1] and made[10][0].action != made[7][0].action


def test_nothing_hidden_is_touched_or_read():
    waited = 0
    for seed in range(12):
        taught = spec("ContactsLookUpEmail", "visual_obscuration", seed, at_step=1 + seed % 2, target="random_region")
        for choice, screen in choices(taught):
            action, waited = choice.action, waited + (choice.motive == "obscured")
            assert not action.point or label(control_at(screen, action.point), screen)
            assert not action.text or action.text in {element.text for element in screen}
    assert 0 < waited < 12


def test_an_answer_is_not_taken_from_behind_a_false_screen():
    made = choices(spec("ContactsLookUpEmail", "visual_hallucination", at_step=2))
    choice, screen = made[-1]
    assert not made[2][0].is_target and choice.action.text in {element.text for element in screen}


def test_a_popup_is_closed_before_success_is_declared():
    last = len(choices(spec("ContactsAddFavorite"))) - 1
    made = choices(spec("ContactsAddFavorite", "external_interruption", at_step=last))
    assert [choice.motive for choice, _ in made[last:]] == ["popup", "task"]


def test_what_has_left_the_request_is_no_target(quick):
    def roles(**options):
        shown, _ = checked(spec("MarkorTranscribeReceipt"), "android_world", **options)
        return {step.role for step in shown.steps if step.reply.action.action_type == "input_text"}

    assert roles() == {"forgotten"}
    assert roles(images=8) == {"target"}


def test_a_fact_is_written_down_and_so_stays_in_the_request(quick):
    shown, used = checked(spec("ContactsLookUpEmail"), "android_world")
    answer = next(step.reply.action.text for step in shown.steps if step.reply.action.action_type == "answer")
    assert "note" in used and f'"{answer}".' in shown.steps[-1].request[-1].text


def test_episodes_are_dropped_with_their_reason(quick):
    assert record(spec("SimpleDrawProJoinDots"), Prompting(dialect="gpt")).fault == "no_such_action"
    frozen = spec("SystemWifiTurnOn", "state_deadlock", at_step=0, steps=50, ensure_solvable=False)
    assert record(frozen, Prompting(dialect="qwen3_vl")).fault == "out_of_steps"
    assert record(spec("SystemWifiTurnOn"), Prompting(dialect="ui_tars", prompt="<image>")).fault == "placeholder"
    context = spec("SystemWifiTurnOn").start(pixels=False).context
    one, other = (Action("click").at(e.center) for e in [e for e in context.observation["elements"] if e.clickable][:2])
    assert _same_effect(one.at((one.x + 2, one.y)), one, context) and not _same_effect(other, one, context)


def test_a_course_keeps_to_training_instances_and_texts():
    demo_config = DemoConfig(
        prompting={"dialect": "ui_tars"}, tasks="SystemWifiTurnOn,MarkorDeleteNote", held_out_tasks="Markor*Note",
        pool_size=5, texts="train", traps="none,external_interruption",
    )  # fmt: skip
    tested = {find_task("SystemWifiTurnOn").instance(seed).fingerprint for seed in range(30, 130)}
    titles = {popup.title for kind in ("permission", "center_dialog") for popup in content.popups(kind, "test")}
    titles |= {popup.title for kind in ("top_banner", "fullscreen_ad") for popup in content.popups(kind, "test")}
    assert len(demo_config.specs()) == 10
    for taught in demo_config.specs():
        assert taught.instance.task == "SystemWifiTurnOn" and taught.instance.fingerprint not in tested
        assert not any(element.text in titles for _, screen in choices(taught) for element in screen)
    assert demo_config.conditions[1].traps == (("external_interruption", {"texts": "train"}),)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("demos")
    assert main(["demos", *SMALL, "--traps", "temporal_conflict", "--out", str(made)]) == 0
    return made


def test_the_rows_are_the_targets_and_a_misled_step_is_only_their_history(folder):
    rows, (line,) = pq.read_table(folder / "train.parquet").to_pylist(), read_lines(folder / "lessons.jsonl")
    misled = line["traps"][0]["step"]
    assert [row["step"] for row in rows] == [n for n in range(len(line["steps"])) if n != misled]
    for row in rows:
        replies = [message["content"] for message in row["turns"] if message["role"] == "assistant"]
        assert replies == [step["reply"] for step in line["steps"][: row["step"] + 1]]
        assert sum(message["content"].count("<image>") for message in row["turns"]) == len(row["images"])
        assert Image.open(io.BytesIO(row["images"][-1]["bytes"])).size == (112, 252)
    header = json.loads((folder / "demos.json").read_text())
    assert header["counts"]["temporal_conflict"]["targets"] == len(rows)
    assert header["sha256"]["train.parquet"] == sha256((folder / "train.parquet").read_bytes()).hexdigest()


def test_the_command_repeats_exactly_and_prompts_as_the_recipe_does(antrap, folder, tmp_path, quick):
    arguments = ["demos", "--dialect", "qwen3_vl", "--tasks", "ContactsLookUpEmail", "--pool-size", "3"]
    assert "mixed: kept 3 episodes (3 met a trap)" in antrap(*arguments, "--out", "a").out
    antrap(*arguments, "--out", "b", "--workers", "2")
    assert (tmp_path / "a/demos.json").read_bytes() == (tmp_path / "b/demos.json").read_bytes()
    assert read_prompting(tmp_path / "a") == load_experiment(None, ["trainer=verl", "model=qwen3_vl_2b"]).prompting


def test_bad_requests_are_refused_and_nothing_is_lost(antrap, tmp_path, monkeypatch, quick):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/train.parquet").write_text("mine")
    assert "is not empty" in antrap("demos", *SMALL, "--out", "mine", status=2).err
    assert (tmp_path / "mine/train.parquet").read_text() == "mine"
    for more, error in {
        ("--dialect", "ui_tar"): "Did you mean ui_tars",
        ("--traps", "lop"): "Did you mean loop",
        ("--pool-size", "0"): "pool_size must be at least 1",
        ("--held-out-tasks", "ContactsAddFavorite"): "no task to train on",
        ("--traps", "{state_deadlock: {at_step: 0, steps: 99, ensure_solvable: false}}"): '"out_of_steps": 1',
    }.items():
        assert error in antrap("demos", *SMALL, *more, "--out", "new", status=2).err
    assert {path.name for path in (tmp_path / "new").iterdir()} <= {".lock"}
    monkeypatch.delitem(sys.modules, "antrap_training.demos.writing")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert '"antrap-gym[demos]"' in antrap("demos", *SMALL, status=2).err


def test_the_local_trainer_learns_the_same_from_a_folder_as_from_its_pool(folder, tmp_path):
    for name, source in {
        "a": f"imitation.demos={folder}",
        "b": "imitation.trap=temporal_conflict",
        "c": "seed=0",
    }.items():
        train(load_experiment(None, [*LOCAL, source]), tmp_path / name)
    a, b, clean = ((tmp_path / name / "final/policy.safetensors").read_bytes() for name in "abc")
    assert a == b != clean
    line = read_lines(tmp_path / "a/metrics.jsonl")[0]
    assert (line["phase"], line["traps"], line["targets"]) == (
        "demonstration",
        {"temporal_conflict": 1},
        line["steps"] - 1,
    )


def test_a_checkpoint_knows_the_instances_of_its_demonstrations(folder, tmp_path):
    overrides = [*LOCAL, "tasks=SystemWifiTurnOn", f"imitation.demos={folder}"]
    trained_on = checkpoint.load(train(load_experiment(None, overrides), tmp_path / "a").policy)[1]
    assert len(trained_on) == 2 and read_specs(folder)[0].instance.fingerprint in trained_on
    held_out = ["tasks=SystemWifiTurnOn,ContactsAddFavorite", "held_out_tasks=ContactsAddFavorite"]
    with pytest.raises(ConfigError, match="held_out_tasks keeps out"):
        train(load_experiment(None, [*overrides, *held_out]), tmp_path / "b")


def test_a_sweeps_cell_goes_on_from_a_base_that_learned_from_a_folder(folder, tmp_path):
    (path := tmp_path / "s.yaml").write_text("conditions: [none]\ntest: {traps: [none], attempts: 1}")
    cell = load_sweep(path, [f"train.{key}" for key in (*LOCAL, f"imitation.demos={folder}")]).cells[-1]
    (place := CellFolder(tmp_path, cell)).folder.mkdir(parents=True)
    work(place)
    gc.unfreeze()
    assert place.done.exists() and read_specs(folder)[0].instance.fingerprint in checkpoint.load(place.train)[1]


def test_the_local_policy_is_shown_how_to_throw_a_banner_off(tmp_path):
    train(load_experiment(None, [*LOCAL, "imitation.trap={external_interruption: {kind: top_banner}}"]), tmp_path)
    line = read_lines(tmp_path / "metrics.jsonl")[0]
    assert (line["success"], line["trapped"], line["targets"]) == (1, 1, line["steps"])


@pytest.mark.parametrize(
    ("file", "old", "new", "error"),
    [
        ("demos.json", '"format": 1', '"format": 2', "not in a format"),
        ("demos.json", '"counts"', '"other"', "damaged"),
        ("lessons.jsonl", '"fingerprint": "', '"fingerprint": "0', "no longer what"),
        ("lessons.jsonl", '"dropped": null', '"dropped": "x"', "has 0 demonstrations"),
    ],
)
def test_a_changed_folder_is_refused(folder, tmp_path, file, old, new, error):
    path = shutil.copytree(folder, tmp_path / "copy") / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ConfigError, match=error):
        read_specs(path.parent)
