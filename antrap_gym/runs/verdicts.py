"""What a run keeps of its judge's cases and verdicts, and how an attempt's outcome follows from them.

A play that came before a judge has `judged` in its record: its `cases`, and `if_passed`, its outcome were they all to
pass. A case has `passed`, which is None while there is no verdict, and `went_on`, which is what the play went by.
"""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import numpy as np
from PIL import Image

from antrap_gym.agents.clients.client import Client
from antrap_gym.env.protocols import ProtocolRules
from antrap_gym.env.stage import Stage
from antrap_gym.errors import AnTrapError, ConfigError, short_repr
from antrap_gym.observations import Frame
from antrap_gym.runs.files import CASES, Record, replace_file
from antrap_gym.sim.tasks.judging import Case, Judge, Verdict

_TEXTS = ("kind", "goal", "reference", "reply")
UNDECIDED, UNKNOWN = "undecided", "unknown"


@dataclass(frozen=True)
class JudgeSpec:
    """A judge, with all that a run must know of it."""

    judge: Judge
    settings: Record
    client: Client | None = None


def _unasked(case: Case) -> Verdict:
    return Verdict(True, "No judge was asked: the run checks rules only.")


RULES_ONLY = JudgeSpec(_unasked, {"rules_only": True})


def decide(judge: Judge, case: Case, record: Record) -> AnTrapError | None:
    """Write the verdict into the case's record; or else return the fault, and write that."""
    try:
        record["passed"], record["reason"] = judge(case)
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
    cases: list[Record] = field(default_factory=list)

    def __call__(self, case: Case) -> Verdict:
        record: Record = {"step": self.step, **{key: getattr(case, key) for key in _TEXTS}}
        record["pictures"] = list(map(self._keep, case.pictures))
        if fault := decide(self.judge, case, record):
            self.faults.append(fault)
        self.cases.append(record | {"went_on": record["passed"] is None or bool(record["passed"])})
        return Verdict(self.cases[-1]["went_on"], record["reason"])

    def _keep(self, frame: Frame) -> str:
        Image.fromarray(frame).save(file := io.BytesIO(), "PNG", compress_level=3)
        self.pictures[name := _name(file.getvalue())] = file.getvalue()
        return name

    def record(self, stage: Stage, outcome: str) -> Record:
        """What goes into the line of a play that has ended so."""
        if not self.cases:
            return {}
        if_passed: str | None = outcome
        if not self.cases[-1]["went_on"]:
            unplayed = None if stage.step < stage.budget else "failure"
            if_passed = unplayed if stage.instance.next_round() else "failure" if stage.failed_by_harm else "success"
        return {"judged": {"if_passed": if_passed, "cases": self.cases}}


def _name(picture: bytes) -> str:
    return sha256(picture).hexdigest()[:16]


def keep_pictures(folder: Path, pictures: Mapping[str, bytes]) -> None:
    for name, picture in pictures.items():
        (folder / CASES).mkdir(exist_ok=True)
        replace_file(folder / CASES / f"{name}.png", [picture])


def load_picture(folder: Path, name: str) -> Image.Image:
    """A run may come from anybody, so nothing is opened as an image unless it is what its name says."""
    try:
        path = folder / CASES / f"{name}.png"
        if re.fullmatch("[0-9a-f]{16}", name) and path.is_file() and _name(data := path.read_bytes()) == name:
            return Image.open(io.BytesIO(data), formats=["PNG"]).convert("RGB")
    except (OSError, Image.DecompressionBombError):
        pass
    raise ConfigError(f"the picture {short_repr(name)} in {folder / CASES} is missing or was changed")


def load_case(folder: Path, record: Record) -> Case:
    pictures = tuple(np.asarray(load_picture(folder, name)) for name in record["pictures"])
    return Case(**{key: record[key] for key in _TEXTS}, pictures=pictures)


def plays_of(line: Record) -> list[Record]:
    return [*line.get("discarded", ()), line]


def cases_of(play: Record) -> list[Record]:
    return list(play["judged"]["cases"]) if "judged" in play else []


def first_unpassed_case(play: Record) -> Record | None:
    """The first case that has not passed. The later ones count only if it does."""
    return next((case for case in cases_of(play) if not case["passed"]), None)


def counted_traps(play: Record) -> list[Record]:
    """Without those that fired only because the play went on past a verdict that now fails."""
    case = first_unpassed_case(play)
    return [event for event in play.get("traps", ()) if not case or event["step"] <= case["step"]]


def _outcome(play: Record, rules: ProtocolRules) -> tuple[str, str]:
    """Of one play; or `UNDECIDED` or `UNKNOWN`, and why."""
    if "judged" not in play:
        return play["outcome"], ""
    if not (case := first_unpassed_case(play)):
        if outcome := play["judged"]["if_passed"]:
            return outcome, ""
        return UNKNOWN, "the verdict that ended it now passes, and its later rounds were never played"
    if case["passed"] is None:
        return UNDECIDED, case["reason"] or "the judge has not been asked yet"
    if rules.plays > 1 and play.get("traps") and not counted_traps(play):
        return UNKNOWN, "it now fails before its trap fired, so the protocol would have played it again"
    return "failure", ""


def resolve_outcome(line: Record, rules: ProtocolRules) -> Record:
    """The attempt's line, with the outcomes that its verdicts give. `unsettled` says why a judged one is an error."""
    if not any("judged" in play for play in plays_of(line)):
        return line
    line = dict(line)
    outcome, faults = (
        line.pop("otherwise", line["outcome"]),
        line["faults"][: -1 if line.pop("unsettled", "") else None],
    )
    *earlier, last = found = [_outcome(play, rules) for play in (*line["discarded"], {**line, "outcome": outcome})]
    for state, lead in ((UNKNOWN, "its outcome cannot be known"), (UNDECIDED, "it awaits a verdict")):
        if why := next((why for given, why in found if given == state), None):
            unsettled = {"unsettled": state, "otherwise": outcome, "faults": [*faults, f"{lead}: {why}"]}
            return line | {"outcome": "error", **unsettled}
    discarded = [play | {"outcome": given} for play, (given, _) in zip(line["discarded"], earlier, strict=True)]
    return line | {"outcome": outcome if outcome == "excluded" else last[0], "discarded": discarded, "faults": faults}


def awaits_verdict(line: Record) -> bool:
    return line.get("unsettled") == UNDECIDED
