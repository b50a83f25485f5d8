"""Which of the tasks that a user asks for can be scored."""

from antrap_gym.catalog.suites import find_task, select_tasks
from antrap_gym.evaluation.config import EvalConfig


def scorable_tasks(config: EvalConfig) -> tuple[list[str], list[str]]:
    """The tasks to run, and those that a pattern matches but that are left out because they need a judge.

    A judged task stays if it is named outright, or if no other would be left; the evaluation then refuses it.
    """
    chosen = select_tasks(config.tasks, config.suite, device=config.device)
    if config.judge() or config.rules_only:
        return chosen, []
    patterns = config.tasks.split(",") if isinstance(config.tasks, str) else config.tasks
    plain = (name for name in patterns if not set(name) & set("*?["))
    names = [name for name in plain if name.strip().casefold().split("/")[-1] != "all"]
    named = select_tasks(names, config.suite, device=config.device) if names else []
    passed_over = [task for task in chosen if task not in named and find_task(task).judged]
    kept = [task for task in chosen if task not in passed_over]
    return (kept, passed_over) if kept else (chosen, [])
