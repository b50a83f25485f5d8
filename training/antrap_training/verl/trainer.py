"""verl's synchronous trainer, with a fixed number of updates a batch, and metrics by episode."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

import ray
import torch
import transfer_queue
from omegaconf import DictConfig
from tensordict import TensorDict
from verl.trainer.main_ppo import TaskRunnerV1
from verl.trainer.ppo.v1.trainer_base import register_trainer
from verl.trainer.ppo.v1.trainer_sync import PPOTrainerSync
from verl.utils import tensordict_utils
from verl.utils.debug import marked_timer
from verl.workers.utils.padding import response_to_nested

from antrap_gym.errors import AnTrapError, ConfigError
from antrap_gym.seeding import generator
from antrap_training import adaptive
from antrap_training.methods import TRAJECTORY
from antrap_training.stored_rollouts import RolloutStore
from antrap_training.verl import log
from antrap_training.verl.config import experiment_of
from antrap_training.verl.engine import SKIP
from antrap_training.verl.rollouts.batch import PlayedBatch

_logger = logging.getLogger(__name__)

_MANY_CUT_OFF = 0.05
_LARGEST_GAP = 0.3
"""The largest mean gap between a token's log-probabilities in sampler and trainer. Rounding gives hundredths."""
_MOST_EMPTY = 20
"""How many batches in a row with nothing to train on stop the run."""
_CHECKED_ROWS = 4
"""The fewest rows whose old log-probabilities are computed, if only to compare with the sampler's."""


def deal(order: Sequence[int], ranks: int, updates: int) -> list[int]:
    """The rows as verl cuts a batch, by rank and then by update. Each part gets its share of the first in `order`."""
    parts = (order[rank * updates + update :: ranks * updates] for rank in range(ranks) for update in range(updates))
    return [row for part in parts for row in part]


def only_advantages_count(config: DictConfig) -> bool:
    """Whether the loss is known to be 0 on a row without advantage, and to need the old weights only for its ratio."""
    actor, algorithm = config.actor_rollout_ref.actor, config.algorithm
    correction = algorithm.get("rollout_correction") or {}
    others = [actor.use_kl_loss, actor.entropy_coeff, algorithm.use_kl_in_reward, config.distillation.enabled]
    others += [correction.get(key) for key in ("rollout_is", "rollout_rs", "bypass_mode")]
    return (actor.policy_loss.loss_mode, actor.loss_agg_mode) == ("vanilla", "token-mean") and not any(others)


def check_gap(gap: float, rollout: DictConfig) -> None:
    """Stop if the sampler is not the policy that is trained. Under top_k or top_p it is not meant to be."""
    if not gap <= _LARGEST_GAP and rollout.top_k <= 0 and rollout.top_p >= 1:
        raise AnTrapError(
            f"the sampler's and the trainer's log-probabilities differ by {gap:.2f} a token, so the two do not have the"
            " same weights or inputs. To train all the same, set"
            " verl.actor_rollout_ref.rollout.calculate_log_probs=false"
        )


def _fields(batch: Any, *names: str) -> Any:
    return transfer_queue.kv_batch_get(batch.keys, batch.partition_id, list(names))


def _like(batch: Any, keys: list[str], tags: list[dict[str, Any]]) -> Any:
    return transfer_queue.KVBatchMeta(keys, tags, batch.partition_id, batch.fields, dict(batch.extra_info))


def _part(batch: Any, rows: Sequence[int]) -> Any:
    return _like(batch, [batch.keys[row] for row in rows], [batch.tags[row] for row in rows])


class Trainer(PPOTrainerSync):
    def __init__(self, config: DictConfig) -> None:
        config.trainer.v1.trainer_mode = "sync"  # The name has found this class. verl tests for its own in many places.
        super().__init__(config)
        self._log, self._experiment = log.TrainingLog(Path(config.antrap.folder)), experiment_of(config)
        self._actor, self._rollout = config.actor_rollout_ref.actor, config.actor_rollout_ref.rollout
        self._updates = config.data.train_batch_size // self._actor.ppo_mini_batch_size
        self._skips = only_advantages_count(config)
        self._measured: dict[str, float] = {}
        self._store = RolloutStore(Path(config.antrap.folder), self._experiment)
        self._played, self._trained = PlayedBatch(self._experiment), dict[str, float]()
        if self._skips:
            config.algorithm.rollout_correction = None  # It corrects nothing, and its figures need every row.

    def on_init_end(self) -> None:
        super().on_init_end()
        self._log.rewind(self.global_steps, ["grpo", "validation"])
        self._store.rewind(self.global_steps + 1)
        signal = (self._log.find("grpo", self.global_steps) or {}).get("signal")
        self._mixer = adaptive.Mixer(self._experiment, signal) if self._experiment.grpo.adaptive else None
        self._stop_at_the_budget()

    def _stop_at_the_budget(self) -> None:
        if (budget := self._experiment.grpo.steps) and self._log.environment_steps() >= budget:
            self.total_training_steps = self.global_steps
            # verl decided before this step that it was not the last, which it would save and validate.
            self.config.trainer.save_freq = 1
            self.config.trainer.test_freq = min(self.config.trainer.test_freq, 1)

    def _next_train_batch(self, num_prompts: int | None = None) -> Any:
        batch = super()._next_train_batch(num_prompts)
        key, mixer, mix = ("mixing", self._experiment.seed, self.global_steps), self._mixer, self._experiment.conditions
        rngs = [generator(*key, line["task"], line["seed"]) for line in tensordict_utils.get(batch, "instance")]
        if mixer:
            tensordict_utils.assign_non_tensor_stack(batch, "drawn", [adaptive.draw(mixer.weights, r) for r in rngs])
        if self._experiment.mix:
            tensordict_utils.assign_non_tensor_stack(batch, "condition", [mix.draw(rng).name for rng in rngs])
        numbers = range(len(self._played.drawn), len(self._played.drawn) + len(batch))
        stored = [self._store.wants(self.global_steps - 1, number) for number in numbers]
        tensordict_utils.assign_non_tensor_stack(batch, "stored", stored)
        self._played.drawn += list(batch["uid"])
        return batch

    def prepare_step(self) -> Any:
        """Play batches until one has rows, on which verl would otherwise fail, and until any refilling is done."""
        self._played = played = PlayedBatch(self._experiment)
        with marked_timer("gen", self.timing_raw):
            for further in range(max(_MOST_EMPTY, 1 + self._experiment.grpo.refill)):
                prepared = super().prepare_step()
                played.add(self.agent_loop_manager.take_reports())
                if surplus := played.discard_surplus():
                    transfer_queue.kv_clear(surplus, "train")
                if played.has_rows and (played.is_full or further >= self._experiment.grpo.refill):
                    return prepared
        raise AnTrapError(
            f"{further + 1} batches in a row left nothing to train on. With grpo.branch, the model must reach a trap"
        )

    def step(self, metrics: dict[str, Any], timing_raw: dict[str, float]) -> Any:
        """Take a step and log it. That comes before its checkpoint, so no checkpoint lacks a line."""
        batch = super().step(metrics, timing_raw)
        self._played.add(self.agent_loop_manager.take_reports())  # verl's own filter_groups plays more.
        for number, stored in self._played.stored(self._trained):
            self._store.add(self.global_steps, number, stored)
        measured = {
            **self._played.figures(self._mixer),
            "rows": sum(not tag.get("is_padding") for tag in batch.tags),
            "updates": self._updates * self._actor.ppo_epochs,
            "loss": float(metrics["actor/pg_loss"]),
            "gradient_norm": float(metrics["actor/grad_norm"]),
            **self._measured,
        }
        if measured["cut_off"] > _MANY_CUT_OFF * measured["rows"]:
            _logger.warning("%d replies were cut off at verl.data.max_response_length", measured["cut_off"])
        metrics.update(log.for_loggers(self._log.add("grpo", self.global_steps, self._played.reports, measured)))
        self._stop_at_the_budget()
        return batch

    def _get_required_batch_multiple(self, dp_size: int) -> int:
        forward = (self._rollout, self.config.actor_rollout_ref.ref)
        self._ranks = dp_size
        self._forward_multiple = dp_size * math.lcm(*(part.log_prob_micro_batch_size_per_gpu or 1 for part in forward))
        return math.lcm(
            dp_size * self._updates * (self._actor.ppo_micro_batch_size_per_gpu or 1), self._forward_multiple
        )

    def _balance_batch(self, batch: Any, metrics: dict[str, Any], **_: Any) -> Any:
        """Pad with masked copies of the shortest row. verl's padding has no image, which each rank needs."""
        ranks = max(self.actor_rollout_wg._query_dispatch_info("actor")) + 1
        if missing := -len(batch) % self._get_required_batch_multiple(ranks):
            shortest = min(range(len(batch)), key=lambda row: batch.tags[row]["seq_len"])
            row, uid = dict(transfer_queue.kv_batch_get([batch.keys[shortest]], batch.partition_id)[0]), uuid4().hex
            row |= {name: torch.zeros_like(row[name]) for name in ("response_mask", "loss_mask", "rm_scores")}
            keys = [f"{uid}_{number}_0" for number in range(missing)]
            tags = [batch.tags[shortest] | {"is_padding": True} for _ in keys]
            copies = tensordict_utils.list_of_dict_to_tensordict([row | {"uid": uid} for _ in keys])
            transfer_queue.kv_batch_put(keys, batch.partition_id, copies, tags)
            batch = _like(batch, batch.keys + keys, batch.tags + tags)
        return super()._balance_batch(batch, metrics)

    def _compute_old_log_prob(self, batch: Any, metrics: dict[str, Any]) -> Any:
        """Compute old log-probabilities, or defer that until advantages are known if rows can be skipped."""
        return batch if self._skips else self._old_log_probs(batch, metrics)

    def _old_log_probs(self, batch: Any, metrics: dict[str, Any]) -> Any:
        """Compute old log-probabilities, and measure how far they are from the sampler's."""
        batch = super()._compute_old_log_prob(batch, metrics)
        if self._rollout.calculate_log_probs:
            data = _fields(batch, "rollout_log_probs", "old_log_probs", "loss_mask").to_padded_tensor()
            gaps = (data["rollout_log_probs"] - data["old_log_probs"]).abs()[data["loss_mask"].bool()]
            self._measured |= {"log_prob_gap": gaps.mean().item(), "log_prob_gap_max": gaps.max().item()}
            check_gap(self._measured["log_prob_gap"], self._rollout)
        return batch

    def _needed_old_log_probs(self, batch: Any, order: Sequence[int], counting: int, metrics: dict[str, Any]) -> None:
        """Old log-probs of the first `counting` rows, if weights move between updates. The engine fills in others."""
        needed = max(counting if self._updates * self._actor.ppo_epochs > 1 else 0, _CHECKED_ROWS)
        needed = math.ceil(needed / self._forward_multiple) * self._forward_multiple
        self._old_log_probs(_part(batch, deal(order[:needed], self._ranks, 1)), metrics)
        if rest := _part(batch, order[needed:]):
            unknown = TensorDict({"old_log_probs": _fields(rest, "advantages")["advantages"] * math.nan}, len(rest))
            transfer_queue.kv_batch_put(rest.keys, rest.partition_id, unknown)

    def _compute_advantage(self, batch: Any, metrics: dict[str, Any]) -> Any:
        """verl's own advantages are those of `trajectory`. Any others are put in their place."""
        batch = super()._compute_advantage(batch, metrics)
        if self._experiment.grpo.advantage == TRAJECTORY:
            return batch
        own, masks = self._played.advantages(), _fields(batch, "response_mask")["response_mask"]
        values = [0.0 if tag.get("is_padding") else own[key] for key, tag in zip(batch.keys, batch.tags, strict=True)]
        advantages = response_to_nested(torch.tensor(values)[:, None] * torch.nested.to_padded_tensor(masks, 0), masks)
        fields = TensorDict({"advantages": advantages, "returns": advantages}, len(batch))
        return transfer_queue.kv_batch_put(batch.keys, batch.partition_id, fields)

    def _update_actor(self, batch: Any, metrics: dict[str, Any]) -> Any:
        """Make a fixed number of updates. With verl's `ppo_mini_batch_size × n` rows, longer episodes get more."""
        rows = _fields(batch, "advantages")["advantages"].unbind()
        self._trained = {key: row[row.abs().argmax()].item() for key, row in zip(batch.keys, rows, strict=True)}
        counts, tags = list(map(bool, self._trained.values())), batch.tags
        order = sorted(range(len(batch)), key=lambda n: (not counts[n], "is_padding" in tags[n], -tags[n]["seq_len"]))
        self._measured["rows_with_advantage"] = sum(counts)
        if self._skips:
            self._needed_old_log_probs(batch, order, sum(counts), metrics)
        batch = _part(batch, deal(order, self._ranks, self._updates))
        batch.fields, batch.extra_info[SKIP] = None, self._skips
        usual = self._actor.ppo_mini_batch_size, self._rollout.n
        self._actor.ppo_mini_batch_size, self._rollout.n = len(batch) // self._updates, 1
        try:
            return super()._update_actor(batch, metrics)
        finally:
            self._actor.ppo_mini_batch_size, self._rollout.n = usual

    def _validate(self) -> dict[str, float]:
        if line := self._log.find("validation", self.global_steps):  # verl starts a resumed run with one.
            return log.for_loggers(line)
        theirs = super()._validate()
        reports = self.agent_loop_manager.take_reports()
        measured = log.validation_figures(reports, self._experiment)
        return {**theirs, **log.for_loggers(self._log.add("validation", self.global_steps, reports, measured))}


register_trainer("antrap")(Trainer)


def _queue_is_in_use() -> bool:
    try:
        ray.get_actor("TransferQueueController", namespace="transfer_queue")
    except ValueError:
        return False
    return True


class Runner(TaskRunnerV1.__ray_actor_class__):
    """verl's task runner, in a process in which `Trainer` is registered."""

    def __init__(self) -> None:  # Ray copies an inherited one by value, away from its class.
        super().__init__()

    def run(self, config: DictConfig) -> None:
        if _queue_is_in_use():
            raise ConfigError("another verl job is running on this Ray cluster, and the two would share their rollouts")
        try:
            super().run(config)
        finally:
            if self.agent_loop_manager:
                self.agent_loop_manager.close()
