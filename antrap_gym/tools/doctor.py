"""Checks of a set-up, each with a remedy. They change nothing on a device, so they are safe while a job runs."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from typing import Literal, NamedTuple

from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.clients.service import Service
from antrap_gym.catalog.android_world.workers import INSTALL
from antrap_gym.catalog.installed import APPS
from antrap_gym.catalog.suites import find_suite, task_names
from antrap_gym.devices.adb import PACKAGE_OF_ADB_KEYBOARD, SNAPSHOTS, lease, preparation, screen, system
from antrap_gym.devices.adb.link import ALL, Address, Link
from antrap_gym.devices.adb.storage import AdbStorage
from antrap_gym.errors import AnTrapError, ConfigError, DeviceError
from antrap_gym.observations import DEFAULT_SIZE

_SECONDS = 15
_SET_UP = "run AndroidWorld's one-time set-up (docs/emulators.md)"
_STATES = {
    "unauthorized": "accept the debugging prompt on its screen, or start the emulator with -skip-adb-auth",
    "offline": "wait for it to boot; if it has, run adb reconnect offline",
}


class Finding(NamedTuple):
    level: Literal["ok", "note", "FAIL"]
    subject: str
    fact: str
    remedy: str = ""


def _check(good: object, subject: str, fact: str, remedy: str, level: Literal["note", "FAIL"] = "FAIL") -> Finding:
    return Finding("ok", subject, fact) if good else Finding(level, subject, fact, remedy)


def _device(link: Link) -> Iterator[Finding]:
    serial, identity = link.address.serial, system.identify(link)
    yield _check(identity.booted, serial, f"{identity.kind}, booted: {identity.booted}", "wait for it to boot")
    erasable = system.is_erasable(link, identity)
    fact = "tasks may erase it" if erasable else "left out, since tasks would erase its data"
    yield _check(erasable, serial, fact, 'name it once with --erase-data to give it up, or use goal="..."', "note")
    yield _check(identity.sdk == 33, serial, f"API {identity.sdk}", "the paper used API 33", "note")
    root = system.is_root(link)
    fact = "root" if root else "root on request" if identity.debuggable else "no root"
    yield _check(root or identity.debuggable, serial, fact, "tasks need it: use a Google APIs image, not Google Play")
    size = system.display_size(link)
    remedy = "the paper used a Pixel 6, 1080 x 2400; adb shell wm size reset undoes an override"
    yield _check(size == DEFAULT_SIZE, serial, f"screen {size[0]} x {size[1]}", remedy, "note")
    yield Finding("ok", serial, f"screenshot of {len(screen.screenshot(link)) // 1024} KiB")
    overlays = preparation.pointer_overlays(AdbStorage(link))
    fact = f"touches are drawn on its screen by {' and '.join(overlays)}" if overlays else "touches are not drawn"
    remedy = "each reset switches that off; other programs' screenshots show it"
    yield _check(not overlays, serial, fact, remedy, "note")
    packages = system.packages(link)
    for app in APPS:
        there = app.package in packages
        yield _check(there, serial, f"{app.name} is {'installed' if there else 'missing'}", _SET_UP)
    if root:
        saved = {entry.name for entry in link.listdir(SNAPSHOTS)}
        unsaved = sorted(packages.intersection(preparation.snapshot_packages()) - saved)
        fact = f"no snapshot of {', '.join(unsaved)}" if unsaved else "its apps have snapshots"
        yield _check(not unsaved, serial, fact, f"{_SET_UP}, or the next task keeps their data as it is now", "note")
    there = PACKAGE_OF_ADB_KEYBOARD in packages
    remedy = "install it (github.com/senzhk/ADBKeyBoard), or a run stops when an agent types anything but ASCII"
    yield _check(there, serial, f"ADBKeyboard is {'installed' if there else 'missing'}", remedy)
    for holder in (claim.partition("@")[0] for claim, live in lease.claims(link).items() if live):
        yield Finding("note", serial, f"in use by {holder}", "it comes free when that job ends or its lease expires")


def adb(address: Address) -> Iterator[Finding]:
    server = f"adb at {address.host}:{address.port}"
    try:
        states = Link(address, _SECONDS).devices()
    except DeviceError as error:
        yield Finding("FAIL", server, str(error), "for a remote server, check the SSH tunnel (docs/emulators.md)")
        return
    yield _check(states, server, f"devices: {len(states)}", "start an emulator, or adb connect to antrap serve-phone")
    for serial in states if address.serial == ALL else [address.serial]:
        if (state := states.get(serial, "not attached")) != "device":
            yield Finding("FAIL", serial, state, _STATES.get(state, "take a serial from adb devices"))
            continue
        try:
            yield from _device(Link(replace(address, serial=serial), _SECONDS))
        except DeviceError as error:
            yield Finding("FAIL", serial, str(error), "restart that device; leave the adb server running")


def android_world() -> Finding:
    if find_spec("android_world") is None:
        return Finding("note", "AndroidWorld", "not installed", f"for its tasks, {INSTALL}")
    try:
        found, papers = len(task_names("android_world")), find_suite("antrap236").completeness()
        return Finding("ok", "AndroidWorld", f"{found} tasks; antrap236: {papers}")
    except AnTrapError as error:
        return Finding("FAIL", "AndroidWorld", str(error), "see docs/android-world.md")


def endpoint(base_url: str, model: str | None, api_key_env: str | None = None) -> Finding:
    """Ask an OpenAI-compatible server for its models."""
    subject = "model endpoint"
    if not base_url.startswith(("http://", "https://")):
        return Finding("FAIL", subject, "not an http(s) URL", "give one such as http://127.0.0.1:8000/v1")
    try:
        options = {"model": model or "any", "base_url": base_url, "api_key_env": api_key_env}
        with closing(Client(Service.parse(options, "doctor"))) as client:
            lists = client.list_models()
    except ConfigError as error:
        return Finding("FAIL", subject, str(error), "start the server, or check --base-url and --api-key-env")
    if None in lists:
        return Finding("FAIL", subject, "no list of models", "check --api-key-env, and that the URL ends in /v1")
    served = [name for name in lists[0] or () if all(name in (models or ()) for models in lists)]
    fact = f"serves {', '.join(served[:10]) or 'nothing'}"
    return _check(model in served if model else served, subject, fact, "give --model one of the names that it serves")
