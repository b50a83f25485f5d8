"""What the release bc9e8ce stored opens whole, and can be gone on with once the change of version is accepted."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from antrap_gym.agents.saved_prompting import read_prompting, read_trained_on
from antrap_gym.catalog.suites import find_task
from antrap_gym.cli.view import open_index
from antrap_gym.runs.files import read_lines
from antrap_gym.viewer import episodes
from antrap_training import curves, folders
from antrap_training.demos.folder import read_specs
from antrap_training.sweep.grid import load_sweep
from tests.model_server import GIVE_UP, ModelServer


@pytest.fixture(autouse=True)
def stored(antrap):
    here = json.dumps(str(Path.cwd()))[1:-1].encode()
    with tarfile.open(Path(__file__).with_name("bc9e8ce.tar.xz")) as archive:
        for member in archive:
            (path := Path(member.name)).parent.mkdir(parents=True, exist_ok=True)
            data = archive.extractfile(member).read()
            path.write_bytes(data.replace(b"{HERE}", here) if path.suffix == ".json" else data)


def within(now, then):
    """`now`, without the keys that have been added since."""
    if isinstance(then, dict):
        return {key: within(now[key], value) for key, value in then.items()}
    return [within(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


def lines(path):
    return [line for _, line in read_lines(Path(path))]


def keep_first_line(path):
    Path(path).write_bytes(Path(path).read_bytes().splitlines(keepends=True)[0])


@pytest.mark.parametrize("folder", ["runs", "framed", "model", "policy"])
def test_an_evaluation_has_the_same_figures(antrap, folder):
    then = json.loads(Path(f"expected/{folder}.json").read_text())
    assert within(json.loads(antrap("report", folder, "--format", "json").out), then) == then


@pytest.mark.parametrize("number", [0, 1])
def test_an_episode_is_redrawn_as_it_was_stored(number):
    libraries = [open_index([Path(folder)], allow_different=False) for folder in ("framed", "runs")]
    (_, kept), (_, redrawn) = (episodes.page(one.listing(next(iter(one.runs))), number) for one in libraries)
    assert kept is not None and redrawn == kept


def test_a_run_is_resumed_once_the_change_of_version_is_accepted(antrap):
    (folder,) = Path("runs").iterdir()
    then = lines(folder / "episodes.jsonl")
    keep_first_line(folder / "episodes.jsonl")
    command = ["eval", "eval.yaml", "--protocol", "paper"]
    assert "the version of antrap-gym has changed" in antrap(*command, status=2).err
    assert "Before it: 1 episodes; after it: 1 episodes" in antrap(*command, "--accept-changes").out
    assert within(lines(folder / "episodes.jsonl"), then) == then


def test_so_is_a_models(antrap):
    keep_first_line("model/episodes.jsonl")
    with ModelServer(GIVE_UP, root="step1") as server:
        command = ["eval", "model.yaml", "--base-url", server.url, "--out", "model", "--protocol", "paper"]
        assert "--accept-changes" in antrap(*command, status=2).err
        assert "mixes results" in antrap(*command, "--accept-changes").out and len(server.requests) == 1


def test_a_checkpoint_plays_as_it_did(antrap):
    antrap(
        "eval", "--agent", "trained", "--tasks", "SystemWifiTurnOn", "--traps", "none", "--attempts", 2, "--out", "b"
    )
    then = lines("policy/turns.jsonl")
    assert within(lines("b/turns.jsonl"), then) == then
    assert curves.page(Path("trained"))["charts"] and folders.Trained.load(Path("trained")).episodes == 2


def test_a_training_run_goes_on_from_its_base(antrap):
    then, base = lines("trained/metrics.jsonl"), Path("trained/base/policy.json").read_bytes()
    shutil.rmtree("trained/final")
    Path("trained/summary.json").unlink()
    assert "--accept-changes" in antrap("train", "train.yaml", "protocol=paired", "--out", "trained", status=2).err
    antrap("train", "train.yaml", "protocol=paired", "--out", "trained", "--accept-changes")
    assert within(lines("trained/metrics.jsonl"), then) == then
    assert Path("trained/base/policy.json").read_bytes() == base


def test_a_sweep_has_the_same_report_and_takes_another_seed(antrap, cells_in_this_process):
    assert "protocol 'paired', not 'strict'" in antrap("sweep", "sweep.yaml", "--out", "sweep", status=2).err
    command = ["sweep", "sweep.yaml", "train.protocol=paired", "--out", "sweep"]
    assert "2 done" in antrap(*command).err
    for name in ("scores.csv", "exposure.csv"):
        assert Path("sweep/report", name).read_text() == Path("expected", name).read_text()
    assert "--accept-changes" in antrap(*command, "seeds=[0, 1]", status=2).err
    assert "mixes results" in antrap(*command, "seeds=[0, 1]", "--accept-changes").out


def test_a_sweeps_tests_under_paper_are_not_taken_for_tests_under_strict():
    def key(*overrides):
        Path("plain.yaml").write_text("conditions: [loop]\ntrain: {tasks: SystemWifiTurnOn}")
        return load_sweep(Path("plain.yaml"), overrides).cells[0].test_key

    assert key("test.protocol=paper") == "a82046e5" != key()


def test_a_sweep_knows_that_its_checkpoint_was_replaced(antrap):
    shutil.rmtree("trained")
    antrap("train", "train.yaml", "seed=1", "imitation.steps=1", "grpo.iterations=0", "--out", "trained")
    command = ["sweep", "sweep.yaml", "seeds=[0, 1]", "train.protocol=paired", "--out", "sweep", "--accept-changes"]
    assert "trained has changed since" in antrap(*command, status=2).err


def test_demonstrations_can_be_trained_on(antrap):
    (lesson,) = read_specs(Path("demos"))
    assert read_prompting(Path("demos")).dialect == "ui_tars" and read_trained_on(Path("demos")) == {
        lesson.instance.fingerprint
    }
    antrap("train", "train.yaml", "imitation={steps: 1, demos: demos}", "grpo.iterations=0", "--out", "taught")
    assert lesson.instance.fingerprint in json.loads(Path("taught/final/policy.json").read_text())["trained_on"]


def test_a_fingerprint_that_holds_the_name_of_a_class_is_still_the_stored_one():
    assert find_task("user_centric/NoiseCallsWhileAddingContact").instance(30).fingerprint == "fefa139ed5708b72"
