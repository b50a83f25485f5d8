"""Training, demonstrations and sweeps go on from where they were, and only from the same files and code."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from antrap_gym import ConfigError
from antrap_gym.agents.saved_prompting import read_trained_on
from antrap_gym.runs import files, identity
from antrap_training import curves, load_experiment, no_signal
from antrap_training.demos import writing
from antrap_training.demos.folder import read_specs
from antrap_training.local import trainer
from antrap_training.local.imitation import ImitationTrainer
from antrap_training.sweep import worker
from antrap_training.sweep.cells import CellFolder
from antrap_training.sweep.grid import load_sweep
from antrap_training.sweep.identity import admitted
from antrap_training.sweep.report.results import Results

TINY = ["tasks=SystemWifiTurnOn", "pool_size=3", "held_out=1", "policy={width: 8, layers: 1, heads: 1}"]
TINY += ["imitation={steps: 1, batch_size: 8}", "grpo={iterations: 0, groups: 2, group_size: 2}"]
LEARNING = [*TINY, "policy.width=16", "imitation.steps=60", "imitation.learning_rate=0.02", "grpo.iterations=4"]
LEARNING += ["grpo.group_size=4", "trap={mixed: {traps: [loop, context_disruption]}}", "grpo.adaptive=true"]
DEMOS = ["demos", "--dialect", "ui_tars", "--tasks", "SystemWifiTurnOn", "--pool-size", 3, "--held-out", 1]
DEMOS += ["--traps", "none", "--max-pixels", 30000]


@contextmanager
def stopped_at(monkeypatch, **line):
    """Ctrl-C comes just after the first line with these values is logged, and leaves half of another."""
    append = files.append

    def interrupted(path, record):
        append(path, record)
        if line.items() <= record.items():
            path.write_bytes(path.read_bytes() + b'{"pha')
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(files, "append", interrupted)
        yield


def upgrade(monkeypatch):
    newer = files.versions() | {"antrap-gym": "9.0"}
    monkeypatch.setattr(identity, "versions", lambda: dict(newer))


def contents(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in Path(folder).rglob("[!.]*") if f.is_file()}


def test_local_training_goes_on_to_the_result_of_an_unbroken_run(antrap, monkeypatch):
    antrap("train", *LEARNING, "--out", "whole")
    assert Path("whole/base/policy.safetensors").read_bytes() != Path("whole/final/policy.safetensors").read_bytes()
    with stopped_at(monkeypatch, phase="imitation", step=54):
        antrap("train", *LEARNING, status=130)
    begun_at, run = [], ImitationTrainer.run
    monkeypatch.setattr(ImitationTrainer, "run", lambda self: begun_at.append(self.step) or run(self))
    with stopped_at(monkeypatch, phase="grpo", step=2):
        antrap("train", *LEARNING, status=130)
    base = Path("runs/train-1/base/policy.safetensors").stat().st_mtime_ns
    with stopped_at(monkeypatch, phase="grpo", step=1):  # It is not taken again.
        antrap("train", *LEARNING)
    assert begun_at == [50] and Path("runs/train-1/base/policy.safetensors").stat().st_mtime_ns == base
    assert contents("runs/train-1") == contents("whole")


def test_training_goes_on_under_another_version_only_if_that_is_accepted(antrap, monkeypatch):
    with stopped_at(monkeypatch, phase="imitation"):
        antrap("train", *TINY, status=130)
    upgrade(monkeypatch)
    assert "the version of antrap-gym was" in antrap("train", *TINY, status=2).err
    assert "mixes results" in antrap("train", *TINY, "--accept-changes").out
    assert "mixes results" in curves.page(Path("runs/train-1"))["notes"][-1]


def test_a_run_is_not_passed_off_as_one_from_a_replaced_checkpoint(antrap):
    antrap("train", *TINY, "--out", "start")
    antrap("train", *TINY, "init=start", "--out", "run")
    shutil.rmtree("start")
    antrap("train", *TINY, "seed=1", "--out", "start")
    refusal = antrap("train", *TINY, "init=start", "--out", "run", "--accept-changes", status=2).err
    assert "start/final has changed since run was trained from it" in refusal


def test_grpo_without_a_signal_says_so_early_and_in_the_summary(antrap, monkeypatch, caplog):
    command = ["train", *TINY, "grpo.iterations=2", "--out", "run"]
    with stopped_at(monkeypatch, phase="grpo", step=1):
        antrap(*command, status=130)
    assert "no group had a signal in 1 iteration. Every rollout failed" in caplog.text
    (warning,) = [line for line in antrap(*command).out.splitlines() if "learned nothing" in line]
    assert json.loads(Path("run/summary.json").read_text())["warnings"] == [warning]
    assert warning in curves.page(Path("run"))["notes"]


@pytest.mark.parametrize(
    ("batches", "said"),
    [([(1, 1), (1, 1)], "succeeded: choose harder"), ([(1, 0), (1, 0.5)], "group_size"), ([(1, 0), (0.9, 0.1)], "")],
)
def test_the_cause_of_no_signal_is_named(batches, said):
    note = no_signal.note({"phase": "grpo", "no_signal": share, "success": success} for share, success in batches)
    assert said in note and bool(note) == bool(said)


def test_demonstrations_go_on_to_the_bytes_of_an_unbroken_run(antrap, monkeypatch):
    antrap(*DEMOS, "--out", "whole")
    specs, recorded, record = read_specs(Path("whole")), [], writing.record
    assert read_trained_on(Path("whole")) == {spec.instance.fingerprint for spec in specs}
    with stopped_at(monkeypatch, seed=specs[1].instance.seed):
        antrap(*DEMOS, status=130)
    assert "seed is 0 and not 1" in antrap(*DEMOS, "--seed", 1, "--out", "runs/demos-1", status=2).err
    shutil.copytree("runs/demos-1", "older")
    monkeypatch.setattr(writing, "record", lambda spec, how: recorded.append(spec) or record(spec, how))
    antrap(*DEMOS)
    antrap(*DEMOS, "--out", "runs/demos-1")
    assert recorded == specs[2:] and contents("runs/demos-1") == contents("whole")
    assert sorted(contents("whole")) == ["antrap.json", "demos.json", "lessons.jsonl", "train.parquet"]
    upgrade(monkeypatch)
    assert "--accept-changes" in antrap(*DEMOS, "--out", "older", status=2).err
    assert "mixes results" in antrap(*DEMOS, "--out", "older", "--accept-changes").out


def test_the_demo_goes_on_and_is_found_by_a_report(antrap, monkeypatch):
    monkeypatch.setattr("antrap_gym.cli.demo._QUICK", load_experiment(None, TINY).model_dump(exclude={"trap"}))
    with stopped_at(monkeypatch, condition="loop"):
        antrap("demo", "--quick", status=130)
    monkeypatch.setattr(trainer, "_train", lambda *_: pytest.fail("it trained again"))
    antrap("demo", "--quick")
    found = json.loads(antrap("report", "runs", "--format", "json").out)["runs"]
    assert [run["folders"] for run in found] == [["runs/demo-1/base"], ["runs/demo-1/specialist"]]


@pytest.fixture
def sweep(antrap, cells_in_this_process):
    antrap("train", *TINY, "--out", "start")
    Path("s.yaml").write_text(
        "conditions: [none]\ntest: {traps: [none], attempts: 1}\n"
        "train: {tasks: SystemWifiTurnOn, pool_size: 2, held_out: 1, init: start,\n"
        "  grpo: {iterations: 1, groups: 1, group_size: 2}}\n"
    )
    return lambda *arguments, **options: antrap("sweep", "s.yaml", *arguments, **options)


def test_a_sweep_refuses_a_replaced_checkpoint(antrap, sweep):
    assert "none,seed=0: Warning: GRPO has learned nothing" in sweep().out
    cell = admitted(load_sweep(Path("s.yaml"), ["seeds=[1]"]), Path("runs/s"), accept=False).cells[0]
    Path("start").rename("first")
    antrap("train", *TINY, "seed=1", "--out", "start")
    for flags in ([], ["--accept-changes"], ["--dry-run"]):
        assert "start/final has changed since" in sweep("seeds=[0, 1]", *flags, status=2).err
    with pytest.raises(ConfigError, match="has changed since the sweep began"):
        worker.work(CellFolder(Path("runs/s"), cell))
    shutil.rmtree("start")
    shutil.copytree("first", "start", copy_function=shutil.copyfile)
    assert "mixes results" not in sweep("seeds=[0, 1]").out


def test_a_sweep_goes_on_under_another_version_only_if_that_is_accepted(sweep, monkeypatch):
    sweep("--index", 0)
    upgrade(monkeypatch)
    assert "--accept-changes" in sweep(status=2).err
    assert "mixes results from before and after a change: the version of antrap-gym" in sweep("--accept-changes").out


def test_a_task_that_the_checkpoint_was_trained_on_is_not_called_unseen(sweep):
    sweep("train.tasks=ContactsAddFavorite", "test.tasks=[ContactsAddFavorite, SystemWifiTurnOn, MarkorDeleteNote]")
    assert [part.tasks for part in Results(Path("runs/s")).others] == ["1 (unseen tasks in unseen apps)"]
