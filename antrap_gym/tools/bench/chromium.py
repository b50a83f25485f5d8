"""A click and a screenshot in headless Chromium, on a page that is made from two of the phone's screens."""

import os
import shutil
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from time import perf_counter

from antrap_gym.actions import Action
from antrap_gym.catalog.installed import APPS
from antrap_gym.errors import AnTrapError
from antrap_gym.observations import DEFAULT_SIZE, Point, center
from antrap_gym.progress_bars import track
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.tools.bench import turns
from antrap_gym.tools.bench.workload import Measurement, Workload
from antrap_gym.ui import fonts, paint
from antrap_gym.ui.scene import Scene

_NAME, _TARGET = "turn against Chromium", "10 or more"
_QUIET = "gpu", "quic", "background-networking", "component-update", "sync"


def _node(op: paint.Op) -> str:
    function, _, *rest = op
    if function is paint.stamp:
        x, y, (mask, text, *shape), color, _ = rest
        if mask is fonts.icon_mask:
            x, y, font = x - shape[0] / 2, y - shape[0] / 2, f"{shape[0]}px/1 icons"
        else:
            size = round(shape[0].size * shape[1])
            y, font = y - (0.5 + fonts.ASCENT) * size, f"{shape[0].weight} {size}px/1 words"
        return f'<div style="left:{x}px;top:{y}px;font:{font};color:rgb{color}">{escape(text)}</div>'
    if function is paint.rectangle:
        bounds, look = rest[0], f"background:rgb{rest[1]}"
    else:
        bounds, radius, stroke, color, _ = rest
        look = f"border-radius:{radius}px;" + (f"border:{stroke}px solid" if stroke else "background:") + f" rgb{color}"
    left, top, right, bottom = bounds
    return f'<div style="left:{left}px;top:{top}px;width:{right - left}px;height:{bottom - top}px;{look}"></div>'


def _section(scene: Scene, hidden: bool) -> str:
    return f"<section {'hidden' if hidden else ''}>{''.join(map(_node, scene.ops))}</section>"


def like_page() -> tuple[str, Point]:
    """Settings, and the page that its middle row opens, in the phone's own fonts; a click swaps them. And that row."""
    phone = Phone(APPS)
    phone.perform(Action("open_app", app_name="Settings"))
    first = phone.scene
    point = center(first.targets[len(first.targets) // 2].bounds)
    phone.perform(Action("click").at(point))
    faces = "".join(
        f"@font-face{{font-family:{name};font-weight:100 900;"
        f"src:url(data:font/ttf;base64,{b64encode(Path(file).read_bytes()).decode()})}}"
        for name, file in (("words", fonts.ROBOTO), ("icons", fonts.ICONS))
    )
    return (
        f"<!doctype html><meta charset=utf-8><style>{faces}html{{overflow:hidden}}"
        "div{position:absolute;white-space:pre;box-sizing:border-box}</style>"
        f"{_section(first, False)}{_section(phone.scene, True)}"
        "<script>onclick = () => document.querySelectorAll('section').forEach(s => s.hidden = !s.hidden)</script>"
    ), point


def _clicks(program: str, count: int) -> list[float]:
    """The seconds of each click with its screenshot, which is left as PNG bytes."""
    api, (html, point), times, last = import_module("playwright.sync_api"), like_page(), [], b""
    flags = ["--no-first-run", *(f"--disable-{feature}" for feature in _QUIET)]
    with api.sync_playwright() as driver, driver.chromium.launch(executable_path=program, args=flags) as browser:
        page = browser.new_page(viewport=dict(zip(("width", "height"), DEFAULT_SIZE, strict=True)))
        page.set_content(html)
        for _ in track(range(count + 2), "Timing Chromium"):
            start = perf_counter()
            page.mouse.click(*point)
            picture = page.screenshot()
            times.append(perf_counter() - start)
            if picture == last:
                raise AnTrapError("a click left Chromium's page as it was, so its time would mean nothing")
            last = picture
    return times[2:]  # The first showing of each screen loads its glyphs.


def measure(workload: Workload) -> Iterator[Measurement]:
    program = shutil.which(os.environ.get("CHROMIUM") or "chromium")
    if not program:
        yield Measurement(_NAME, "skipped", _TARGET, "Chromium was not found; install it, or set CHROMIUM to its path")
    elif not find_spec("playwright"):
        yield Measurement(_NAME, "skipped", _TARGET, "Playwright is missing; pip install playwright")
    else:
        try:
            theirs = _clicks(program, 2 if workload.small else 30)
        except import_module("playwright.sync_api").Error as error:
            yield Measurement(_NAME, "skipped", _TARGET, f"Chromium failed: {str(error).splitlines()[0][:120]}")
            return
        basis = f"{1000 * fmean(theirs):.0f} ms for a click and screenshot, mean of {len(theirs)}"
        for size in turns.SIZES:
            ratio = fmean(theirs) / fmean(turns.timings(workload, size)[0])
            yield Measurement(f"turn at {size}, against Chromium", f"{ratio:.1f} times faster", _TARGET, basis)
