"""How Files draws a file, and the page of facts about one."""

from dataclasses import dataclass

from antrap_gym.sim.apps.files import records
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.basic import Box, Column, Icon, Row, Scroll, Text, centered
from antrap_gym.ui.dates import date_and_time, moment_of
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state, properties
from antrap_gym.ui.pictures import ImageView
from antrap_gym.ui.theme import CAPTION, SMALL, Color, tone

_LOOKS: dict[str, tuple[str, Color]] = {
    "folder": ("folder_outline", "on_surface_variant"),
    "image": ("image", tone(0.62, 0.17, 30)),
    "video": ("movie_open", tone(0.62, 0.17, 10)),
    "audio": ("headphones", tone(0.62, 0.17, 310)),
    "document": ("file_document", tone(0.62, 0.15, 255)),
    "archive": ("zip_box", "outline"),
    "file": ("file_outline", "outline"),
    "pdf": ("file_pdf_box", tone(0.6, 0.2, 28)),
    "xlsx": ("file_table_box", tone(0.62, 0.14, 150)),
}


def emblem(file: File, size: float) -> Widget:
    if file.kind == "image":
        return ImageView(file.data or b"", side=size)
    return Icon(*_LOOKS[file.suffix if file.suffix in ("pdf", "xlsx") and file.data else file.kind], size)


def count_text(count: int) -> str:
    return f"{count} item{'s' * (count != 1)}"


def tile(file: File, row: ListItem) -> Widget:
    """The cell of a grid that does what this row of a list would."""
    name = Text(file.name, SMALL).grow()
    mark = Icon("check_circle", "primary") if row.checked else None
    if file.is_folder:
        face: Widget = Box(Row(mark or emblem(file, 24), name, gap=8), (0, 6))
    else:
        size = Text(files.size_text(file.size), CAPTION, "on_surface_variant")
        face = Column(Box(centered(emblem(file, 72)), (0, 10)), Row(name, mark), size)
    return Box(
        face,
        (12, 8),
        fill="secondary_container" if row.checked else "container",
        radius=8,
        on_tap=row.on_tap,
        on_hold=row.on_hold,
        checked=row.checked,
        key=row.key,
    )


@dataclass(kw_only=True)
class Info(Screen):
    path: str

    def build(self, system: System) -> Widget:
        bar = AppBar(self.up(system), "Info")
        if not (file := files.everything(system.storage).get(self.path)):
            return Scaffold(bar, empty_state("file_hidden", "It is no longer there"))
        held = len(records.children(system.storage, file.path))
        facts = {
            "Name": file.name,
            "Type": records.type_name(file),
            "Size": count_text(held) if file.is_folder else files.size_text(file.size),
            "Modified": date_and_time(moment_of(file.modified)),
            "Location": files.absolute(file.folder),
        }
        rows = properties(facts, (16, 12))
        return Scaffold(bar, Scroll(Box(centered(emblem(file, 120)), (0, 32), fill="container"), *rows))
