"""Asks a judge about a run's stored cases. Nothing is played, so no device, suite or agent is needed."""

import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from antrap_gym.agents.clients.backends import BusyError
from antrap_gym.env.protocols import RULES, known_protocol
from antrap_gym.errors import AnTrapError, ConfigError, ModelError
from antrap_gym.progress_bars import track
from antrap_gym.runs import files, verdicts
from antrap_gym.runs.files import CASES, EPISODES, FRAMES, HEADER, TURNS
from antrap_gym.runs.grid import Attempt, AttemptGrid
from antrap_gym.runs.identity import Identity, differences, identities, judge_name, with_identities
from antrap_gym.runs.reader import Run, attempt_records, read_header
from antrap_gym.runs.records import EpisodeRecord, RunHeader, was_played
from antrap_gym.runs.verdicts import JudgeSpec
from antrap_gym.sim.tasks.judging import Judge

MAX_OUTAGES = 5
"""The run stops after a model's service has failed in this many attempts in a row."""
_COPIED = (TURNS, "tags.jsonl", FRAMES, CASES)
_KEPT = "The verdicts so far are kept, and the same command resumes"


def _encoded(line: Mapping[str, object]) -> bytes:
    return json.dumps(line).encode() + b"\n"


def judge_pending(folder: Path, judge: Judge, workers: int = 1) -> None:
    """Get the run's pending verdicts. The caller holds the folder's lock. Verdicts received are kept on any error."""
    path, header = folder / EPISODES, read_header(folder)
    lines = attempt_records(folder, AttemptGrid(header["config"]))
    if not (waiting := [(offset, line) for _, offset, line in lines if verdicts.awaits_verdict(line)]):
        return
    judged, outages = dict[int, EpisodeRecord](), 0

    def ask(offset: int, line: EpisodeRecord) -> AnTrapError | None:
        fault = None
        for play in verdicts.judged_plays(line):
            while not fault and (case := verdicts.first_unpassed_case(play)) and case["passed"] is None:
                fault = verdicts.decide(judge, verdicts.load_case(folder, case), case)
        judged[offset] = verdicts.resolve_outcome(line, RULES[known_protocol(header["protocol"])])
        return fault

    pool = ThreadPoolExecutor(workers)
    try:
        for fault in track(pool.map(lambda entry: ask(*entry), waiting), "Judging", len(waiting)):
            if fault and not isinstance(fault, ModelError):
                raise fault
            if (outages := outages + 1 if isinstance(fault, BusyError) else 0) >= MAX_OUTAGES:
                raise AnTrapError(f"the judge's service failed in {outages} attempts in a row: {fault}. {_KEPT}")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        files.replace_file(path, (_encoded(judged.get(offset, line)) for offset, line in files.read_lines(path)))


def _cleared(run: Run) -> Iterator[bytes]:
    rules = RULES[known_protocol(run.header["protocol"])]
    for line in run.episodes():
        for case in (case for play in verdicts.judged_plays(line) for case in verdicts.cases_of(play)):
            case["passed"], case["reason"] = None, ""
        yield _encoded(verdicts.resolve_outcome(line, rules) if was_played(line) else line)


def _copy(run: Run, header: RunHeader, out: Path) -> None:
    """Copy the run without its verdicts. The header goes last, so half a copy is never taken for a run."""
    (source,) = run.folders
    # A copy would bring along whatever a link points at.
    if link := next((path for path in source.rglob("*") if path.is_symlink()), None):
        raise ConfigError(f"{link} is a link; a run that is judged again may hold none")
    files.claim_folder(out)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}.") as scratch:
        (part := Path(scratch, "run")).mkdir()
        # The episodes come first: in a run that is still being played, all else of an episode is written before it.
        files.replace_file(part / EPISODES, _cleared(run))
        for path in (source / name for name in _COPIED):
            if path.is_dir():
                shutil.copytree(path, part / path.name, copy_function=shutil.copyfile)
            elif path.exists():
                shutil.copyfile(path, part / path.name)
        files.replace_file(part / HEADER, [json.dumps(header, indent=2).encode()])
        for path in sorted(part.iterdir(), key=lambda path: path.name == HEADER):
            shutil.move(path, out / path.name)


def _outcomes(run: Run) -> dict[object, str]:
    lines = filter(verdicts.judged_plays, run.episodes())
    return {tuple(map(line.get, Attempt._fields)): line.get("unsettled") or line["outcome"] for line in lines}


def _with_judge(identity: Identity, judge: Identity, earlier: str) -> Identity:
    """The identity with this judge in place of the one named `earlier`."""
    parts = {"answered_as": {asked: names for asked, names in identity.answered_as.items() if asked != earlier}}
    for part in ("prompts", "served_from", "weights"):
        kept = {key: value for key, value in getattr(identity, part).items() if not key.startswith("judge")}
        parts[part] = kept | getattr(judge, part)
    return identity.model_copy(update=parts)


def rejudge(source: Path, judge_spec: JudgeSpec, out: Path, workers: int = 1) -> Counter[tuple[str, str]]:
    """Write the run to `out` with this judge's verdicts, or resume that. Counts attempts by old and new outcome."""
    if not (source / HEADER).exists():
        raise ConfigError(f"{source} is not a run folder; shards are judged one at a time")
    if out.resolve().is_relative_to(source.resolve()):
        raise ConfigError(f"--out must lie outside {source}, which is left as it is")
    known_protocol((run := Run.load(source)).header["protocol"])
    if "judge" not in run.config:
        raise ConfigError(f"{source} has no judged task, so there is nothing to judge")
    before = _outcomes(run)
    header = run.header | {"judged_from": str(source), "config": run.config | {"judge": judge_spec.settings}}
    judge = Identity.now({"config": {"judge": judge_spec.settings}})
    known = [_with_judge(one, judge, judge_name(run.config)) for one in identities(run.header)]
    header = with_identities(header, known)
    if not (out / HEADER).exists():
        _copy(run, header, out)
    elif changed := differences(begun := read_header(out), header):
        raise ConfigError(f"{out} holds a run with another configuration: {changed}. Choose another --out")
    elif changed := identities(begun)[-1].differences(identities(header)[-1]):
        raise ConfigError(f"since {out} was begun, {changed}. Choose another --out")
    elif Path(begun.get("judged_from", out)).resolve() != source.resolve():
        raise ConfigError(f"{out} holds a run that was not judged from {source}. Choose another --out")
    with files.hold(out, f"another process is writing to {out}"):
        judge_pending(out, judge_spec.judge, workers)
    return Counter((before[attempt], now) for attempt, now in _outcomes(Run.load(out)).items() if attempt in before)
