"""The generated tasks under the checks that every task must pass."""

import pytest

from antrap_gym import task_names
from antrap_gym.env.taxonomy import SUBCATEGORIES
from antrap_gym.tools.audit import legibility
from antrap_gym.tools.audit.trials import audit
from antrap_gym.tools.audit.walks import SolverRun, phone_of, scores, started

TASKS = task_names("generated")


@pytest.mark.parametrize("task", TASKS)
def test_the_solver_passes_with_no_text_cut_short_and_its_actions_fail_on_another_seed(task):
    for seed in (30, 31):
        walk = SolverRun.of(started(task, seed, protocol="strict"))
        lines = [line.text for env in walk.before[1:] for line in legibility.lines(phone_of(env).scene)]
        assert walk.solved and [text for text in lines if text.endswith("…")] == []
    assert scores(started(task, 30), walk.actions) == "failed"


@pytest.mark.slow
@pytest.mark.parametrize(("number", "task"), list(enumerate(TASKS)))
def test_antrap_check_finds_no_fault(number, task):
    traps, variant = list(SUBCATEGORIES)[number % 5 :: 5], (None, "dark", "tablet", "restyled")[number % 4]
    findings = audit(task, [32, 33], traps, variant)
    assert findings.faults == [] and len(findings.steps) == 2
