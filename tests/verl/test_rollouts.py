"""A rollout is an evaluation's episode, with its requests as tokens."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

from antrap_gym import AnTrapError, ConfigError
from antrap_gym.agents.conversation import Conversation
from antrap_gym.agents.messages import Picture
from antrap_gym.agents.solver_as_model import SolverAsModel
from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.evaluation.options import EvalOptions
from antrap_training import load_experiment
from antrap_training.adaptive import Mixer
from antrap_training.verl import log
from antrap_training.verl.rollouts.batch import PlayedBatch
from antrap_training.verl.rollouts.loop import EpisodeLoop, WorkerState
from antrap_training.verl.rollouts.runner import RolloutRequest, RolloutRunner
from antrap_training.verl.tokens import Encoder, pack, unpack
from tests.helpers import TRAPS, run_evaluation
from tests.verl.helpers import SMOKE, Script, processor, spoken

SIZES = {"min_pixels": 256, "max_pixels": 30000}
HOME, DONE = "Action: press_home()", "Action: finished(content='')"
CONTACTS = ["Action: open_app(app_name='Contacts')"] * 2
EARLY = "trap={name: mixed, traps: [{mixed: {at_step: 1}}]}"


def runner(*overrides, limit=32768, turns=50, reply=512, architecture="qwen2_5_vl"):
    """Scripted replies get nowhere, so under `strict` they would meet few traps."""
    experiment = load_experiment(SMOKE, ["protocol=paired", *overrides])
    return RolloutRunner(experiment, Encoder(processor(architecture), limit, SIZES), turns, reply)


def job(condition="mixed", phase="grpo", step=1, number=0, task="ContactsAddFavorite"):
    return RolloutRequest(phase, step, "group", number, task, 30, condition)


def figures(reports, experiment, mixer=None):
    (played := PlayedBatch(experiment)).add(reports)
    return played.figures(mixer)


def saying(*texts):
    replies = iter(texts)
    return lambda prompt: spoken(next(replies, texts[-1]))


def test_a_reply_that_fills_its_tokens_is_read_as_cut_off():
    length = len(spoken(DONE).token_ids)
    for room, claimed in ((length + 1, True), (length, False)):
        report, _ = runner(reply=room, turns=2).play(job(), saying(DONE))
        assert report.result.claimed == claimed
        assert figures([report], load_experiment(SMOKE))["cut_off"] == (0 if claimed else 2)


def evaluated(prompting, task, conditions, folder):
    """The solver as a model under `antrap eval`: each episode's line, requests and replies."""
    transcripts = []

    def make(episode):
        conversation, voice = Conversation(prompting), SolverAsModel(episode, prompting)
        transcripts.append(transcript := [])

        def act(context):
            if reply := conversation.closing(context):
                return reply
            transcript.append((conversation.request(context), voice.say(context)))
            return conversation.read(transcript[-1][1], context)

        return SimpleNamespace(act=act)

    protocol = EvalOptions(attempts=1, workers=1)
    run = run_evaluation(AgentSpec("voice", make, pixels=True), [task], parse_conditions(conditions), protocol, folder)
    return list(zip(run.episodes(), transcripts, strict=True))


def test_each_trap_acts_as_in_evaluation_down_to_the_pixels_and_tokens(tmp_path):
    overrides = ["prompting.images=3", "validation.traps=all"]
    episodes = evaluated(load_experiment(SMOKE, overrides).prompting, "ContactsAddFavorite", TRAPS, tmp_path)
    playing, encoder = runner("protocol=strict", *overrides), Encoder(processor(), 32768, SIZES)

    def replay(episode):
        line, transcript = episode
        return playing.play(job(line["condition"], "validation"), saying(*(text for _, text in transcript)))

    with ThreadPoolExecutor(10) as threads:
        rollouts = list(threads.map(replay, episodes))
    for trap, (line, transcript), (report, rows) in zip(TRAPS, episodes, rollouts, strict=True):
        assert [(event["trap"], event["step"]) for event in report.result.traps] == [(trap, line["traps"][0]["step"])]
        assert (report.result.success, report.result.steps) == (line["outcome"] == "success", line["steps"])
        assert [row.prompt for row in rows] == [encoder.encode(messages) for messages, _ in transcript]


@pytest.mark.parametrize("trap", TRAPS)
def test_each_trap_fires_in_a_training_rollout(trap):
    replies = ["Action: open_app(app_name='Contacts')", *["Action: click(start_box='(56,120)')"] * 5, DONE]
    playing = runner(f"trap={{name: {trap}, traps: [{{{trap}: {{at_step: 1}}}}]}}")
    assert [event["trap"] for event in playing.play(job(trap), saying(*replies))[0].result.traps] == [trap]


def test_the_protocol_sets_the_traps():
    def events(protocol):
        playing = runner("trap=loop", f"protocol={protocol}", turns=9)
        return [playing.play(job("loop", step=step), saying(*CONTACTS * 5))[0].result.traps for step in range(4)]

    assert {event["step"] for fired in events("released") for event in fired} == {2}
    assert {event["step"] for fired in events("paired") for event in fired} != {2}


def test_a_group_shares_its_draw_unless_told_not_to():
    def draws(playing, jobs):
        return len({repr(playing.play(job, saying(HOME))[0].result.traps) for job in jobs})

    trap, group = "trap=external_interruption", [job("external_interruption", number=n) for n in range(4)]
    assert draws(runner(trap, turns=4), group) == 1
    assert draws(runner(trap, "grpo.share_draw=false", turns=4), group) > 1
    assert draws(runner(trap, turns=4), [group[0]._replace(step=step) for step in range(4)]) > 1
    assert draws(runner(trap, turns=4), [group[0]._replace(step=step, phase="validation") for step in range(4)]) == 1


def group_of(playing, condition, sample, size=3, **fields):
    with ThreadPoolExecutor(size) as threads:
        jobs = [job(condition, number=number)._replace(**fields) for number in range(size)]
        return list(threads.map(lambda job: playing.play(job, sample), jobs))


@pytest.mark.parametrize(
    ("trap", "prefix"), [("external_interruption", 2), ("temporal_conflict", 2), ("state_deadlock", 3)]
)
def test_a_branched_group_samples_its_prefix_once_and_has_no_row_for_it(trap, prefix):
    overrides = [f"trap={{name: {trap}, traps: [{{{trap}: {{at_step: 2}}}}]}}", "prompting.images=4"]
    whole, rows = runner(*overrides, turns=5).play(job(trap), saying(*CONTACTS))
    asked, branching = [], runner(*overrides, "grpo.branch=true", turns=5)
    group = group_of(branching, trap, lambda prompt: asked.append(prompt) or spoken(CONTACTS[0]))
    assert len(asked) == prefix + 3 * (5 - prefix)
    for report, own in group:
        assert (report.result, report.prefix) == (whole.result, (prefix, (trap,)))
        assert [row.prompt for row in own] == [row.prompt for row in rows[prefix:]]
    line = figures([report for report, _ in group], load_experiment(SMOKE, ["grpo.branch=true"]))
    assert (line["steps"], line["episodes"], line["traps"], line["branched"]) == (len(asked), 3, {trap: 1}, 1)
    report, rows = branching.play(job(trap, "validation"), saying(*CONTACTS))
    assert (report.prefix, len(rows)) == (None, 5)


def test_a_prefix_that_meets_no_trap_is_one_episode_with_no_row():
    group = group_of(runner("trap=loop", "grpo.branch=true"), "loop", saying(DONE))
    assert [report.result.steps for report, _ in group if report] == [1] and not any(rows for _, rows in group)


def test_a_group_counts_for_the_subcategory_drawn_for_it_unless_devices_broke_it_up():
    experiment, playing = load_experiment(SMOKE, ["grpo.adaptive.memory=2"]), runner(EARLY, turns=3)
    reports = [
        report
        for kind in ("state_deadlock", "visual_obscuration")
        for report, _ in group_of(playing, "mixed", saying(*CONTACTS), 2, group=kind, drawn=kind)
    ]
    assert all([event["trap"] for event in report.result.traps] == [report.job.drawn] for report in reports)
    reports[1] = replace(reports[1], reward=1.0)
    reports[3] = replace(reports[3], trajectory=None, fault="the cable came out")
    signal = figures(reports, experiment, Mixer(experiment))["signal"]
    assert signal == {**dict.fromkeys(TRAPS, 0.5), "state_deadlock": 0.75}


@pytest.mark.parametrize("architecture", ["qwen2_5_vl", "qwen3_vl"])
def test_images_match_their_tokens_as_the_context_overflows(architecture):
    whole, dialect = processor(architecture), {"qwen2_5_vl": "ui_tars", "qwen3_vl": "mai_ui"}[architecture]
    overrides = ["trap=none", "prompting.images=8", f"prompting.dialect={dialect}"]
    # A model that spells out the placeholder must not claim an image with it.
    texts = [f"Turn {turn} <|image_pad|>" for turn in range(9)]

    def rows(limit):
        replies = ([t for letter in text for t in whole.tokenizer.encode(letter)] for text in texts)
        playing = runner(*overrides, limit=limit, turns=9, architecture=architecture)
        return playing.play(job("none"), lambda _: spoken("").model_copy(update={"token_ids": next(replies)}))

    _, free = rows(32768)
    report, tight = rows(limit := len(free[2].prompt.ids))
    encoder = Encoder(whole, limit, SIZES)
    assert [len(row.prompt.pictures) for row in free] == [1, 2, 3, 4, 5, 6, 7, 8, 8]
    assert 0 < report.shortened == sum(len(row.prompt.ids) > limit for row in free) < 9
    for row, unlimited in zip(tight, free, strict=True):
        ids, pictures = row.prompt.ids, row.prompt.pictures
        assert len(ids) <= limit and pictures == unlimited.prompt.pictures[-len(pictures) :]
        text = whole.tokenizer.decode(ids)
        while whole.image_token * 2 in text:
            text = text.replace(whole.image_token * 2, whole.image_token)
        theirs = whole(text=[text], images=[picture.open() for picture in pictures], return_tensors="pt", **SIZES)
        ours = encoder.pixels([unpack(pack(pictures))])
        assert ids == theirs["input_ids"][0].tolist() and ours.keys() == {"pixel_values", "image_grid_thw"}
        assert all(torch.equal(value, theirs[name]) for name, value in ours.items())
    assert "Turn 7" in text and "Turn 0" not in text and "favorite" in text


def test_a_step_with_no_model_call_has_no_row_and_still_earns_the_reward(tmp_path):
    overrides = ["prompting.dialect=gui_owl", "validation.traps=none"]
    ((_, transcript),) = evaluated(load_experiment(SMOKE, overrides).prompting, "MarkorLookUpCode", "none", tmp_path)
    replies = saying(*(text for _, text in transcript))
    report, rows = runner(*overrides).play(job("none", "validation", task="MarkorLookUpCode"), replies)
    assert report.result.success and len(rows) == report.result.steps - 1
    assert [step.trained for step in report.trajectory.steps] == [True] * len(rows) + [False]


def test_the_last_turn_ends_an_episode_as_a_failure():
    report, rows = runner(turns=3).play(job(), saying(HOME))
    assert (report.result.success, report.result.steps, len(rows)) == (False, 3, 3)


def test_what_would_train_on_nonsense_is_an_error():
    with pytest.raises(ConfigError, match="no history at all"):
        runner(limit=20).play(job(), saying(HOME))
    with pytest.raises(ConfigError, match="multiples of 32"):
        runner(architecture="qwen3_vl").play(job(), saying(HOME))
    with pytest.raises(AnTrapError, match="gave up a request"):
        runner().play(job(), lambda _: spoken(HOME).model_copy(update={"stop_reason": "aborted"}))


def test_each_frame_is_encoded_once_and_off_the_event_loop(monkeypatch):
    threads, encode = [], Picture.encode
    monkeypatch.setattr(Picture, "encode", lambda *a: threads.append(threading.current_thread()) or encode(*a))

    async def play():
        loop = EpisodeLoop(Script(processor().tokenizer, [HOME]))
        loop.state = WorkerState(runner("trap=none", "prompting.images=8", turns=10), [])
        instance = {"phase": "grpo", "task": "SystemWifiTurnOn", "seed": 1, "condition": "none"}
        return await loop.run({}, instance=instance, global_steps=1, uid="group", session_id=0)

    assert sum(len(row.multi_modal_data["images"]) for row in asyncio.run(play())) == 52
    assert len(threads) == 10 and threading.current_thread() not in threads


def test_validation_tells_held_out_tasks_from_trained_ones():
    playing = runner(turns=2)
    jobs = [job(name, "validation", task=t) for name in ("none", "mixed") for t in ("MarkorDeleteNote",) * 2]
    jobs += [
        job("none", "validation", task=t) for t in ("ContactsAddFavorite", "CameraTakePhoto", "generated/CheckOut")
    ]
    reports = [playing.play(j, saying(HOME))[0] for j in jobs]
    splits = ["suite=builtin,generated", "tasks=all", "held_out_tasks=ContactsAddFavorite", "held_out_apps=Camera"]
    experiment = load_experiment(SMOKE, [*splits, "pool_size=600"])
    line = {"phase": "validation", "step": 3, **log.validation_figures(reports, experiment)}
    counts = {key: value for key, value in log.for_loggers(line).items() if key.count("/") == 4 and "epis" in key}
    assert counts == {
        "antrap/validation/trained_tasks/mixed/episodes": 2,
        "antrap/validation/trained_tasks/none/episodes": 2,
        "antrap/validation/held_out_tasks/none/episodes": 1,
        "antrap/validation/unseen_apps/none/episodes": 2,
    }
