"""The list of a suite's tasks, for the terminal and as a reference page."""

from collections import defaultdict
from collections.abc import Sequence

from antrap_gym.catalog.suites import category_of, paper_names
from antrap_gym.report.formats import ReportTable, markdown
from antrap_gym.sim.tasks.task import BuiltinTask, Task

_LEGEND = (
    "T is the step budget. Marks: AW, a counterpart of AndroidWorld's task of this name; satisfied, its goal holds from"
    " the start; pixels, elements alone do not show all that it needs."
)
_JUDGED = " A task marked judged may leave part of its verdict to a model."
_ACROSS = "Across apps"


def _marks(task: Task) -> str:
    marks = {
        "AW": task.name in paper_names("android_world"),
        "satisfied": task.satisfied,
        "pixels": isinstance(task, BuiltinTask) and task.needs_pixels,
        "judged": task.judged,
    }
    return ", ".join(mark for mark, applies in marks.items() if applies)


def rows(tasks: Sequence[Task], seed: int) -> list[list[str]]:
    categories = [category_of(task.name) for task in tasks]
    table = [["Task", "Kind", "Apps", "Difficulty", "Devices", "Marks", "T", f"Goal at seed {seed}"]]
    for task in tasks:
        about = task.name, task.kind, ", ".join(task.apps), task.difficulty, ", ".join(task.devices), _marks(task)
        table.append([*about, str(task.budget), " ".join(task.instance(seed).goal.split())])
    if not any(categories):
        return table
    return [[row[0], category, *row[1:]] for row, category in zip(table, ["Category", *categories], strict=True)]


def page(tasks: Sequence[Task], seed: int) -> str:
    """A table for each category; or where there are none, for each app and for the tasks that cross apps."""
    groups: dict[tuple[bool, str], list[Task]] = defaultdict(list)
    for task in tasks:
        alone = len(task.apps) == 1 and task.apps[0] != "any"
        title = category_of(task.name) or (task.apps[0] if alone else _ACROSS)
        groups[title == _ACROSS, title].append(task)
    suite = tasks[0].name.rpartition("/")[0]
    command = f"antrap tasks --suite {suite} --format md" if suite else "antrap tasks --format md"
    legend = _LEGEND + (_JUDGED if any(task.judged for task in tasks) else "")
    parts = ["# Task reference", f"`{command}` writes this page of {len(tasks)} tasks. {legend}"]
    for (across, title), members in sorted(groups.items()):
        cells = rows(members, seed)
        if not across:  # The title says it.
            column = cells[0].index("Category" if "Category" in cells[0] else "Apps")
            cells = [row[:column] + row[column + 1 :] for row in cells]
        parts.append(markdown(ReportTable(title, cells), left=len(cells[0])))
    return "\n\n".join(parts)
