import fnmatch
import re

import pytest
import torch
import transformers
import yaml
from omegaconf import OmegaConf

from antrap_gym import AnTrapError, ConfigError
from antrap_gym.cli import main
from antrap_gym.data import table
from antrap_gym.options import flatten
from antrap_training import load_experiment
from antrap_training.verl import checks, config, dataset
from antrap_training.verl.config import build, experiment_of
from antrap_training.verl.experiment import presets
from antrap_training.verl.trainer import check_gap
from tests.verl.helpers import CONFIGS, SMOKE
from tests.verl.models import save_model

SPECIALIST = CONFIGS / "specialist.yaml"
ACTOR, ROLLOUT = "actor_rollout_ref.actor", "actor_rollout_ref.rollout"
TABLE_6 = {
    f"{ROLLOUT}.prompt_length": 32768,
    f"{ROLLOUT}.response_length": 512,
    "data.train_batch_size": 8,
    f"{ACTOR}.strategy": "fsdp2",
    f"{ACTOR}.ppo_micro_batch_size_per_gpu": 1,
    f"{ACTOR}.optim.lr": 1e-6,
    f"{ACTOR}.optim.clip_grad": 1.0,
    f"{ACTOR}.clip_ratio_low": 0.2,
    f"{ACTOR}.clip_ratio_high": 0.2,
    f"{ROLLOUT}.temperature": 1.0,
    f"{ROLLOUT}.multi_turn.max_assistant_turns": 50,
    "data.mm_processor_kwargs": {"min_pixels": 256, "max_pixels": 1270180},
    # And from its text:
    f"{ROLLOUT}.n": 8,
    f"{ROLLOUT}.name": "vllm",
    f"{ROLLOUT}.dtype": "bfloat16",
    f"{ACTOR}.fsdp_config.dtype": "bfloat16",
    "trainer.nnodes": 2,
    "trainer.n_gpus_per_node": 8,
}


@pytest.mark.parametrize(
    ("file", "overrides"),
    [(path.name, []) for path in sorted(CONFIGS.iterdir())]
    + [("specialist.yaml", [f"model={name}"]) for name in presets("models")]
    + [("gpu_smoke.yaml", [f"hardware={name}"]) for name in presets("hardware")],
    ids=str,
)
def test_every_shipped_file_and_preset_passes_verls_validation(file, overrides, tmp_path, capsys):
    experiment = load_experiment(CONFIGS / file, overrides)
    assert experiment_of(build(experiment, tmp_path)) == experiment
    assert "All configuration checks passed" in capsys.readouterr().err


def test_a_dry_run_prints_table_6_and_writes_nothing(tmp_path, capsys):
    arguments = [str(SPECIALIST), "trap=loop", "model=gui_owl_7b", "hardware=2x8", "--out", str(tmp_path / "run")]
    assert main(["train", *arguments, "--dry-run"]) == 0
    ours, verls = yaml.safe_load_all(capsys.readouterr().out)
    assert (ours["trap"]["name"], ours["prompting"]["dialect"], ours["pool_size"]) == ("loop", "gui_owl", 600)
    assert {key: OmegaConf.select(OmegaConf.create(verls), key) for key in TABLE_6} == TABLE_6
    assert verls["actor_rollout_ref"]["model"]["path"] == "mPLUG/GUI-Owl-7B" and not list(tmp_path.iterdir())


def test_the_users_options_win(tmp_path):
    overrides = [
        *(f"verl.{ACTOR}.optim.lr=3e-6", "verl.data.max_response_length=1024", f"verl.{ACTOR}.use_kl_loss=true"),
        *(f"verl.+{ROLLOUT}.engine_kwargs.vllm.swap_space=8", "verl.trainer.logger=[console, wandb]"),
        "prompting.prompt=Pay ${goal} $5",
    ]
    built = build(load_experiment(SMOKE, overrides), tmp_path)
    OmegaConf.resolve(built)
    actor, rollout = built.actor_rollout_ref.actor, built.actor_rollout_ref.rollout
    assert (actor.optim.lr, actor.use_kl_loss, rollout.max_model_len) == (3e-6, True, 32768 + 1024)
    assert (rollout.engine_kwargs.vllm.swap_space, built.trainer.logger) == (8, ["console", "wandb"])
    assert experiment_of(built).prompting.prompt == "Pay ${goal} $5"


@pytest.mark.parametrize(
    ("override", "message"),
    [
        (f"verl.{ACTOR}.optim.learning_rate=1", "unknown key of verl.actor_rollout_ref.actor.optim 'learning_rate'"),
        ("verl.trainr.nnodes=1", "Did you mean trainer"),
        ("verl.trainer.nnodes=two", "takes a value like 1"),
        (f"verl.+{ROLLOUT}.nonsense=1", "nonsense is not among the options that work"),
        ("verl.reward.custom_reward_function.path=mine.py", "not among the options that work"),
        (f"verl.{ROLLOUT}.multi_turn.tool_config_path=tools.yaml", "not among the options that work"),
        ("verl.trainer.critic_warmup=5", "not among the options that work"),
        ("verl.trainer.use_v1=false", "not among the options that work"),
        (f"verl.{ACTOR}.grad_clip=5", "set grpo.gradient_clip instead"),
        ("verl.actor_rollout_ref.model.path=other/model", "set model instead"),
        ("verl.+data.mm_processor_kwargs.max_pixels=50000", "prompting.max_pixels instead"),
        (f"verl.{ACTOR}.loss_agg_mode=mean", "verl refuses.*loss_agg_mode"),
        ("verl.algorithm.adv_estimator=rloo", "must be grpo"),
        ("verl.actor_rollout_ref.model.external_lib=[mine]", "must be antrap_training.verl.engine"),
        ("verl.trainer.n_gpus_per_node=1", "multiple of .*tensor_model_parallel_size"),
        ("verl.trainer.logger=[console, wanbd]", "Did you mean wandb"),
        ("verl.actor_rollout_ref.model.use_remove_padding=true", "needs FlashAttention"),
        ("grpo={groups: 3, group_size: 3}", "verl refuses.*divisible"),
    ],
)
def test_a_wrong_option_is_named(override, message, tmp_path):
    with pytest.raises(ConfigError, match=message):
        build(load_experiment(SPECIALIST, [override]), tmp_path)


def test_every_listed_option_is_one_of_verls(tmp_path):
    known, keys = table("antrap_training.verl", "options.yaml"), set()
    for key in flatten(OmegaConf.to_container(build(load_experiment(SPECIALIST), tmp_path))):
        keys |= {key, f"{key}.name"}
    keys |= {"data.apply_chat_template_kwargs.name", f"{ROLLOUT}.engine_kwargs.vllm.name"}  # They are empty.
    listed = [f"{section}.{name}" for section, names in known["accepted"].items() for name in names.split()]
    assert not [name for name in (*listed, *known["limited"], *known["replaced"]) if not fnmatch.filter(keys, name)]


@pytest.mark.parametrize("option", ["trainer.total_training_steps=9", f"{ACTOR}.optim.lr_scheduler_type=cosine"])
def test_a_budget_of_steps_bears_no_option_that_needs_the_number_of_iterations(option, tmp_path):
    assert build(load_experiment(SPECIALIST, ["grpo.steps=5000"]), tmp_path).trainer.total_training_steps >= 5000
    with pytest.raises(ConfigError, match="depends on the number of iterations"):
        build(load_experiment(SPECIALIST, ["grpo.steps=5000", f"verl.{option}"]), tmp_path)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["hardware=2x8"], "need a running Ray cluster"),
        (["hardware=1x8", "verl.trainer.n_gpus_per_node=16"], "needs 16 GPUs"),
        (["model=nobody/nothing", "prompting.dialect=ui_tars"], "cannot load the model nobody/nothing"),
    ],
)
def test_a_run_that_cannot_start_says_why_and_writes_nothing(overrides, message, tmp_path, capsys):
    assert main(["train", str(SMOKE), *overrides, "--out", str(tmp_path / "run")]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1] and not list(tmp_path.iterdir())


def test_a_sampler_that_is_not_the_trained_policy_stops_the_run(tmp_path):
    rollout = build(load_experiment(SPECIALIST), tmp_path).actor_rollout_ref.rollout
    check_gap(0.05, rollout)
    for gap in (0.8, float("nan")):
        with pytest.raises(AnTrapError, match="same weights or inputs"):
            check_gap(gap, rollout)
    rollout.top_k = 5
    check_gap(0.8, rollout)


def test_a_driver_that_is_too_old_for_torch_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 8)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    experiment = load_experiment(SPECIALIST)
    with pytest.raises(ConfigError, match="update the NVIDIA driver"):
        checks.machine(experiment, build(experiment, tmp_path))


@pytest.mark.parametrize(("installed", "attention"), [(True, "flash_attention_2"), (False, "sdpa")])
def test_rows_are_joined_only_if_flash_attention_is_installed(installed, attention, tmp_path, monkeypatch):
    monkeypatch.setattr(config, "find_spec", lambda _: installed)
    model = build(load_experiment(SPECIALIST), tmp_path).actor_rollout_ref.model
    assert (model.override_config.attn_implementation, model.use_remove_padding) == (attention, installed)


def test_validation_is_limited_by_default_and_plays_no_more_at_once_than_training(tmp_path):
    experiment = load_experiment(SPECIALIST, ["held_out_tasks=0.2"])
    tasks = [instance.task for instance in dataset.draw(experiment)[1]]
    assert len(tasks) * len(experiment.validation_conditions) == 256
    assert set(tasks) > set(experiment.held_out_tasks) and build(experiment, tmp_path).data.val_batch_size == 32


def test_a_dry_run_states_the_cost(tmp_path, capsys):
    arguments = [f"model={save_model('idefics3', tmp_path)}", "prompting.dialect=qwen3_vl", "prompting.images=1"]
    assert main(["train", str(SMOKE), *arguments, "imitation={steps: 5, batch_size: 8}", "--dry-run"]) == 0
    out = capsys.readouterr().out
    each = int(re.search(r"about (\d+) tokens a row", out)[1])
    table = re.findall(r"^# (\S.*?) +([\d,]+) +([\d,]+) +([\d,]+)$", out, re.MULTILINE)
    assert {name: [int(number.replace(",", "")) for number in numbers] for name, *numbers in table} == {
        "imitation": [8, 40, 40 * each],
        "GRPO, 2 iterations": [32, 32 * 6, 32 * 6 * each],
        "validation, 2 times": [4, 4 * 6, 4 * 6 * each],
        "in all": [44, 256, 256 * each],
    }


def _template(text):
    return lambda folder: (folder / "chat_template.jinja").write_text(text)


@pytest.mark.parametrize(
    ("family", "spoil", "overrides", "message"),
    [
        ("llama", None, [], "takes no images, and ui_tars sends them; use prompting.dialect=elements"),
        ("qwen3_vl", None, [], "choose a dialect whose sides are multiples of 32"),
        ("glm4v", lambda folder: (folder / "model.safetensors").unlink(), [], "holds no weights"),
        ("glm4v", lambda folder: (folder / "config.json").write_text("{"), [], "cannot load the model"),
        ("llama", transformers.T5Config(architectures=["T5Model"]).save_pretrained, [], "trains only decoders"),
        ("llama", lambda folder: (folder / "chat_template.jinja").unlink(), [], "has no chat template"),
        ("glm4v", _template("{{ raise_exception('No history, please') }}"), [], "No history, please"),
        ("glm4v", _template("{{ messages[0].content[0].text }}"), [], "left 0 places for 1 images"),
        ("glm4v", None, ["verl.data.val_files=gone.jsonl"], "set validation instead"),
        ("glm4v", None, ["imitation.batch_size=12"], "must be a multiple of 8"),
        ("glm4v", None, ["imitation.demos=gone"], "gone"),
    ],
)
def test_a_dry_run_refuses_what_the_run_would(family, spoil, overrides, message, tmp_path, capsys):
    model = save_model(family, tmp_path / "model")
    if spoil:
        spoil(model)
    assert main(["train", str(SMOKE), f"model={model}", "prompting.dialect=ui_tars", *overrides, "--dry-run"]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("grpo.advantage=gigpo verl.algorithm.use_kl_in_reward=true", "works only with grpo.advantage=trajectory"),
        ("grpo.advantage=gigpo verl.algorithm.norm_adv_by_std_in_grpo=false", "works only with"),
        ("grpo.refill=true verl.algorithm.filter_groups.enable=true", "not both"),
        ("grpo.advantage=steps_to_go device=adb:all", "needs the solver"),
    ],
)
def test_options_that_an_advantage_would_ignore_are_refused(overrides, message, tmp_path):
    with pytest.raises(ConfigError, match=message):
        build(load_experiment(CONFIGS / "mixed.yaml", overrides.split()), tmp_path)
