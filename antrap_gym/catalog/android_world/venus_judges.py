"""A stub for the fork's judges in the worker. It asks no model: it records the question, and passes it.

So an evaluator's score is that of its rules alone, and the parent puts the question to our own judge.
"""

from collections.abc import Callable
from typing import Any

Question = dict[str, str]

_OF_TEXT = {"guibrowsing": "same_facts", "funcassist": "key_points", "refusal": "refusal"}
_OF_SCREEN = {
    "verify_locating_interface": "same_page",
    "verify_vague_task": "screen",
    "verify_drawing_task": "drawing",
    "verify_edit_task": "edit",
}


class RecordingJudgeStub:
    """Records every question, even an unsupported one, since evaluators turn any exception into a score of 0."""

    def __init__(self) -> None:
        self.questions: list[Question] = []

    def __getattr__(self, method: str) -> Callable[..., float]:
        def note(*_: Any, judgement_type: str = "", gt_answer: str = "", task_key: str = "", **rest: Any) -> float:
            of_text = method == "verify_textual_prediction" and gt_answer
            kind = _OF_TEXT.get(judgement_type, "") if of_text else _OF_SCREEN.get(method, "")
            self.questions.append({"kind": kind, "reference": str(gt_answer), "key": task_key})
            return 1.0

        return note
