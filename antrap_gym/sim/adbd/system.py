"""System commands: the user, the date, properties, settings and the services that change them."""

import re
from datetime import UTC, datetime
from typing import cast, get_args

from antrap_gym.devices.adb import STATE_PROPERTY
from antrap_gym.devices.storage import Namespace
from antrap_gym.sim.adbd.machine import CommandCall, CommandError, command
from antrap_gym.sim.phone import settings

_SWITCHES = {
    ("wifi",): settings.WIFI,
    ("wifi", "set-wifi-enabled"): settings.WIFI,
    ("bluetooth",): settings.BLUETOOTH,
    ("data",): settings.MOBILE_DATA,
    ("connectivity", "airplane-mode"): settings.AIRPLANE_MODE,
    ("uimode", "night"): settings.DARK_THEME,
    ("notification", "set_dnd"): settings.DO_NOT_DISTURB,
    ("location", "set-location-enabled"): settings.LOCATION,
}
_STATES = {
    **dict.fromkeys(("enable", "enabled", "yes", "on", "true", "priority"), True),
    **dict.fromkeys(("disable", "disabled", "no", "off", "false"), False),
}
_SERVICES = {"package": "pm", "activity": "am", "window": "wm", "input": "input", "settings": "settings"}


@command("whoami", "id")
def identity(call: CommandCall) -> None:
    number, name = (0, "root") if call.machine.root else (2000, "shell")
    whole = f"uid={number}({name}) gid={number}({name}) groups={number}({name})"
    call.print(name if call.name == "whoami" else number if "-u" in call.arguments else whole)


@command("getprop")
def getprop(call: CommandCall) -> None:
    properties = call.machine.properties
    if call.arguments == [STATE_PROPERTY]:
        call.print(call.machine.phone.state_digest())
    elif call.arguments:
        call.print(properties.get(call.arguments[0], "".join(call.arguments[1:2])))
    else:
        call.print(*(f"[{name}]: [{value}]" for name, value in sorted(properties.items())))


@command("date")
def date(call: CommandCall) -> None:
    storage, (_, rest) = call.machine.storage, call.options("u")
    if rest and not rest[0].startswith("+"):
        if not call.machine.root:
            raise CommandError("date: cannot set date: Operation not permitted")
        # MMDDhhmm[[CC]YY][.ss]
        digits, _, seconds = rest.pop(0).partition(".")
        this_year = str(datetime.fromtimestamp(storage.now, UTC).year)
        year = {8: this_year, 10: "20" + digits[8:]}.get(len(digits), digits[8:])
        moment = datetime.strptime(f"{year}{digits[:8]}{seconds or '00'}+0000", "%Y%m%d%H%M%S%z")
        storage.set_clock(min(max(int(moment.timestamp()), 0), 2**32 - 1))
    layout = rest[0][1:].replace("%s", str(storage.now)) if rest else "%a %b %e %H:%M:%S UTC %Y"
    call.print(datetime.fromtimestamp(storage.now, UTC).strftime(layout))


@command("settings")
def change_settings(call: CommandCall) -> None:
    storage = call.machine.storage
    verb, space, *rest = call.arguments[2:] if call.arguments[0] == "--user" else call.arguments
    if space.lower() not in get_args(Namespace):
        raise CommandError(f"Invalid namespace '{space}'", 255)
    namespace = cast(Namespace, space.lower())
    if verb == "get":
        call.print(storage.settings(namespace).get(rest[0], "null"))
    elif verb == "put":
        storage.put_setting(namespace, rest[0], rest[1].encode(errors="replace").decode())
    elif verb == "delete":
        call.print(f"Deleted {int(rest[0] in storage.settings(namespace))} rows")
        storage.delete_setting(namespace, rest[0])
    elif verb == "list":
        call.print(*(f"{key}={value}" for key, value in sorted(storage.settings(namespace).items())))
    else:
        raise CommandError(f"Invalid command: {verb}", 255)


@command("cmd", "svc")
def service_command(call: CommandCall) -> None:
    storage, service = call.machine.storage, call.arguments[0]
    if call.name == "cmd" and service in _SERVICES:
        call.arguments = call.arguments[1:]
        call.machine.commands[_SERVICES[service]](call)
    elif toggle := _SWITCHES.get(tuple(call.arguments[:-1])):
        if _STATES[call.arguments[-1]] != toggle.is_on(storage):
            toggle.flip(storage)
        elif not toggle.is_on(storage):
            toggle.put(storage, toggle.off)  # A radio that is suspended now stays off after airplane mode.
    elif call.arguments[:2] == ["power", "stayon"]:
        storage.put_setting("global", "stay_on_while_plugged_in", "0" if call.arguments[2] == "false" else "7")
    elif call.arguments == ["statusbar", "expand-notifications"]:
        call.machine.open_shade()
    elif call.arguments == ["statusbar", "collapse"]:
        call.machine.phone.force_stop("com.android.systemui")
    else:
        raise CommandError(f"cmd: Can't find service: {service}", 20)


@command("emu")
def emulator_console(call: CommandCall) -> None:
    """Run what `adb emu` would send to an emulator's console. Android has no such command."""
    phone = call.machine.phone
    match call.arguments:
        case ["gsm", "call", number] if re.fullmatch(r"\+?[0-9]{1,20}", number):
            if phone.can_ring():
                phone.ring(number)
        case ["gsm", "cancel", number] if phone.call and phone.call.number == number:
            phone.hang_up()
        case _:
            raise CommandError("KO: give gsm call NUMBER, or gsm cancel and the number that is calling")
    call.print("OK")


@command("service")
def service(call: CommandCall) -> None:
    """Accept only the call that sets the time zone to UTC, as it already is."""
    if call.arguments != ["call", "alarm", "3", "s16", "UTC"]:
        raise CommandError(f"service: Service {call.arguments[1]} does not exist", 10)
    call.print("Result: Parcel(00000000    '....')")
