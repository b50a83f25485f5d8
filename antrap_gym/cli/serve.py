"""`antrap serve` and `antrap serve-phone`"""

import os
import re
import threading
from contextlib import suppress
from typing import Annotated

import typer

from antrap_gym.catalog.installed import APPS
from antrap_gym.catalog.suites import find_task, select_tasks
from antrap_gym.conditions.held_out import TASK_SEED
from antrap_gym.errors import ConfigError
from antrap_gym.sim.adbd.server import HOST, PhoneServer
from antrap_gym.sim.phone.phone import Phone

_TOKEN = "ANTRAP_TOKEN"


def serve(
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes a free one.")] = 8480,
    host: Annotated[str, typer.Option(help="The address to listen on. Traffic is not encrypted.")] = HOST,
    max_sessions: Annotated[int, typer.Option(min=1, max=4096, help="Further clients are refused.")] = 256,
    idle_timeout: Annotated[float, typer.Option(min=0.1, help="The seconds after which a silent session ends.")] = 900,
) -> None:
    """Serve episodes to OpenEnv's clients until Ctrl-C. It prints its address and token; ANTRAP_TOKEN sets that."""
    from antrap_gym.serving.server import serving

    if (token := os.environ.get(_TOKEN, "")) and not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
        raise ConfigError(f"{_TOKEN} must have at least 16 characters, and only letters, digits, - and _")
    with serving(host, port, max_sessions, idle_timeout, token) as listening, suppress(KeyboardInterrupt):
        shown = f"${_TOKEN}" if token else listening.token
        print(f"Address: {listening.address}\nToken: {shown}\nBoth in one: {listening.address}/{shown}", flush=True)
        threading.Event().wait()


def serve_phone(
    port: Annotated[int, typer.Option(min=0, max=65_535, help="On 127.0.0.1; 0 takes a free one.")] = 5600,
    task: Annotated[str | None, typer.Option(help="Start with this built-in task's data, and print its goal.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the phone's looks and the task's data.")] = TASK_SEED,
) -> None:
    """Serve the built-in phone to adb until Ctrl-C. Anyone on this host can connect to it."""
    phone = Phone(APPS)
    phone.reset(seed)
    if task:
        name, *others = select_tasks(task)
        if others:
            raise ConfigError(f"--task must name one task, not {name}, {', '.join(others)}")
        instance = find_task(name).instance(seed)
        instance.set_up(phone)
        print(f"Goal: {instance.goal}")
    with PhoneServer(phone, port) as server, suppress(KeyboardInterrupt):
        print(f"Serving. Attach it with: adb connect {server.serial}", flush=True)
        threading.Event().wait()
