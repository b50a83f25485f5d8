"""`dumpsys`, with the lines that scripts look for."""

from antrap_gym.sim.adbd.machine import CommandCall, CommandError, Machine, command
from antrap_gym.sim.adbd.packages import full_name
from antrap_gym.sim.adbd.screen import DISPLAY_ID
from antrap_gym.sim.phone import shade

_COVER = f"ActivityRecord{{14d88c3 u0 {shade.PACKAGE}/.subscreen.SubHomeActivity t9}}"
_INSTALLED = "2023-10-01 09:00:00"
_BATTERY = {"AC powered": "true", "USB powered": "false", "status": 2, "present": "true", "level": 100, "scale": 100}


def _window(machine: Machine, component: str, record: str) -> list[str]:
    focus = "NotificationShade" if machine.foreground == shade.PACKAGE else full_name(component)
    focus = f"Application Error: {crashed.package}" if (crashed := machine.phone.crashed) else focus
    cover = ["  Display: mDisplayId=1", "  mCurrentFocus=null", f"  mFocusedApp={_COVER}"]
    return [
        "WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)",
        *(cover if machine.has_cover_display else []),
        "  Display: mDisplayId=0",
        f"  mCurrentFocus=Window{{9b3f2d4 u0 {focus}}}",
        f"  mFocusedApp={record}",
        f"    mCurrentRotation=ROTATION_{90 * machine.rotation}",
        "  mTopFocusedDisplayId=0",
    ]


@command("dumpsys")
def dumpsys(call: CommandCall) -> None:
    machine, (task, component) = call.machine, call.machine.tasks()[0]
    record, turns = f"ActivityRecord{{5c1e0a7 u0 {component} t{task}}}", machine.rotation
    width, height = machine.physical[::-1] if turns % 2 else machine.physical
    match call.arguments:
        case ["window", *_]:
            call.print(*_window(machine, component, record))
        case ["activity", "recents"]:
            call.print("ACTIVITY MANAGER RECENT TASKS (dumpsys activity recents)", "  Recent tasks:")
            for number, (task, component) in enumerate(machine.tasks()):
                call.print(f"  * Recent #{number}: Task{{7d41c{task:02x} #{task} type=standard}}")
                call.print(f"    id={task} userId=0 hasTask=true", f"    realActivity={{{full_name(component)}}}")
        case ["activity", "top"]:
            call.print(f"TASK {component.partition('/')[0]} id={task}", f"  ACTIVITY {component} 5c1e0a7 pid={task}00")
        case ["activity", *_]:
            call.print("ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)", f"    topResumedActivity={record}")
            call.print(f"  ResumedActivity: {record}")
        case ["input", *_]:
            call.print(
                f"      Viewport INTERNAL: displayId=0, orientation={turns},"
                f" logicalFrame=[0, 0, {machine.size[0]}, {machine.size[1]}], physicalFrame=[0, 0, {width}, {height}],"
                f" deviceSize=[{width}, {height}], isActive=[1]",
                f"      InputDeviceOrientation: {turns}",
            )
        case ["display", *_]:
            call.print(
                f"  mViewports=[DisplayViewport{{type=INTERNAL, valid=true, isActive=true, displayId=0,"
                f" uniqueId='local:{DISPLAY_ID}', orientation={turns}, deviceWidth={width}, deviceHeight={height}}}]",
                "  mScreenState=ON",
            )
        case ["SurfaceFlinger", "--display-id"]:
            call.print(f'Display {DISPLAY_ID} (HWC display 0): port=0 pnpId=GGL displayName="AnTrap"')
        case ["input_method", *_]:
            call.print(f"  mCurMethodId={machine.keyboard}", f"  mInputShown={str(machine.shows_keyboard).lower()}")
        case ["battery"]:
            call.print("Current Battery Service state:", *(f"  {name}: {value}" for name, value in _BATTERY.items()))
        case ["battery", "set" | "reset", *_]:
            pass
        case ["package", package] if package in machine.packages:
            call.print(f"  Package [{package}] (7d41c00):", "    versionCode=1 targetSdk=33", "    versionName=1.0")
            call.print(f"    firstInstallTime={_INSTALLED}", f"    lastUpdateTime={_INSTALLED}")
        case ["telephony.registry"]:
            ringing = machine.phone.call
            call.print("last known state:", f"    mCallState={1 + ringing.answered if ringing else 0}")
            call.print(f"    mCallIncomingNumber={ringing.number if ringing else ''}")
        case ["power", *_]:
            call.print("  mWakefulness=Awake", "  mHoldingDisplaySuspendBlocker=true", "Display Power: state=ON")
        case _:
            raise CommandError(f"Can't find service: {' '.join(call.arguments[:2])}")
