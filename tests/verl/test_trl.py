"""examples/trl_grpo.py. It needs transformers, which only this environment has."""

import runpy

import gymnasium as gym
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from antrap_gym.adapters import ChatEnv
from tests.verl.helpers import ROOT
from tests.verl.models import save_model

TASK, PROMPT = "CameraTakePhoto", "Work the phone."


def transcript(seed):
    """The solver's trapped episode, as a context that only grows."""
    env = gym.make("AnTrap/Mixed-v0", task=TASK, pixels=False, protocol="strict")
    chat = ChatEnv(env, dialect="elements", prompt=PROMPT)
    turns, info = chat.reset(seed=seed)
    while "is_success" not in info:
        turns.append({"role": "assistant", "content": chat.solver_reply()})
        messages, *_, info = chat.step(turns[-1]["content"])
        turns.append(messages[-1])
    return turns[:-1]


def test_trls_trainer_takes_a_step_on_real_rewards(tmp_path, monkeypatch):
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
    shown = [transcript(seed) for seed in range(40)]
    save_model("llama", tmp_path, [turn["content"] for turns in shown for turn in turns] * 3)
    tokenizer, model = AutoTokenizer.from_pretrained(tmp_path), AutoModelForCausalLM.from_pretrained(tmp_path)
    optimizer = torch.optim.AdamW(model.parameters(), 4e-3)
    for turns in shown * 8:  # Enough to succeed some of the time.
        ids, labels = [], []
        for number, turn in enumerate(turns[1:], 1):
            if turn["role"] == "user":
                new = tokenizer.apply_chat_template(
                    turns[number - (number == 1) : number + 1], add_generation_prompt=True, return_dict=False
                )
            else:
                new = [*tokenizer.encode(turn["content"], add_special_tokens=False), tokenizer.eos_token_id]
            ids, labels = ids + new, labels + (new if turn["role"] == "assistant" else [-100] * len(new))
        model(torch.tensor([ids]), labels=torch.tensor([labels])).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(tmp_path)
    trainer = runpy.run_path(str(ROOT / "examples/trl_grpo.py"))["train"](
        str(tmp_path), TASK, 4, str(tmp_path / "out"), PROMPT
    )
    steps = [line for line in trainer.state.log_history if "reward" in line]
    assert len(steps) == 4 and any(0 < line["reward"] < 1 and line["grad_norm"] > 0 for line in steps)
    assert all((line["grad_norm"] > 0) == (0 < line["reward"] < 1) for line in steps)
