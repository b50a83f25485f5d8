import re

import pytest

from antrap_gym.tools.bench import chromium

SMALL = ("bench", "--small", "--tasks", "MarkorDeleteNote", "--parts")


def rows(output):
    return {name: rest for name, *rest in (re.split(r"\s{2,}", line) for line in output.splitlines()[1:])}


def number(cell):
    return float(re.match(r"[-+.\d]+", cell)[0])


def test_steps_are_in_frame_copies_and_a_missing_chromium_is_told_of(antrap, monkeypatch, tmp_path):
    monkeypatch.setenv("CHROMIUM", str(tmp_path / "none"))
    table = rows(antrap(*SMALL, "Wrapper, steps,chromium").out)
    unit = number(table["copy of one frame"][-1])
    for name in ("step", "step, scale=0.5", "step, pixels=False", "fork", "reset"):
        assert number(table[name][0]) == pytest.approx(number(table[name][-1]) / unit, rel=0.02, abs=0.01)
    assert table["turn against Chromium"][0] == "skipped" and "not found" in table["turn against Chromium"][-1]
    assert table["wrapper that does not fire"][-1] == "median of 1 paired episodes"


@pytest.mark.slow
def test_the_parts_with_processes_of_their_own(antrap):
    table = rows(antrap(*SMALL, "turns,evaluation,startup,phones,workers,adb,waits").out)
    ours, pillows = map(float, re.findall(r"[\d.]+", table["turn at full size, against Pillow"][-1])[:2])
    assert number(table["turn at full size, against Pillow"][0]) == pytest.approx(pillows / ours, rel=0.1)
    assert number(table["wait at a still screen, no tree"][0]) >= 0.5 and "antrap --help" in table
    assert "screencap -p from the served phone" in table and any("64 workers" in name for name in table)
    assert table["each of 4 live phones"][0].endswith(" MB")
    assert table["2 workers against 1, playing"][-1].startswith("3 episodes in ")


def test_the_like_page_has_both_screens():
    first, second = chromium.like_page()[0].split("<section")[1:]
    assert ">Settings<" in first and second.startswith(" hidden") and second.count("<div") > 10


@pytest.mark.parametrize(("parts", "fault"), [("step", "Did you mean steps"), (",", "name a part")])
def test_bad_parts(antrap, parts, fault):
    assert fault in antrap("bench", "--parts", parts, status=2).err
