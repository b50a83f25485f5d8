"""The camera's viewfinder, and the filmstrip of what it has taken."""

from dataclasses import dataclass, replace
from functools import partial

from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.camera import records
from antrap_gym.sim.apps.camera.records import CHOICES, FOLDERS, Setup
from antrap_gym.sim.phone import clips, files
from antrap_gym.sim.phone.app import App, Screen, System
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text, centered
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.dates import date_and_time, duration, moment_of
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import AppBar, Scaffold
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.pictures import ImageView
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import LABEL, SMALL, WHITE

_BLACK, _GREY, _PALE, _RED = (0, 0, 0), (48, 48, 52), (200, 200, 204), (234, 67, 53)
_ICONS = {
    "flash": ("flash_off", "flash", "flash_auto"),
    "timer": ("timer_off_outline", "timer_outline", "timer_outline"),
}


def delete_key(path: str) -> str:
    return f"delete {path}"


def shot_texts(file: File) -> tuple[str, str]:
    kind = "Photo" if file.kind == "image" else f"Video, {duration(clips.length(file.data or b'') or 0)}"
    return file.name, f"{kind} · {date_and_time(moment_of(file.modified))}"


def _picture(file: File) -> ImageView:
    return ImageView(file.data or b"", icon="play_circle_outline" if file.kind == "video" else "")


@dataclass
class _Shutter(Widget):
    description: str
    video: bool
    rolling: bool
    on_tap: Handler
    WIDTH = HEIGHT = 80

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        out.disc(x + 40, y + 40, 80, WHITE, stroke=4)
        if self.rolling:
            out.fill((x + 25, y + 25, 30, 30), _RED, 6)
        else:
            out.disc(x + 40, y + 40, 62, _RED if self.video else WHITE, on=None)
        out.control((x, y, w, h), "shutter", self.on_tap, description=self.description)


@dataclass
class _Preview(Widget):
    picture: ImageView
    lines: bool

    def place(self, out: Layout, x: float, y: float, w: float, h: float) -> None:
        self.picture.place(out, x, y, w, h)
        for third in (1 / 3, 2 / 3) if self.lines else ():
            out.fill((x + w * third, y, 1, h), WHITE)
            out.fill((x, y + h * third, w, 1), WHITE)


@dataclass(kw_only=True)
class Viewfinder(Screen):
    setup: Setup = Setup()  # noqa: RUF009
    rolling: bool = False
    lines: bool = False

    status_bar = gesture_bar = _BLACK

    @property
    def page(self) -> str:
        return "rolling" if self.rolling else f"{self.setup.mode} {self.setup.lens}"

    def pause(self, system: System) -> None:
        """As the real one, it ends and keeps a video when it is left."""
        if self.rolling:
            self._press(system)

    def _press(self, system: System) -> None:
        self.rolling = self.setup.mode == "Video" and not self.rolling
        if not self.rolling:
            records.install(system.storage)
            shot = self.setup.shot(int(NOW.timestamp()))
            files.save(system.storage, replace(shot, path=files.free_path(system.storage, shot.path, "{}_{}")))
            self.snackbar = f"{self.setup.mode} saved"

    def _set(self, name: str, value: str) -> None:
        self.setup = self.setup._replace(**{name: value})

    def _cycle(self, name: str) -> None:
        choices = CHOICES[name]
        self._set(name, choices[(choices.index(getattr(self.setup, name)) + 1) % len(choices)])

    def _options(self) -> Widget:
        def option(icon: str, label: str, key: str, on_tap: Handler) -> Widget:
            face = Row(Icon(icon, WHITE, 20), Text(label, LABEL, WHITE), gap=6)
            return Box(centered(face), (0, 18), on_tap=on_tap, key=key).grow()

        options = []
        for name, icons in _ICONS.items():
            value = getattr(self.setup, name)
            icon = icons[CHOICES[name].index(value)]
            options.append(option(icon, f"{name.title()} {value}", name, partial(self._cycle, name)))
        icon, label = ("grid", "Grid on") if self.lines else ("grid_off", "Grid off")
        return Row(*options, option(icon, label, "grid", partial(setattr, self, "lines", not self.lines)))

    def _modes(self) -> Widget:
        def mode(name: str) -> Widget:
            on = name == self.setup.mode
            pill = Box(Text(name, LABEL, _BLACK if on else WHITE), (18, 8), fill=WHITE if on else None, radius=18)
            return Box(pill, (4, 6), on_tap=partial(self._set, "mode", name), checked=on, key=name)

        return centered(Row(*map(mode, FOLDERS)))

    def build(self, system: System) -> Widget:
        def slide(by: int) -> None:
            self._set("mode", self.setup.mode if self.rolling else "Video" if by > 0 else "Photo")

        video = self.setup.mode == "Video"
        verb = "Stop recording" if self.rolling else "Start recording" if video else "Take photo"
        shutter = _Shutter(verb, video, self.rolling, partial(self._press, system))
        view = ImageView(self.setup.view(), f"Viewfinder, {self.setup.lens} camera", on_swipe=slide)
        if self.rolling:
            time = Text(f"Recording {duration(records.VIDEO_SECONDS)}", LABEL, WHITE)
            top: Widget = Box(centered(Row(Icon("record", _RED, 20), time, gap=6)), (0, 18))
            controls = Column(Gap(48), centered(shutter), gap=12)
        else:
            shots = records.shots(system.storage)
            last = replace(_picture(shots[0]), side=56) if shots else Box(Icon("image_outline", _PALE), (16, 16))
            strip = Box(last, fill=_GREY, on_tap=lambda: system.push(Filmstrip()), description="Filmstrip", key="strip")
            other = "front" if self.setup.lens == "back" else "back"
            switch = IconButton(
                "camera_flip_outline", f"Switch to {other} camera", partial(self._cycle, "lens"), WHITE, "lens"
            )
            row = Row(strip, Gap().grow(), shutter, Gap().grow(), Box(switch, (4, 4), fill=_GREY, radius=28))
            top, controls = self._options(), Column(self._modes(), row, gap=12)
        return Scaffold(Box(top, fill=_BLACK), _Preview(view, self.lines), bottom=Box(controls, (40, 16), fill=_BLACK))


@dataclass(kw_only=True)
class Filmstrip(Screen):
    doomed: str = ""

    status_bar = gesture_bar = _BLACK

    def build(self, system: System) -> Widget:
        def ask(path: str) -> None:
            self.doomed = path
            self.open("delete")

        def frame(file: File) -> Widget:
            name, about = shot_texts(file)
            picture = replace(
                _picture(file), side=88, description=f"Open {name}", on_tap=partial(system.view, file.path)
            )
            words = Column(Text(name, LABEL, WHITE), Text(about, SMALL, _PALE), gap=4).grow()
            delete = IconButton(
                "delete_outline", f"Delete {name}", partial(ask, file.path), WHITE, delete_key(file.path)
            )
            return Box(Row(picture, Gap(12), words, delete), (8, 6))

        frames = [frame(file) for file in records.shots(system.storage)]
        body = Scroll(*frames) if frames else Text("Nothing taken yet", color=_PALE, align=0.5)
        return Scaffold(AppBar(self.up(system, WHITE), "Filmstrip", fill=_BLACK, ink=WHITE), Box(body, fill=_BLACK))

    def modal(self, system: System) -> Modal:
        delete = partial(system.storage.remove, files.absolute(self.doomed))
        return self.confirm("Delete for good?", self.doomed.rpartition("/")[2], "Delete", delete)


APP = App("Camera", "com.android.camera2/com.android.camera.CameraLauncher", "camera", 240, Viewfinder, records.install)
