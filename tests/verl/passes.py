"""The engine by itself, on rows that the CPU's sampler has made. verl patches transformers, so it runs in a fork."""

import asyncio
import faulthandler
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from itertools import pairwise
from unittest.mock import patch

import torch
import transformers
from tensordict import NonTensorData
from verl.utils import tensordict_utils
from verl.utils.config import omega_conf_to_dataclass
from verl.utils.dataset.dataset_utils import SFTTensorCollator
from verl.workers.engine import FSDPEngineWithLMHead
from verl.workers.utils.losses import ppo_loss
from verl.workers.utils.padding import response_from_nested

from antrap_training import load_experiment
from antrap_training.verl import checks
from antrap_training.verl.config import build, encoder_settings
from antrap_training.verl.cpu.sampler import Sampler
from antrap_training.verl.engine import SKIP, Engine
from antrap_training.verl.experiment import presets
from antrap_training.verl.rollouts.runner import RolloutRequest, RolloutRunner
from antrap_training.verl.tokens import Encoder, pack
from tests.verl.helpers import SMOKE

FLASH = "verl.+actor_rollout_ref.model.override_config.attn_implementation=flash_attention_2"
FROZEN = "verl.actor_rollout_ref.actor.freeze_vision_tower=true"
_ON_CPU = presets("hardware")["cpu"]["ray_kwargs.ray_init.runtime_env.env_vars"]
SAMPLING = {"temperature": 0.8, "top_k": -1, "top_p": 1.0, "repetition_penalty": 1.0, "logprobs": True}


def _within_a_time(function, arguments):
    faulthandler.dump_traceback_later(180, exit=True)
    torch.set_num_threads(1)
    return function(*arguments)


def forked(function, *arguments):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([function.__module__])
    with patch.dict(os.environ, _ON_CPU), ProcessPoolExecutor(1, context) as child:
        return child.submit(_within_a_time, function, arguments).result()


def configured(model, dialect, *overrides):
    images = [] if dialect != "elements" else ["prompting.images=0"]
    experiment = load_experiment(SMOKE, [f"model={model}", f"prompting.dialect={dialect}", *images, *overrides])
    return experiment, build(experiment, model / "run")


def sampled(experiment, config, episodes=2, turns=2):
    """Rows of different lengths, and the sizes of the batches in which they were sampled."""
    settings, sizes = encoder_settings(config), []
    sampler, encoder = Sampler(settings["path"], settings, 6, 0), Encoder.load(settings)
    sample, tasks = sampler._sample, ("SystemWifiTurnOn", "ContactsAddFavorite")
    sampler._sample = lambda batch: sizes.append(len(batch)) or sample(batch)
    # The trainer's probabilities include those of the placeholders, which in a random model are not small.
    sampler._encoder.media_ids = []

    async def play():
        loop, runner = asyncio.get_running_loop(), RolloutRunner(experiment, encoder, turns, 6)

        def ask(prompt):
            request = sampler.generate(prompt.request_ids, SAMPLING, [picture.open() for picture in prompt.pictures])
            return asyncio.run_coroutine_threadsafe(request, loop).result()

        jobs = [RolloutRequest("validation", 0, "g", 0, tasks[n % 2], n, "none") for n in range(episodes)]
        return await asyncio.gather(*(asyncio.to_thread(runner.play, job, ask) for job in jobs))

    torch.manual_seed(0)
    return [row for _, rows in asyncio.run(play()) for row in rows], sizes


def batch_of(rows, config, advantages, *, pixels=False, **options):
    """As verl's workers hand it to the engine. With `pixels`, for verl's own engine."""
    encoder, examples = Encoder.load(encoder_settings(config)), []
    for row, advantage in zip(rows, advantages, strict=True):
        prompt, reply, pictures = torch.tensor(row.prompt.ids), torch.tensor(row.sample.token_ids), row.prompt.pictures
        ids, images = torch.cat([prompt, reply]), [picture.open() for picture in pictures]
        examples.append(
            {
                "prompts": prompt,
                "responses": reply,
                "input_ids": ids,
                **dict.fromkeys(("response_mask", "loss_mask"), torch.ones_like(reply)),
                "position_ids": encoder.positions(ids, pictures),
                "advantages": torch.full(reply.shape, float(advantage)),
                "old_log_probs": torch.full(reply.shape, torch.nan),
                "multi_modal_inputs": encoder.pixels([images]) if pixels else pack(pictures),
            }
        )
    usual = {"temperature": SAMPLING["temperature"], "use_dynamic_bsz": False, "micro_batch_size_per_gpu": 2}
    usual |= {"use_remove_padding": config.actor_rollout_ref.model.use_remove_padding, "global_batch_size": len(rows)}
    batch = tensordict_utils.get_tensordict(SFTTensorCollator("no_padding")(examples))
    batch.update({name: NonTensorData(value) for name, value in (usual | options).items()})
    return batch


def engine_of(config, kind):
    if not torch.distributed.is_initialized():
        os.environ.update(config.ray_kwargs.ray_init.runtime_env.env_vars)
        meeting = f"file://{config.antrap.folder}-ranks-{os.getpid()}"
        torch.distributed.init_process_group(init_method=meeting, rank=0, world_size=1)
    actor = omega_conf_to_dataclass(config.actor_rollout_ref.actor)
    actor.engine.use_remove_padding = config.actor_rollout_ref.model.use_remove_padding
    engine = kind(omega_conf_to_dataclass(config.actor_rollout_ref.model), actor.engine, actor.optim, actor.checkpoint)
    engine.initialize()
    engine.loss = partial(ppo_loss, config=actor)
    return engine


def log_probs(engine, batch):
    with engine.eval_mode():
        return response_from_nested(engine.infer_batch(batch)["model_output"]["log_probs"], batch["response_mask"])


def gradient(engine, batch):
    with engine.train_mode():
        engine.optimizer_zero_grad()
        engine.forward_backward_batch(batch, engine.loss)
        return {name: p.grad.full_tensor() for name, p in engine.module.named_parameters() if p.grad is not None}


def _attend(q, k, v, softmax_scale=None, causal=False, **_):
    heads_first = (part.transpose(-3, -2) for part in (q, k, v))
    attention = torch.nn.functional.scaled_dot_product_attention
    return attention(*heads_first, is_causal=causal, scale=softmax_scale, enable_gqa=True).transpose(-3, -2)


def _attend_within(q, k, v, cu_seqlens_q, cu_seqlens_k, softmax_scale=None, causal=False, **_):
    spans = pairwise(cu_seqlens_q.tolist())
    return torch.cat([_attend(q[a:b], k[a:b], v[a:b], softmax_scale, causal) for a, b in spans])


def stand_in_for_flash_attention():
    """Its two functions, in torch, wherever transformers and verl look for them. They stay in float32."""
    utilities = transformers.modeling_flash_attention_utils
    found = _attend, _attend_within, None, utilities._pad_input, utilities._unpad_input
    utilities._lazy_imports = lambda *_, **__: found
    transformers.PreTrainedModel._flash_attn_can_dispatch = lambda *_, **__: True
    transformers.integrations.flash_attention.get_target_dtype = lambda *_: None
    for name in ("qwen2_vl", "glm4v"):
        vars(import_module(f"verl.models.transformers.{name}")).update(
            flash_attn_varlen_func=_attend_within,
            fa_peft_integration_check=lambda q, k, v, **_: (q, k, v),
            _flash_supports_window_size=False,
            _flash_supports_deterministic=False,
            _flash_use_top_left_mask=False,
        )


def compared(model, dialect, overrides):
    experiment, config = configured(model, dialect, *overrides)
    checks.model(experiment, config)
    rows, sizes = sampled(experiment, config)
    if FLASH in overrides:
        stand_in_for_flash_attention()
    engine, batch = engine_of(config, Engine), batch_of(rows, config, [1, -1, 1, -1])
    theirs = torch.tensor([value for row in rows for value in row.sample.log_probs])
    gap = (log_probs(engine, batch).values() - theirs).abs().max().item()
    moved = [name for name, gradient in gradient(engine, batch).items() if gradient.any()]
    return gap, max(sizes), moved, config.actor_rollout_ref.model.use_remove_padding


def both_gradients(model, advantages, options, shift):
    """`shift` stands for an earlier update of the batch. Without one the cheap step has no old log-probabilities."""
    experiment, config = configured(model, "mai_ui")
    rows, _ = sampled(experiment, config, episodes=4)
    plain, cheap, passed = engine_of(config, FSDPEngineWithLMHead), engine_of(config, Engine), []
    whole = batch_of(rows, config, advantages, pixels=True, **options)
    skipping = batch_of(rows, config, advantages, **options, **{SKIP: True})
    old = log_probs(plain, whole).values()
    whole["old_log_probs"].values().copy_(old + shift * torch.randn_like(old))
    if shift:
        counts = skipping["advantages"].values() != 0
        skipping["old_log_probs"].values()[counts] = whole["old_log_probs"].values()[counts]
    cheap.module.get_input_embeddings().register_forward_hook(lambda _, ids, __: passed.append(len(ids[0])))
    return gradient(plain, whole), gradient(cheap, skipping), sum(passed)
