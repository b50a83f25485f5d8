"""What a run will cost, for `--dry-run`."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from antrap_gym.actions import Action
from antrap_gym.agents import Episode
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.messages import Message
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.condition import Condition
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.trap import scale_budget
from antrap_training.instances import PoolInstance
from antrap_training.verl.experiment import VerlExperiment
from antrap_training.verl.tokens import Encoder

_CHARACTERS_A_TOKEN = 4
_THOUGHT = "The screen shows what I expected, so I go on to the next control that the task needs."


def _tokens(messages: Sequence[Message], prompting: Prompting, encoder: Encoder | None) -> float:
    if encoder:
        return len(encoder.encode(messages).ids)
    pixels = sum(math.prod(picture.size) for message in messages for picture in message.pictures)
    return sum(len(m.text) for m in messages) / _CHARACTERS_A_TOKEN + pixels / max(prompting.sizing.factor, 28) ** 2


def _tokens_a_row(experiment: VerlExperiment, encoder: Encoder | None, turns: int, limit: int) -> int:
    """The mean tokens of a row, over `turns` turns on the home screen with a sentence of thought in each reply."""
    prompting, lengths = experiment.prompting, list[float]()
    episode = Episode(AndroidEnv(goal="Open Settings.", pixels=prompting.needs_pixels), seed=0, frames=1)
    conversation = Conversation(prompting)
    while len(lengths) < turns and not episode.done:
        geometry = conversation.geometry(episode.context)
        text = conversation.dialect.format(Action("navigate_home"), geometry, _THOUGHT) or _THOUGHT
        row = [*(conversation.request(episode.context) or []), Message("assistant", (text,))]
        lengths.append(min(_tokens(row, prompting, encoder), limit))
        episode.advance(conversation.read(text, episode.context))
    return round(fmean(lengths))


def _most_turns(experiment: VerlExperiment, pool: Sequence[PoolInstance], conditions: Sequence[Condition]) -> float:
    """The mean turns of episodes that use up their budgets."""

    @cache
    def factor(number: int) -> float:
        env = conditions[number].make_env(pixels=False, trap_seed=0, protocol=experiment.protocol)
        return float(max([1.0, *(plan.schedule.budget_factor for plan in env.get_wrapper_attr("plans"))]))

    budgets = (scale_budget(find_task(m.task).budget, factor(n)) for m in pool for n in range(len(conditions)))
    return fmean(min(budget, experiment.max_turns) for budget in budgets)


def describe(
    experiment: VerlExperiment,
    pool: Sequence[PoolInstance],
    validation: Sequence[PoolInstance],
    encoder: Encoder | None,
    limit: int,
) -> str:
    """The cost table, as YAML comments. Without an `encoder`, tokens are estimated from characters and pixels."""
    grpo, every, conditions = experiment.grpo, experiment.validation.every, experiment.validation_conditions
    turns, batch = _most_turns(experiment, pool, experiment.conditions.conditions), grpo.groups * grpo.group_size
    batch *= 1 + grpo.refill
    iterations = math.ceil(grpo.steps / (batch * turns)) if grpo.steps else grpo.iterations or 0
    stages: dict[str, tuple[int, float]] = {}
    if imitation := experiment.first_imitates:
        stages["imitation"] = 0 if imitation.demos else len(pool), imitation.steps * imitation.batch_size
    if iterations:
        stages[f"GRPO, {iterations} iterations"] = iterations * batch, iterations * batch * turns
    if iterations and every and validation:
        times = 1 + math.ceil(iterations / every)
        episodes = times * len(validation) * len(conditions)
        stages[f"validation, {times} times"] = episodes, episodes * _most_turns(experiment, validation, conditions)
    stages["in all"] = sum(episodes for episodes, _ in stages.values()), sum(rows for _, rows in stages.values())
    each = _tokens_a_row(experiment, encoder, round(turns), limit)
    refills = " and every iteration its refills" if grpo.refill else ""
    lines = [f"Cost, if every episode uses up its budget{refills}, at about {each:,} tokens a row:"]
    lines.append(f"{'':26}{'episodes':>12}{'rows':>14}{'tokens':>18}")
    lines += [f"{name:26}{n:>12,}{round(rows):>14,}{round(rows) * each:>18,}" for name, (n, rows) in stages.items()]
    return "".join(f"# {line}\n" for line in lines)
