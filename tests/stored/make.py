"""Makes the archive of what the release bc9e8ce stores. Run it on a copy of that commit:

    git archive --prefix=old/ bc9e8ce | tar -x -C /tmp
    PYTHONPATH=/tmp/old:/tmp/old/wrappers:/tmp/old/training python tests/stored/make.py tests/stored/bc9e8ce.tar.xz

The folder that it worked in is written as {HERE}. The reports that the release gave are in `expected`.
"""

import io
import json
import os
import sys
import tarfile
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from antrap_gym.cli import main
from antrap_gym.cli.view import open_index
from antrap_gym.viewer import tags
from tests.model_server import GIVE_UP, ModelServer

FILES = {
    "eval.yaml": "format: 1\nagent: replay\ntasks: SystemWifiTurnOn\nattempts: 1\n"
    "traps: [none, {name: state_deadlock, traps: [{state_deadlock: {at_step: 1, steps: 2}}]}]\n",
    "model.yaml": "agent: qwen3_vl\nmodel: m\ntasks: SystemWifiTurnOn\ntraps: none\nattempts: 2\nmax_pixels: 20000\n",
    "train.yaml": "tasks: SystemWifiTurnOn\npool_size: 2\nheld_out: 1\npolicy: {width: 8, layers: 1, heads: 1}\n"
    "imitation: {steps: 30}\ngrpo: {iterations: 1, groups: 1, group_size: 2}\n",
    "sweep.yaml": "conditions: [loop]\ntest: {traps: [none, loop], protocol: paired, attempts: 1}\n"
    "train: {tasks: SystemWifiTurnOn, pool_size: 2, held_out: 1, init: trained,\n"
    "  grpo: {iterations: 1, groups: 1, group_size: 2}}\n",
}


def antrap(command, keep=None):
    with redirect_stdout(io.StringIO()) as printed:
        assert main(command.split()) == 0
    if keep:
        Path("expected", keep).write_text(printed.getvalue())


def make():
    Path("expected").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)
    antrap("eval eval.yaml")
    antrap("eval eval.yaml --frames all --out framed")
    with ModelServer(GIVE_UP, root="step1") as server:
        antrap(f"eval model.yaml --base-url {server.url} --out model")
    library = open_index([Path("framed")], allow_different=False)
    tag = {"number": 1, "step": 1, "subcategory": "state_deadlock", "note": "Nothing moved.", "author": "A"}
    tags.add(library.listing(next(iter(library.runs))), tags.Tag(**tag))
    antrap("train train.yaml --out trained")
    antrap("eval --agent trained --tasks SystemWifiTurnOn --traps none --attempts 2 --out policy")
    antrap("sweep sweep.yaml --out sweep")
    antrap("demos --dialect ui_tars --tasks SystemWifiTurnOn --pool-size 1 --traps none --max-pixels 4000 --out demos")
    for folder in ("runs", "framed", "model", "policy"):
        antrap(f"report {folder} --format json", f"{folder}.json")
    for name in ("scores.csv", "exposure.csv"):
        Path("sweep/report", name).rename(Path("expected", name))


def pack(target):
    with tarfile.open(target, "w:xz") as archive:
        for path in sorted(Path().rglob("*")):
            if path.is_file() and not path.name.endswith((".lock", "log.txt")) and "report" not in path.parts:
                data = path.read_bytes()
                if path.suffix == ".json":
                    data = data.replace(json.dumps(str(Path.cwd()))[1:-1].encode(), b"{HERE}")
                (member := tarfile.TarInfo(str(path))).size = len(data)
                archive.addfile(member, io.BytesIO(data))


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        make()
        pack(target)
