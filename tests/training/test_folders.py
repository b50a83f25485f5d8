import json
from types import SimpleNamespace

import pytest

from antrap_gym import ConfigError
from antrap_training import folders, load_experiment, train
from antrap_training.methods import Grpo
from antrap_training.metrics import RolloutGroup, batch_metrics

TINY = ["tasks=SystemWifiTurnOn", "pool_size=2", "held_out=1", "imitation.steps=5", "trap={loop: {at_step: 0}}"]


def experiment(*overrides):
    return load_experiment(None, [*TINY, "grpo={iterations: 2, groups: 1, group_size: 2}", *overrides])


def test_a_run_that_was_cut_off_is_finished_and_counted_once(tmp_path):
    first = train(experiment(), tmp_path)
    metrics = (tmp_path / "metrics.jsonl").read_bytes()
    steps = sum(line["steps"] for line in folders.read_lines(tmp_path / "metrics.jsonl") if line["phase"] == "grpo")
    assert (first.policy, first.episodes, first.steps, list(first.traps)) == (tmp_path / "final", 4, steps, ["loop"])
    (tmp_path / "summary.json").unlink()
    assert train(experiment(), tmp_path) == first and (tmp_path / "metrics.jsonl").read_bytes() == metrics
    (tmp_path / "metrics.jsonl").unlink()
    assert train(experiment(), tmp_path) == first and not (tmp_path / "metrics.jsonl").exists(), "it was finished"


def test_a_folder_is_only_for_its_own_experiment_and_one_process(tmp_path):
    with folders.opened(tmp_path, experiment()), pytest.raises(ConfigError, match="another process"):
        train(experiment(), tmp_path)
    with pytest.raises(ConfigError, match="where seed is 0 and not 1"):
        train(experiment("seed=1"), tmp_path)
    header = json.loads((tmp_path / "run.json").read_text())
    (tmp_path / "run.json").write_text(json.dumps({**header, "task_versions": {"SystemWifiTurnOn": 0}}))
    with pytest.raises(ConfigError, match="the version of SystemWifiTurnOn"):
        train(experiment(), tmp_path)
    (tmp_path / "run.json").rename(tmp_path / "notes.txt")
    with pytest.raises(ConfigError, match="not empty"):
        train(experiment(), tmp_path)


def test_figures_count_episodes_and_not_their_steps():
    def result(success, steps, *traps):
        return SimpleNamespace(
            success=success, failed_by_harm=steps == 8, steps=steps, traps=[{"trap": trap} for trap in traps]
        )

    telling = [result(True, 2, "loop", "loop"), result(False, 20, "loop", "state_deadlock")]
    assert batch_metrics(
        [
            RolloutGroup(telling, [1] * len(telling), [[1.0]] * len(telling)),
            RolloutGroup([result(False, 10, "type_mismatch"), result(False, 8)], [1, 1], [[0.0], [None]]),
        ],
        Grpo(),
    ) == {
        "episodes": 4,
        "success": 0.25,
        "failed_by_harm": 0.25,
        "trapped": 0.75,
        "no_signal": 0.5,
        "reward": 1,
        "length": 10,
        "steps": 40,
        "traps": {"loop": 3, "state_deadlock": 1, "type_mismatch": 1},
        "by_trap": {
            "loop": {"episodes": 2, "success": 0.5},
            "state_deadlock": {"episodes": 1, "success": 0},
            "type_mismatch": {"episodes": 1, "success": 0},
        },
        "by_layer": {"action": {"episodes": 1, "success": 0}, "round": {"episodes": 2, "success": 0.5}},
    }
