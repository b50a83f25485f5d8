"""What each thing that a server may do comes to."""

import json
import logging
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest

from antrap_gym import ModelError
from antrap_gym.agents.clients import client as client_module
from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.clients.service import Service
from antrap_gym.agents.messages import Message
from tests.model_server import DROP, GIVE_UP, HANG, WAIT, ModelServer, Raw, chat, claude

KEY = "sk-test/0123456789abcdef"
HELLO = [Message("user", ("Hello",))]


def error(status, message, **more):
    return Raw(status, {"error": {"message": message, **more}})


TOO_LONG = error(400, "This model's maximum context length is 32768 tokens.")


PASSING = {
    "rate limit": error(429, "Rate limit reached", code="rate_limit_exceeded"),
    "gemini's rate limit": Raw(429, [{"error": {"message": "You exceeded your current quota, please check billing"}}]),
    "500": Raw(500, "Out of memory at this context length"),
    "overloaded": error(529, "Overloaded"),
    "timeout": HANG,
    "dropped connection": DROP,
    "empty body": Raw(200),
    "no choices": Raw(200, {"choices": []}),
    "aborted": chat("abort", content=""),
}


@pytest.mark.parametrize("agent", ["gui_owl_1_5", "claude"])
@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_costs_the_agent_nothing(play, fault, agent):
    result = play(PASSING[fault], GIVE_UP, agent=agent, more=["--timeout", 1] if fault == "timeout" else [])
    assert [(episode["outcome"], episode["steps"]) for episode in result.episodes] == [("failure", 1)]
    assert result.requests[0].body == result.requests[1].body and result.turns[0]["text"] == GIVE_UP


@pytest.mark.parametrize(
    ("agent", "answer", "requests"),
    [
        ("gui_owl_1_5", PASSING["500"], 6),
        ("claude", PASSING["rate limit"], 6),
        ("gemini", Raw(200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}), 3),
        ("gpt", error(400, "Your prompt was flagged", code="invalid_prompt"), 3),
        ("claude", claude("refusal"), 3),
    ],
)
def test_a_lasting_fault_or_a_providers_filter_is_an_error_and_resuming_mends_it(play, agent, answer, requests):
    result = play(answer, agent=agent, status=1)
    assert [episode["outcome"] for episode in result.episodes] == ["error"] and len(result.requests) == requests
    assert "every episode ended in an error" in result.printed.err
    done = 'Action: {"action_type": "status", "goal_status": "infeasible"}' if agent == "gpt" else GIVE_UP
    assert [episode["outcome"] for episode in play(done, agent=agent).episodes] == ["failure"]


def test_a_server_that_stays_down_stops_the_run(play):
    result = play(GIVE_UP, PASSING["500"], status=1, more=["--attempts", 100, "--retries", 0])
    assert [episode["outcome"] for episode in result.episodes] == ["failure"] + ["error"] * 5
    assert "5 attempts in a row" in result.printed.err


@pytest.mark.parametrize(
    ("agent", "answer"),
    [
        ("gui_owl_1_5", chat(content="")),
        ("gui_owl_1_5", chat(content=None, refusal="I will not do that.")),
        ("gui_owl_1_5", chat("length", content=None, reasoning=f"Perhaps {GIVE_UP}")),
        ("gui_owl_1_5", chat(content=None, reasoning=f"Perhaps\n{GIVE_UP}")),
        ("mai_ui", chat("length", content=f"I would send\n{GIVE_UP}\nBut first")),
        ("gui_owl_1_5", chat(content="\ud800")),
        ("claude", claude("end_turn")),
        ("claude", "I will not do that."),
    ],
)
def test_the_models_own_empty_or_refusing_reply_costs_a_step(play, agent, answer):
    result = play(answer, GIVE_UP, agent=agent)
    assert [turn["action"]["action_type"] for turn in result.turns] == ["invalid", "status"]
    assert result.episodes[0]["replies"]["parse_failure"] == 1 and " 50.0% of the replies" in result.printed.out
    assert all(part["text"].strip() for part in result.requests[1].parts if "text" in part)
    assert GIVE_UP not in result.requests[1].text


THOUGHT = f"Or {GIVE_UP}?"


@pytest.mark.parametrize(
    ("agent", "answer", "reasoning"),
    [
        ("gui_owl_1_5", chat(content=WAIT, reasoning=THOUGHT), THOUGHT),
        ("gui_owl_1_5", chat(content=WAIT, reasoning_content=THOUGHT), THOUGHT),
        ("gui_owl_1_5", chat(content=f"{THOUGHT}\n</think>\n{WAIT}"), None),
        ("mai_ui", chat(content=[{"type": "text", "text": f"<think>{THOUGHT}</think>{WAIT}"}]), None),
        ("mai_ui", chat(tool_calls=[{"function": {"name": "mobile_use", "arguments": '{"action": "wait"}'}}]), None),
        (
            "claude",
            claude("end_turn", {"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": WAIT}),
            THOUGHT,
        ),
    ],
)
def test_thinking_is_neither_acted_on_nor_sent_back(play, agent, answer, reasoning):
    result = play(answer, GIVE_UP, agent=agent)
    assert (result.turns[0]["action"], result.turns[0].get("reasoning")) == ({"action_type": "wait"}, reasoning)
    assert WAIT in result.requests[1].text and THOUGHT not in result.requests[1].text


@pytest.mark.parametrize(
    ("agent", "refusal"),
    [("gui_owl_1_5", TOO_LONG), ("claude", error(400, "prompt is too long: 9 tokens > 8 maximum"))],
)
def test_a_context_that_is_too_long_loses_its_oldest_images(play, agent, refusal):
    def answer(request):
        return refusal if len(request.images) > 2 else GIVE_UP if "Step 3" in request.text else WAIT

    result = play(answer, agent=agent)
    assert [len(request.images) for request in result.requests] == [1, 2, 3, 2, 3, 2, 3, 2]
    assert (result.episodes[0]["steps"], result.episodes[0]["replies"]["shortened"]) == (5, 3)


def test_then_it_loses_its_oldest_steps_and_at_last_is_an_error(play):
    steps = iter(range(99))
    answer = lambda request: TOO_LONG if request.text.count("Wait ") > 2 else f"Action: Wait {next(steps)}.\n{WAIT}"  # noqa: E731
    result = play(answer, agent="qwen3_vl")
    assert "Step 9: Wait 8.\nStep 10: Wait 9." in result.requests[-1].text and "Step 8" not in result.requests[-1].text
    result = play(*[WAIT, *[TOO_LONG] * 3] * 3, more=["--out", "other"], status=1)
    assert "maximum context length" in result.printed.err


@pytest.mark.parametrize(
    ("agent", "answer", "cause"),
    [
        ("gpt", error(401, f"Incorrect API key provided: {KEY}"), "check the key (OPENAI_API_KEY)"),
        ("claude", error(401, "invalid x-api-key"), "check the key (OPENAI_API_KEY)"),
        ("gemini", Raw(400, [{"error": {"message": "Please pass a valid API key"}}]), "check the key"),
        ("qwen3_vl", error(404, "The model `m` does not exist."), "check --model and --base-url"),
        ("qwen3_vl", Raw(200, "<html>Welcome</html>"), "is not a model's API"),
        ("gpt", error(429, "You exceeded your quota", type="insufficient_quota"), "the account has run out"),
        ("claude", error(400, "Your credit balance is too low"), "the account has run out"),
        ("ui_tars", error(400, "At most 0 image(s) may be provided in one prompt."), "At most 0 image(s)"),
        ("ui_tars", Raw(413, "<html>Request Entity Too Large</html>"), "too many bytes"),
        ("ui_tars", TOO_LONG, "lower --max-pixels"),
    ],
)
def test_what_asking_again_cannot_mend_stops_the_run_at_once(play, monkeypatch, agent, answer, cause):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    result = play(answer, agent=agent, status=2, more=["--attempts", 50, "--api-key-env", "OPENAI_API_KEY"])
    assert cause in result.printed.err and KEY not in result.printed.err
    assert len(result.requests) == 1 and not Path("run/run.json").exists()


def test_a_url_where_nothing_listens_or_a_missing_key_stops_before_anything_is_written(antrap, tmp_path):
    with socket.socket() as closed, ModelServer(GIVE_UP) as server:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        command = ["eval", "--agent", "qwen3_vl", "--model", "m", "--base-url", server.url]
        assert f"{url} cannot be reached" in antrap(*command, "--base-url", url, status=2).err
        assert "MY_KEY is not set" in antrap(*command, "--api-key-env", "MY_KEY", status=2).err
        assert KEY not in antrap(*command, "--api-key-env", KEY, status=2).err
    assert not server.requests and not list(tmp_path.iterdir())


@pytest.mark.parametrize(("agent", "variable"), [("gemini", "GEMINI"), ("claude", "ANTHROPIC")])
def test_a_key_from_dotenv_reaches_the_server_and_nothing_else(play, caplog, agent, variable):
    caplog.set_level(logging.DEBUG)
    Path(".env").write_bytes(f'\ufeffexport {variable}_API_KEY="{KEY}"\r\n'.encode())
    echo = Raw(500, f"no luck with {KEY}".replace("/", "\\/"))
    result = play(echo, echo, GIVE_UP, agent=agent, more=["--api-key-env", f"{variable}_API_KEY"])
    assert KEY in str(result.requests[0].headers) and "no luck with [key]" in result.episodes[0]["faults"][0]
    stored = (path.read_text(errors="replace") for path in Path("run").rglob("*") if path.is_file())
    assert KEY not in "".join([*result.printed, caplog.text, *stored])


def test_sampling_is_sent_as_given_and_each_attempt_has_its_own_seed(play):
    more = ["--temperature", 0, "--top-p", 0.8, "--extra-body", "{top_k: 20}", "--max-tokens", 99, "--attempts", 2]
    refusal = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    refused, first, second = ({**r.body, "messages": 0} for r in play(refusal, GIVE_UP, more=more).requests)
    sampling = {"model": "m", "messages": 0, "temperature": 0, "top_p": 0.8, "top_k": 20, "seed": first["seed"]}
    assert (refused, first) == ({**sampling, "max_tokens": 99}, {**sampling, "max_completion_tokens": 99})
    assert second["seed"] != first["seed"]
    (request,) = play(GIVE_UP, agent="claude", more=["--out", "other"]).requests
    assert (request.body["temperature"], request.body["max_tokens"]) == (1.0, 4096)


def test_a_model_that_the_server_does_not_list_gets_a_warning(play, caplog):
    play(GIVE_UP, more=["--model", "other"])
    assert "does not list other, but ['m']" in caplog.text


def test_pauses_double_and_a_server_may_ask_for_a_longer_one(monkeypatch):
    pauses = []
    monkeypatch.setattr(client_module, "time", SimpleNamespace(sleep=pauses.append))
    with ModelServer(Raw(500), Raw(429, "", {"retry-after": "17"}), Raw(500), Raw(429), Raw(500)) as server:
        client = Client(Service(model="m", base_url=server.url, retries=4, backoff=0.5))
        with pytest.raises(ModelError, match="answered 500"):
            client.complete(HELLO, 0)
        client.close()
    assert all(0.75 * most <= pause <= most for pause, most in zip(pauses, [0.5, 17, 2, 32], strict=True))


def test_servers_share_the_load_and_cover_for_one_another():
    with ModelServer("one") as one, ModelServer("two", "two", Raw(503)) as two:
        client = Client(Service(model="m", base_url=f"{one.url}, {two.url}/", retries=0))
        assert [client.complete(HELLO, 0).text for _ in range(7)] == ["one", "two"] * 2 + ["one"] * 3
        client.close()


def test_shards_from_different_weights_are_refused(antrap):
    for part in (1, 2):
        with ModelServer(GIVE_UP, root=f"step{part}") as server:
            model = ["--agent", "qwen3_vl", "--model", "m", "--base-url", server.url, "--shard", f"{part}/2"]
            antrap("eval", *model, "--tasks", "SystemWifiTurnOn", "--traps", "none", "--out", f"parts/{part}")
    assert "was served from 'step1' and is now served from 'step2'" in antrap("report", "parts", status=2).err
    assert "step2" in antrap("report", "parts", "--allow-different").out


def test_a_models_results_do_not_depend_on_the_workers(play):
    def answer(request):
        number = request.body["seed"] + sum(request.images[-1])
        point = json.dumps([number % 1000, number // 1000 % 1000])
        return GIVE_UP if number % 3 == 0 else WAIT.replace('"wait"', f'"click", "coordinate": {point}')

    for workers in (1, 4):
        play(
            answer,
            more=[
                "--traps",
                "none,mixed",
                "--protocol",
                "paired",
                "--attempts",
                4,
                "--workers",
                workers,
                "--out",
                workers,
            ],
        )
    for name in ("episodes.jsonl", "turns.jsonl"):
        assert Path("1", name).read_text() == Path("4", name).read_text()


def test_a_proxys_limit_on_bytes_is_not_taken_for_a_full_context(play):
    result = play(lambda request: Raw(413) if len(request.images) > 1 else WAIT, status=2)
    assert [len(request.images) for request in result.requests] == [1, 2] and not result.episodes
    assert "answered 413" in result.printed.err and "--image-format jpeg" in result.printed.err


def test_a_finish_reason_that_is_not_the_models_own_is_an_error(play):
    result = play(chat("insufficient_system_resource", content=GIVE_UP), status=1)
    assert [episode["outcome"] for episode in result.episodes] == ["error"]
    assert "insufficient_system_resource" in result.printed.err


def test_a_reply_of_nothing_but_brackets_costs_a_step(play):
    result = play("<tool_call>" + "[" * 100_000, "[" * 100_000, GIVE_UP)
    assert [turn["action"]["action_type"] for turn in result.turns] == ["invalid", "invalid", "status"]


def test_a_reply_with_senseless_usage_is_scored_and_not_metered(play):
    answer = Raw(200, {**chat(content=GIVE_UP).body, "usage": {"prompt_tokens": float("nan"), "completion_tokens": 7}})
    (episode,) = play(answer).episodes
    assert (episode["outcome"], episode["replies"]["metered"]) == ("failure", 0)
