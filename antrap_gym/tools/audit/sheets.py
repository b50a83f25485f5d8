"""Contact sheets: a picture of each kind of screen that the solver and random actions reach in an app."""

from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

from PIL import Image

from antrap_gym.actions import Action
from antrap_gym.env.android import AndroidEnv
from antrap_gym.seeding import generator
from antrap_gym.sim.phone.app import App, Screen
from antrap_gym.tools.audit import legibility
from antrap_gym.tools.audit.walks import SolverRun, phone_of, started, stray
from antrap_gym.ui.scene import Scene

_PER_SHEET, _SHRINK, _GAP = 12, 3, 8
_RANDOM_RUNS, _STRAYS = 150, 6


def _kind(screen: Screen) -> Hashable:
    """A screen's kind: its class, dialog and variant, and the modes that BACK would end."""
    modes = (bool(getattr(screen, name, False)) for name in ("selected", "searching"))
    return type(screen).__name__, screen.variant, screen.dialog, *(() if screen.dialog else modes)


def explore(
    app: App, tasks: Sequence[str], seed: int, variant: str | None = None, *, turned: bool = False
) -> list[Scene]:
    """One scene of each kind of screen in the app. `turned` then rotates each, as the rotation trap does."""
    found: dict[Hashable, AndroidEnv] = {}

    def note(env: AndroidEnv) -> None:
        if phone_of(env).foreground() == app.package and (kind := _kind(phone_of(env).screen)) not in found:
            found[kind] = env.fork()

    for task in tasks:
        env = started(task, seed, variant)
        (opened := env.fork()).step(Action("open_app", app_name=app.package))
        for moment in (opened, *SolverRun.of(env).before):
            note(moment)
    rng = generator("explore", app.package)
    for _ in range(_RANDOM_RUNS):
        env = rng.choice(list(found.values())).fork()
        for _ in range(_STRAYS):
            env.step(stray(env, rng))
            note(env)
    phones = [phone_of(found[kind]) for kind in sorted(found, key=repr)]
    for phone in phones if turned else ():
        phone.rotate()
    return [phone.scene for phone in phones]


def faults(scenes: Sequence[Scene]) -> list[str]:
    return sorted({fault for scene in scenes for fault in legibility.faults(scene)})


def write(scenes: Sequence[Scene], folder: Path, name: str) -> Iterator[Path]:
    width, height = (side // _SHRINK + _GAP for side in scenes[0].size)
    columns = 6 if width < height else 3
    for number, start in enumerate(range(0, len(scenes), _PER_SHEET), 1):
        shown = scenes[start : start + _PER_SHEET]
        sheet = Image.new("RGB", (min(len(shown), columns) * width, -(-len(shown) // columns) * height), "gray")
        for place, scene in enumerate(shown):
            row, column = divmod(place, columns)
            picture = Image.fromarray(scene.view().draw()).reduce(_SHRINK)
            sheet.paste(picture, (column * width + _GAP // 2, row * height + _GAP // 2))
        sheet.save(path := folder / f"{name}-{number}.png", compress_level=3)
        yield path
