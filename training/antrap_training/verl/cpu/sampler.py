"""Sampling with transformers, behind the interface of verl's vLLM server. Requests that wait together share a batch."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import ray
import torch
from transformers import AutoConfig
from verl.utils.model import get_hf_auto_model_class
from verl.workers.rollout.base import BaseRollout
from verl.workers.rollout.replica import RolloutReplica, TokenOutput

from antrap_training.verl.config import engine_settings
from antrap_training.verl.tokens import Encoder

_PAUSE = 0.03
"""Seconds without a new request before a batch starts."""
_MOST_ROWS, _MOST_TOKENS = 64, 16_384
_IMAGE_TOKENS = 256
"""The approximate tokens of an image, for choosing the size of a batch."""


class _SamplingRequest(NamedTuple):
    ids: list[int]
    images: list[Any]
    sampling: dict[str, Any]
    output: asyncio.Future[TokenOutput]


class Sampler:
    def __init__(self, path: str, encoder: Mapping[str, Any], max_tokens: int, seed: int) -> None:
        trust = {"trust_remote_code": encoder["trust_remote_code"]}
        kind = get_hf_auto_model_class(AutoConfig.from_pretrained(path, **trust))
        self._model, self._encoder = kind.from_pretrained(path, dtype=torch.float32, **trust), Encoder.load(encoder)
        self._max_tokens, self._seed, self._version = max_tokens, seed, 0
        ends = self._model.generation_config.eos_token_id
        self._ends = {self._encoder.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None}
        self._waiting: list[_SamplingRequest] = []
        self._serving: asyncio.Task[None] | None = None

    async def load(self, weights: dict[str, torch.Tensor], version: int) -> None:
        self._model.load_state_dict(weights)
        self._version = version
        torch.manual_seed(self._seed + version)

    async def generate(
        self, prompt_ids: list[int], sampling_params: dict[str, Any], image_data: list[Any] | None = None, **_: Any
    ) -> TokenOutput:
        request = _SamplingRequest(
            prompt_ids, image_data or [], sampling_params, asyncio.get_running_loop().create_future()
        )
        self._waiting.append(request)
        if not self._serving or self._serving.done():
            self._serving = asyncio.create_task(self._serve())
        return await request.output

    async def _serve(self) -> None:
        while waiting := len(self._waiting):
            await asyncio.sleep(_PAUSE)
            if waiting < len(self._waiting) < _MOST_ROWS:
                continue
            alike = [request for request in self._waiting if request.sampling == self._waiting[0].sampling]
            longest = max(len(request.ids) + _IMAGE_TOKENS * len(request.images) for request in alike)
            batch = alike[: min(_MOST_ROWS, max(1, _MOST_TOKENS // longest))]
            try:
                for request, output in zip(batch, self._sample(batch), strict=True):
                    request.output.set_result(output)
            except Exception as error:
                for request in batch:
                    request.output.set_exception(error)
            self._waiting = [request for request in self._waiting if not request.output.done()]

    def _sample(self, batch: Sequence[_SamplingRequest]) -> list[TokenOutput]:
        """Sample a batch. transformers makes its tokens, pixels and positions, so they check the trainer's."""
        tokenizer, sampling = self._encoder.tokenizer, batch[0].sampling
        texts = tokenizer.batch_decode([request.ids for request in batch], clean_up_tokenization_spaces=False)
        inputs = self._encoder.process(texts, [request.images for request in batch])
        temperature, top_k, top_p = (sampling[name] for name in ("temperature", "top_k", "top_p"))
        drawn = {"temperature": float(temperature), "top_k": max(top_k, 0), "top_p": float(top_p)}
        output = self._model.generate(
            **inputs,
            **(drawn if temperature else {}),
            do_sample=bool(temperature),
            repetition_penalty=sampling["repetition_penalty"],
            max_new_tokens=self._max_tokens,
            eos_token_id=sorted(self._ends),
            pad_token_id=tokenizer.pad_token_id,
            suppress_tokens=self._encoder.media_ids or None,  # As verl has vLLM do.
            output_scores=True,
            return_dict_in_generate=True,
        )
        tokens = output.sequences[:, inputs["input_ids"].shape[1] :]
        chances = [scores.log_softmax(-1).gather(1, tokens[:, [n]]) for n, scores in enumerate(output.scores)]
        outputs = []
        for ids, log_probs in zip(tokens.tolist(), torch.cat(chances, 1).tolist(), strict=True):
            length = next((place for place, token in enumerate(ids, 1) if token in self._ends), len(ids))
            fields = {"token_ids": ids[:length], "log_probs": log_probs[:length] if sampling["logprobs"] else None}
            outputs.append(TokenOutput(**fields, stop_reason="completed", extra_fields={"global_steps": self._version}))
        return outputs


def _name(replica: int) -> str:
    return f"antrap_sampler_{replica}"


class Replica(RolloutReplica):
    async def launch_servers(self) -> None:
        name, seed = _name(self.replica_rank), self.config.seed + self.replica_rank
        actor = ray.remote(Sampler).options(name=name, num_cpus=0)
        server = actor.remote(self.model_config.path, engine_settings()["encoder"], self.config.response_length, seed)
        self.servers, self._server_handle, self._server_address = [server], server, name

    async def sleep(self) -> None:
        """There is no GPU memory to hand to the trainer."""


class WeightSender(BaseRollout):
    """Sends the trainer's weights to the sampler. Each rank has one."""

    async def resume(self, tags: list[str]) -> None:
        """Nothing was released."""

    async def release(self) -> None:
        """There is no GPU memory to hand to the trainer."""

    async def update_weights(self, weights: Iterable[tuple[str, torch.Tensor]], global_steps: int, **_: Any) -> None:
        whole = {name: tensor.detach().clone() for name, tensor in weights}  # Every rank takes part in gathering.
        replica, place = divmod(torch.distributed.get_rank(), self.config.tensor_model_parallel_size)
        if place == 0:
            await ray.get_actor(_name(replica)).load.remote(whole, global_steps)
