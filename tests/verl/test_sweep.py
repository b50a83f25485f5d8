"""A sweep with verl: training under a user's own trap in Ray's workers, and a real server for each test."""

import json
import sys
from pathlib import Path

import yaml

from antrap_gym.runs.reader import load_runs
from antrap_training.folders import Trained
from tests.verl.helpers import SMOKE, lines

SERVE = [
    str(Path(sys.executable).with_name("transformers")),
    "serve",
    "{model}",
    "--host",
    "127.0.0.1",
    "--port",
    "{port}",
]


def test_a_sweep_trains_serves_tests_and_reports(antrap, own_trap, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))  # The server cannot list its models without that folder.
    # The tiny model's task has no typing, so the guide's trap is made to count on every action.
    condition = {"name": "own", "traps": [{"dropped_keys": {"count_inert": True}}]}
    smoke = {key: value for key, value in yaml.safe_load(SMOKE.read_text()).items() if key not in ("trainer", "trap")}
    sweep = {
        "trainer": "verl",
        "conditions": [condition],
        "train": {**smoke, "grpo": {**smoke["grpo"], "iterations": None, "steps": 1, "groups": 2}},
        "test": {"traps": ["none", condition], "protocol": "paired", "attempts": 1, "temperature": 0, "max_tokens": 80},
        "server": {"command": SERVE, "wait": 300},
    }
    Path("s.yaml").write_text(json.dumps(sweep))
    assert "grpo_typo" in antrap("sweep", "s.yaml", "train.verl.actor_rollout_ref.grpo_typo=1", status=2).err
    assert "Transfer" in antrap("sweep", "s.yaml").out
    trained = Trained.load(Path("runs/s/cells/own,seed=0/train").resolve())
    assert trained.traps["dropped_keys"] > 0
    validations = lines(trained.policy.parent / "metrics.jsonl", "validation")
    assert [line["step"] for line in validations] == [0, 1], "the step that spends the budget is validated"
    base, own = load_runs(sorted(Path("runs/s/cells").glob("*/test-*/")))
    assert own.config["agent"]["service"]["model"] == str(trained.policy)
    assert base.config["agent"]["prompting"] == own.config["agent"]["prompting"]
    # Greedy, the base does its task as it does in verl's validation, so the server and the trainer prompt it alike.
    assert [episode["outcome"] for episode in base.episodes()] == ["success"] * 2
