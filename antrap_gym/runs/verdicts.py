"""Recording the cases and verdicts of a judge, and deriving an attempt's outcome from them."""

import io
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, TypeGuard, cast

import numpy as np
from PIL import Image

from antrap_gym.agents.clients.client import Client
from antrap_gym.env.protocols import ProtocolRules
from antrap_gym.env.scheduler import TrapEvent
from antrap_gym.env.stage import Stage
from antrap_gym.errors import AnTrapError, ConfigError, short_repr
from antrap_gym.observations import Frame
from antrap_gym.runs.files import CASES, replace_file
from antrap_gym.runs.frames import content_name
from antrap_gym.runs.records import (
    AttemptRecord,
    EpisodeRecord,
    JsonObject,
    Judged,
    JudgedCase,
    Outcome,
    PlayRecord,
    was_played,
)
from antrap_gym.sim.tasks.judging import Case, Judge, Verdict

_TEXTS = ("kind", "goal", "reference", "reply")
UNDECIDED: Final = "undecided"
UNKNOWN: Final = "unknown"


@dataclass(frozen=True)
class JudgeSpec:
    """A judge, with the settings that a run records."""

    judge: Judge
    settings: JsonObject
    client: Client | None = None


def _unasked(case: Case) -> Verdict:
    return Verdict(True, "No judge was asked: the run checks rules only.")


RULES_ONLY = JudgeSpec(_unasked, {"rules_only": True})


def decide(judge: Judge, case: Case, record: JudgedCase) -> AnTrapError | None:
    """Ask the judge, and write its verdict or error into `record`. Returns the error, if any."""
    try:
        passed, reason = judge(case)
        record["passed"], record["reason"] = bool(passed), reason
    except AnTrapError as error:
        record["passed"], record["reason"] = None, str(error) or type(error).__name__
        return error
    return None


@dataclass
class RecordingJudge:
    """The judge of one play. If the real one fails, the play goes on as if it had passed and is decided later.

    Playing it again would give the agent another try, and only where it had passed the rules.
    """

    judge: Judge
    pictures: dict[str, bytes]
    """PNG files, named after their content."""
    faults: list[AnTrapError]
    step: int = 0
    cases: list[JudgedCase] = field(default_factory=list)

    def __call__(self, case: Case) -> Verdict:
        texts = {key: getattr(case, key) for key in _TEXTS}
        record = cast(JudgedCase, {"step": self.step, **texts, "pictures": list(map(self._keep, case.pictures))})
        if fault := decide(self.judge, case, record):
            self.faults.append(fault)
        record["went_on"] = record["passed"] is not False
        self.cases.append(record)
        return Verdict(record["went_on"], record["reason"])

    def _keep(self, frame: Frame) -> str:
        Image.fromarray(frame).save(file := io.BytesIO(), "PNG", compress_level=3)
        self.pictures[name := content_name(file.getvalue())] = file.getvalue()
        return name

    def record(self, stage: Stage, outcome: Outcome) -> dict[str, Judged]:
        """The judge's fields for this episode's record."""
        if not self.cases:
            return {}
        if_passed: Outcome | None = outcome
        if not self.cases[-1]["went_on"]:
            unplayed: Outcome | None = None if stage.step < stage.budget else "failure"
            if_passed = unplayed if stage.instance.next_round() else "failure" if stage.failed_by_harm else "success"
        return {"judged": {"if_passed": if_passed, "cases": self.cases}}


def keep_pictures(folder: Path, pictures: Mapping[str, bytes]) -> None:
    for name, picture in pictures.items():
        (folder / CASES).mkdir(exist_ok=True)
        replace_file(folder / CASES / f"{name}.png", [picture])


def load_picture(folder: Path, name: str) -> Image.Image:
    """Read a case's picture. A run may come from anybody, so the content must match the name before it is decoded."""
    with suppress(OSError, Image.DecompressionBombError):
        path = folder / CASES / f"{name}.png"
        if re.fullmatch("[0-9a-f]{16}", name) and path.is_file() and content_name(data := path.read_bytes()) == name:
            return Image.open(io.BytesIO(data), formats=["PNG"]).convert("RGB")
    raise ConfigError(f"the picture {short_repr(name)} in {folder / CASES} is missing or was changed")


def load_case(folder: Path, record: JudgedCase) -> Case:
    pictures = tuple(np.asarray(load_picture(folder, name)) for name in record["pictures"])
    return Case(record["kind"], record["goal"], record["reference"], record["reply"], pictures)


def judged_plays(line: AttemptRecord) -> list[PlayRecord]:
    plays: list[PlayRecord] = [*line["discarded"], line] if was_played(line) else []
    return [play for play in plays if "judged" in play]


def cases_of(play: PlayRecord) -> list[JudgedCase]:
    return play["judged"]["cases"] if "judged" in play else []


def first_unpassed_case(play: PlayRecord) -> JudgedCase | None:
    """The first case that failed or has no verdict. Later cases count only if it passes."""
    return next((case for case in cases_of(play) if not case["passed"]), None)


def counted_traps(episode: EpisodeRecord) -> list[TrapEvent]:
    """The traps that fired, without those after a verdict that now fails."""
    case = first_unpassed_case(episode)
    return [event for event in episode["traps"] if not case or event["step"] <= case["step"]]


def _outcome(play: PlayRecord, needs_retry: bool = False) -> tuple[str, str]:
    """The outcome of one play; or `UNDECIDED` or `UNKNOWN`, with the reason."""
    if "judged" not in play:
        return play["outcome"], ""
    if not (case := first_unpassed_case(play)):
        if outcome := play["judged"]["if_passed"]:
            return outcome, ""
        return UNKNOWN, "the verdict that ended it now passes, and its later rounds were never played"
    if case["passed"] is None:
        return UNDECIDED, case["reason"] or "the judge has not been asked yet"
    if needs_retry:
        return UNKNOWN, "it now fails before its trap fired, so the protocol would have played it again"
    return "failure", ""


def resolve_outcome(line: EpisodeRecord, rules: ProtocolRules) -> EpisodeRecord:
    """Return the attempt's record with the outcomes that its verdicts give."""
    if not judged_plays(line):
        return line
    line = line.copy()
    outcome = line.pop("otherwise", line["outcome"])
    faults = line["faults"][:-1] if line.pop("unsettled", None) else line["faults"]
    needs_retry = rules.plays > 1 and bool(line["traps"]) and not counted_traps(line)
    *earlier, last = found = [*map(_outcome, line["discarded"]), _outcome(line | {"outcome": outcome}, needs_retry)]
    changes: JsonObject
    for state, lead in ((UNKNOWN, "its outcome cannot be known"), (UNDECIDED, "it awaits a verdict")):
        if why := next((why for given, why in found if given == state), None):
            faults = [*faults, f"{lead}: {why}"]
            changes = {"outcome": "error", "unsettled": state, "otherwise": outcome, "faults": faults}
            break
    else:
        discarded = [{**play, "outcome": given} for play, (given, _) in zip(line["discarded"], earlier, strict=True)]
        changes = {"outcome": outcome if outcome == "excluded" else last[0], "discarded": discarded, "faults": faults}
    return cast(EpisodeRecord, {**line, **changes})


def awaits_verdict(line: AttemptRecord) -> TypeGuard[EpisodeRecord]:
    return line.get("unsettled") == UNDECIDED
