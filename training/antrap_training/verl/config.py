"""An experiment as verl's configuration: verl's defaults, the recipe, the hardware, then the user's own options."""

import json
import os
import re
import sys
from contextlib import redirect_stdout
from fnmatch import fnmatchcase
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_module
from omegaconf import DictConfig, OmegaConf
from verl.trainer.ppo.utils import need_critic, need_reference_policy
from verl.utils.config import omega_conf_to_dataclass, validate_config
from verl.utils.tracking import Tracking

from antrap_gym.catalog.devices import PHONE
from antrap_gym.data import table
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.options import flatten
from antrap_training.methods import TRAJECTORY
from antrap_training.verl.experiment import VerlExperiment, presets

BASE, CHECKPOINTS, POOL, VALIDATION = "base", "checkpoints", "pool.jsonl", "validation.jsonl"
_ENGINE_SETTINGS = "ANTRAP_ENGINE"
"""The environment variable with the engine's settings that verl's configuration does not pass on."""
_MODEL, _ACTOR, _ROLLOUT = "actor_rollout_ref.model", "actor_rollout_ref.actor", "actor_rollout_ref.rollout"
_EXPONENT = re.compile(r"[-+]?[\d.]+[eE][-+]?\d+")
# Options that depend on the number of iterations, and their values that do not.
_UNDER_A_BUDGET: dict[str, tuple[object, ...]] = {
    "trainer.total_training_steps": (),
    f"{_ACTOR}.optim.lr_warmup_steps_ratio": (0,),
    f"{_ACTOR}.optim.lr_scheduler_type": ("constant",),
    f"{_ACTOR}.optim.warmup_style": ("constant", None),
}


def _check_option(key: str, value: object) -> None:
    """Refuse an option unless it is known to take effect, and to leave what is trained the same as what was played."""
    known = table(__package__, "options.yaml")
    if rule := known["limited"].get(key):
        if not any(one in rule["values"] for one in (value if isinstance(value, list) else [value])):
            raise ConfigError(f"verl.{key} must be {' or '.join(map(str, rule['values']))}: {rule['reason']}")
    elif ours := next((ours for pattern, ours in known["replaced"].items() if fnmatchcase(key, pattern)), None):
        raise ConfigError(f"verl.{key} follows from the experiment; set {ours} instead")
    elif not any(
        fnmatchcase(key, f"{section}.{pattern}")
        for section, patterns in known["accepted"].items()
        for pattern in patterns.split()
    ):
        raise ConfigError(
            f"verl.{key} is not among the options that work in this recipe, which plays and rewards its own episodes."
            " They are listed in antrap_training/verl/options.yaml"
        )


def given_model(experiment: VerlExperiment) -> str:
    """The folder or the name on the Hub that the experiment names."""
    return str(presets("models").get(experiment.model, {}).get("path", experiment.model))


def _derived(experiment: VerlExperiment, folder: Path) -> dict[str, Any]:
    grpo, prompting, every = experiment.grpo, experiment.prompting, experiment.validation.every
    return {
        f"{_MODEL}.path": str(folder / BASE) if experiment.first_imitates else given_model(experiment),
        "data.train_files": str(folder / POOL),
        "data.val_files": str(folder / VALIDATION),
        "data.train_batch_size": grpo.groups,
        "data.seed": experiment.seed,
        "data.mm_processor_kwargs": {"min_pixels": prompting.min_pixels, "max_pixels": prompting.max_pixels},
        f"{_ACTOR}.ppo_mini_batch_size": grpo.groups // grpo.updates,
        f"{_ACTOR}.optim.lr": grpo.learning_rate,
        f"{_ACTOR}.optim.clip_grad": grpo.gradient_clip,
        **{f"{_ACTOR}.clip_ratio{side}": grpo.clip for side in ("", "_low", "_high")},
        f"{_ROLLOUT}.n": grpo.group_size,
        # verl adds each replica's rank, so neighbouring seeds would share their samplers' streams.
        f"{_ROLLOUT}.seed": experiment.seed * 1009 % 2**31,
        f"{_ROLLOUT}.limit_images": prompting.images or None,
        f"{_ROLLOUT}.multi_turn.max_assistant_turns": experiment.max_turns,
        f"{_ROLLOUT}.agent.agent_loop_config_path": str(Path(__file__).with_name("loop.yaml")),
        **({} if experiment.device == PHONE else {f"{_ROLLOUT}.agent.num_workers": 1}),
        "trainer.experiment_name": folder.name,
        "trainer.default_local_dir": str(folder / CHECKPOINTS),
        # Under a budget this is never reached: the trainer lowers it once the budget is spent.
        "trainer.total_training_steps": grpo.steps or grpo.iterations,
        "trainer.total_epochs": "${trainer.total_training_steps}",  # Never the limit.
        "trainer.save_freq": experiment.checkpoint_every,
        "trainer.test_freq": every or -1,
        "trainer.val_before_train": bool(every),
        "antrap.folder": str(folder),
        # OmegaConf would take a prompt's ${...} for a reference.
        "antrap.experiment": experiment.model_dump_json().replace("$", r"\u0024"),
    }


def _check_known(config: DictConfig, key: str) -> None:
    section, parts = config, key.split(".")
    for depth, part in enumerate(parts):
        known = list(map(str, section)) if isinstance(section, DictConfig) else []
        if part not in known:
            fault = unknown_name_error(f"key of {'.'.join(['verl', *parts[:depth]])}", part, known)
            raise ConfigError(f"{fault}. To add a key that verl's files lack, put + before it")
        section = section[part] if depth < len(parts) - 1 else section


def _override(config: DictConfig, written: str, value: object) -> None:
    key = written.replace("+", "")
    if key == written:
        _check_known(config, key)
    _check_option(key, value)
    # A quoted 1e-6 arrives as text, where verl needs a number.
    value = float(value) if isinstance(value, str) and _EXPONENT.fullmatch(value) else value
    old = OmegaConf.select(config, key, throw_on_resolution_failure=False)
    if isinstance(old, int | float) and isinstance(value, str) and "${" not in value:
        raise ConfigError(f"verl.{key} takes a value like {str(old).lower()}, not {short_repr(value)}")
    OmegaConf.update(config, key, value, force_add=True)


def _choose_attention(config: DictConfig, experiment: VerlExperiment) -> None:
    """FlashAttention if it is installed, and otherwise torch's own, for which rows must not be joined into one."""
    model = config.actor_rollout_ref.model
    attention = model.override_config.get("attn_implementation")
    attention = attention or ("flash_attention_2" if find_spec("flash_attn") else "sdpa")
    OmegaConf.update(model, "override_config.attn_implementation", attention, force_add=True)
    if "flash" not in attention:
        if experiment.verl.get(f"{_MODEL}.use_remove_padding"):
            raise ConfigError(
                f"verl.{_MODEL}.use_remove_padding needs FlashAttention, and the attention is {attention}"
            )
        model.use_remove_padding = False


def _validate(config: DictConfig, experiment: VerlExperiment) -> None:
    for key in _UNDER_A_BUDGET.keys() & {written.replace("+", "") for written in experiment.verl}:
        if experiment.grpo.steps and OmegaConf.select(config, key) not in _UNDER_A_BUDGET[key]:
            raise ConfigError(f"verl.{key} depends on the number of iterations, which grpo.steps leaves open")
    algorithm, rollout = config.algorithm, config.actor_rollout_ref.rollout
    on_rewards = {
        "use_kl_in_reward": algorithm.use_kl_in_reward,
        "norm_adv_by_std_in_grpo": not algorithm.norm_adv_by_std_in_grpo,
        "filter_groups": algorithm.filter_groups and algorithm.filter_groups.enable,
    }
    for key in (key for key, is_set in on_rewards.items() if is_set and experiment.grpo.advantage != TRAJECTORY):
        raise ConfigError(f"verl.algorithm.{key} works only with grpo.advantage={TRAJECTORY}")
    if on_rewards["filter_groups"] and experiment.grpo.refill:
        raise ConfigError("give either grpo.refill or verl.algorithm.filter_groups, not both")
    if experiment.device != PHONE and rollout.agent.num_workers != 1:
        raise ConfigError(f"verl.{_ROLLOUT}.agent.num_workers must be 1: one process holds the pool of devices")
    if config.trainer.save_freq < 1:
        raise ConfigError("verl.trainer.save_freq must be at least 1: the export is made from the last checkpoint")
    if (config.trainer.nnodes * config.trainer.n_gpus_per_node) % rollout.tensor_model_parallel_size:
        raise ConfigError(f"the number of GPUs must be a multiple of verl.{_ROLLOUT}.tensor_model_parallel_size")
    for logger in [config.trainer.logger] if isinstance(config.trainer.logger, str) else config.trainer.logger:
        if logger not in Tracking.supported_backend:
            raise unknown_name_error("verl.trainer.logger", logger, Tracking.supported_backend)
    with redirect_stdout(sys.stderr):
        validate_config(config, need_reference_policy(config), need_critic(config))
    omega_conf_to_dataclass(rollout)


def build(experiment: VerlExperiment, folder: Path) -> DictConfig:
    """The whole configuration, checked by us and by verl. Nothing is written or downloaded."""
    with initialize_config_module("verl.trainer.config", version_base=None):
        config = compose("ppo_trainer")
    for layer in (presets("recipe"), presets("hardware")[experiment.hardware], _derived(experiment, folder.resolve())):
        for key, value in flatten(layer).items():
            OmegaConf.update(config, key, value, force_add=True)
    try:
        for key, value in experiment.verl.items():
            _override(config, key, value)
        rollout = config.actor_rollout_ref.rollout
        rollout.max_model_len = rollout.max_model_len or rollout.prompt_length + rollout.response_length
        _choose_attention(config, experiment)
        _validate(config, experiment)
    except ConfigError:
        raise
    except Exception as error:  # verl and Hydra assert, and raise errors of many kinds.
        cause = error.__cause__ or error
        raise ConfigError(f"verl refuses the configuration: {str(cause).strip() or repr(cause)}") from None
    # Half a training step's episodes at once, so that validation needs less memory although each has its own instance.
    # verl calls this key deprecated, but its trainer obeys it.
    at_once = config.data.train_batch_size * rollout.n // 2 // rollout.val_kwargs.n
    config.data.val_batch_size = config.data.val_batch_size or max(1, at_once)
    start_from(config, config.actor_rollout_ref.model.path)
    return config


def start_from(config: DictConfig, path: str) -> None:
    """Set the model's path, for verl and for the engine."""
    config.actor_rollout_ref.model.path = path
    settings = {"encoder": encoder_settings(config), "freeze": config.actor_rollout_ref.actor.freeze_vision_tower}
    key = f"ray_kwargs.ray_init.runtime_env.env_vars.{_ENGINE_SETTINGS}"
    OmegaConf.update(config, key, json.dumps(settings).replace("$", r"\u0024"), force_add=True)


def engine_settings() -> dict[str, Any]:
    """The settings that `start_from` stored, read in one of Ray's processes."""
    return dict(json.loads(os.environ[_ENGINE_SETTINGS]))


def encoder_settings(config: DictConfig) -> dict[str, Any]:
    """The settings for `Encoder.load`, as plain data."""
    model, data = config.actor_rollout_ref.model, config.data
    return {
        "path": model.tokenizer_path or model.path,
        "trust_remote_code": model.trust_remote_code,
        "chat_template": model.custom_chat_template,
        "limit": config.actor_rollout_ref.rollout.prompt_length,
        "images": OmegaConf.to_container(data.mm_processor_kwargs, resolve=True),
        "template": OmegaConf.to_container(data.apply_chat_template_kwargs, resolve=True),
    }


def experiment_of(config: DictConfig) -> VerlExperiment:
    """The experiment stored in the configuration, for Ray's processes."""
    return VerlExperiment.parse(json.loads(config.antrap.experiment), "experiment")
