"""`antrap serve`, as a process, with OpenEnv's own client."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import gymnasium as gym
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import antrap_gym.serving  # noqa: F401  (It turns telemetry off.)
from antrap_gym.adapters import ChatEnv, to_json
from antrap_gym.catalog.suites import find_task
from antrap_gym.conditions.condition import parse_condition
from antrap_gym.conditions.held_out import held_out_content
from antrap_gym.serving.server import MAX_MESSAGE, serving
from tests.helpers import TRAPS
from tests.processes import PROGRAM

from openenv.core import GenericEnvClient  # isort: skip

pytestmark = pytest.mark.slow
TASK = "ContactsAddFavorite"


@pytest.fixture(scope="module")
def server():
    command, environment = [*PROGRAM, "serve", "--port", "0"], {**os.environ, "ANTRAP_TOKEN": ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield [process.stdout.readline().split()[-1] for _ in range(3)]
        finally:
            process.kill()


def socket_of(address):
    return connect(f"{address.replace('http', 'ws', 1)}/ws", proxy=None)


def ask(connection, kind, **data):
    connection.send(json.dumps({"type": kind, "data": data}))
    return json.loads(connection.recv(30))["data"]


def local(trap, seed, **prompting):
    env = parse_condition(trap).make_env(pixels=prompting["dialect"] != "elements", trap_seed=42)
    chat = ChatEnv(env, **prompting)
    return chat, chat.reset(seed=seed, options={"task": TASK})[0]


async def play(client, trap, seed, **prompting):
    """The solver's replies from a twin in this process, which must be shown the same."""
    chat, messages = local(trap, seed, **prompting)
    result = await client.reset(task=TASK, seed=seed, trap=trap, **prompting)
    while not result.done:
        assert result.observation["messages"] == messages and "traps" not in result.observation["info"]
        assert trap not in json.dumps([result.observation["info"], await client.state()])
        result = await client.step({"text": (reply := chat.solver_reply())})
        messages, *_, info = chat.step(reply)
    assert result.reward == 1 and result.observation["info"]["traps"] == info["traps"] != []


def test_256_sessions_at_once_play_trapped_episodes_as_they_would_alone(server):
    async def everyone():
        clients = [
            GenericEnvClient(server[0], 120, 300, headers={"Authorization": f"Bearer {server[1]}"}) for _ in range(256)
        ]
        await asyncio.gather(*(client.connect() for client in clients))
        with socket_of(server[2]) as extra:
            assert json.loads(extra.recv(30))["data"]["code"] == "CAPACITY_REACHED"
        promptings = [{"dialect": "ui_tars", "max_pixels": 60_000}] * 10 + [{"dialect": "elements"}] * 246
        await asyncio.gather(*(play(c, TRAPS[n % 10], n, **promptings[n]) for n, c in enumerate(clients)))
        await asyncio.gather(*(client.close() for client in clients))

    asyncio.run(everyone())


def test_a_session_without_a_dialect_has_raw_screens_and_actions(server):
    env = gym.make("AnTrap/VisualHallucination-v0", task=TASK, protocol="strict")
    observation, _ = env.reset(seed=30)
    with GenericEnvClient(server[2]).sync() as client:
        result = client.reset(task=TASK, seed=30, trap="visual_hallucination")
        while not result.done:
            assert to_json(observation).items() <= result.observation.items()
            result = client.step({"action": to_json(action := env.unwrapped.solver_action())})
            observation, *_ = env.step(action)
        assert result.reward == 1
        with pytest.raises(RuntimeError, match="is over"):
            client.step({"action": {"action_type": "wait"}})


@pytest.mark.parametrize("task", ["SystemWifiTurnOn", "generated/AddRecord"])
def test_a_split_chooses_the_instance_from_the_seed(server, task):
    with socket_of(server[2]) as connection:

        def seed_of(split, seed):
            return ask(connection, "reset", task=task, split=split, seed=seed, pixels=False)["observation"]["info"][
                "seed"
            ]

        assert seed_of("test", 2) == 32 and seed_of("train", 30) == seed_of("train", 30) != seed_of("train", 31)
        assert find_task(task).instance(seed_of("train", 30)).fingerprint not in held_out_content(task, 100)


def test_it_needs_its_token(server):
    for address in (server[0], f"{server[0]}/{'0' * 48}"):
        with pytest.raises(InvalidStatus, match="403"):
            socket_of(address)
    for path, status in (("/health", 403), (f"/{server[1]}/health", 200), (f"/{server[1]}/state", 404)):
        (connection := HTTPConnection(urlsplit(server[0]).netloc)).request("GET", path)
        assert connection.getresponse().status == status
        connection.close()
    assert urlsplit(server[0]).hostname == "127.0.0.1"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dialect": "json:loads"}, "unknown dialect"),
        ({"dialect": "elements", "prompt_file": "README.md"}, "unknown option 'prompt_file'"),
        ({"trap": "{temporal_conflict: {pool: docs}}"}, "folder of the server's"),
        ({"trap": {"mixed": {"traps": [{"temporal_conflict": {"pool": "docs"}}]}}}, "folder of the server's"),
        ({"trap": "lop"}, "Did you mean loop"),
        ({"max_pixels": 5000}, "needs a dialect"),
        ({"task": "Nothing"}, "unknown task"),
    ],
)
def test_a_reset_cannot_name_the_servers_files_and_its_faults_are_named(server, options, message):
    with socket_of(server[2]) as connection:
        assert message in ask(connection, "reset", **{"task": TASK, **options})["message"]
        assert "call reset" in ask(connection, "step", text="Hm.")["message"]


def test_a_killed_client_or_a_malformed_message_harms_no_other_session_and_frees_its_place():
    with (
        serving("127.0.0.1", 0, max_sessions=2, idle=60) as (address, token),
        socket_of(f"{address}/{token}") as steady,
    ):
        ask(steady, "reset", task=TASK, dialect="elements")

        @contextmanager
        def another():
            """A new session, once the last one's place is free."""
            for _ in range(100):
                with socket_of(f"{address}/{token}") as connection:
                    try:
                        is_open = "observation" in ask(connection, "reset", task=TASK, pixels=False)
                    except ConnectionClosed:
                        is_open = False
                    if is_open:
                        yield connection
                        return
                time.sleep(0.1)
            pytest.fail("the session was not freed")

        code = f"with connect('ws{address[4:]}/{token}/ws', proxy=None): print(); input()"
        code = f"from websockets.sync.client import connect\n{code}"
        with subprocess.Popen([sys.executable, "-uc", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
            client.stdout.readline()
            client.kill()
        for malformed in (
            "{",
            "[]",
            b"\xff",
            '{"type": "step", "data": {"text": 5}}',
            "[" * 9999,
            " " * (MAX_MESSAGE + 1),
        ):
            with another() as connection, suppress(ConnectionClosed):
                connection.send(malformed)
                assert json.loads(connection.recv(30))["type"] == "error"
        with another():
            pass
        assert ask(steady, "step", text="Hm.")["observation"]["info"]["step"] == 1


def test_an_abandoned_session_is_closed():
    with serving("127.0.0.1", 0, max_sessions=1, idle=0.3) as (address, token):
        for _ in range(2):
            with socket_of(f"{address}/{token}") as connection, pytest.raises(ConnectionClosed, match="idle"):
                connection.recv(30)
            time.sleep(0.3)
