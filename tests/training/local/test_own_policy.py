"""The policy of the guide, from a package of its own."""

import json
from pathlib import Path

import pytest

from antrap_gym import ConfigError, evaluate
from antrap_training import load_experiment, train
from tests.conftest import install_guide

KEYS = [
    "policy.kind=thumbnail",
    "tasks=CameraTakePhoto",
    "pool_size=3",
    "grpo={iterations: 1, groups: 1, group_size: 2}",
]


@pytest.fixture
def own_policy(tmp_path, monkeypatch):
    yield from install_guide("own-policy.md", "thumbnail_policy", tmp_path, monkeypatch)


def test_it_is_trained_saved_and_evaluated_on_its_pixels(antrap, own_policy):
    trained = train(load_experiment(None, [*KEYS, "imitation={steps: 150, batch_size: 8, learning_rate: 0.03}"]), "run")
    assert json.loads((trained.policy / "policy.json").read_text())["architecture"]["kind"] == "thumbnail"
    report = evaluate(agent="run", tasks="CameraTakePhoto", traps="none", attempts=1, instances=2, temperature=0)
    assert report.run.conditions["none"].mean.value == 1


def test_a_kind_that_is_not_installed_is_named(antrap):
    with pytest.raises(ConfigError, match=r"unknown kind of policy 'thumbnail'\. Choose from: elements"):
        train(load_experiment(None, KEYS), "run")
    assert not Path("run").exists()
