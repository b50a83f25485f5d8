"""The served phone as the real adb client sees it."""

import io
import os
import shutil
import socket
import struct
import subprocess
import sys
from random import Random

import pytest
from PIL import Image

from antrap_gym.catalog.installed import APPS
from antrap_gym.sim.adbd import services  # noqa: F401
from antrap_gym.sim.adbd.machine import COMMANDS, Machine
from antrap_gym.sim.adbd.shell import Shell, Streams
from antrap_gym.sim.phone.phone import Phone


@pytest.fixture
def sh():
    machine = Machine(Phone(APPS, (270, 600), 0.65625))
    machine.root = True

    def run(script):
        output, errors = bytearray(), bytearray()
        with machine.lock:
            status = Shell(machine).run(script, Streams(lambda: b"", output, errors))
        return output.decode(errors="replace"), errors.decode(errors="replace"), status

    run.machine = machine
    return run


@pytest.mark.skipif(not shutil.which("sh"), reason="compares with the host's POSIX shell")
@pytest.mark.parametrize(
    "script",
    [
        r"""echo a\ b\;c 'd  $e' "f  \$g \"h\" 'i'" '' j#k \  # comment""",
        """echo 'it'"'"'s' "two\nlines" a\\\nb""",
        """x='a  b'; echo $x "$x" "${x}c" $nothing. "$(echo "$x" | wc -c)" `echo d`""",
        "false && echo no || echo yes; ! true; echo $?; (exit 3); echo $?; echo $(exit 4) z",
        'if [ -z "" ] && [ 2 -gt 1 ]\nthen echo one\nelif true; then echo two; else echo three; fi',
        "if false; then echo no; fi; echo $?; for word in a 'b c' $(echo d e); do echo \"<$word>\"; done | tail -n 3",
        "printf 'b\\na\\nab\\n' | sort | grep -v '^b' | head -1; echo x=1 | grep -oE '[0-9]|y'; echo | grep -q z",
        "{ echo out; echo err >&2; } 2>/dev/null; echo fi done if; exit 7; echo unreached",
    ],
)
def test_the_language_agrees_with_a_posix_shell(sh, script, tmp_path):
    real = subprocess.run(["sh", "-c", script], capture_output=True, text=True, cwd=tmp_path, check=False)
    assert sh(script) == (real.stdout, real.stderr, real.returncode)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("frobnicate now", ("", "/system/bin/sh: frobnicate: inaccessible or not found\n", 127)),
        ("echo 'open", ("", "/system/bin/sh: no closing quote\n", 1)),
        ("cat /sdcard/no", ("", "cat: /sdcard/no: No such file or directory\n", 1)),
        ("echo a > /no/such", ("", "/system/bin/sh: can't create /no/such: No such file or directory\n", 1)),
        ("settings get secure no; settings get global wifi_on", ("null\n1\n", "", 0)),
        ("content query --uri content://contacts/phones/", ("No result found.\n", "", 0)),
        ("date 0102030424.05 >/dev/null; date", ("Tue Jan  2 03:04:05 UTC 2024\n", "", 0)),
        ("wm size 300x500; wm size", ("Physical size: 270x600\nOverride size: 300x500\n", "", 0)),
        (
            "echo hi > /sdcard/DCIM/a; echo ho >> /sdcard/DCIM/a; ls /sdcard/DCIM -ll",
            ("total 4\n-rw-rw---- 1 root everybody 6 2023-10-15 15:34:00.000000000 +0000 a\n", "", 0),
        ),
        (
            "touch /sdcard/DCIM/a.x /sdcard/DCIM/.b.x; cp -a /sdcard/DCIM/. /sdcard/Music/; rm /sdcard/*/*.x '/*';"
            " find /sdcard/Music -type f -o -type d",
            ("/sdcard/Music\n/sdcard/Music/.b.x\n", "rm: /*: No such file or directory\n", 0),
        ),
        (
            "sqlite3 /sdcard/d \"create table t(a, b); insert into t values('x;y', null)\";"
            " sqlite3 /sdcard/d 'select * from t' bad",
            ("x;y|\n", 'Error: near "bad": syntax error\n', 1),
        ),
    ],
)
def test_commands_answer_as_android_does(sh, script, expected):
    assert sh(script) == expected


def test_it_reaches_nothing_of_the_host(sh, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("of the host")
    scripts = [f"cat {secret}", f"cat /sdcard/../../../..{secret}", f"ls {tmp_path}/*", f"{sys.executable} -V"]
    scripts += [
        f"sqlite3 /sdcard/d \"ATTACH '{tmp_path}/new' AS n\"",
        f"sqlite3 /sdcard/d '.shell touch {tmp_path}/new'",
    ]
    assert all(sh(script)[::2] in (("", 1), ("", 127)) for script in scripts)
    assert sh(f"mkdir -p {tmp_path}; echo x > {secret}; rm -r {tmp_path}")[2] == 0
    assert list(tmp_path.iterdir()) == [secret] and secret.read_text() == "of the host"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("(" * 5000, "nested too deeply"),
        ("""x='sh -c "$x"'; sh -c "$x\"""", "nested too deeply"),
        ("for a in 1 2 3 4 5 6 7 8; do " * 8 + "true" + "; done" * 8, "too many commands"),
        ("x=12345678" + "; x=$x$x" * 40, "too long"),
        (
            "sqlite3 /sdcard/d 'WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x FROM c) SELECT count(*) FROM c'",
            "interrupted",
        ),
    ],
    ids=range(5),
)
def test_runaway_scripts_are_stopped(sh, script, message):
    _, errors, status = sh(script)
    assert status and message in errors


def test_no_command_line_raises(sh):
    rng = Random(0)
    words = "-p -r -f -d -n -a -e -o -1 0 5 99999999999 1e999 x 3x4 . / /sdcard /sdcard/f /data/data dump list put get"
    words += " system global user_rotation size density tap swipe text keyevent start stack remove query insert --uri"
    words += " content://com.android.contacts/data --bind a:s:b --where net.gsantner.markor clear '' ( ] é \\ $ @-1 +%"
    choices, names = words.split(), sorted(set(COMMANDS) - {"sleep"})
    statuses = {sh(" ".join([rng.choice(names), *rng.choices(choices, k=rng.randrange(6))]))[2] for _ in range(6000)}
    assert {0, 1, 255} <= statuses and sh.machine.phone.capture().elements


def test_an_app_whose_database_is_removed_crashes_and_starts_afresh(sh):
    focus = "dumpsys window | grep -c 'mCurrentFocus.*expense'"
    assert sh(f"monkey -p com.arduia.expense 1 >/dev/null; {focus}")[0] == "1\n"
    assert sh(f"rm -r /data/data/com.arduia.expense; uiautomator dump >/dev/null; {focus}")[0] == "0\n"
    assert sh(f"am start -n com.arduia.expense/.ui.MainActivity >/dev/null; screencap /dev/null; {focus}")[0] == "1\n"


def test_shell_exec_and_exit_status_through_the_real_client(served):
    result = served.adb("shell", "echo out; nonsense")
    assert (result.stdout, result.returncode) == (b"out\n", 127) and b"not found" in result.stderr
    assert served.adb("shell", "cat > /sdcard/in; wc -c < /sdcard/in", stdin=b"x" * 300_000).stdout == b"300000\n"
    assert served.adb("shell", stdin=b"x=5\necho $x\nexit 3\n").stdout == b"5\n"
    assert b"antrap:/ $ whoami\r\nshell\r\n" in served.adb("shell", "-tt", stdin=b"whoami\nexit\n").stdout
    assert Image.open(io.BytesIO(served.adb("exec-out", "screencap", "-p").stdout)).size == (540, 1200)
    raw = served.adb("exec-out", "screencap").stdout
    assert struct.unpack("<3I", raw[:12]) == (540, 1200, 1) and len(raw) == 16 + 540 * 1200 * 4


def test_push_pull_and_root_through_the_real_client(served, tmp_path):
    data, database = Random(0).randbytes(3_000_000), "/data/data/com.arduia.expense/databases/accounting.db"
    (tmp_path / "up/deep").mkdir(parents=True)
    (tmp_path / "up/deep/a b").write_bytes(data)
    os.utime(tmp_path / "up/deep/a b", (1, 1234))
    assert served.adb("push", tmp_path / "up", "/sdcard/").returncode == 0
    assert served.machine.storage.stat("/sdcard/up/deep/a b").modified == 1234
    assert served.adb("pull", "/sdcard/up", tmp_path / "down").returncode == 0
    assert (tmp_path / "down/deep/a b").read_bytes() == data
    assert served.adb("pull", database, tmp_path / "db").returncode == 1
    assert b"Permission denied" in served.adb("shell", "cat", database).stderr
    assert served.adb("root").returncode == served.adb("wait-for-device").returncode == 0
    assert served.adb("pull", database, tmp_path / "db").returncode == 0
    assert (tmp_path / "db").read_bytes().startswith(b"SQLite format 3")


def test_a_client_that_is_not_adb_is_dropped(served):
    with socket.create_connection(served.listener.server_address, 10) as stranger:
        stranger.sendall(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"[:24])
        assert stranger.recv(10) == b""
    assert served.adb("shell", "echo alive").stdout == b"alive\n"


def test_the_command(adb_server, served):
    code = "import sys; from antrap_gym.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "serve-phone", "--port", "0", "--task", "MarkorDeleteNote"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            note, serial = (process.stdout.readline().split()[-1].rstrip(".") for _ in range(2))
            adb_server.connect(serial)
            assert note.encode() in served.adb("-s", serial, "shell", "ls /sdcard/Documents/Markor").stdout
            served.adb("disconnect", serial)
        finally:
            process.terminate()
    assert serial.startswith("127.0.0.1:")
