"""Simple Draw Pro's canvas with its tools."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import NOW
from antrap_gym.sim.apps.draw import records
from antrap_gym.sim.apps.draw.picker import Picker
from antrap_gym.sim.apps.draw.records import COLORS, FORMATS, SHEET
from antrap_gym.sim.phone.app import App, System
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Text, grid
from antrap_gym.ui.canvas import Canvas, Drawing, Spot, Stroke, Swatch
from antrap_gym.ui.controls import Button, IconButton, Slider
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, Scaffold, radio_item
from antrap_gym.ui.modals import Menu, Modal, dialog
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import CAPTION, RGB

_THINNEST, _THICKEST = 0.008, 0.06


@dataclass(kw_only=True)
class Easel(Picker):
    color: RGB = COLORS["Black"]
    size: float = 0.25
    erasing: bool = False

    @property
    def status_bar(self) -> str:  # type: ignore[override]
        return "brand" if self.page == "canvas" else "surface"

    def _stroke(self, start: Spot, end: Spot) -> None:
        stroke = Stroke(
            start, end, None if self.erasing else self.color, _THINNEST + self.size * (_THICKEST - _THINNEST)
        )
        self.drawing, self.undone = self.drawing._replace(strokes=(*self.drawing.strokes, stroke)), ()

    def _undo(self) -> None:
        if strokes := self.drawing.strokes:
            self.undone, self.drawing = (*self.undone, self.drawing), self.drawing._replace(strokes=strokes[:-1])

    def _redo(self) -> None:
        if self.undone:
            self.undone, self.drawing = self.undone[:-1], self.drawing._replace(strokes=self.undone[-1].strokes)

    def build(self, system: System) -> Widget:
        if self.page != "canvas":
            return self.picker(system)
        name = self.fields.get("stem") or f"image_{NOW:%Y_%m_%d_%H_%M_%S}"

        def save() -> None:
            self.open("save", stem=name)
            self.select_all_text()

        bar = AppBar(
            None,
            "Draw",
            IconButton("content_save", "Save", save, "on_brand"),
            IconButton("dots_vertical", "More options", partial(self.open, "menu"), "on_brand"),
            fill="brand",
        )
        eraser = Box(
            Icon("eraser", "on_primary" if self.erasing else "on_surface_variant"),
            (12, 12),
            fill="primary" if self.erasing else None,
            radius=12,
            on_tap=partial(setattr, self, "erasing", not self.erasing),
            description="Eraser",
            checked=self.erasing,
            key="Eraser",
        )
        tools = Row(
            Swatch(self.color, "Change color", partial(self.open, "color")),
            eraser,
            Gap().grow(),
            IconButton("undo", "Undo", self._undo, "on_surface" if self.drawing.strokes else "outline_variant"),
            IconButton("redo", "Redo", self._redo, "on_surface" if self.undone else "outline_variant"),
            gap=8,
        )
        brush = Row(Icon("brush"), Slider("Brush size", self.size, partial(setattr, self, "size")).grow(), gap=4)
        canvas = Canvas(self.drawing, self._stroke, aspect=SHEET[1] / SHEET[0])
        body = Column(Box(tools, (12, 8)), Box(canvas, (20, 4)).grow())
        return Scaffold(bar, body, bottom=Box(brush, (20, 12)))

    def modal(self, system: System) -> Modal:
        def clear() -> None:
            self.drawing, self.undone = Drawing(ground=self.drawing.ground), ()

        if self.dialog == "menu":
            items: dict[str, Handler] = {
                "Clear": clear,
                "Open file": partial(self.show, "open"),
                "Background color": partial(self.open, "background"),
            }
            return Menu(items, self.close)
        if self.dialog in ("color", "background"):
            return self._palette(self.dialog == "color")
        return self._save_as() if self.dialog == "save" else super().modal(system)

    def _palette(self, brush: bool) -> Modal:
        def choose(color: RGB) -> None:
            self.close()
            if brush:
                self.color, self.erasing = color, False
            else:
                self.drawing = self.drawing._replace(ground=color)

        chosen = self.color if brush else self.drawing.ground
        cells = []
        for name, color in COLORS.items():
            swatch = Swatch(color, name, partial(choose, color), chosen=color == chosen)
            cells.append(Box(Column(swatch, Text(name, CAPTION, align=0.5)), on_tap=swatch.on_tap))
        title = "Brush color" if brush else "Background color"
        return dialog(title, grid(4, cells, 8), Button("Cancel", self.close), pad=12)

    def _save_as(self) -> Modal:
        def accept() -> None:
            stem = self.fields["stem"].strip()
            self.fault = "" if stem else "Filename cannot be empty"
            if stem:
                self.close()
                self.fields["file"] = f"{stem}.{self.extension}"
                self.show("save")

        name = Box(TextField(self, "stem", "Filename", error=self.fault), (24, 0))
        formats = (
            radio_item(f".{extension}", extension == self.extension, partial(setattr, self, "extension", extension))
            for extension in FORMATS
        )
        return dialog("Save as", [name, *formats], Button("Cancel", self.close), Button("OK", accept), pad=0)


APP = App(
    "Simple Draw Pro",
    "com.simplemobiletools.draw.pro/com.simplemobiletools.draw.pro.activities.MainActivity",
    "draw",
    315,
    Easel,
    records.install,
    aliases=("Simple Draw", "Draw"),
    label="Draw",
)
