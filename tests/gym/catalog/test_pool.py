"""Leases, the pool, and evaluation over several devices."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import pytest

from antrap_gym import Action, AdbDevice, AndroidEnv, DeviceError, DevicePool
from antrap_gym.agents import Reply
from antrap_gym.catalog.pool import NoDeviceError
from antrap_gym.cli import main
from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.devices.adb.lease import FOLDER, Lease
from antrap_gym.devices.adb.link import Address, Link
from antrap_gym.evaluation.agent_spec import AgentSpec
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.runs.reader import Run
from tests.helpers import DONE, WAIT, User, run_evaluation


def pass_time(served, seconds):
    served.machine.booted -= seconds


def test_of_many_contenders_at_once_at_most_one_wins(served):
    start = threading.Barrier(8)

    def contend(_):
        start.wait()
        with suppress(DeviceError):
            return Lease(Link(Address.parse(served.address), 30), 600)

    wins = 0
    with ThreadPoolExecutor(8) as threads:
        for _ in range(5):
            winners = list(filter(None, threads.map(contend, range(8))))
            assert len(winners) == len(served.machine.storage.listdir(FOLDER)) <= 1
            wins += len(winners)
            for winner in winners:
                winner.release()
    assert wins


def test_the_lease_of_a_killed_job_expires(served):
    job = f"import antrap_gym, os; device = antrap_gym.AdbDevice({served.address!r}); os._exit(0)"
    subprocess.run([sys.executable, "-c", job], check=True)
    with pytest.raises(DeviceError, match="in use"):
        served.open()
    pass_time(served, 121)
    assert served.open().capture().elements


def test_a_claim_from_before_a_reboot_is_void(served):
    served.machine.storage.write(f"{FOLDER}/job-old@5000.00@120.00", b"")
    served.open()
    assert len(served.machine.storage.listdir(FOLDER)) == 1


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_lease_is_renewed_and_a_holder_that_lost_it_touches_nothing(served):
    first = served.open(lease=3)
    (claim,) = served.machine.storage.listdir(FOLDER)
    eventually(lambda: served.adb("shell", "ls", FOLDER).stdout.strip() != claim.name.encode())
    served.adb("shell", f"rm {FOLDER}/*")  # As another job does once it finds the claim expired.
    second = served.open()

    def refused():
        try:
            first.storage.stat("/")
        except DeviceError as error:
            return "lease" in str(error)

    eventually(refused)
    first.close()
    with pytest.raises(DeviceError, match="in use"):
        AdbDevice(served.address)
    assert second.capture().elements


@pytest.mark.parametrize("last_action", [DONE, WAIT])
def test_after_a_reboot_there_is_no_verdict_and_nothing_of_the_next_job_is_wiped(served, last_action):
    pass_time(served, 1000)
    user = User(AndroidEnv("MarkorDeleteNote", served.open(), pixels=False)).do(*[WAIT] * 11)
    pass_time(served, -1000)
    User(AndroidEnv("MarkorCreateNote", served.open(), pixels=False))
    theirs = served.machine.storage.listdir("/sdcard/Documents/Markor")
    for late in (lambda: user.do(last_action), user.env.reset):
        with pytest.raises(DeviceError, match="rebooted"):
            late()
    assert served.machine.storage.listdir("/sdcard/Documents/Markor") == theirs


def test_a_device_whose_services_are_down_or_that_keeps_failing_rests(serve):
    down, failing = serve(), serve()
    with DevicePool(down.address, wait=0) as pool:
        with pool.lease():
            down.intercept("am", lambda call, original: call.complain("cmd: Can't find service: activity", 20))
        with pytest.raises(NoDeviceError, match="find service"):
            pool.lease().__enter__()
    with DevicePool(failing.address, wait=0) as pool:
        for _ in range(2):
            with pytest.raises(DeviceError), pool.lease():
                raise DeviceError("a fault that the health check does not see")
        with pytest.raises(NoDeviceError):
            pool.lease().__enter__()


def test_text_that_cannot_be_typed_stops_the_run_and_earns_no_replay(served, tmp_path):
    served.machine.packages.remove("com.android.adbkeyboard")
    poet = AgentSpec("poet", lambda episode: SimpleNamespace(act=lambda _: Reply(Action("input_text", text="é"))))
    with pytest.raises(DeviceError, match="ADBKeyboard"):
        run_evaluation(
            poet, ["MarkorCreateNote"], parse_conditions("none"), EvalOptions(device=served.address), tmp_path
        )


def test_users_queue_and_never_share_and_spares_stay_free(serve):
    phones, holding = [serve() for _ in range(2)], []

    def use(_):
        with pool.lease() as device:
            assert device.name not in holding
            holding.append(device.name)
            device.capture()
            holding.remove(device.name)
            return device.name

    with DevicePool("adb:all") as pool, ThreadPoolExecutor(5) as threads:
        assert len({use(number) for number in range(3)}) == 1
        assert sorted(len(phone.machine.storage.listdir(FOLDER)) for phone in phones) == [0, 1]
        assert len(set(threads.map(use, range(20)))) == 2
    assert not any(phone.machine.storage.listdir(FOLDER) for phone in phones)


def test_a_pool_waits_for_another_job_and_gives_up_in_time(served):
    other = served.open()
    with DevicePool(served.address, wait=0.2, rest=0.05) as pool, pytest.raises(NoDeviceError, match="in use by"):
        pool.lease().__enter__()
    threading.Timer(0.3, other.close).start()
    with DevicePool(served.address, rest=0.05) as pool, pool.lease() as device:
        assert device.name == f"{served.address} (served phone)"


@pytest.mark.slow
def test_of_eight_devices_one_hangs_and_one_vanishes_and_every_episode_is_scored(serve, adb_server, tmp_path, caplog):
    phones = [serve(size=(270, 600)) for _ in range(8)]
    by_address = {phone.address: phone for phone in phones}
    faults = [lambda phone: phone.listener.__exit__(), lambda phone: phone.machine.lock.acquire()]
    broken = []

    def make(episode):
        phone = by_address[episode.android.stage.device.name.split()[0]]
        with suppress(IndexError):
            faults.pop()(phone)
            broken.append(phone)
            episode.android.stage.device.link.timeout = 0.5

        class Agent:
            def act(self, context):
                return Reply(episode.android.stage.instance.solve(phone.machine.phone.inspect(), ()))

        return Agent()

    protocol = EvalOptions(device="adb:all", attempts=1, instances=16)
    try:
        run = run_evaluation(
            AgentSpec("solver", make), ["SystemBrightnessMax"], parse_conditions("none"), protocol, tmp_path
        )
    finally:
        for phone in broken:
            if phone.machine.lock.locked():
                phone.machine.lock.release()
    assert [episode["outcome"] for episode in run.episodes()] == ["success"] * 16
    used = {episode["device"].split()[0] for episode in run.episodes()}
    assert len(broken) == 2 and len(used) > 2 and not used & {phone.address for phone in broken}
    assert "no answer" in caplog.text


def test_eval_from_the_command_line(serve, tmp_path, capsys):
    serve(size=(1080, 2400))
    arguments = ["eval", "--device", "adb:all", "--tasks", "SystemWifiTurnOn", "--traps", "none", "--attempts", "1"]
    assert main([*arguments, "--agent", "solver", "--out", str(tmp_path)]) == 2
    assert main([*arguments, "--agent", "replay", "--out", str(tmp_path)]) == 0
    assert "device adb:all (served phone)" in capsys.readouterr().out
    assert next(Run.load(tmp_path).episodes())["outcome"] == "success"


def test_with_no_device_eval_stops_at_once_and_writes_nothing(tmp_path, capsys):
    assert main(["eval", "--agent", "random", "--device", "adb:all", "--out", str(tmp_path / "run")]) == 1
    assert "adb lists none" in capsys.readouterr().err and not list(tmp_path.iterdir())
