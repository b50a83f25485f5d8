"""What needs no verl. The rest is in tests/verl."""

from importlib.util import find_spec
from itertools import product

import pytest

from antrap_gym import ConfigError
from antrap_gym.agents.conversation import Prompting
from antrap_gym.agents.saved_prompting import write_prompting
from antrap_gym.catalog.suites import find_task, unsolved_names
from antrap_gym.cli import main
from antrap_gym.env.android import AndroidEnv
from antrap_training import load_experiment
from tests.helpers import ROOT

CONFIGS = ROOT / "configs"
SPECIALIST = CONFIGS / "verl" / "specialist.yaml"


@pytest.mark.parametrize("name", ["specialist", "mixed", "clean"])
def test_the_files_of_both_trainers_take_the_same_words(name):
    shared = ["tasks=Expense*", "held_out_tasks=*Backdated", "seed=3", "pool_size=64", "grpo.group_size=4"]
    local, verl = (load_experiment(CONFIGS / trainer / f"{name}.yaml", shared) for trainer in ("local", "verl"))
    assert (local.trainer, verl.trainer) == ("local", "verl")
    assert (local.condition, local.trained_tasks, local.grpo.group_size) == (verl.condition, verl.trained_tasks, 4)
    assert len(verl.trained_tasks) == len(verl.tasks) - 1


def test_the_defaults_are_one_pass_over_600_instances_of_every_task():
    experiment = load_experiment(SPECIALIST)
    assert experiment.grpo.iterations * experiment.grpo.groups == experiment.pool_size == 600
    assert list(experiment.tasks) == unsolved_names()
    assert [condition.name for condition in experiment.validation_conditions] == ["none", "external_interruption"]


def test_the_papers_limit_on_turns_leaves_room_for_the_solver_and_the_longest_deadlock():
    experiment, env = load_experiment(SPECIALIST), AndroidEnv(pixels=False)
    long = [task for task in map(find_task, experiment.tasks) if 1.15 * task.budget > experiment.max_turns]
    assert long
    for task, seed in product(long, (30, 31)):
        env.reset(seed=seed, options={"task": task.name})
        assert env.steps_to_go() + task.budget // 4 <= experiment.max_turns, task.name


def test_a_task_that_needs_a_judge_is_never_trained_on():
    judged = "user_centric/RefuseAmbiguousExpense"
    tasks = load_experiment(SPECIALIST, ["suite=user_centric", "tasks=Refuse*"]).tasks
    assert tasks and judged not in tasks
    with pytest.raises(ConfigError, match="needs a model judge"):
        load_experiment(SPECIALIST, ["suite=user_centric", f"tasks=[{tasks[0]}, {judged}]"])


def test_a_model_brings_its_prompting(tmp_path):
    by_hub_name = load_experiment(SPECIALIST, ["model=mplug/GUI-Owl-7B", "prompting.images=4"])
    assert by_hub_name.model == "gui_owl_7b"
    assert (
        by_hub_name.prompting == Prompting(dialect="gui_owl", images=4, min_pixels=256, max_pixels=1270180).resolved()
    )
    write_prompting(tmp_path, trained := Prompting(dialect="mai_ui", prompt="Go.", max_pixels=50_000))
    assert load_experiment(SPECIALIST, [f"model={tmp_path}"]).prompting == trained.resolved()
    assert load_experiment(SPECIALIST, [f"model={tmp_path}", "prompting.dialect=qwen3_vl"]).prompting.prompt != "Go."


@pytest.mark.parametrize("written", ["a: {b: 1, c: 2}", "a: {c: 2}, a.b: 1", "a.b: 1, a: {b: 1, c: 2}"])
def test_an_override_wins_however_the_file_spells_verls_option(written, tmp_path):
    (tmp_path / "e.yaml").write_text(f"{SPECIALIST.read_text()}verl: {{{written}}}")
    assert load_experiment(tmp_path / "e.yaml", ["verl.a.b=3"]).verl == {"a.b": 3, "a.c": 2}


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("trainer=vrel", "Did you mean verl"),
        ("model=gui_owl", "Did you mean gui_owl_7b"),
        ("model=./nowhere", "unknown model"),
        ("model=owner/name", "prompting.dialect="),
        ("hardware=8", "hardware"),
        ("hardware=1x4", "Choose from: 2x8, 1x8, 1x1_lora, cpu"),
        ("prompting.image=2", "Did you mean prompting.images"),
        ("grpo.iterations=0", "nothing to train"),
        ("validation.episodes=1", "at least the number of validation.traps"),
        ("grpo.updates=3", "multiple of updates"),
        ("grpo={branch: true, share_draw: false}", "share_draw cannot be false"),
        ("grpo.adaptive=true", "nothing to weight"),
        ("device=emulator", "device"),
        ("validation.traps=lop", "Did you mean loop"),
        ("trap=loop+chinese", "the variant chinese is not written for"),
        ("validation.traps=reworded", "the variant reworded is not written for"),
    ],
)
def test_a_mistake_is_named(override, message):
    with pytest.raises(ConfigError, match=message):
        load_experiment(SPECIALIST, [override])


def test_branching_is_refused_on_a_device_that_cannot_fork():
    with pytest.raises(ConfigError, match=r"needs a device that can fork: the built-in phone can, adb:.* cannot"):
        load_experiment(SPECIALIST, ["grpo.branch=true", "device=adb://127.0.0.1:1/all"])


@pytest.mark.skipif(bool(find_spec("verl")), reason="verl is installed")
def test_without_verl_the_command_says_how_to_install_it(tmp_path, capsys):
    assert main(["train", str(SPECIALIST), "--out", str(tmp_path / "run")]) == 2
    assert 'pip install ".[vllm]"' in capsys.readouterr().err and not list(tmp_path.iterdir())
