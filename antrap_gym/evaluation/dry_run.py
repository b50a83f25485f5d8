"""What an evaluation would do, shown without touching a device, a server or a folder."""

from antrap_gym.agents import Episode
from antrap_gym.agents.messages import Part
from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import find_task
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.protocols import RULES
from antrap_gym.evaluation.runner import Evaluation


def _shown(part: Part) -> str:
    return part if isinstance(part, str) else f"<{part.media_type}, {part.size[0]} x {part.size[1]}>"


def describe_run(evaluation: Evaluation) -> str:
    grid, options, config = evaluation.grid, evaluation.options, evaluation.header["config"]
    shard = f" in shard {options.shard[0]}/{options.shard[1]} of {grid.total}" if options.shard else ""
    lines = [
        f"{len(grid.numbers)} episodes{shard}: {len(config['tasks'])} tasks x {options.instances} instances"
        f" x {len(evaluation.conditions)} conditions x {options.attempts} attempts, protocol {options.protocol}."
    ]
    if unworded := config.get("unworded"):
        lines.append(f"That is without the other wordings of {len(unworded)} tasks, which have none.")
    if (plays := RULES[options.protocol].plays) > 1:
        lines.append(f"An attempt in which no trap fires is played again, up to {plays} plays in all.")
    if not (first_requests := evaluation.agent.first_requests) or not grid.numbers:
        return "\n".join(lines)
    attempt, pixels = grid.attempt(grid.numbers[0]), evaluation.agent.pixels
    if options.device == PHONE:
        condition = evaluation.conditions[attempt.condition]
        env = condition.make_env(pixels=pixels, trap_seed=options.trap_seed, protocol=options.protocol)
        episode = Episode(env, task=attempt.task, seed=attempt.seed, attempt=attempt.attempt)
    else:
        lines.append("The built-in phone's screen and apps stand in for the device's.")
        goal = find_task(attempt.task).instance(attempt.seed).goal
        episode = Episode(AndroidEnv(goal=goal, pixels=pixels), seed=attempt.seed)
    for title, service, messages in first_requests(episode.context):
        sampling = service.model_dump(include={"temperature", "top_p", "max_tokens"}, exclude_none=True)
        which = f"\n{title}" if title else f"The first request, for {attempt.task} under {attempt.condition},"
        where = f"{service.model} at {', '.join(service.base_url)}"
        lines.append(f"{which} goes to {where} with {sampling | service.extra_body}:")
        for message in messages:
            lines += ["", f"[{message.role}]", *map(_shown, message.parts)]
    return "\n".join(lines)
