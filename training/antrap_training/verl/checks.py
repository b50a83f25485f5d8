"""Checks of a run before Ray starts."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import torch
from omegaconf import DictConfig
from transformers import AutoConfig
from transformers.models.auto import modeling_auto

from antrap_gym.agents import Episode
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.messages import Message
from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.pool import DevicePool
from antrap_gym.env.android import AndroidEnv
from antrap_gym.errors import ConfigError, short_repr
from antrap_training.instances import PoolInstance
from antrap_training.verl import cluster, imitation
from antrap_training.verl.config import BASE, encoder_settings, given_model
from antrap_training.verl.cpu import tiny
from antrap_training.verl.experiment import VerlExperiment
from antrap_training.verl.installed import INSTALL
from antrap_training.verl.tokens import Encoder

_LOGGER_MODULES = {name: name for name in ("wandb", "mlflow", "swanlab", "tensorboard", "clearml", "trackio")}
_GENERATING = (modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING, modeling_auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING)


class UnreachableError(ConfigError):
    """The model's files are not on this machine, and could not be fetched."""


def machine(experiment: VerlExperiment, config: DictConfig) -> None:
    """Check the hardware, devices and packages. A dry run skips this, since it may be on another machine."""
    cluster.check(config, experiment.cluster)
    if experiment.device != PHONE and not experiment.cluster:
        with DevicePool(experiment.device, erase_data=experiment.erase_data) as pool, pool.lease():
            pass
    if config.actor_rollout_ref.rollout.name == "vllm" and not find_spec("vllm"):
        raise ConfigError(f"rollouts on a GPU need vLLM: {INSTALL}")
    attention = config.actor_rollout_ref.model.override_config.attn_implementation
    if attention == "flash_attention_2" and not find_spec("flash_attn"):
        raise ConfigError("FlashAttention is not installed; leave attn_implementation out, and torch's own is used")
    for logger, module in _LOGGER_MODULES.items():
        if logger in config.trainer.logger and not find_spec(module):
            raise ConfigError(f"verl.trainer.logger names {logger}, which is not installed")


def inputs(experiment: VerlExperiment, config: DictConfig, validation: Sequence[PoolInstance]) -> None:
    """Check imitation's demonstrations and batch size."""
    if not (options := experiment.first_imitates) or Path(config.antrap.folder, BASE).exists():
        return
    if options.demos:
        imitation.check_demos(experiment, options.demos, validation)
    else:
        imitation.demo_config(experiment, options)
    actor = config.actor_rollout_ref.actor
    rows = config.trainer.nnodes * config.trainer.n_gpus_per_node
    rows *= 1 if actor.use_dynamic_bsz else actor.ppo_micro_batch_size_per_gpu
    if options.batch_size % rows:
        raise ConfigError(f"imitation.batch_size must be a multiple of {rows}, the rows that all GPUs take at once")


def _load(path: str, config: DictConfig) -> Encoder:
    settings = encoder_settings(config) | {"path": config.actor_rollout_ref.model.tokenizer_path or path}
    try:
        described = AutoConfig.from_pretrained(path, trust_remote_code=settings["trust_remote_code"])
        encoder = Encoder.load(settings)
    except Exception as error:  # Each family's own code raises what it likes.
        kind = UnreachableError if isinstance(error, OSError) and not Path(path).is_dir() else ConfigError
        raise kind(f"cannot load the model {path}: {str(error).strip().splitlines()[0]}") from None
    known = any(type(described) in mapping for mapping in _GENERATING) or hasattr(described, "auto_map")
    if not known or described.is_encoder_decoder or len(described.architectures or ()) != 1:
        raise ConfigError(f"{path} is a {described.model_type} model, and verl trains only decoders that generate text")
    if Path(path).is_dir() and not any([*Path(path).glob("*.safetensors"), *Path(path).glob("pytorch_model*.bin")]):
        raise ConfigError(f"{path} holds no weights")
    if not encoder.processor.chat_template:
        raise ConfigError(f"{path} has no chat template; give one as verl.actor_rollout_ref.model.custom_chat_template")
    return encoder


def _request(prompting: Prompting, encoder: Encoder) -> list[Message]:
    """A sample request, from a second step so that it has a history."""
    episode = Episode(AndroidEnv(goal="Open Settings.", pixels=prompting.needs_pixels), seed=0)
    conversation = Conversation(prompting)
    encoder.fit(conversation, episode.context)
    episode.advance(conversation.read("I wait.", episode.context))
    return conversation.request(episode.context) or []


def _check_tokens(prompting: Prompting, encoder: Encoder) -> None:
    """Check that the template keeps all of a request, and that the recipe encodes it as the processor does."""
    messages = _request(prompting, encoder)
    text, prompt = encoder.render(messages), encoder.encode(messages)
    for message in messages:
        if lost := [part for part in message.parts if isinstance(part, str) and part.strip() not in text]:
            raise ConfigError(f"its chat template leaves out the {message.role}'s text {short_repr(lost[0])}")
    images = [picture.open() for picture in prompt.pictures]
    theirs, ids = dict(encoder.process([text], [images])), torch.tensor([prompt.ids])
    ours = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
    ours |= encoder.pixels([images]) | encoder.marks(ids, images[0].size) if images else {}
    if hasattr(encoder.processor, "get_rope_index"):
        theirs.pop("mm_token_type_ids", None)  # It serves only to work out the positions.
    for name, value in theirs.items():
        if name not in ours or not torch.equal(ours[name], value):
            raise ConfigError(f"the recipe cannot make the input {name} as its processor does")
    encoder.encode_reply(messages, "I wait.")


def model(experiment: VerlExperiment, config: DictConfig) -> Encoder:
    """Check the model by building a request as a rollout would. Its small files are fetched, but not its weights."""
    prompting, path = experiment.prompting, config.actor_rollout_ref.model.path
    made_later = experiment.first_imitates and not Path(path).exists()
    path = given_model(experiment) if made_later else path
    if made_later and experiment.architecture:
        settings = encoder_settings(config)
        words = [prompting.prompt or "", "Open Settings."]
        encoder = Encoder(tiny.make_processor(experiment.architecture, words), settings["limit"], settings["images"])
    else:
        encoder = _load(path, config)
    if prompting.needs_pixels and not encoder.sees:
        raise ConfigError(f"{path} takes no images, and {prompting.dialect} sends them; use prompting.dialect=elements")
    try:
        _check_tokens(prompting, encoder)
    except Exception as error:  # A chat template may raise, too.
        raise ConfigError(f"{path} cannot be trained with the dialect {prompting.dialect}: {error}") from None
    return encoder
