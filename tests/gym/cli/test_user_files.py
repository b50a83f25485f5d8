"""Configuration files as people write them, and those that are shipped."""

import json
from pathlib import Path

import pytest
from PIL import Image

from antrap_gym import ConfigError
from antrap_gym.agents.conversation import Prompting
from antrap_gym.agents.saved_prompting import write_prompting
from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.data import shipped_configs
from antrap_gym.evaluation.config import load_config
from antrap_gym.options import parse_yaml
from antrap_training import load_experiment
from antrap_training.sweep.grid import load_sweep
from tests.model_server import GIVE_UP, ModelServer

ONE = ["--tasks", "SystemWifiTurnOn", "--traps", "none", "--attempts", 1]


def written(name, text):
    (path := Path(name)).parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    ("text", "flags", "sent"),
    [
        ("extra_body: {temperature: 0, top_k: 20}", ["--temperature", 0.7], {"temperature": 0.7, "top_k": 20}),
        (
            "extra_body: {max_completion_tokens: 5}",
            ["--max-tokens", 9],
            {"max_tokens": 9, "max_completion_tokens": None},
        ),
        ("top_p: 0.5", ["--extra-body", "{top_p: 0.9}"], {"top_p": 0.9}),
        ("""extra_body: '{"top_k":20}'""", [], {"top_k": 20}),
    ],
)
def test_a_flag_wins_however_the_file_spells_the_field(antrap, text, flags, sent):
    with ModelServer(GIVE_UP) as server:
        model = ["--agent", "qwen3_vl", "--model", "m", "--base-url", server.url, "--max-pixels", 20_000]
        antrap("eval", written("a.yaml", text), *model, *ONE, *flags)
    assert {name: server.requests[0].body.get(name) for name in sent} == sent


@pytest.mark.parametrize("owner", ["", "grounder_", "judge_"])
def test_two_values_for_one_field_in_one_place_are_refused(owner):
    with pytest.raises(ConfigError, match=f"{owner}max_tokens and {owner}extra_body.max_tokens differ"):
        load_config((), {f"{owner}max_tokens": 9, f"{owner}extra_body": "{max_tokens: 5}"})


def bomb(entry):
    levels = [f"&a{n} {entry.format(', '.join([f'*a{n - 1}'] * 9))}" for n in range(1, 10)]
    return f"extra_body: {{a: [&a0 {{k: v}}, {', '.join(levels)}]}}"


MISTAKES = {
    "flow": ("extra_body: {top_k:20}", "a space is missing after the colon, as in top_k: 20"),
    "nested": ("agent_args: {a: 1, b: {depth:2}}", "as in depth: 2"),
    "trap": ("traps: '{loop: {repeats:2}}'", "as in repeats: 2"),
    "block": ("extra_body:\n  top_k:20", "as in top_k: 20"),
    "first line": ("attempts:2\nseed: 1", "as in attempts: 2"),
    "only line": ("attempts:2", "as in attempts: 2"),
    "equals": ("extra_body: {top_k=20}", "'top_k=20' is not `key: value`"),
    "decimal comma": ("extra_body: {min_p: 0,5}", "'5' is not `key: value`"),
    "aliases": (bomb("[{}]"), "aliases written out"),
    "merges": (bomb("{{<<: [{}]}}"), "aliases written out"),
    "long alias": (f"name: &a {'x' * 50_000}\ntasks: [{'*a, ' * 99}]", "aliases written out"),
    "cycle": ("traps: &a [*a]", "nested more than 50"),
    "depth": ("traps: " + "[" * 60 + "]" * 60, "nested more than 50"),
    "tag": ("elements: !!bool perhaps", "not valid YAML"),
    "variable": ("out: $NO_SUCH_FOLDER/run", "NO_SUCH_FOLDER, which is not set"),
    "inner variable": ("out: runs/a-${NO_SUCH_NAME}", "NO_SUCH_NAME, which is not set"),
}


@pytest.mark.parametrize("case", MISTAKES)
def test_what_would_be_misread_is_refused_with_its_cause(antrap, case):
    text, cause = MISTAKES[case]
    error = antrap("eval", written("a.yaml", text), "--agent", "solver", "--dry-run", status=2).err
    assert cause in error and error.count("\n") == 1


def test_sound_yaml_is_not_mistaken_for_those():
    text = "a: &x {url: 'http://h:1', none: , m: org/name:8b}\nb: {<<: *x, m: 2}\nc: [{loop}, *x]"
    shared = {"url": "http://h:1", "none": None, "m": "org/name:8b"}
    assert parse_yaml(text, "") == {"a": shared, "b": {**shared, "m": 2}, "c": [{"loop": None}, shared]}


@pytest.mark.parametrize("traps", ["{loop: {repeats: 2}}", "{name: twice, traps: [loop]}", "none, loop"])
def test_traps_in_a_file_are_as_on_the_command_line(antrap, traps):
    assert parse_conditions(load_config([written("a.yaml", f"traps: {traps}")], {}).traps) == parse_conditions(traps)


def test_paths_are_as_in_a_shell(antrap, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    written("home/p.txt", "Mine.")
    for name, start in {"a": "~", "b": "$HOME"}.items():
        antrap("eval", written("a.yaml", f"out: {start}/{name}"), "--agent", "solver", *ONE)
        assert (home / name / "run.json").exists()
    antrap("report", "~/a", "--html=~/site", "--redraw", 0)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.yaml", "home"] and (home / "site").is_dir()
    settings = load_config([written("sub/a.yaml", "prompt_file: ~/p.txt\nagent: ~/policy")], {})
    assert (settings.prompting("gpt", None).prompt, settings.agent) == ("Mine.", str(home / "policy"))
    assert load_experiment(None, ["init=~/policy"]).init == home / "policy"
    assert load_config([written("a.yaml", "model: ~/policy")], {}).model == str(home / "policy")
    Image.new("RGB", (9, 20)).save(home / "screen.png")
    pool = written("a.yaml", "traps: {temporal_conflict: {pool: ~/, at_step: 1}}")
    antrap("eval", pool, "--agent", "solver", *ONE[:2], "--attempts", 1, "--out", "pool")
    assert str(home / "screen.png") in Path("pool/episodes.jsonl").read_text()


VERL = ["trainer=verl", "model=gui_owl_7b", "tasks=SystemWifiTurnOn"]


@pytest.mark.parametrize("name", ["myprompt.txt", "prompts/first", "my prompt.md", "~/p.j2", "PROMPT"])
def test_a_files_name_is_not_taken_for_a_prompt(antrap, name):
    written("PROMPT", "Do it.")
    file = written("a.yaml", json.dumps({"prompting": {"prompt": name}}))
    for arguments in ([*VERL, f"prompting.prompt={name}"], [file, *VERL]):
        assert "write prompting.prompt_file" in antrap("train", *arguments, status=2).err


@pytest.mark.parametrize("prompt", ["Act.", "Do {goal}", "完成任务", "Work on the phone and/or open example.com"])
def test_a_short_prompt_is_text(antrap, prompt):
    assert load_experiment(None, [*VERL, f"prompting.prompt={prompt}"]).prompting.prompt == prompt


def test_a_prompt_files_text_is_what_is_stored(antrap):
    Path("sub").mkdir()
    Path("sub/p.txt").write_bytes("\ufeffDo {goal}:\r\n now\r\n".encode())
    write_prompting(Path("sub"), Prompting(dialect="gui_owl", prompt="As trained."))
    file = written("sub/a.yaml", "trainer: verl\nmodel: sub\nprompting: {prompt_file: p.txt}")
    stored = load_experiment(file).model_dump(mode="json")
    assert stored["prompting"]["prompt"] == "Do {goal}:\n now" and "p.txt" not in json.dumps(stored)
    assert load_experiment(file, ["prompting.prompt=Later."]).prompting.prompt == "Later."
    assert "is empty" in antrap("train", file, f"prompting.prompt_file={written('q.txt', ' ')}", status=2).err
    both = written("b.yaml", "prompting: {prompt: Act., prompt_file: q.txt}")
    assert "not both" in antrap("train", both, status=2).err

    train = "{model: gui_owl_7b, tasks: SystemWifiTurnOn, prompting: {prompt_file: p.txt}}"
    plan = load_sweep(written("sub/s.yaml", f"trainer: verl\nconditions: {{loop: {{repeats: 2}}}}\ntrain: {train}"))
    assert {cell.experiment["prompting"]["prompt"] for cell in plan.cells} == {"Do {goal}:\n now"}
    assert "p.txt" not in plan.model_dump_json()


def test_a_shipped_configuration_is_named_in_any_folder_unless_the_user_has_their_own(antrap):
    for name in ("configs/eval/gpt-5.4.yaml", "eval/gpt-5.4"):
        assert "goes to gpt-5.4" in antrap("eval", name, *ONE, "--dry-run").out
    assert "name: mixed" in antrap("train", "configs/local/mixed.yaml", "--dry-run").out
    Path("configs").mkdir()
    written("configs/local/mixed.yaml", "trap: loop")
    assert load_experiment("configs/local/mixed.yaml").condition.name == "loop"


def test_shipped_configurations_are_listed_printed_and_copied_over_nothing(antrap):
    assert (
        antrap("configs").out.split() == list(shipped_configs()) and "configs/slurm/sweep.sbatch" in shipped_configs()
    )
    assert "suite: antrap236" in antrap("configs", "eval/paper").out
    assert "Did you mean configs/eval/paper.yaml" in antrap("configs", "eval/papr", status=2).err
    antrap("configs", "--out", "configs")
    assert all(Path(name).read_bytes() == path.read_bytes() for name, path in shipped_configs().items())
    edited = written("configs/local/mixed.yaml", "trap: loop")
    assert "exists and differs" in antrap("configs", "local", "--out", "configs/local", status=2).err
    assert edited.read_text() == "trap: loop"
