"""An agent that imports nothing of antrap-gym: it reads `uiautomator dump`, and switches Wi-Fi on or off.

antrap eval --agent-command 'python examples/adb_agent.py {goal}' --tasks SystemWifiTurnOn,SystemWifiTurnOff
"""

import re
import subprocess
import sys
from xml.etree import ElementTree

DECLINING = re.compile(r"(?i)^(don.t|no\b|not |cancel|close|skip|later|deny)")


def shell(command: str) -> str:
    return subprocess.run(["adb", "shell", command], capture_output=True, text=True, check=True).stdout


def tap(node: ElementTree.Element) -> None:
    left, top, right, bottom = map(int, re.findall(r"\d+", node.attrib["bounds"]))
    shell(f"input tap {(left + right) // 2} {(top + bottom) // 2}")


def main(goal: str) -> int:
    wanted = "false" if re.search(r"(?i)\b(off|disable)", goal) else "true"
    while True:  # When the budget is spent, this process is ended.
        nodes = list(
            ElementTree.fromstring(shell("uiautomator dump >/dev/null; cat /sdcard/window_dump.xml")).iter("node")
        )
        by_text = {node.attrib["text"] or node.attrib["content-desc"]: node for node in nodes}
        switches = [node for node in nodes if node.attrib["checkable"] == "true"]
        if declining := next(filter(DECLINING.match, by_text), None):
            tap(by_text[declining])
        elif "Wi-Fi" in by_text and switches:
            if switches[0].attrib["checked"] == wanted:
                return 0  # The task is complete. 3 would say that it cannot be done.
            tap(switches[0])
        elif way := next((name for name in ("Internet", "Network & internet") if name in by_text), None):
            tap(by_text[way])
        elif nodes[0].attrib["package"] != "com.android.settings":
            shell("monkey -p com.android.settings 1")
        else:
            shell("input keyevent KEYCODE_BACK")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
