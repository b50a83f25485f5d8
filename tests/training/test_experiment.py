import pytest

from antrap_gym import ConfigError
from antrap_gym.catalog import suites
from antrap_gym.sim.tasks.answers import Number
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.task import BuiltinTask
from antrap_training import load_experiment
from antrap_training.instances import training_pool, validation_pool
from tests.helpers import ROOT

CONFIGS = ROOT / "configs" / "local"


@pytest.mark.parametrize(
    ("name", "trap"), [("specialist", "external_interruption"), ("mixed", "mixed"), ("clean", "none")]
)
def test_the_shipped_files_load_with_the_papers_settings(name, trap):
    experiment = load_experiment(CONFIGS / f"{name}.yaml")
    assert (experiment.condition.name, experiment.grpo.group_size, experiment.grpo.clip) == (trap, 8, 0.2)


def test_overrides():
    overrides = ["trap={loop: {repeats: 2}}", "grpo.learning_rate=1e-4", "tasks=*wifiturnon"]
    experiment = load_experiment(CONFIGS / "specialist.yaml", overrides)
    assert experiment.condition.traps == (("loop", {"repeats": 2}),)
    assert (experiment.grpo.learning_rate, experiment.grpo.iterations) == (1e-4, 75)
    assert experiment.tasks == ("SystemWifiTurnOn",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "e.yaml").write_bytes("# café\r\ntrap: State_Deadlock\r\n".encode(encoding))
    assert load_experiment(tmp_path / "e.yaml").condition.name == "state_deadlock"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trap: loop\ntrap: none", "line 2: trap is given twice"),
        ("trap: [loop", "line 1"),
        ("format: 2", "format should be 1"),
        ("traps: loop", "Did you mean trap"),
        ("- loop", "key: value"),
        ("policy: {width: 50}", "multiple of heads"),
        ("#" * 200_000, "longer than 100,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "e.yaml").write_text(text)
    with pytest.raises(ConfigError, match=message):
        load_experiment(tmp_path / "e.yaml")


def test_the_pool_is_seeded_and_even():
    tasks = ["SystemWifiTurnOn", "MarkorCreateNote"]
    pool = training_pool(tasks, 20, seed=0, held_out=5)
    assert pool == training_pool(tasks, 20, seed=0, held_out=5) != training_pool(tasks, 20, seed=1, held_out=5)
    assert [instance.task for instance in pool] == tasks * 10


def test_the_pool_shares_no_content_with_the_test_set(monkeypatch):
    task = BuiltinTask("Dice", "question", 10, lambda rng: Instance(f"Say {rng.randrange(12)}", answer=Number(0)))
    monkeypatch.setitem(suites._DEFAULT.tasks, "Dice", task)
    tested = {task.instance(seed).goal for seed in range(30, 35)}
    trained = {
        task.instance(instance.seed).goal for instance in training_pool(["Dice"], 12 - len(tested), 0, held_out=5)
    }
    assert len(trained | tested) == 12 and not trained & tested
    with pytest.raises(ConfigError, match="too few different instances"):
        training_pool(["Dice"], 13 - len(tested), 0, held_out=5)


def test_validation_is_apart_from_both_and_a_spent_task_leaves_its_turns_to_others(monkeypatch, caplog):
    task = BuiltinTask("Dice", "question", 10, lambda rng: Instance(f"Say {rng.randrange(6)}", answer=Number(0)))
    monkeypatch.setitem(suites._DEFAULT.tasks, "Dice", task)
    validation = validation_pool(["Dice"], 2, held_out=1)
    pool = training_pool(["Dice", "MarkorCreateNote"], 10, 0, held_out=1, spared=validation)
    seeds = [30, *(instance.seed for instance in validation + pool if instance.task == "Dice")]
    assert sorted(task.instance(seed).goal for seed in seeds) == [f"Say {number}" for number in range(6)]
    assert len(pool) == 10 and "Dice" in caplog.text and "Markor" not in caplog.text


def test_a_share_of_the_tasks_is_held_out_alike_for_every_seed():
    first, second = (load_experiment(None, ["held_out_tasks=0.25", f"seed={seed}"]) for seed in (0, 1))
    assert first.held_out_tasks == second.held_out_tasks and len(first.held_out_tasks) == 2
    assert sorted([*first.trained_tasks, *first.held_out_tasks]) == sorted(first.tasks)
    for override, message in (
        ("ExpenseEditAmount", "not among tasks"),
        ("0.99", "no task to train on"),
        ("2", "below"),
    ):
        with pytest.raises(ConfigError, match=message):
            load_experiment(None, [f"held_out_tasks={override}"])
