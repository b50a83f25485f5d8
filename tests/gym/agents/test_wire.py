"""Which replies are the model's own, how long and how large one may be, and where a key goes."""

import gzip
from contextlib import closing
from pathlib import Path

import pytest

from antrap_gym import ConfigError, ModelError
from antrap_gym.agents.clients import http_client
from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.clients.service import VENDORS, Service
from antrap_gym.agents.messages import Message
from antrap_gym.evaluation.config import load_config
from tests.model_server import GIVE_UP, Endless, ModelServer, Raw, chat, claude

APIS = ["openai", "anthropic"]
TEXT = {"type": "text", "text": "Hi"}


def client_of(server, **service):
    return closing(Client(Service(model="m", base_url=server.url, retries=0, **service)))


def ask(*answers, **service):
    with ModelServer(*answers) as server, client_of(server, **service) as client:
        return client.complete([Message("user", ("Hello",))], 0)


def changed(answer, **fields):
    return Raw(200, {**answer.body, **fields})


def used(asked, output):
    return {"prompt_tokens": asked, "completion_tokens": output}


NOT_THE_MODELS = {
    **{
        str(finish): ("openai", chat(finish, content="Hi"))
        for finish in (
            "insufficient_system_resource",
            "network_error",
            "sensitive",
            "unheard_of",
            "",
            None,
            7,
            ["stop"],
        )
    },
    "no call": ("openai", chat("tool_calls", content="Hi", tool_calls=[])),
    "error in the choice": ("openai", changed(chat(), choices=[{**chat(content="Hi").body["choices"][0], "error": 1}])),
    "error beside the choices": ("openai", changed(chat(content="Hi"), error={"message": "upstream"})),
    "null, no prompt tokens": ("openai", changed(chat(content=None), usage=used(0, 0))),
    "empty, no prompt tokens": ("openai", changed(chat("length", content=""), usage=used(0, 0))),
    "null, no tokens made": ("openai", changed(chat(content=None), usage=used(9, 0))),
    "null, no usage": ("openai", changed(chat(content=None), usage=None)),
    **{f"claude {stop}": ("anthropic", claude(stop, TEXT)) for stop in ("pause_turn", "tool_use", "unheard_of", None)},
    "claude, no input tokens": ("anthropic", changed(claude("end_turn"), usage={"input_tokens": 0})),
    **{f"nested {api}": (api, Raw(200, "[" * 100_000)) for api in APIS},
    **{f"nested refusal {api}": (api, Raw(500, "[" * 100_000)) for api in APIS},
}


@pytest.mark.parametrize("case", NOT_THE_MODELS)
def test_what_is_not_known_to_be_the_models_reply_is_the_services_fault(case):
    api, answer = NOT_THE_MODELS[case]
    with pytest.raises(ModelError):
        ask(answer, api=api)


CALLED = '\n<tool_call>\n{"name": "f", "arguments": {"a": 1}}\n</tool_call>'


@pytest.mark.parametrize(
    ("api", "answer", "text", "cut_off"),
    [
        *[("openai", chat(finish, content="Hi"), "Hi", False) for finish in ("stop", "STOP", "eos", "eos_token")],
        *[("openai", chat(finish, content="Hi"), "Hi", True) for finish in ("length", "repetition")],
        ("openai", changed(chat(content="Hi"), usage=used(0, 0), error=None), "Hi", False),
        ("openai", chat(content=None), "", False),
        ("openai", chat("function_call", function_call={"name": "f", "arguments": '{"a": 1}'}), CALLED, False),
        ("anthropic", claude("tool_use", {"type": "tool_use", "name": "f", "input": {"a": 1}}), CALLED, False),
        ("anthropic", claude("max_tokens", TEXT), "Hi", True),
    ],
)
def test_the_models_own_reply_is_read(api, answer, text, cut_off):
    completion = ask(answer, api=api)
    assert (completion.text, completion.cut_off) == (text, cut_off)


@pytest.mark.parametrize("count", [float("nan"), float("inf"), -1, 10**400, "7", True, [7]], ids=lambda c: str(c)[:5])
def test_a_count_that_makes_no_sense_is_left_out(count):
    assert ask(changed(chat(content="Hi"), usage=used(count, count)))[:5] == ("Hi", "", False, None, None)
    answer = changed(claude("end_turn", TEXT), usage={"input_tokens": count, "output_tokens": count})
    assert ask(answer, api="anthropic")[:5] == ("Hi", "", False, None, None)


SLOW = {
    "body": Endless(b" ", 0.02),
    "refusal": Endless(b" ", 0.02, b"HTTP/1.0 500 Sorry\r\n\r\n"),
    "headers": Endless(b"a", 0.02, b"HTTP/1.0 200 OK\r\nX-Slow: "),
}


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("part", SLOW)
def test_the_timeout_covers_a_reply_that_never_falls_silent(api, part):
    with ModelServer(SLOW[part]) as server, client_of(server, api=api, timeout=0.2) as client:
        server.listing = SLOW[part]
        assert client.probe() == [None]
        with pytest.raises(ModelError, match=r"no whole reply within 0\.2 s"):
            client.complete([Message("user", ("Hello",))], 0)


@pytest.mark.parametrize("api", APIS)
def test_a_reply_has_a_limit_on_its_size_however_it_is_packed(api):
    packed = Raw(200, gzip.compress(b" " * (http_client.MAX_REPLY_BYTES + 1), 1), {"content-encoding": "gzip"})
    for answer in (Endless(b" " * 2**20), packed):
        with pytest.raises(ModelError, match="over the limit of 16 MB"):
            ask(answer, api=api)
    for listing in (Endless(b" " * 2**20), Raw(200, "[" * 100_000)):
        with ModelServer("Hi") as server, client_of(server, api=api) as client:
            server.listing = listing
            assert client.probe() == [None]


def test_a_packed_reply_is_read():
    body = b'{"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}'
    assert ask(Raw(200, gzip.compress(body), {"content-encoding": "gzip"})).text == "Hi"


def test_a_servers_words_cannot_steer_the_terminal():
    with pytest.raises(ConfigError, match=r"no\\x1b\[2J"):
        ask(Raw(400, "no\x1b[2J"))


@pytest.fixture
def secrets(antrap, monkeypatch):
    """All that the vendors' SDKs look for, with the word secret in each."""
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, f"secret-{name}")
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", "X-Gateway: secret")


@pytest.mark.parametrize("agent", ["qwen3_vl", "gpt", "claude", "gemini"])
def test_nothing_of_a_vendors_goes_to_another_server(play, secrets, agent):
    result = play(Raw(401), agent=agent, status=2)
    assert "secret" not in str(result.requests[0].headers)
    assert "none was sent; name its variable with --api-key-env" in result.printed.err


@pytest.mark.parametrize(("api", "vendor"), [(api, api.upper()) for api in APIS])
def test_a_key_that_is_named_goes_to_its_server_and_no_further(secrets, api, vendor):
    with ModelServer("Hi") as other:
        moves = [Raw(307, "", {"location": place}) for place in ("/v1/messages", f"{other.url}/messages")]
        with (
            ModelServer(*moves) as server,
            client_of(server, api=api, api_key_env=f"{vendor}_API_KEY") as client,
            pytest.raises(ConfigError, match=f"redirects to: {other.url}"),
        ):
            client.complete([Message("user", ("Hello",))], 0)
    assert [f"secret-{vendor}_API_KEY" in str(request.headers) for request in server.requests] == [True, True]
    assert server.requests[0].headers["x-gateway"] == "secret" and not other.requests


@pytest.mark.parametrize(
    ("url", "variable"),
    [
        *((vendor.url, vendor.key_variable) for vendor in VENDORS.values()),
        ("https://EU.api.openai.com:443/v1", "OPENAI_API_KEY"),
        ("http://api.openai.com/v1", None),
        ("https://api.openai.com:8443/v1", None),
        ("https://api.openai.com.example/v1", None),
        ("https://notapi.openai.com/v1", None),
        ("https://site.example/api.openai.com/v1", None),
    ],
)
def test_every_model_has_the_key_of_its_own_servers_vendor(secrets, url, variable):
    """Only settings are made here, and no client."""
    flags = {f"{owner}{key}": url for owner in ("", "grounder_", "judge_", "popup_") for key in ("model", "base_url")}
    settings = load_config((), {**flags, "grounder_coordinates": "grid"})
    services = [settings.service("planner", None), settings.grounder()[0], settings.popup_service(None)]
    services.append(Service(**settings.judge()))
    assert [service.key(url) for service in services] == [f"secret-{variable}" if variable else ""] * 4


def test_a_url_from_the_environment_or_over_a_vendors_gets_no_key(secrets, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", url := "http://127.0.0.1:8000/v1")
    Path("a.yaml").write_text(f"base_url: {VENDORS['gemini'].url}\napi_key_env: GEMINI_API_KEY")
    Path("b.yaml").write_text("base_url: http://127.0.0.1:8001/v1\napi_key_env: GEMINI_API_KEY")
    for files, flags, variable in [
        ([], {}, None),
        (["a.yaml"], {"base_url": url}, None),
        (["a.yaml"], {"base_url": url, "api_key_env": "GEMINI_API_KEY"}, "GEMINI_API_KEY"),
        (["b.yaml"], {"base_url": url}, "GEMINI_API_KEY"),
    ]:
        service = load_config(list(map(Path, files)), flags).service("gpt", "m")
        assert (service.base_url, service.key_variable(url)) == ((url,), variable)


def test_a_key_in_dotenv_stays_there(play):
    Path(".env").write_text("OPENAI_API_KEY=secret")
    assert play(GIVE_UP, agent="qwen3_vl").requests[0].headers["authorization"] == "Bearer none"
