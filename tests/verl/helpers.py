import json
from functools import cache
from pathlib import Path

import torch
from verl.workers.rollout.replica import TokenOutput

from antrap_gym import DeviceError
from antrap_training import load_experiment
from antrap_training.folders import read_lines
from antrap_training.verl.cpu.tiny import make_processor

ROOT = Path(__file__).parents[2]
CONFIGS = ROOT / "configs" / "verl"
SMOKE = CONFIGS / "cpu_smoke.yaml"
SMOKE_OVERRIDES = [
    # The tiny model often gets through these traps, so that its groups have a signal after them.
    "trap={name: mixed, traps: [{mixed: {traps: [grounding_error, visual_obscuration], window: 0.2}}]}",
    "grpo.branch=true",
    "grpo.adaptive.memory=2",
]


@cache
def processor(architecture="qwen2_5_vl"):
    return make_processor(architecture, ["Thought: Use click.\nAction: click(start_box='(1,2)')"])


def experiment_in(folder):
    config = json.loads((folder / "run.json").read_text())["config"]
    return load_experiment(None, [f"{key}={json.dumps(value)}" for key, value in config.items()])


def lines(path, phase="grpo"):
    return [line for line in read_lines(path) if line["phase"] == phase]


def shard(folder, step, kind="model"):
    """The first rank's part of a checkpoint, and its path."""
    (path,) = (folder / f"checkpoints/global_step_{step}/actor").glob(f"{kind}_world_size_*_rank_0.pt")
    return torch.load(path, weights_only=False), path


def spoken(text, tokenizer=None):
    tokenizer = tokenizer or processor().tokenizer
    ids = [*tokenizer.encode(text), tokenizer.eos_token_id]
    return TokenOutput(token_ids=ids, log_probs=[-1.0] * len(ids), stop_reason="completed")


class Script:
    """In the place of verl's client of the sampler. The name of a group may say how its rollouts go."""

    def __init__(self, tokenizer, replies):
        self._replies, self._turns = [spoken(reply, tokenizer) for reply in replies], {}
        self._done = spoken("Action: finished(content='')", tokenizer)

    async def generate(self, request_id, **_):
        turn = self._turns[request_id] = self._turns.get(request_id, -1) + 1
        group, number = request_id.split("_")
        if turn == 1 and group.startswith("lose") and int(number) < int(group[4]):
            raise DeviceError("the cable came out")
        if group.startswith("vary") and turn > int(number):
            return self._done
        if group == "bug":
            raise ZeroDivisionError("a bug")
        return self._replies[turn % len(self._replies)]
