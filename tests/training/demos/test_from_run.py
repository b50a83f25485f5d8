"""`antrap demos --from`"""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from antrap_training import folders, load_experiment, train
from tests.gym.agents.test_model_episodes import PIXELS, Twin
from tests.model_server import GIVE_UP, WAIT, ModelServer, chat

TASK = "ContactsAddFavorite"
FALSE_SCREEN = {"name": "false", "traps": [{"visual_hallucination": {"at_step": 1}}]}
HOME = WAIT.replace('"wait"', '"system_button", "button": "Home"')


@pytest.fixture
def evaluated(antrap):
    """A run of two attempts. The first succeeds after an unreadable reply; the second goes home and gives up."""
    good, bad = (Twin("qwen3_vl", TASK, FALSE_SCREEN) for _ in range(2))

    def unreadable(_):
        good.episode.advance(good.reader.read("Hm.", good.episode.context))
        return "Hm."

    def thinking(request):
        return chat(content=good(request), reasoning_content="It is there.")

    length = Twin("qwen3_vl", TASK, "none").episode.android.steps_to_go()
    answers = [good, good, unreadable, thinking, *[good] * (length - 3), bad, bad, HOME, GIVE_UP]
    with ModelServer(*answers) as server:
        model = ["--agent", "qwen3_vl", "--model", "m", "--base-url", server.url, "--max-pixels", PIXELS]
        antrap("eval", *model, "--tasks", TASK, "--traps", json.dumps(FALSE_SCREEN), "--attempts", 2, "--out", "run")
    assert [line["outcome"] for line in folders.read_lines(Path("run/episodes.jsonl"))] == ["success", "failure"]
    return server.requests, good.said


def roles(folder):
    return [[step["role"] for step in line["steps"]] for line in folders.read_lines(Path(folder, "lessons.jsonl"))]


def test_a_success_gives_the_models_own_requests_and_replies(antrap, evaluated, caplog):
    requests, said = evaluated
    assert "Left out of run: 1 failure" in antrap("demos", "--from", "run", "--out", "demos").out
    assert "has test seeds" in caplog.text
    assert roles("demos") == [["target", "misled", "invalid", *["target"] * (len(said) - 2)]]
    rows = pq.read_table("demos/train.parquet").to_pylist()
    for row in rows:
        sent = requests[row["step"]]
        assert [image["bytes"] for image in row["images"]] == sent.images
        assert "\n".join(m["content"].removesuffix("<image>") for m in row["messages"][:-1]) == sent.text
    thought = f"<think>\nIt is there.\n</think>\n\n{said[2]}"
    assert [row["messages"][-1]["content"] for row in rows] == [said[0], thought, *said[3:]]


def test_the_solver_takes_over_where_a_failure_went_wrong_and_both_can_be_imitated(antrap, evaluated):
    assert "1 corrected" in antrap("demos", "--from", "run", "--correct", "--out", "demos").out
    _, corrected = roles("demos")
    assert corrected == ["before_correction"] * 2 + ["target"] * (len(evaluated[1]) - 2)
    replies = [step["reply"] for step in folders.read_lines(Path("demos/lessons.jsonl"))[1]["steps"]]
    assert replies[:2] == evaluated[1][:2] and HOME not in replies
    keys = [f"tasks={TASK}", "pool_size=2", "imitation={demos: demos, steps: 2}", "grpo.iterations=0"]
    train(load_experiment(None, keys), "policy")
    shown = folders.read_lines(Path("policy/metrics.jsonl"))[0]
    assert (shown["success"], shown["targets"]) == (1, sum(own.count("target") for own in roles("demos")))
    assert "was trained on" in antrap("eval", "--agent", "policy", "--tasks", TASK, status=2).err


def test_another_dialect_gets_the_actions_in_its_own_words(antrap, evaluated, caplog):
    antrap("demos", "--from", "run", "--correct", "--dialect", "ui_tars", "--max-pixels", PIXELS, "--out", "demos")
    rows = pq.read_table("demos/train.parquet").to_pylist()
    assert rows and all(row["turns"][-1]["content"].startswith("Thought: ") for row in rows)
    assert "only its actions are kept" in caplog.text


def test_what_cannot_be_learned_from_is_refused(antrap):
    antrap("eval", "--agent", "random", "--tasks", TASK, "--traps", "none", "--seed", 1000, "--out", "run")
    for arguments, message in [
        (["--from", "run"], "has no dialect; give --dialect"),
        (["--from", "run", "--dialect", "elements"], "with --correct, the solver finishes failed ones"),
        (["--from", "run", "--tasks", TASK], "takes no tasks"),
        (["--from", "gone"], "there is no gone"),
        (["--correct", "--dialect", "elements"], "--correct needs --from"),
    ]:
        assert message in antrap("demos", *arguments, status=2).err
    antrap("demos", "--from", "run", "--dialect", "elements", "--correct", "--out", "demos")
    assert len(roles("demos")) == 3
    turns = Path("run/turns.jsonl")
    turns.write_text(turns.read_text().replace('"goal": "', '"goal": "Do not ', 1))
    again = ["demos", "--from", "run", "--dialect", "elements", "--correct"]
    assert "holds other demonstrations" in antrap(*again, "--out", "demos", status=2).err
    assert "1 replays_otherwise" in antrap(*again).out
