"""The sbatch template, against stand-ins for Slurm's and Ray's commands that only note how they were called."""

import os
import signal
import subprocess
import sys

import pytest

from tests.helpers import ROOT
from tests.processes import is_running, wait_for

TEMPLATE = ROOT / "configs/slurm/sweep.sbatch"
STAND_INS = {
    "scontrol": 'echo "scontrol $*" >> calls; if [ "$1" = show ]; then printf "n1\\nn2\\nn3\\n"; fi',
    "srun": 'echo "srun $* token=${#RAY_AUTH_TOKEN}" >> calls; echo $$ >> pids; exec sleep 300',
    "antrap": 'echo $$ >> pids; echo "antrap $(printf "<%s>" "$@") ${RAY_ADDRESS:-}" >> calls; exec ${THEN:-true}',
    "python": f'exec "{sys.executable}" "$@"',
}
RAY = """
def init(address):
    assert address == "n1:6379"

def nodes():
    return [{"Alive": line.startswith("srun")} for line in open("calls")]
"""


@pytest.fixture
def job(tmp_path):
    for name, script in STAND_INS.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "calls").touch()
    (tmp_path / "ray.py").write_text(RAY)

    def start(**variables):
        usual = {"SLURM_JOB_ID": "7", "SLURM_JOB_NUM_NODES": "1", "SLURM_JOB_NODELIST": "n[1-3]", "RAY_PAUSE": "0.1"}
        environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", **usual, **variables}
        return subprocess.Popen(["bash", TEMPLATE, "my sweep.yaml", "seeds=[0, 1]"], cwd=tmp_path, env=environment)

    return start


def test_an_array_job_runs_its_cell_and_passes_on_its_status(job, tmp_path):
    assert job(SLURM_ARRAY_TASK_ID="0", THEN="false").wait(60) == 1
    assert (tmp_path / "calls").read_text() == "antrap <sweep><my sweep.yaml><seeds=[0, 1]><--index><0> \n"


def test_ray_comes_up_on_every_node_first_and_the_job_queues_again_at_its_limit(job, tmp_path):
    with job(SLURM_JOB_NUM_NODES="3", THEN="sleep 300") as process:
        wait_for(lambda: "antrap" in (tmp_path / "calls").read_text())
        process.send_signal(signal.SIGUSR1)
        assert process.wait(60) == 0
    _, head, *workers, sweep, requeue = (tmp_path / "calls").read_text().splitlines()
    assert "--nodelist=n1" in head and "--head" in head and all(line.endswith("token=64") for line in (head, *workers))
    assert sorted(line.split()[3] for line in workers if "--address=n1:6379" in line) == [
        "--nodelist=n2",
        "--nodelist=n3",
    ]
    assert sweep.endswith(" n1:6379") and requeue == "scontrol requeue 7"
    wait_for(lambda: not any(map(is_running, (tmp_path / "pids").read_text().split())))
