"""TRL's GRPO trainer on trapped episodes, for a text-only model. Its context only grows: see docs/other-trainers.md.

python examples/trl_grpo.py HuggingFaceTB/SmolLM2-135M-Instruct --task SystemWifiTurnOn --steps 10
"""

import argparse
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from antrap_gym.adapters import ChatEnv, Split

GROUP_SIZE, MAX_TURNS, MAX_REPLY = 8, 12, 96


def play(chat: ChatEnv, messages: list[dict[str, Any]], trainer: GRPOTrainer) -> dict[str, Any]:
    """One episode as one sequence. `env_mask` is 1 on the model's own tokens."""
    tokenizer, model = trainer.processing_class, trainer.model
    prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)
    ids, mask, reward = [], [], 0.0
    for _ in range(MAX_TURNS):
        given = tokenizer.pad({"input_ids": [prompt + ids]}, return_tensors="pt").to(model.device)
        sampled = model.generate(**given, do_sample=True, top_k=0, top_p=1.0, temperature=1.0, max_new_tokens=MAX_REPLY)
        reply = sampled[0, len(prompt + ids) :].tolist()
        ids, mask = ids + reply, mask + [1] * len(reply)
        text = tokenizer.decode(reply, skip_special_tokens=True)
        messages, reward, terminated, truncated, _ = chat.step(text, cut_off=len(reply) == MAX_REPLY)
        if terminated or truncated:
            break
        turn = tokenizer.apply_chat_template(messages[-1:], add_generation_prompt=True, return_dict=False)
        ids, mask = ids + turn, mask + [0] * len(turn)
    return {"prompt_ids": prompt, "completion_ids": ids, "env_mask": mask, "success": reward}


def train(model: str, task: str, steps: int, out: str, prompt: str | None = None) -> GRPOTrainer:
    def roll_out(seeds: Sequence[str], trainer: GRPOTrainer) -> dict[str, Any]:
        """A "prompt" is a seed, which TRL repeats for its group. The same seed gives the same instance and traps."""
        episodes = []
        trainer.model.eval()
        for seed in seeds:
            env = gym.make("AnTrap/Mixed-v0", task=task, pixels=False, protocol="strict")
            chat = ChatEnv(Split(env), dialect="elements", prompt=prompt)
            episodes.append(play(chat, chat.reset(seed=int(seed))[0], trainer))
        trainer.model.train()
        return {key: [episode[key] for episode in episodes] for key in episodes[0]} | {"logprobs": None}

    def binary(success: list[float], **_: Any) -> list[float]:
        return success

    sizes = {"per_device_train_batch_size": GROUP_SIZE, "num_generations": GROUP_SIZE, "max_steps": steps}
    config = GRPOConfig(out, **sizes, bf16=False, logging_steps=1, report_to="none", save_strategy="no")
    seeds = Dataset.from_dict({"prompt": [str(seed) for seed in range(1000)]})
    trainer = GRPOTrainer(model, binary, config, seeds, rollout_func=roll_out)
    trainer.train()
    return trainer


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--task", default="SystemWifiTurnOn")
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--out", default="runs/trl")
    train(**vars(parser.parse_args())).save_model()
