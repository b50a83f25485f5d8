"""How long a new process takes to get to its first observation, and to print the help."""

import subprocess
import sys
from collections.abc import Iterator
from statistics import median
from time import perf_counter

from antrap_gym.tools.bench.workload import Measurement, Workload

_LIBRARIES = "import gymnasium, pydantic, PIL.ImageFont"
_PROGRAMS = {
    "import and first reset": "import antrap_gym; antrap_gym.AndroidEnv('SystemWifiTurnOn').reset(seed=30)",
    "antrap --help": "from antrap_gym.cli import main; main(['--help'])",
}


def _seconds(program: str, times: int) -> float:
    found = []
    for _ in range(times):
        start = perf_counter()
        subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.DEVNULL)
        found.append(perf_counter() - start)
    return median(found)


def measure(workload: Workload) -> Iterator[Measurement]:
    times = 1 if workload.small else 5
    basis = f"median of {times}; Gymnasium, pydantic and Pillow alone take {_seconds(_LIBRARIES, times):.2f} s"
    for name, program in _PROGRAMS.items():
        yield Measurement(name, f"{_seconds(program, times):.2f} s", basis=basis)
