"""An outside agent for tests. It runs the adb command lines in a JSON file, by the real adb client.

`look` saves a screenshot and prints its name, a dictionary holds the answer, and a number is the exit status.
"""

import json
import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path


def main():
    for line in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")):
        if isinstance(line, int):
            sys.exit(line)
        if line == "look":
            picture = subprocess.run(["adb", "exec-out", "screencap", "-p"], capture_output=True, check=True).stdout
            Path(sys.argv[1]).with_name(f"{sha256(picture).hexdigest()}.png").write_bytes(picture)
            print("saw", sha256(picture).hexdigest())
        elif isinstance(line, dict):
            Path(os.environ["ANTRAP_ANSWER"]).write_text(line["answer"], encoding="utf-8")
        else:
            done = subprocess.run(["adb", *(line if isinstance(line, list) else ["shell", line])], check=False)
            print("status", done.returncode)


if __name__ == "__main__":
    main()
