"""Bringing a device to the same state before every task, whatever the last episode left."""

import re
from collections.abc import Collection
from typing import get_args

from antrap_gym.data import table
from antrap_gym.devices.adb import HINTS, SNAPSHOTS, system
from antrap_gym.devices.adb.link import Link
from antrap_gym.devices.adb.storage import SWITCHES, AdbStorage, hand_to_app
from antrap_gym.devices.storage import NOW, Namespace

POINTER_OVERLAYS = ("pointer_location", "show_touches")
"""System settings that draw each touch on the screen. AndroidWorld's set-up leaves them on."""


def pointer_overlays(storage: AdbStorage) -> list[str]:
    """The `POINTER_OVERLAYS` that are on."""
    return [key for key in POINTER_OVERLAYS if storage.get_setting("system", key) not in (None, "0")]


def snapshot_packages() -> list[str]:
    return list(table(__package__, "preparation.yaml")["apps"])


def start_settings() -> dict[tuple[Namespace, str], str]:
    """The initial settings, in the order to write them."""
    listed = table(__package__, "preparation.yaml")
    return {(space, key): str(value) for space in get_args(Namespace) for key, value in listed[space].items()}


def prepare(link: Link, storage: AdbStorage, apps: system.Apps, installed: Collection[str]) -> None:
    """Reset the clock, settings and app data. Needs root."""
    automatic = "settings put global auto_time 0; settings put global auto_time_zone 0"
    link.shell(f"{automatic}; service call alarm 3 s16 UTC; date -u {NOW:%m%d%H%M%Y.%S}")
    link.shell(f"dumpsys battery set ac 1; svc power stayon true; settings delete global {HINTS}")
    _restore_settings(storage)
    for task, package in re.findall(r"taskId=(\d+): ([\w.]+)/", link.shell("am stack list")):
        if package != apps.home and package in apps.components:
            link.run(f"am stack remove {task}; am force-stop {package}")
    _restore_apps(link, [package for package in snapshot_packages() if package in installed])


def _restore_settings(storage: AdbStorage) -> None:
    wanted = start_settings()
    found = storage.cached(lambda _: {where: storage.get_setting(*where) for where in wanted})
    for (namespace, key), value in wanted.items():
        now = found[namespace, key]
        # A service that has never stored its state was never switched, and the device may lack it.
        if now != value and (now is not None or key not in SWITCHES):
            storage.put_setting(namespace, key, value)


def _restore_apps(link: Link, packages: list[str]) -> None:
    """Replace each app's data with its snapshot, as AndroidWorld does. An app that has none gets one first."""
    data, snapshot = "/data/data/$app", f"{SNAPSHOTS}/$app"
    # Under another name until it is whole, so that an interrupted copy is never restored.
    save = f"rm -rf {snapshot}.part && cp -a {data} {snapshot}.part && mv {snapshot}.part {snapshot}"
    restore = f"find {data} -mindepth 1 -delete && cp -a {snapshot}/. {data}/ && {hand_to_app(data)}"
    each = f"am force-stop $app && mkdir -p {data} && if [ ! -d {snapshot} ]; then {save}; fi && {restore} || exit 1"
    link.shell(f"mkdir -p {SNAPSHOTS}; for app in {' '.join(packages)}; do {each}; done", timeout=4 * link.timeout)
