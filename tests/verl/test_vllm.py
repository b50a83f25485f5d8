"""The pinned vLLM's own code, as far as it runs with no GPU: all but the model's forward pass."""

# ruff: noqa: E402

import asyncio
import json
import pickle
from types import SimpleNamespace

import pytest
import torch
import vllm.platforms
from vllm.platforms.cpu import CpuPlatform

vllm.platforms.current_platform = CpuPlatform()

from transformers import AutoModelForImageTextToText
from verl.utils.config import omega_conf_to_dataclass
from verl.utils.tokenizer import hf_processor
from verl.workers.rollout.llm_server import LLMServerClient
from verl.workers.rollout.vllm_rollout.vllm_async_server import vLLMHttpServer
from vllm.config import ModelConfig, VllmConfig, set_current_vllm_config
from vllm.distributed import cleanup_dist_env_and_memory, init_distributed_environment, initialize_model_parallel
from vllm.logprobs import Logprob
from vllm.model_executor.model_loader import get_model
from vllm.outputs import CompletionOutput, RequestOutput
from vllm.renderers import ChatParams, renderer_from_config

from antrap_gym import Action
from antrap_gym.agents.conversation import Conversation
from antrap_gym.cli import main
from antrap_training.verl.config import build, encoder_settings
from antrap_training.verl.rollouts.loop import EpisodeLoop, WorkerState
from antrap_training.verl.rollouts.runner import RolloutRequest, RolloutRunner
from antrap_training.verl.tokens import Encoder, pack, unpack
from tests.model_server import ModelServer
from tests.verl.helpers import experiment_in, spoken


@pytest.fixture(scope="module")
def served(run):
    model = ModelConfig(str(run / "final"), max_model_len=4096, enforce_eager=True, mm_processor_cache_gb=0)
    settings = VllmConfig(model_config=model)
    experiment, processor = experiment_in(run), hf_processor(run / "base")
    experiment = experiment.model_copy(update={"device": "phone"})
    config = build(experiment, run)
    encoder = Encoder.load(encoder_settings(config))
    return SimpleNamespace(renderer=renderer_from_config(settings), **locals())


def test_vllm_loads_every_weight_of_the_export(served, tmp_path):
    with set_current_vllm_config(served.settings):
        init_distributed_environment(1, 0, f"file://{tmp_path}/ranks", 0, "gloo")
        try:
            initialize_model_parallel(1, 1)
            model = get_model(vllm_config=served.settings)  # It raises if a weight is missing or left over.
        finally:
            cleanup_dist_env_and_memory()
    theirs = AutoModelForImageTextToText.from_pretrained(served.run / "final").model.language_model
    assert torch.equal(model.language_model.model.layers[1].mlp.down_proj.weight, theirs.layers[1].mlp.down_proj.weight)


def said(served, *actions):
    dialect = Conversation(served.experiment.prompting).dialect
    return [dialect.write(action, dialect.geometry((1080, 2400), (1080, 2400))) for action in actions]


def test_what_antrap_eval_sends_an_export_is_read_by_vllm_as_the_rows_of_training(served, tmp_path):
    trap, written = served.experiment.condition.name, json.dumps(served.experiment.model_dump(mode="json")["trap"])
    opening = (Action("open_app", app_name=app) for app in ("Markor", "Contacts", "Settings", "Markor"))
    replies = said(served, *opening, Action("status", goal_status="complete"))
    with ModelServer(*replies) as server:
        episode = ["--tasks", "SystemWifiTurnOn", "--traps", written, "--attempts", "1"]
        model = ["--agent", str(served.run / "final"), "--base-url", server.url]
        assert main(["eval", *model, *episode, "--out", str(tmp_path)]) == 0
    options = ChatParams(chat_template_kwargs={"add_generation_prompt": True})
    _, requests = served.renderer.render_chat([request.body["messages"] for request in server.requests], options)

    job, texts = RolloutRequest("validation", 0, "group", 0, "SystemWifiTurnOn", 30, trap), iter(replies)
    runner = RolloutRunner(served.experiment, served.encoder, max_turns=50, max_reply=512)
    report, rows = runner.play(job, lambda _: spoken(next(texts), served.processor.tokenizer))
    assert report.result.traps and len(rows) == 5
    assert [row.prompt.ids for row in rows] == [request["prompt_token_ids"] for request in requests]
    assert [[picture.data for picture in row.prompt.pictures] for row in rows] == [r.images for r in server.requests]


class Engine:
    """It prepares a prompt as vLLM's engine does, and always replies that it goes home."""

    def __init__(self, served):
        self._renderer, self.requests = served.renderer, []
        self.reply = spoken(*said(served, Action("navigate_home")), served.processor.tokenizer).token_ids

    async def generate(self, prompt, sampling_params, request_id, lora_request, priority):
        self.requests.append((self._renderer.render_cmpl([prompt])[0], sampling_params))
        log_probs = [{token: Logprob(-0.25)} for token in self.reply]
        output = CompletionOutput(0, "", self.reply, None, log_probs, finish_reason="stop")
        yield RequestOutput(request_id, None, None, None, [output], True)


def client_of(engine, served):
    """verl's client and verl's vLLM server, with pickle in the place of Ray between them."""

    async def admit(_):
        return None

    server = vLLMHttpServer.__new__(vLLMHttpServer)
    vars(server).update(
        config=omega_conf_to_dataclass(served.config.actor_rollout_ref.rollout),
        model_config=SimpleNamespace(processor=served.processor, lora_rank=0, lora={}),
        engine=engine,
        global_steps=0,
        replica_rank=0,
        _admitting=0,
        _disaggregation_role=None,
        _park_until_admitted=admit,
    )
    remote = SimpleNamespace(remote=lambda **keywords: server.generate(**pickle.loads(pickle.dumps(keywords))))

    class Client(LLMServerClient):
        async def _acquire_server(self, *_, **__):
            return "server", SimpleNamespace(generate=remote)

        def _release_server(self, *_, **__):
            pass

    return Client(served.config)


def test_verls_vllm_server_takes_our_calls_and_sees_what_the_trainer_will(served):
    engine = Engine(served)

    async def play():
        loop = EpisodeLoop(client_of(engine, served))
        # Under strict no trap meets an agent that only goes home, and its group would never branch.
        experiment = served.experiment.model_copy(update={"protocol": "paired"})
        loop.state = WorkerState(RolloutRunner(experiment, served.encoder, max_turns=3, max_reply=512), [])
        instance = {
            "phase": "grpo",
            "task": "SystemWifiTurnOn",
            "seed": 1,
            "condition": served.experiment.condition.name,
        }
        sampling = {"temperature": 1.0, "top_p": 1, "top_k": -1, "repetition_penalty": 1.0, "logprobs": True}
        return await loop.run(sampling, instance=instance, global_steps=1, uid="group", session_id=0)

    rows = asyncio.run(play())
    assert [len(row.multi_modal_data["images"]) for row in rows] == [1, 2, 2]
    for row, (request, sampling) in zip(rows, engine.requests, strict=True):
        assert row.prompt_ids == request["prompt_token_ids"]
        assert (row.response_ids, row.response_logprobs) == (engine.reply, [-0.25] * len(engine.reply))
        assert (sampling.temperature, sampling.max_tokens) == (1, 80)
        ours = served.encoder.pixels([unpack(pack(row.multi_modal_data["images"]))])
        theirs = request["mm_kwargs"].get_data()
        assert torch.equal(ours["image_grid_thw"], theirs["image_grid_thw"])
        assert torch.equal(ours["pixel_values"].to(theirs["pixel_values"].dtype), theirs["pixel_values"])
