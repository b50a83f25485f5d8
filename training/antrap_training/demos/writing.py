"""Recording a course into a folder, with a row for each target in the form that verl's SFT trainer reads."""

import json
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import file_digest
from pathlib import Path

from antrap_gym.agents import card
from antrap_gym.agents.conversation import Prompting
from antrap_gym.agents.dialects import find_dialect
from antrap_gym.catalog.suites import find_task
from antrap_gym.errors import ConfigError, install_command
from antrap_gym.evaluation import runs
from antrap_gym.evaluation.runs import Record
from antrap_gym.progress import track
from antrap_training.demos.course import Course
from antrap_training.demos.folder import FORMAT, HEADER, LESSONS, MESSAGES, ROWS, TURNS
from antrap_training.demos.lessons import Lesson
from antrap_training.demos.recording import PLACEHOLDERS, Demonstration, record
from antrap_training.pool import Member

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError as error:
    raise ConfigError(f"antrap demos needs pyarrow; run: {install_command('demos')}") from error


def _column(prompting: Prompting) -> str:
    """verl's own dataset class puts a loss on every reply in a row. It must fail where that would be wrong."""
    dialect = find_dialect(prompting.dialect)
    return MESSAGES if dialect.summary and (prompting.images or 0) <= 1 + dialect.marks else TURNS


def _schema(column: str) -> pa.Schema:
    return pa.schema(
        {
            column: pa.list_(pa.struct({"role": pa.string(), "content": pa.string()})),
            "images": pa.list_(pa.struct({"bytes": pa.large_binary()})),
            "task": pa.string(),
            "seed": pa.int64(),
            "condition": pa.string(),
            "step": pa.int32(),
        }
    )


def _place(lesson: Lesson) -> Record:
    return {"task": lesson.member.task, "seed": lesson.member.seed, "condition": lesson.condition.name}


def _rows(shown: Demonstration, column: str) -> Iterator[Record]:
    for number, step in enumerate(shown.steps):
        if step.role == "target":
            messages = [
                {"role": m.role, "content": "".join(p if isinstance(p, str) else PLACEHOLDERS[0] for p in m.parts)}
                for m in step.request
            ]
            yield {
                column: [*messages, {"role": "assistant", "content": step.reply.text}],
                "images": [{"bytes": picture.data} for message in step.request for picture in message.pictures],
                **_place(shown.lesson),
                "step": number,
            }


def _line(shown: Demonstration) -> Record:
    return {
        **_place(shown.lesson),
        "fingerprint": shown.lesson.member.fingerprint,
        "trap_seed": shown.lesson.trap_seed,
        "dropped": shown.fault,
        "traps": shown.result.traps if shown.result else [],
        "steps": [{"role": step.role, "reply": step.reply.text} for step in shown.steps],
    }


def _counts(lines: Sequence[Record]) -> Record:
    kept = [line for line in lines if not line["dropped"]]
    roles = Counter(step["role"] for line in kept for step in line["steps"])
    return {
        "kept": len(kept),
        "trapped": sum(bool(line["traps"]) for line in kept),
        "targets": roles.pop("target", 0),
        "history_only": dict(sorted(roles.items())),
        "dropped": dict(sorted(Counter(line["dropped"] for line in lines if line["dropped"]).items())),
    }


def _recorded(lessons: Sequence[Lesson], course: Course) -> Iterator[Demonstration]:
    """In order, and only a few ahead. Threads are enough: the time goes into Pillow, which lets go of the GIL."""
    with ThreadPoolExecutor(course.workers) as threads:
        pending = deque[Future[Demonstration]]()
        for lesson in lessons:
            pending.append(threads.submit(record, lesson, course.prompting))
            if len(pending) >= 2 * course.workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _write(course: Course, lessons: Sequence[Lesson], folder: Path) -> Record:
    column, lines = _column(course.prompting), []
    # An episode is a row group, whose dictionary stores a screenshot once, however many of its rows show it.
    with pq.ParquetWriter(folder / ROWS, _schema(column), dictionary_pagesize_limit=2**30) as writer:
        for shown in track(_recorded(lessons, course), "Recording the solver", len(lessons)):
            lines.append(_line(shown))
            runs.append(folder / LESSONS, lines[-1])
            if not shown.fault and (rows := list(_rows(shown, column))):
                writer.write_table(pa.Table.from_pylist(rows, writer.schema))
    if not (total := _counts(lines))["targets"]:
        raise ConfigError(f"no demonstration could be kept; dropped: {json.dumps(total['dropped'])}")
    card.write_card(folder, course.prompting)
    header = {
        "format": FORMAT,
        "config": course.to_json(),
        "column": column,
        "counts": {c.name: _counts([n for n in lines if n["condition"] == c.name]) for c in course.conditions},
        "task_versions": {task: find_task(task).version for task in course.experiment.trained_tasks},
        "sha256": {name: _digest(folder / name) for name in (LESSONS, ROWS)},
        "versions": runs.versions() | {"pyarrow": pa.__version__},
    }
    runs.replace_file(folder / HEADER, [json.dumps(header, indent=2).encode()])  # Last, so that the folder is whole.
    return header


def write_demos(course: Course, folder: Path, pool: Sequence[Member] = ()) -> Record:
    """Fill a new or empty folder, and return its header. If that fails, the folder is left empty.

    `pool` takes the place of the course's own.
    """
    runs.claim_folder(folder)
    lessons = course.lessons(pool)
    with runs.hold(folder, f"another process is writing to {folder}"):
        try:
            return _write(course, lessons, folder)
        except BaseException:
            for name in (ROWS, LESSONS, card.NAME):
                (folder / name).unlink(missing_ok=True)
            raise
