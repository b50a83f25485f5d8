import pytest
from PIL import Image

from antrap_gym import task_names
from antrap_gym.env.taxonomy import NOISE
from tests.helpers import TRAPS


def first_column(output):
    return [line.split()[0] for line in output.splitlines()[1:]]


def test_tasks_and_traps(antrap):
    assert first_column(antrap("tasks").out) == task_names()
    assert first_column(antrap("tasks", "systemwifi*on*").out) == ["SystemWifiTurnOn", "SystemWifiTurnOnVerify"]
    assert first_column(antrap("traps").out) == [*TRAPS, "mixed", *NOISE]
    assert "repeats" in antrap("traps", "Loop").out


def test_the_picture(antrap, tmp_path):
    antrap("traps", "--picture", "traps.png")
    with Image.open(tmp_path / "traps.png") as image:
        assert image.width > 1000 and len(image.getcolors(2**24)) > 1000


def test_eval_prints_a_row_and_the_same_command_finds_its_folder(antrap, tmp_path):
    command = ("eval", "--agent", "solver", "--tasks", "SystemWifi*On", "--attempts", "1")
    output = antrap(*command, "--protocol", "Paired").out
    assert "suite builtin, device phone, protocol paired" in output
    assert output.splitlines()[3].split() == ["solver", *["100.0"] * 12]
    assert antrap(*command, "--protocol", "paired").out == output
    assert "protocol strict" in antrap(*command).out
    assert len(list((tmp_path / "runs").iterdir())) == 2


@pytest.mark.slow
def test_the_demo_runs_and_its_checkpoint_can_be_scored_again(antrap):
    output = antrap("demo", "--quick", "--out", "demo").out
    output, harm = output.split("Harm under pop-ups")
    assert "pop-ups accepted" in harm and "protocol strict" in output
    rows = {line.split()[0]: line.split() for line in output.splitlines() if line.strip()}
    assert len(rows["base"]) == len(rows["specialist"]) == 13 and set(TRAPS) <= set(rows)
    assert "demo/train" in antrap("eval", "--agent", "demo/train", "--tasks", "SystemWifiTurnOn", "--traps", "none").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evl"], "Did you mean eval"),
        (["eval"], "--agent"),
        (["eval", "--agent", "solvr"], "solver, random, replay"),
        (["eval", "--agent", "."], "neither a checkpoint"),
        (["eval", "--agent", "solver", "--tasks", "Expnse*"], "ExpenseAddSingle"),
        (["eval", "--agent", "solver", "--traps", "lop"], "Did you mean loop"),
        (["eval", "--agent", "solver", "--traps", ""], "at least one"),
        (["eval", "--agent", "solver", "--traps", "{loop: {repeats: 0}}"], "at least 1"),
        (["eval", "--agent", "solver", "--traps", "{loop: "], "the list of traps"),
        (["eval", "--agent", "solver", "--traps", "{name: none, traps: [loop]}"], "cannot be named"),
        (["eval", "--agent", "solver", "--attempts", "0"], "at least 1 and at most 1000"),
        (["eval", "--agent", "solver", "--attempts", "many"], "--attempts"),
        (["eval", "--agent", "solver", "--attempts", "1000", "--instances", "99999"], "at most 10,000,000"),
        (["eval", "--agent", "solver", "--protocol", "other"], "'paired'"),
        (["eval", "--agent", "solver", "--atempts", "1"], "Did you mean --attempts"),
        (["eval", "--agent", "solver", "--shard", "3/2"], "write i/n"),
        (["eval", "--agent", "solver", "--model", "m"], "--model is for a served model"),
        (["eval", "--agent", "solver", "--popups", "model"], "--popup-model"),
        (["eval", "--agent", "qwen3_vl"], "needs --model"),
        (["eval", "--agent", "qwen3_vl", "--model", "m"], "--base-url"),
        (["eval", "--agent", "qwen3_vl", "--model", "m", "--base-url", "localhost:8000"], "write a URL"),
        (["eval", "--agent", "qwen3_vl", "--model", "m", "--base-url", "http://u:p@127.0.0.1/v1"], "no password"),
        (["eval", "--agent", "gpt", "--model", "m", "--dry-run", "--images", "9"], "at most 8"),
        (["eval", "--agent", "gpt", "--model", "m", "--dry-run", "--traps", "grounding_error"], "left out"),
        (["eval", "--agent", "gpt", "--model", "m", "--dry-run", "--prompt-file", "no.txt"], "cannot read no.txt"),
        (["eval", "--agent", "gpt", "--model", "m", "--dry-run", "--published", "GPT-5"], "Did you mean GPT-5.4"),
        (["eval", "--agent", "no_such_module:Agent"], "cannot import no_such_module"),
        (["eval", "--agent", "json:JSONDecoder"], "no method act"),
        (["report", "nowhere"], "there is no nowhere"),
        (["report", ".", "--format", "jsn"], "Did you mean json"),
        (["traps", "--picture", "no/such/folder.png"], "folder that exists"),
        (["train", "missing.yaml"], "cannot read missing.yaml"),
        (["train", "trap=lop"], "Did you mean loop"),
        (["train", "grpo.groupsize=4"], "Did you mean grpo.group_size"),
        (["train", "grpo.group_size=1"], "at least 2"),
        (["train", "seed=1", "quickly"], "key=value"),
    ],
)
def test_a_mistake_gets_one_line_and_exit_2_and_writes_nothing(antrap, tmp_path, arguments, message):
    output, error = antrap(*arguments, status=2)
    assert (output, error.count("\n")) == ("", 1) and message in error
    assert not list(tmp_path.iterdir())
