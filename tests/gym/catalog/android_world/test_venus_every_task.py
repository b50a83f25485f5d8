"""Every task of VenusBench-Mobile's fork, as it is published. `pytest -rs` says why the others cannot run here."""

import pytest

from antrap_gym.catalog.android_world import venus, workers
from antrap_gym.errors import UnsupportedError
from tests.bridged import Scripted
from tests.helpers import DONE, WAIT

NAMES = sorted({name for suite in venus.SUITES for name in venus.names(suite)}) if workers.is_venus() else []
RAISES = {"NoiseResistRetroPlayingQueueAPPCollapse": "no such table: playing_queue"}  # Nothing has been played.


@pytest.mark.parametrize("name", [name.removeprefix(venus.PREFIX) for name in NAMES])
def test_it_sets_up_and_fails_an_agent_that_does_nothing(begin, name, record_property):
    if reason := venus.refusal(venus.PREFIX + name):
        pytest.skip(f"refused: {reason}")
    judge = Scripted(passes=False)
    try:
        user = begin(name, judge=judge, budget_factor=3)
    except UnsupportedError as error:
        pytest.skip(f"not on our phone: {error}")
    user.do(*[WAIT] * (12 if name.startswith("NoiseResist") else 1), {**DONE, "text": "My reply."})
    assert (user.reward, user.terminated) == (0, True)
    assert RAISES[name] in user.info["warning"] if name in RAISES else not user.info["warning"]
    assert len(judge.cases) <= user.env.unwrapped.task.judged
    record_property("cases", [case.kind for case in judge.cases])
