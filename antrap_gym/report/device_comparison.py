"""One agent's run on the built-in phone against its run through adb, task by task."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import StatisticsError, correlation, fmean

from antrap_gym.catalog.devices import PHONE
from antrap_gym.conditions.condition import CLEAN
from antrap_gym.env.protocols import RETRY_BIAS, is_retried
from antrap_gym.errors import ConfigError
from antrap_gym.report import formats
from antrap_gym.report.comparability import check_shards, identity_notes
from antrap_gym.report.formats import ReportTable
from antrap_gym.report.tables import interval, percent
from antrap_gym.runs.identity import device_kind, differences
from antrap_gym.runs.reader import Run
from antrap_gym.runs.records import JsonObject
from antrap_gym.runs.statistics import Attempts, Scores, difference, estimate

FORMAT = 1
SIDES = ("phone", "adb")


def _pair(runs: Sequence[Run], allow_different: bool) -> tuple[Run, Run]:
    if sorted(map(device_kind, (run.header for run in runs))) != sorted(SIDES):
        found = ", ".join(f"{run.folders[0]} on {device_kind(run.header)}" for run in runs)
        raise ConfigError(f"--across devices takes one run on the built-in phone and one through adb, not {found}")
    phone, adb = sorted(runs, key=lambda run: run.header["device"] != PHONE)
    # The tasks, seeds and conditions may differ, since only what both played is paired. All else must be alike.
    free = ("tasks", "conditions", "seed", "instances", "attempts", "shard", "elements")
    agent = {**adb.config["agent"], "name": phone.config["agent"]["name"]}
    config = {**adb.config, **{key: value for key, value in phone.config.items() if key in free}, "agent": agent}
    config["unworded"] = phone.config.get("unworded")
    if ("judge" in config) != ("judge" in phone.config):  # Then no task that both played is judged.
        config["judge"] = phone.config.get("judge")
    aligned = {**adb.header, "suite": phone.header["suite"], "device": PHONE, "config": config}
    for run in () if allow_different else runs:
        check_shards(run)
    # The two are mostly played on different machines, whose packages have other versions.
    ours, theirs = (run.identities()[0][-1].model_copy(update={"versions": {}}) for run in (phone, adb))
    unlike = differences(phone.header, aligned) or _renamed(phone, adb) or ours.differences(theirs)
    if unlike and not allow_different:
        fault = f"from {phone.folders[0]} to {adb.folders[0]}, {unlike}"
        raise ConfigError(f"{fault}; to compare them all the same, add --allow-different")
    return phone, adb


def _renamed(phone: Run, adb: Run) -> str:
    """A note if two agents differ in name and have no other settings, as the baselines do."""
    one, other = (run.config["agent"] for run in (phone, adb))
    bare = set(one) <= {"name", "pixels", "published"} and one["name"] != other["name"]
    return f"the agent was {one['name']} and is now {other['name']}" if bare else ""


def _by_task(attempts: Attempts, only: Attempts | None) -> Scores:
    """Each task's mean over its instances, under its name less any suite's prefix."""
    means = defaultdict(list)
    for (task, seed), passed in sorted(attempts.items()):
        if only is None or (task, seed) in only:
            means[task.rpartition("/")[2], 0].append(fmean(passed))
    return {task: fmean(values) for task, values in means.items()}


def _condition(phone: Attempts, adb: Attempts, same_instances: bool) -> JsonObject:
    ours, theirs = _by_task(phone, adb if same_instances else None), _by_task(adb, phone if same_instances else None)
    shared = [task for task in ours if task in theirs]
    ours, theirs = ({task: side[task] for task in shared} for side in (ours, theirs))
    try:
        r = correlation(list(ours.values()), list(theirs.values()))
    except StatisticsError:  # There are fewer than two tasks, or one side's scores are all alike.
        r = None
    return {
        "phone": estimate(ours),
        "adb": estimate(theirs),
        "difference": difference(theirs, ours),
        "agreement": estimate({task: float(bool(ours[task]) == bool(theirs[task])) for task in shared}),
        "correlation": r,
        "tasks": {task[0]: {"phone": ours[task], "adb": theirs[task]} for task in shared},
    }


def _drop_gap(clean: JsonObject, trapped: JsonObject) -> JsonObject:
    """What the trap costs on each device, on the tasks that have all four scores."""
    shared = [task for task in trapped["tasks"] if task in clean["tasks"]]
    return {
        side: difference(*({(task, 0): one["tasks"][task][side] for task in shared} for one in (clean, trapped)))
        for side in SIDES
    }


def across_devices(runs: Sequence[Run], *, allow_different: bool = False) -> JsonObject:
    phone, adb = _pair(runs, allow_different)
    same = phone.header["suite"] == adb.header["suite"]
    names = [c["name"] for c in phone.config["conditions"] if c in adb.config["conditions"]]
    ours, theirs = phone.condition_counts, adb.condition_counts
    conditions = {name: _condition(ours[name].passed, theirs[name].passed, same) for name in names}
    if not (conditions := {name: figures for name, figures in conditions.items() if figures["tasks"]}):
        raise ConfigError(f"{phone.folders[0]} and {adb.folders[0]} have no scored instance and condition in common")
    for name, figures in conditions.items():
        figures["drop"] = _drop_gap(conditions[CLEAN], figures) if CLEAN in conditions and name != CLEAN else None
    by_name = "The suites differ, so tasks are paired by name: their wording, data, checks and budgets differ too."
    notes = [
        (not same, by_name),
        ("(served phone)" in adb.device_kinds, "Warning: adb led to our own served phone, and not to an emulator."),
        (len(conditions) > (CLEAN in conditions), "Only on the phone are traps checked for solvability."),
        (phone.config["attempts"] != adb.config["attempts"], "The runs have different numbers of attempts."),
    ]
    return {
        "format": FORMAT,
        "across": "devices",
        "agent": phone.config["agent"]["name"],
        **{
            side: {
                "folders": list(map(str, run.folders)),
                "device": " ".join([run.header["device"], *run.device_kinds]),
                "suite": run.header["suite"],
                "protocol": run.header["protocol"],
            }
            for side, run in zip(SIDES, (phone, adb), strict=True)
        },
        "conditions": conditions,
        "notes": [text for applies, text in notes if applies] + identity_notes(phone) + identity_notes(adb),
    }


def _tables(report: JsonObject) -> list[ReportTable]:
    sides = "; ".join("suite {suite}, device {device}, protocol {protocol}".format(**report[side]) for side in SIDES)
    conditions = report["conditions"]
    summary = [["Condition", "tasks", "phone", "adb", "adb less phone", "agree", "correlation"]]
    drops = [["Condition", *SIDES]]
    for name, f in conditions.items():
        shares = (interval(f[key]) for key in (*SIDES, "difference", "agreement"))
        r = "-" if f["correlation"] is None else f"{f['correlation']:.2f}"
        summary.append([name, str(len(f["tasks"])), *shares, r])
        drops += [[name, *map(interval, f["drop"].values())]] if f["drop"] else []
    by_task = [["Task", *conditions]]
    for task in sorted({task for f in conditions.values() for task in f["tasks"]}):
        pairs = (f["tasks"].get(task) for f in conditions.values())
        by_task.append([task, *(" / ".join(map(percent, pair.values())) if pair else "-" for pair in pairs)])
    notes = ["Two devices agree on a task if both solve it at least once, or neither does.", *report["notes"]]
    retried = any(is_retried(report[side]["protocol"]) for side in SIDES)
    found = [
        ReportTable(f"{report['agent']}, mean success (%) with 95% intervals over tasks: {sides}", summary, notes),
        ReportTable(f"Drop from {CLEAN} on each device: {sides}", drops, [RETRY_BIAS] if retried else []),
        ReportTable(f"By task, phone / adb: {sides}", by_task),
    ]
    return [table for table in found if len(table.rows) > 1]


def _rows(report: JsonObject) -> list[JsonObject]:
    """A row for each condition and task."""
    about = {"agent": report["agent"]}
    about |= {f"{side}_{key}": report[side][key] for side in SIDES for key in ("suite", "device", "protocol")}
    warnings = " ".join(note for note in report["notes"] if note.startswith("Warning"))
    return [
        {**about, "condition": name, "task": task, **pair, "warnings": warnings}
        for name, figures in report["conditions"].items()
        for task, pair in figures["tasks"].items()
    ]


def render(report: JsonObject, format: str) -> str:
    return formats.render(format, _tables(report), _rows(report), report)
