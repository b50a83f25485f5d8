"""Commands about apps: `am`, `pm`, `monkey` and `appops`."""

from antrap_gym.actions import Action
from antrap_gym.devices.device import LAUNCHER
from antrap_gym.sim.adbd.inputs import to_adb_keyboard
from antrap_gym.sim.adbd.machine import HOME, SYSTEM_PACKAGES, CommandCall, CommandError, Machine, command
from antrap_gym.sim.phone import clipboard
from antrap_gym.sim.phone.app import Intent

_HOME_CATEGORY = "android.intent.category.HOME"
_CLIPPER = "ca.zgrs.clipper"
_RESOLVED = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true"
# Intents that name no component, by the start of their action or data.
_HANDLERS = {
    "android.settings.": "com.android.settings",
    "content://contacts": "com.google.android.contacts",
    "http": "com.android.chrome",
}
_HARMLESS = ("android.intent.action.MEDIA_", "android.intent.action.AIRPLANE_MODE", "clipper.", "com.trap.")
"""The starts of broadcasts that are known, besides those that do something here."""


def full_name(component: str) -> str:
    package, _, activity = component.partition("/")
    return f"{package}/{package}{activity}" if activity.startswith(".") else component


def read_intent(arguments: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """An intent's options, with a bare argument under "", and its extras."""
    options, extras, rest = {}, {}, list(arguments)
    while rest:
        flag = rest.pop(0)
        if flag in ("-e", "--es", "--ez", "--ei", "--el", "--ef", "--esa", "--eia"):
            name = rest.pop(0)
            extras[name] = rest.pop(0)
        elif flag in ("-a", "-c", "-d", "-f", "-n", "-p", "-t", "--user"):
            options[flag] = rest.pop(0)
        else:
            options[flag if flag.startswith("-") else ""] = flag
    return options, extras


def _open(machine: Machine, package: str) -> None:
    machine.perform(Action("navigate_home") if package == LAUNCHER else Action("open_app", app_name=package))


def _start(call: CommandCall, arguments: list[str]) -> None:
    machine, (options, extras) = call.machine, read_intent(arguments)
    named = options.get("-n") or options.get("") or options.get("-p", "")
    components = {LAUNCHER: HOME, **machine.components}
    keys = {"-a": "act", "-d": "dat", "-n": "cmp"}
    described = " ".join(f"{key}={options[flag]}" for flag, key in keys.items() if flag in options)
    call.print(f"Starting: Intent {{ {described} }}")
    wanted = (options.get("-a", ""), options.get("-d", ""))
    if not named and machine.phone.start(Intent(*wanted, options.get("-t", ""), extras)):
        return
    handler = next((app for start, app in _HANDLERS.items() if any(text.startswith(start) for text in wanted)), "")
    package = named.partition("/")[0] or (LAUNCHER if options.get("-c") == _HOME_CATEGORY else handler)
    if "/" in named and full_name(named) != full_name(components.get(package, "")):
        raise CommandError(f"Error type 3\nError: Activity class {{{full_name(named)}}} does not exist.")
    if package not in components:
        raise CommandError(f"Error: Activity not started, unable to resolve Intent {{ {described} }}")
    if "-S" in options and package != LAUNCHER:
        machine.phone.force_stop(package)
    _open(machine, package)
    if "-W" in options:
        call.print("Status: ok", "LaunchState: WARM", f"Activity: {components[package]}", "WaitTime: 0", "Complete")


def _clipper(machine: Machine, action: str, extras: dict[str, str]) -> str:
    """The result of a broadcast that Clipper may answer. Android lets only the app in front use the clipboard."""
    if machine.phone.foreground() == _CLIPPER:
        if action == "clipper.get":
            return f'result=-1, data="{clipboard.get(machine.storage)}"'
        if action == "clipper.set" and "text" in extras:
            clipboard.put(machine.storage, extras["text"])
            return 'result=-1, data="Text is copied into clipboard."'
    return "result=0"


def _broadcast(call: CommandCall, arguments: list[str]) -> None:
    machine, (options, extras) = call.machine, read_intent(arguments)
    action = options.get("-a", "")
    machine.broadcasts.append((action, extras))
    if action == "android.intent.action.CLOSE_SYSTEM_DIALOGS":
        machine.phone.close_crash_dialog()
    elif action.startswith("ADB_"):
        to_adb_keyboard(call, action, extras)
    elif not action.startswith(_HARMLESS):
        call.complain(f"am: nothing on this phone receives {action}", 0)  # Android, too, exits with 0.
    call.print(f"Broadcasting: Intent {{ act={action} flg=0x400000{' (has extras)' if extras else ''} }}")
    call.print(f"Broadcast completed: {_clipper(machine, action, extras)}")


@command("am")
def activity_manager(call: CommandCall) -> None:
    machine = call.machine
    match call.arguments:
        case ["start" | "start-activity", *rest]:
            _start(call, rest)
        case ["broadcast", *rest]:
            _broadcast(call, rest)
        case ["force-stop" | "kill", *_, package]:
            machine.phone.force_stop(package)
        case ["crash", *_, package]:
            machine.phone.crash(package)
            if machine.storage.get_setting("global", "show_first_crash_dialog") != "1":
                machine.phone.close_crash_dialog()
        case ["stack", "remove", wanted]:
            for task, component in machine.tasks():
                if task == int(wanted):
                    machine.phone.force_stop(component.partition("/")[0])
        case ["stack", "list"]:
            bounds = "bounds=[0,0][{},{}]".format(*machine.size)
            for number, (task, component) in enumerate(machine.tasks()):
                call.print(
                    f"RootTask id={task} {bounds} displayId=0 userId=0",
                    f"  taskId={task}: {full_name(component)} {bounds} userId=0 visible={str(number == 0).lower()}"
                    f" topActivity=ComponentInfo{{{full_name(component)}}}",
                    "",
                )
        case _:
            raise CommandError(f"Unknown command: {' '.join(call.arguments[:1])}", 255)


def _described(component: str, *, brief: bool) -> list[str]:
    package, _, activity = full_name(component).partition("/")
    return [_RESOLVED, *([component] if brief else ["ActivityInfo:", f"  name={activity}", f"  packageName={package}"])]


@command("pm")
def package_manager(call: CommandCall) -> None:
    machine = call.machine
    match call.arguments:
        case ["list", "packages", *rest]:
            part = next((word for word in rest if not word.startswith("-")), "")
            if unknown := {word for word in rest if word.startswith("-")} - {"-3", "-s", "-e", "-u", "-f"}:
                raise CommandError(f"Error: Unknown option: {min(unknown)}", 255)
            for package in (package for package in sorted(machine.packages) if part in package):
                if ("-3" if package in SYSTEM_PACKAGES else "-s") not in rest:
                    call.print(
                        f"package:/data/app/{package}/base.apk={package}" if "-f" in rest else f"package:{package}"
                    )
        case ["path", package]:
            if package in machine.packages:
                call.print(f"package:/data/app/{package}/base.apk")
            call.status = int(package not in machine.packages)
        case ["clear", *_, package]:
            if package not in machine.packages:
                raise CommandError("Failed")
            machine.phone.force_stop(package)
            machine.storage.remove(f"/data/data/{package}")
            for app in machine.phone.apps:
                if app.providers:  # A provider makes its database when it is next asked; an app, when it is opened.
                    app.install(machine.storage)
            call.print("Success")
        case ["grant" | "revoke", *_, package, _]:
            if package not in machine.packages:
                raise CommandError(f"Failure [package not found: {package}]", 255)
        case ["resolve-activity" | "query-activities" as verb, *rest]:
            options, _ = read_intent(rest)
            launchable = [component for name, component in machine.components.items() if options.get("", name) == name]
            found = [HOME] if options.get("-c") == _HOME_CATEGORY else launchable
            described = [_described(component, brief="--brief" in options) for component in found]
            if verb == "resolve-activity":
                call.print(*(described[0] if found else ["No activity found"]))
            else:
                call.print(f"{len(found)} activities found:" if found else "No activities found")
                call.print(*("\n    ".join([f"  Activity #{n}:", *lines]) for n, lines in enumerate(described)))
        case _:
            raise CommandError(f"Unknown command: {' '.join(call.arguments[:1])}", 255)


@command("appops")
def app_operations(call: CommandCall) -> None:
    if (package := call.arguments[1]) not in call.machine.packages:
        raise CommandError(f"Error: No UID for {package} in user 0", 255)


@command("monkey")
def monkey(call: CommandCall) -> None:
    """Open an app, the only use supported."""
    package = read_intent(call.arguments)[0]["-p"]
    if package not in call.machine.components:
        raise CommandError("** No activities found to run, monkey aborted.", 252)
    _open(call.machine, package)
    call.print("Events injected: 1")
