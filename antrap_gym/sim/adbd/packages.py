"""Commands about apps: `am`, `pm`, `monkey`, `appops` and `dumpsys`."""

import base64
from collections.abc import Iterator

from antrap_gym.actions import Action
from antrap_gym.devices.adb import ADB_KEYBOARD
from antrap_gym.devices.device import LAUNCHER
from antrap_gym.sim.adbd.machine import CommandCall, CommandError, Machine, command
from antrap_gym.sim.phone import clipboard, shade
from antrap_gym.sim.phone.app import App, Intent
from antrap_gym.sim.phone.interruptions import DIALER

_HOME = f"{LAUNCHER}/.NexusLauncherActivity"
_HOME_CATEGORY = "android.intent.category.HOME"
_IN_CALL = f"{DIALER}/com.android.incallui.InCallActivity"
_COVER = f"ActivityRecord{{14d88c3 u0 {shade.PACKAGE}/.subscreen.SubHomeActivity t9}}"
_HOME_TASK, _CALL_TASK = 1, 2
_CLIPPER = "ca.zgrs.clipper"
_RESOLVED = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true"
# Intents that name no component, by the start of their action or data.
_HANDLERS = {"android.settings.": "com.android.settings", "content://contacts": "com.google.android.contacts"}


def _full(component: str) -> str:
    package, _, activity = component.partition("/")
    return f"{package}/{package}{activity}" if activity.startswith(".") else component


def _apps(machine: Machine) -> dict[str, App]:
    return {app.package: app for app in machine.phone.apps if app.package in machine.packages}


def _tasks(machine: Machine) -> Iterator[tuple[int, str, bool]]:
    """Each task's id and component, and whether it is visible; the one in front first."""
    phone = machine.phone
    tasks = [(10 + phone.apps.index(app), app.component) for app in phone.recent()]
    tasks.insert(0 if phone.beneath_shade() == LAUNCHER else len(tasks), (_HOME_TASK, _HOME))
    if phone.beneath_shade() == DIALER:
        tasks.insert(0, (_CALL_TASK, _IN_CALL))
    return ((task, component, number == 0) for number, (task, component) in enumerate(tasks))


def _intent(arguments: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """An intent's options, with a bare argument under "", and its extras."""
    options, extras, rest = {}, {}, list(arguments)
    while rest:
        flag = rest.pop(0)
        if flag in ("-e", "--es", "--ez", "--ei", "--el", "--ef", "--esa"):
            name = rest.pop(0)
            extras[name] = rest.pop(0)
        elif flag in ("-a", "-c", "-d", "-f", "-n", "-p", "-t", "--user"):
            options[flag] = rest.pop(0)
        else:
            options[flag if flag.startswith("-") else ""] = flag
    return options, extras


def _open(machine: Machine, package: str) -> None:
    machine.phone.perform(Action("navigate_home") if package == LAUNCHER else Action("open_app", app_name=package))


def _start(call: CommandCall, arguments: list[str]) -> None:
    machine, (options, extras) = call.machine, _intent(arguments)
    named = options.get("-n") or options.get("") or options.get("-p", "")
    components = {LAUNCHER: _HOME, **{package: app.component for package, app in _apps(machine).items()}}
    keys = {"-a": "act", "-d": "dat", "-n": "cmp"}
    described = " ".join(f"{key}={options[flag]}" for flag, key in keys.items() if flag in options)
    call.print(f"Starting: Intent {{ {described} }}")
    wanted = (options.get("-a", ""), options.get("-d", ""))
    if not named and machine.phone.start(Intent(*wanted, options.get("-t", ""), extras)):
        return
    handler = next((app for start, app in _HANDLERS.items() if any(text.startswith(start) for text in wanted)), "")
    package = named.partition("/")[0] or (LAUNCHER if options.get("-c") == _HOME_CATEGORY else handler)
    if "/" in named and _full(named) != _full(components.get(package, "")):
        raise CommandError(f"Error type 3\nError: Activity class {{{_full(named)}}} does not exist.")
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
    machine, (options, extras) = call.machine, _intent(arguments)
    action = options.get("-a", "")
    machine.broadcasts.append((action, extras))
    if action == "android.intent.action.CLOSE_SYSTEM_DIALOGS":
        machine.phone.close_crash_dialog()
    if machine.storage.get_setting("secure", "default_input_method") == ADB_KEYBOARD:
        if action in ("ADB_INPUT_TEXT", "ADB_INPUT_B64"):
            data = base64.b64decode(extras["msg"]) if "B64" in action else extras["msg"].encode(errors="replace")
            machine.phone.perform(Action("input_text", text=data.decode(errors="replace")))
        elif action == "ADB_CLEAR_TEXT":
            machine.phone.perform(Action("input_text", text="", clear_text=True))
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
            for task, component, _ in _tasks(machine):
                if task == int(wanted):
                    machine.phone.force_stop(component.partition("/")[0])
        case ["stack", "list"]:
            bounds = "bounds=[0,0][{},{}]".format(*machine.phone.size)
            for task, component, visible in _tasks(machine):
                call.print(
                    f"RootTask id={task} {bounds} displayId=0 userId=0",
                    f"  taskId={task}: {_full(component)} {bounds} userId=0 visible={str(visible).lower()}"
                    f" topActivity=ComponentInfo{{{_full(component)}}}",
                    "",
                )
        case _:
            raise CommandError(f"Unknown command: {' '.join(call.arguments[:1])}", 255)


@command("pm")
def package_manager(call: CommandCall) -> None:
    machine = call.machine
    match call.arguments:
        case ["list", "packages", *rest]:
            part = next((word for word in rest if not word.startswith("-")), "")
            call.print(*(f"package:{package}" for package in sorted(machine.packages) if part in package))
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
            options, _ = _intent(rest)
            launchable = [app.component for name, app in _apps(machine).items() if options.get("", name) == name]
            found = [_HOME] if options.get("-c") == _HOME_CATEGORY else launchable
            if verb == "resolve-activity":
                call.print(*((_RESOLVED, found[0]) if found else ("No activity found",)))
            else:
                call.print(f"{len(found)} activities found:" if found else "No activities found")
                call.print(*(f"  Activity #{n}:\n    {_RESOLVED}\n    {name}" for n, name in enumerate(found)))
        case _:
            raise CommandError(f"Unknown command: {' '.join(call.arguments[:1])}", 255)


@command("appops")
def app_operations(call: CommandCall) -> None:
    if (package := call.arguments[1]) not in call.machine.packages:
        raise CommandError(f"Error: No UID for {package} in user 0", 255)


@command("monkey")
def monkey(call: CommandCall) -> None:
    """Open an app, the only use supported."""
    package = _intent(call.arguments)[0]["-p"]
    if package not in _apps(call.machine):
        raise CommandError("** No activities found to run, monkey aborted.", 252)
    _open(call.machine, package)
    call.print("Events injected: 1")


@command("dumpsys")
def dumpsys(call: CommandCall) -> None:
    """Print the lines that scripts look for."""
    machine, phone = call.machine, call.machine.phone
    task, component, _ = next(_tasks(machine))
    record = f"ActivityRecord{{5c1e0a7 u0 {component} t{task}}}"
    width, height = machine.physical[::-1] if machine.rotation % 2 else machine.physical
    match call.arguments:
        case ["window", *_]:
            focus = "NotificationShade" if phone.foreground() == shade.PACKAGE else _full(component)
            focus = f"Application Error: {phone.crashed.package}" if phone.crashed else focus
            call.print("WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)")
            if machine.has_cover_display:
                call.print("  Display: mDisplayId=1", "  mCurrentFocus=null", f"  mFocusedApp={_COVER}")
            call.print("  Display: mDisplayId=0")
            call.print(f"  mCurrentFocus=Window{{9b3f2d4 u0 {focus}}}", f"  mFocusedApp={record}")
            call.print(f"    mCurrentRotation=ROTATION_{90 * machine.rotation}", "  mTopFocusedDisplayId=0")
        case ["activity", "recents"]:
            call.print("ACTIVITY MANAGER RECENT TASKS (dumpsys activity recents)", "  Recent tasks:")
            for number, (task, component, _) in enumerate(_tasks(machine)):
                call.print(f"  * Recent #{number}: Task{{7d41c{task:02x} #{task} type=standard}}")
                call.print(f"    id={task} userId=0 hasTask=true", f"    realActivity={{{_full(component)}}}")
        case ["activity", *_]:
            call.print("ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)", f"    topResumedActivity={record}")
            call.print(f"  ResumedActivity: {record}")
        case ["input", *_]:
            call.print(
                f"      Viewport INTERNAL: displayId=0, orientation={machine.rotation},"
                f" logicalFrame=[0, 0, {phone.size[0]}, {phone.size[1]}], physicalFrame=[0, 0, {width}, {height}],"
                f" deviceSize=[{width}, {height}], isActive=[1]",
                f"      InputDeviceOrientation: {machine.rotation}",
            )
        case ["input_method", *_]:
            call.print(f"  mInputShown={str(phone.screen.keyboard).lower()}")
        case ["battery", "set" | "reset", *_]:
            pass
        case ["telephony.registry"]:
            call.print("last known state:", f"    mCallState={1 + phone.call.answered if phone.call else 0}")
            call.print(f"    mCallIncomingNumber={phone.call.number if phone.call else ''}")
        case ["power", *_]:
            call.print("  mWakefulness=Awake")
        case _:
            call.complain(f"Can't find service: {' '.join(call.arguments[:1])}", 0)
