"""What a step through a real adb server costs us, apart from the work of the device: here, the served phone."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, closing
from statistics import fmean
from time import perf_counter, thread_time

from PIL import Image

from antrap_gym.catalog.installed import APPS
from antrap_gym.devices.adb.device import AdbDevice
from antrap_gym.devices.adb.screen import screenshot
from antrap_gym.devices.adb.server import PrivateServer
from antrap_gym.env.android import AndroidEnv
from antrap_gym.images import forget_bands
from antrap_gym.progress_bars import track
from antrap_gym.sim.adbd.server import PhoneServer
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.tools.bench.workload import Measurement, Workload

_NAME = "step through adb, our processor time"


def measure(workload: Workload) -> Iterator[Measurement]:
    own, whole, calls, ours, pillows = [], [], [], [], []
    with ExitStack() as stack:
        server, served = stack.enter_context(PrivateServer()), stack.enter_context(PhoneServer(Phone(APPS)))
        device = stack.enter_context(closing(AdbDevice(server.connect(served.serial), inspect=served.machine.inspect)))
        env = AndroidEnv(device=device)
        for task in track(workload.some_tasks(1 if workload.small else 4), "Timing steps through adb"):
            env.reset(seed=next(workload.seeds), options={"task": task})
            while (action := env.solver_action()).reaches_device:
                # The phone is served by other threads, and adb is another process, so this thread's time is ours.
                before = thread_time(), perf_counter(), device.link.calls
                env.step(action)
                own.append(thread_time() - before[0])
                whole.append(perf_counter() - before[1])
                calls.append(device.link.calls - before[2])
                served.machine.screenshot = None, b""  # Or the step's own screenshot would be sent again.
                forget_bands()
                start, png = perf_counter(), screenshot(device.link)
                ours.append(perf_counter() - start)
                image, start = Image.open(io.BytesIO(png)).copy(), perf_counter()
                image.save(io.BytesIO(), "PNG", compress_level=1)
                pillows.append(perf_counter() - start)
    if not own:
        yield Measurement(_NAME, "skipped", basis="these tasks need no action")
        return
    basis = f"{fmean(calls):.1f} adb calls and {1000 * fmean(whole):.0f} ms in all, mean of {len(own)}"
    yield Measurement(_NAME, f"{1000 * fmean(own):.1f} ms", basis=basis)
    basis = f"no band cached; Pillow's PNG of the same screen alone takes {1000 * fmean(pillows):.0f} ms"
    yield Measurement("screencap -p from the served phone", f"{1000 * fmean(ours):.0f} ms", basis=basis)
