"""Record demonstrations into a folder, with a row for each target in the form that verl's SFT trainer reads."""

import json
import logging
import shutil
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

from antrap_gym.agents import saved_prompting
from antrap_gym.agents.conversation import Prompting
from antrap_gym.catalog.suites import find_task
from antrap_gym.errors import ConfigError, install_command, short_repr
from antrap_gym.options import flatten, read_versioned
from antrap_gym.progress_bars import track
from antrap_gym.runs import digests, files
from antrap_gym.runs.identity import Identity, admit, identities, with_identities
from antrap_gym.runs.records import JsonObject
from antrap_training import folders
from antrap_training.demos.config import DemoConfig
from antrap_training.demos.folder import FORMAT, HEADER, MESSAGES, ROWS, SPECS, TURNS
from antrap_training.demos.from_run import RunDemos
from antrap_training.demos.recording import PLACEHOLDERS, Demonstration, record
from antrap_training.demos.specs import DemoSpec
from antrap_training.instances import PoolInstance

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError as error:
    raise ConfigError(f"antrap demos needs pyarrow; run: {install_command('demos')}") from error

_log = logging.getLogger(__name__)

DemoSource = DemoConfig | RunDemos

_BEGUN, _PARTS = "unfinished.json", "parts"
"""Temporary files: the header of what is being recorded, and a file of rows for each episode."""


def _column(prompting: Prompting) -> str:
    """The column for the messages. verl's own dataset puts a loss on every reply, and must fail if that is wrong."""
    return TURNS if prompting.may_hold_replies else MESSAGES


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


def _place(spec: DemoSpec) -> JsonObject:
    return {"task": spec.instance.task, "seed": spec.instance.seed, "condition": spec.condition.name}


def _rows(shown: Demonstration, column: str) -> Iterator[JsonObject]:
    for number, step in enumerate(shown.steps):
        if step.role == "target":
            messages = [
                {"role": m.role, "content": "".join(p if isinstance(p, str) else PLACEHOLDERS[0] for p in m.parts)}
                for m in step.request
            ]
            yield {
                column: [*messages, {"role": "assistant", "content": step.target}],
                "images": [{"bytes": picture.data} for message in step.request for picture in message.pictures],
                **_place(shown.spec),
                "step": number,
            }


def _line(shown: Demonstration) -> JsonObject:
    spec = shown.spec
    played: JsonObject = {"attempt": spec.attempt, "draw": spec.draw, "corrected": spec.is_corrected}
    played["played"] = [step.action.to_dict() for step in spec.played]
    return {
        **_place(shown.spec),
        **(played if spec.played or spec.is_corrected else {}),
        "fingerprint": shown.spec.instance.fingerprint,
        "trap_seed": shown.spec.trap_seed,
        "dropped": shown.fault,
        "traps": shown.result.traps if shown.result else [],
        "steps": [{"role": step.role, "reply": step.reply.text} for step in shown.steps],
    }


def _counts(lines: Sequence[JsonObject]) -> JsonObject:
    kept = [line for line in lines if not line["dropped"]]
    roles = Counter(step["role"] for line in kept for step in line["steps"])
    return {
        "kept": len(kept),
        "trapped": sum(bool(line["traps"]) for line in kept),
        **({"corrected": count} if (count := sum(line.get("corrected", False) for line in kept)) else {}),
        "targets": roles.pop("target", 0),
        "history_only": dict(sorted(roles.items())),
        "dropped": dict(sorted(Counter(line["dropped"] for line in lines if line["dropped"]).items())),
    }


def _recorded(specs: Sequence[DemoSpec], config: DemoSource) -> Iterator[Demonstration]:
    """The demonstrations in order, recorded a few ahead. Threads suffice: most time is in Pillow, without the GIL."""
    with ThreadPoolExecutor(config.workers) as threads:
        pending = deque[Future[Demonstration]]()
        for spec in specs:
            pending.append(threads.submit(record, spec, config.prompting))
            if len(pending) >= 2 * config.workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _part(folder: Path, number: int) -> Path:
    return folder / _PARTS / f"{number}.parquet"


def _record(config: DemoSource, specs: Sequence[DemoSpec], folder: Path) -> list[JsonObject]:
    """Record the remaining episodes. One is done once it has its line, which is written after its rows."""
    column, lines = _column(config.prompting), folders.read_lines(folder / SPECS)
    folders.write_lines(folder / SPECS, lines)  # Without a torn line.
    if lines:
        _log.warning("Resuming %s: %d of %d episodes are done", folder, len(lines), len(specs))
    (folder / _PARTS).mkdir(exist_ok=True)
    for shown in track(_recorded(specs[len(lines) :], config), "Recording demonstrations", len(specs) - len(lines)):
        if not shown.fault and (rows := list(_rows(shown, column))):
            table, buffer = pa.Table.from_pylist(rows, _schema(column)), pa.BufferOutputStream()
            pq.write_table(table, buffer, dictionary_pagesize_limit=2**30)
            files.replace_file(_part(folder, len(lines)), [buffer.getvalue()])
        lines.append(_line(shown))
        files.append(folder / SPECS, lines[-1])
    return lines


def _finish(
    config: DemoSource, specs: Sequence[DemoSpec], lines: Sequence[JsonObject], folder: Path, begun: JsonObject
) -> JsonObject:
    column = _column(config.prompting)
    # An episode is a row group, whose dictionary stores a screenshot once, however many of its rows show it.
    with pq.ParquetWriter(folder / ROWS, _schema(column), dictionary_pagesize_limit=2**30) as writer:
        for number, line in enumerate(lines):
            if _counts([line])["targets"]:
                writer.write_table(pq.ParquetFile(_part(folder, number)).read().cast(writer.schema))
    kept = (spec.instance for spec, line in zip(specs, lines, strict=True) if not line["dropped"])
    saved_prompting.write_prompting(folder, config.prompting, kept)
    header = begun | {
        "column": column,
        "counts": {c.name: _counts([n for n in lines if n["condition"] == c.name]) for c in config.conditions},
        "sha256": {name: _digest(folder / name) for name in (SPECS, ROWS)},
        "versions": files.versions() | {"pyarrow": pa.__version__},
    }
    files.write_json(folder / HEADER, header)  # Last, so that the folder is whole.
    return header


def _header(config: DemoSource) -> JsonObject:
    versions = {task: find_task(task).version for task in config.demonstrated_tasks}
    return {"format": FORMAT, "config": json.loads(json.dumps(config.to_json())), "task_versions": versions}


def _check_same(stored: JsonObject, header: JsonObject, folder: Path) -> None:
    old, new = (flatten({key: one[key] for key in header if key in stored}) for one in (stored, header))
    for key in folders.changed_keys(old, new, ()):
        change = f"{key.removeprefix('config.')} is {short_repr(old.get(key))} and not {short_repr(new.get(key))}"
        raise ConfigError(f"{folder} holds other demonstrations, where {change}; choose another folder with --out")


def is_cut_off(config: DemoSource, folder: Path) -> bool:
    """Whether the folder has an unfinished recording of this configuration that no process is using."""
    with suppress(ConfigError, OSError):
        _check_same(read_versioned(folder / _BEGUN, FORMAT), _header(config), folder)
        return not files.is_held(folder)
    return False


def _begin(header: JsonObject, folder: Path, accept: bool) -> JsonObject:
    """The folder's header, with the present identity in it unless all is recorded already."""
    known = []
    if file := next((folder / name for name in (HEADER, _BEGUN) if (folder / name).exists()), None):
        _check_same(stored := read_versioned(file, FORMAT), header, folder)
        known = identities(stored)
    known, _ = admit(known, Identity.now(header), folder, accept=accept)
    if file == folder / HEADER:
        return stored
    files.write_json(folder / _BEGUN, header := with_identities(header, known))
    return header


def _clear(folder: Path, *names: str) -> None:
    shutil.rmtree(folder / _PARTS, ignore_errors=True)
    for name in (*names, _BEGUN):
        (folder / name).unlink(missing_ok=True)


def write_demos(
    config: DemoSource, folder: Path, pool: Sequence[PoolInstance] = (), *, accept: bool = False
) -> JsonObject:
    """Fill a new or empty folder, or resume one that has this configuration, and return its header.

    `pool` replaces the configured one. With `accept`, other code or versions may have begun the folder.
    """
    with files.hold(folder, f"another process is writing to {folder}", (HEADER, _BEGUN)):
        specs = config.specs(pool)
        instances = digests.of_text(str([tuple(spec.instance) for spec in specs]))
        header = _begin(_header(config) | {"pool": instances}, folder, accept)
        if not (folder / HEADER).exists():
            lines = _record(config, specs, folder)
            if not (total := _counts(lines))["targets"]:
                _clear(folder, SPECS)
                left_out = json.dumps(total["dropped"] or total["history_only"])
                raise ConfigError(f"no demonstration could be kept; dropped: {left_out}")
            header = _finish(config, specs, lines, folder, header)
        _clear(folder)
        return header
