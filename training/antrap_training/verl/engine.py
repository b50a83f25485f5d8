"""verl's FSDP engine, doing only the work that affects the update. verl imports this as `external_lib`.

- Rows come with their images as files, since one with eight screenshots has 244 MB of pixels. A thread makes the next
  micro-batch's pixels while the device works on this one.
- Logits are made only where a token of a reply is predicted.
- If the trainer allows it, rows without advantage are left out. Their tokens still count in the loss's mean.
- An old log-probability that is NaN stands for the present one: the weights have not moved since the row was sampled.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from verl.models.transformers import monkey_patch
from verl.utils import tensordict_utils
from verl.utils.device import get_device_id
from verl.workers.engine import EngineRegistry, FSDPEngineWithLMHead
from verl.workers.engine.utils import postprocess_batch_func, prepare_micro_batches
from verl.workers.utils.padding import response_from_nested

from antrap_gym.errors import AnTrapError
from antrap_gym.observations import Size
from antrap_training.verl import families
from antrap_training.verl.config import engine_settings
from antrap_training.verl.tokens import Encoder, unpack

# With TRL installed, verl would patch a value head that newer versions of TRL lack. GRPO has no value head.
monkey_patch.is_trl_available = lambda: False

SKIP = "antrap_skip_rows_without_advantage"
"""The key by which a batch allows rows without advantage to be skipped."""
_NEED_ALL_LOGITS = ("use_fused_kernels", "calculate_sum_pi_squared", "distillation_use_topk")


def _option(data: Any, key: str) -> Any:
    return tensordict_utils.get_non_tensor_data(data, key, None)


def _predicting(data: Any) -> Tensor:
    """A mask over the joined rows' tokens: whether the next token has a loss. A loss mask ends where its row does."""
    found = torch.zeros_like(data["input_ids"].values(), dtype=torch.bool)
    for end, mask in zip(data["input_ids"].offsets()[1:].tolist(), data["loss_mask"].unbind(), strict=True):
        found[end - len(mask) : end] = mask.bool()
    return found.roll(-1)


def _fold_positions(data: Any) -> None:
    """Undo the flattening by the rollout workers."""
    positions = data["position_ids"]
    if positions.dim() == 2 and (axes := len(positions.values()) // len(data["input_ids"].values())) > 1:
        rows = [row.view(axes, -1) for row in positions.unbind()]
        data["position_ids"] = tensordict_utils.nested_tensor_from_tensor_list(rows)


def _with_old_log_probs(loss_function: Callable[..., Any]) -> Callable[..., Any]:
    def loss(model_output: dict[str, Tensor], data: Any, **more: Any) -> Any:
        if "advantages" in data:
            old, now = (
                data["old_log_probs"].values(),
                response_from_nested(model_output["log_probs"], data["loss_mask"]),
            )
            old.copy_(torch.where(old.isnan(), now.values().detach(), old))
        return loss_function(model_output=model_output, data=data, **more)

    return loss


class Engine(FSDPEngineWithLMHead):
    _kept: Tensor | None = None
    """The places in the present micro-batch for which logits are made, or None for all."""

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder.load(engine_settings()["encoder"])

    def _build_module(self) -> Any:
        module = super()._build_module()
        families.adapt(module)
        if engine_settings()["freeze"] and (tower := families.vision_tower(module)):
            tower.requires_grad_(False)
        module.get_output_embeddings().register_forward_pre_hook(self._keep)
        return module

    def _keep(self, _head: Any, inputs: tuple[Tensor]) -> tuple[Tensor]:
        return inputs if self._kept is None else (inputs[0].flatten(0, 1)[self._kept][None],)

    def _across_ranks(self, number: int | Tensor, operation: Any) -> int:
        value = torch.as_tensor(number).to(get_device_id())
        torch.distributed.all_reduce(value, operation, self.get_data_parallel_group())
        return int(value)

    def _with_advantage(self, data: Any) -> Any:
        """The rows with advantage, plus others so that ranks have equally many whole micro-batches, at least one."""
        counts = [bool(row.any()) for row in data["advantages"].unbind()]
        size = 1 if _option(data, "use_dynamic_bsz") else _option(data, "micro_batch_size_per_gpu")
        most = self._across_ranks(max(1, sum(counts)), torch.distributed.ReduceOp.MAX)
        order = sorted(range(len(data)), key=lambda row: not counts[row])
        return tensordict_utils.index_select_tensor_dict(data, order[: math.ceil(most / size) * size])

    def _pixels(self, micro_batch: Any) -> tuple[dict[str, Tensor], Size | None]:
        rows = [unpack(getattr(inputs, "data", inputs)) for inputs in micro_batch["multi_modal_inputs"]]
        if not any(rows):
            return {}, None
        if not all(rows):
            raise AnTrapError("a row reached the trainer without its screenshots")
        return self._encoder.pixels(rows), rows[0][0].size

    def _prepared(self, micro_batches: Sequence[Any]) -> Iterator[Any]:
        with ThreadPoolExecutor(1) as thread:
            coming = thread.submit(self._pixels, micro_batches[0])
            for micro_batch, following in zip(micro_batches, [*micro_batches[1:], None], strict=True):
                self._images = coming.result()
                if following is not None:
                    coming = thread.submit(self._pixels, following)
                yield micro_batch.exclude("multi_modal_inputs")

    def forward_backward_batch(self, data: Any, loss_function: Any, forward_only: bool = False) -> Any:
        _fold_positions(data)
        tokens = self._across_ranks(data["loss_mask"].sum(), torch.distributed.ReduceOp.SUM)
        if not forward_only:
            loss_function = _with_old_log_probs(loss_function)
            data = self._with_advantage(data) if _option(data, SKIP) else data
        sizes = {"sp_size": self.ulysses_sequence_parallel_size, "dp_size": self.get_data_parallel_size()}
        tensordict_utils.assign_non_tensor(data, batch_num_tokens=max(tokens, 1), **sizes)
        micro_batches, order = prepare_micro_batches(data, self.get_data_parallel_group())
        outputs = []
        for number, micro_batch in enumerate(self._prepared(micro_batches), 1):
            last = number == len(micro_batches)
            with torch.no_grad() if forward_only else self._gradient_sync_context(is_last_micro_batch=last):
                loss, output = self.forward_step(micro_batch, loss_function, forward_only)
                if not forward_only:
                    (self.scaler.scale(loss) if self.scaler else loss).backward()
                    del output["model_output"]
            outputs.append(output)
        return postprocess_batch_func(outputs, order, data)

    def prepare_model_inputs(self, micro_batch: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        inputs, output_arguments = super().prepare_model_inputs(micro_batch)
        ids, (pixels, size) = inputs["input_ids"], self._images
        inputs |= {name: value.to(ids.device) for name, value in pixels.items()}
        inputs |= self._encoder.marks(ids, size) if size else {}
        self._kept = None
        if not self.use_ulysses_sp and not any(_option(micro_batch, key) for key in _NEED_ALL_LOGITS):
            places = torch.arange(ids.numel(), device=ids.device)
            if inputs["attention_mask"] is not None:  # The rows are padded, and not joined.
                places = places[inputs["attention_mask"].flatten().bool()]
            output_arguments["predicting"] = predicting = _predicting(micro_batch)
            self._kept = places[: len(predicting)][predicting]
        return inputs, output_arguments

    def prepare_model_outputs(self, output: Any, output_args: dict[str, Any], micro_batch: Any, **more: Any) -> Any:
        if self._kept is None:
            return super().prepare_model_outputs(output, output_args, micro_batch, **more)
        ids, predicting = micro_batch["input_ids"], output_args["predicting"]
        if output.logits.shape[:2] != (1, len(self._kept)):
            raise AnTrapError(
                "this model makes its logits without its output embeddings, so the recipe cannot train it"
            )
        every = (output.logits[0].float() / micro_batch["temperature"]).log_softmax(-1)
        values = {"log_probs": every.gather(1, ids.values().roll(-1)[predicting, None])[:, 0]}
        if _option(micro_batch, "calculate_entropy"):
            values["entropy"] = -(every.exp() * every).sum(-1)
        whole = {name: v.new_zeros(len(predicting)).masked_scatter(predicting, v) for name, v in values.items()}
        return {name: torch.nested.nested_tensor_from_jagged(value, ids.offsets()) for name, value in whole.items()}


# VERL_ENGINE_VENDOR chooses it.
EngineRegistry.register("language_model", ["fsdp", "fsdp2"], ["cuda", "npu", "cpu"], vendor="antrap")(Engine)
