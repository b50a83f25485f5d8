"""Why an episode failed, for its page: the solver's steps to go, the step that went wrong, and the check's findings."""

from antrap_gym.evaluation.replay import Replayed
from antrap_gym.runs.counts import cause
from antrap_gym.runs.records import EpisodeRecord, JsonObject, TurnsRecord
from antrap_gym.viewer import wording


def _of_the_judge(line: EpisodeRecord) -> list[list[str]]:
    """Read from the verdicts and not stored as findings, since a run may be judged again."""
    failed = (case for case in (line["judged"]["cases"] if "judged" in line else ()) if case["passed"] is False)
    return [[f"The judge’s pass, against “{c['reference'] or c['goal']}”", c["reason"] or "A fail"] for c in failed]


def diagnosis(line: EpisodeRecord, turns: TurnsRecord, replayed: Replayed | None) -> JsonObject:
    """The solver is asked only about a replay in which every screen is as it was recorded."""
    found: JsonObject = {"cause": cause(line), "findings": [], "to_go": None, "wrong": None}
    if is_failure := line["outcome"] == "failure":
        by_rule = turns.get("findings", replayed.findings if replayed and not replayed.changed else [])
        found["findings"] = [*by_rule, *_of_the_judge(line)]
    if not replayed or replayed.changed:
        return found
    found["to_go"] = (hindsight := replayed.hindsight).steps
    if is_failure and (step := hindsight.wrong_step()) is not None:
        touch = replayed.recorder.touch_at(step, instead := hindsight.solver_action(step))
        found["wrong"] = {"step": step, "action": wording.action(instead.to_dict()), "target": touch and touch.target}
    return found
