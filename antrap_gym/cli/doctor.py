"""`antrap doctor`"""

from itertools import chain
from typing import Annotated

import typer

from antrap_gym.devices.adb.link import Address
from antrap_gym.errors import ConfigError
from antrap_gym.tools.doctor import adb, android_world, endpoint


def doctor(
    device: Annotated[str, typer.Option(help="The adb devices to check, separated by commas.")] = "adb:all",
    base_url: Annotated[str | None, typer.Option(help="An OpenAI-compatible endpoint to check.")] = None,
    model: Annotated[str | None, typer.Option(help="A model that it should serve.")] = None,
    api_key_env: Annotated[str | None, typer.Option(help="The variable that holds its key.")] = None,
) -> None:
    """Check adb, the devices, AndroidWorld and a model endpoint. Exits with 1 if anything fails."""
    if model and not base_url:
        raise ConfigError("--model needs --base-url")
    addresses = [Address.parse(address.strip()) for address in device.split(",") if address != "phone"]
    failed = False
    endpoints = [endpoint(base_url, model, api_key_env)] if base_url else []
    for level, subject, fact, remedy in chain(*map(adb, addresses), [android_world()], endpoints):
        print(f"{level:<4}  {subject}: {fact}" + (f"\n      -> {remedy}" if remedy else ""))
        failed |= level == "FAIL"
    raise typer.Exit(int(failed))
