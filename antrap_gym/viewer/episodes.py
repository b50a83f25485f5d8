"""The page of one episode."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import cast

from antrap_gym.errors import AnTrapError, ConfigError
from antrap_gym.evaluation.replay import Replayed, replay
from antrap_gym.runs import verdicts
from antrap_gym.runs.files import TURNS
from antrap_gym.runs.frames import EpisodeFrames, frames_path, jpeg
from antrap_gym.runs.records import EpisodeRecord, JsonObject, JudgedCase, TurnRecord, TurnsRecord, was_played
from antrap_gym.viewer import wording
from antrap_gym.viewer.diagnosis import diagnosis
from antrap_gym.viewer.folders import inside
from antrap_gym.viewer.listing import RunListing, StoredEpisode, ending

_FACTS = ("task", "seed", "condition", "attempt", "draw", "outcome", "steps", "budget", "base_budget", "progress")
_LEFT_OUT = (
    "No screens: this site was written without them. `antrap view` has every episode's, as has a larger --redraw."
)


def data_url(picture: bytes, kind: str = "jpeg") -> str:
    """A picture as a data URL. A page opened from a file may read its pixels to make a GIF, unlike a file's."""
    return f"data:image/{kind};base64,{b64encode(picture).decode()}"


def _frames(
    number: int, stored: StoredEpisode, replayed: Callable[[], Replayed], may_redraw: bool
) -> tuple[EpisodeFrames | None, str]:
    """The episode's frames if available, and a sentence on their source or on why there are none."""
    folder, line, turns = stored
    if not was_played(line):
        return None, "No screens: an episode that ends in an error keeps no steps."
    if turns is None:
        return None, f"No screens and no replies: {TURNS} has no line for this episode."
    reason = "they were not stored"
    try:
        if (path := inside(folder, frames_path(folder, number))).exists():
            return EpisodeFrames.load(path, turns), "The screens were stored as the episode was played."
    except ConfigError as error:
        reason, may_redraw = str(error), True
    if not may_redraw:
        return None, _LEFT_OUT
    try:
        frames = replayed().frames()
    except AnTrapError as error:
        return None, f"No screens: {reason}, and {str(error).partition(' Choose from: ')[0].rstrip('.')}."
    matches = "goal, traps, outcome, and the text and layout of every screen"
    if "screens" not in turns:
        matches = "goal, traps and outcome. The run has no digest of its screens, so they may have looked otherwise"
    elif changed := sum(frame.seen is None for frame in frames.shots):
        matches = f"goal, traps and outcome. Left out, because their text or layout has changed since: {changed}"
    return frames, f"The screens are redrawn from the actions. The replay matches the record in {matches}."


def _step(turn: TurnRecord) -> JsonObject:
    notes = [f"Repaired: {repair}" for repair in turn["repairs"]]
    notes += ["The reply ran into max_tokens."] if turn.get("cut_off") else []
    notes += ["The history was shortened to fit."] if turn.get("dropped") else []
    if "input_tokens" in turn and "output_tokens" in turn:
        notes.append(f"{turn['input_tokens']} tokens in, {turn['output_tokens']} out.")
    texts = {key: str(turn.get(key) or "") for key in ("text", "reasoning", "error")}
    extra = [(name, json.dumps(value, ensure_ascii=False)) for name, value in turn.get("extra", {}).items()]
    return {"action": wording.action(turn["action"]), **texts, "notes": notes, "extra": extra}


def _case(folder: Path, case: JudgedCase, *, rules_only: bool) -> JsonObject:
    verdict = "not asked" if rules_only else {True: "pass", False: "fail", None: "no verdict"}[case["passed"]]
    texts = {key: case.get(key) for key in ("kind", "reference", "reply", "reason")}
    pictures, notes = [], []
    for name in case["pictures"]:
        try:
            (picture := verdicts.load_picture(folder, name)).thumbnail((600, 600))
            pictures.append(data_url(jpeg(picture)))
        except ConfigError:
            notes.append("A picture of this case is missing or was changed.")
    if case["passed"] is not None and case["passed"] != case["went_on"]:
        notes.append(f"When the episode was played, this was taken as a {'pass' if case['went_on'] else 'fail'}.")
    return {"step": case["step"], "verdict": verdict, **texts, "pictures": pictures, "notes": notes}


def _notes(line: EpisodeRecord) -> list[str]:
    notes = []
    if line["outcome"] == "excluded":
        notes.append("No trap fired in any play of this attempt, so it is not scored. This is its last play.")
    if plays := Counter(play["outcome"] for play in line["discarded"]):
        told = ", ".join(f"{n} {outcome}" for outcome, n in plays.items())
        notes.append(f"Earlier plays met no trap, and are not kept: {told}.")
    if "crash" in line:
        notes.append(f"In every play, which counts as a failure, {line['crash']}")
    if line["check_error"]:
        notes.append(f"The task's evaluator raised, which counts as a failure: {line['check_error']}")
    for refusal in line["withheld"]:
        then = "and a later draw fired" if refusal["redrawn"] else "and was withheld"
        draw = f"A draw of {refusal['trap']} at step {refusal['step']}"
        notes.append(f"{draw} failed the solvability check ({refusal['reason']}), {then}.")
    return notes


def _diagnosis(stored: StoredEpisode, replayed: Callable[[], Replayed], may_replay: bool) -> JsonObject | None:
    if not was_played(line := stored.line) or not stored.turns:
        return None
    with suppress(AnTrapError):
        return diagnosis(line, stored.turns, replayed() if may_replay else None)
    return diagnosis(line, stored.turns, None)


def page(
    run: RunListing, number: int, *, may_redraw: bool = True, may_diagnose: bool = True
) -> tuple[JsonObject, EpisodeFrames | None]:
    """An episode's page data, and the frames that it names, for the caller to send or store."""
    if not (stored := run.stored(number)):
        raise ConfigError(f"this run has no episode {number}")
    folder, line, turns = stored
    rules_only = bool(run.config.get("judge", {}).get("rules_only"))
    replayed = cache(lambda: replay(run.header, cast(EpisodeRecord, line), cast(TurnsRecord, turns)))
    frames, source = _frames(number, stored, replayed, may_redraw)
    traps, cases, notes = (line["traps"], verdicts.cases_of(line), _notes(line)) if was_played(line) else ([], [], [])
    try:
        marks = [mark for event in traps for mark in wording.marks(event) if mark["step"] < line["steps"]]
    except (LookupError, TypeError) as error:  # A trap's details have no fixed type.
        raise ConfigError(f"an episode of {line['task']} in {folder} is damaged: {error!r}") from None
    described = {
        **{key: line.get(key) for key in _FACTS},
        "number": number,
        "has_traps": any(c["traps"] for c in run.config["conditions"] if c["name"] == line["condition"]),
        "ending": ending(line),
        "diagnosis": _diagnosis(stored, replayed, may_diagnose),
        "side_effects": line.get("side_effects"),
        "notes": [*(f"Fault: {fault}" for fault in line["faults"]), *notes],
        "goal": turns["goal"] if turns else "",
        "rounds": turns.get("rounds", []) if turns else [],
        "cases": [_case(folder, case, rules_only=rules_only) for case in cases],
        "turns": list(map(_step, turns["turns"])) if turns else [],
        "marks": marks,
        "shots": frames and [frame.model_dump() for frame in frames.shots],
        "source": source,
        "training": line.get("training"),
        "group": run.rollouts,
        "clean": run.clean_twin(number),
    }
    return described, frames
