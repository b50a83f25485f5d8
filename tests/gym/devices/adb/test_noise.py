"""Noise through adb, and putting the device back."""

import pytest

from antrap_gym import AndroidEnv, DeviceError
from antrap_gym.catalog.installed import APPS
from antrap_gym.env.taxonomy import NOISE
from antrap_gym.sim.phone.phone import Phone
from antrap_wrappers import AppCrash, ForeignApp, IncomingCall, Lag, Rotation
from tests.helpers import EXHAUSTIVE, WAIT, User

SETTINGS = [("system", "user_rotation"), ("global", "show_first_crash_dialog"), ("global", "antrap_noise")]
slow = pytest.mark.skipif(not EXHAUSTIVE, reason="it takes seconds")


def state(served):
    machine = served.machine
    stored = [machine.storage.get_setting(*where) for where in SETTINGS]
    return stored, machine.fixed_to_user_rotation, machine.phone.size, machine.phone.call, machine.phone.crashed


def disturb(device):
    env = AppCrash(
        IncomingCall(Rotation(AndroidEnv(goal="Look.", device=device, pixels=False), at_step=1), at_step=2), at_step=3
    )
    assert len(User(env).open("Clock").do(WAIT, WAIT).events) == 3


def test_noise_fires_as_on_the_built_in_phone(served):
    def play(device, **options):
        env = Rotation(
            AndroidEnv("ClockStopWatchRunning", device, EXHAUSTIVE, budget_factor=2), at_step=1, steps=2, **options
        )
        for wrapper, step in ((IncomingCall, 2), (AppCrash, 3), (ForeignApp, 4), (Lag, 5)):
            env = wrapper(env, at_step=step, **options)
        return User(env, seed=0).solve()

    direct, remote = play(Phone(APPS, (540, 1200), 1.3125), ensure_solvable=False), play(served.open())
    assert {(event["trap"], event["certified"]) for event in remote.events} == {(trap, False) for trap in NOISE}
    assert remote.reward == 1 and remote.digest() == direct.digest()


def test_closing_puts_the_device_back(served):
    before, device = state(served), served.open()
    disturb(device)
    assert all(now != then for now, then in zip(state(served), before, strict=True))
    device.close()
    assert state(served) == before


@slow
def test_after_a_process_that_never_closed_the_next_reset_puts_it_back(served):
    before, device = state(served), served.open()
    disturb(device)
    device._noise.disturbed = False  # As if it had been killed.
    device.close()
    assert state(served) != before
    user = User(AndroidEnv(goal="Look.", device=served.open()))
    assert state(served) == before and user.observation["screenshot"].shape == (1200, 540, 3)


@pytest.mark.parametrize(
    ("trap", "command", "cause"), [(IncomingCall, "emu", "never rang"), (Rotation, "settings", "did not turn")]
)
@slow
def test_noise_that_does_not_come_is_an_error_and_no_event(served, trap, command, cause):
    device = served.open()
    user = User(trap(AndroidEnv(goal="Look.", device=device, pixels=False), at_step=2)).open("Clock")
    served.intercept(command, lambda call, original: {"gsm", "put"}.isdisjoint(call.arguments) and original(call))
    device.link.timeout = 1
    with pytest.raises(DeviceError, match=cause):
        user.do(WAIT)


@slow
def test_a_task_with_noise_of_its_own(served):
    user = User(AndroidEnv("user_centric/NoiseCrashWhileDeletingExpenses", served.open(), pixels=False)).solve()
    shown = {element.text for observation in user.observations for element in observation["elements"]}
    assert user.reward == 1 and "Pro Expense has stopped" in shown
