"""Simple Gallery Pro's grids: of albums, and of the pictures in one."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from antrap_gym.sim.apps.gallery import records
from antrap_gym.sim.apps.gallery.handling import Handling, folder_key, picture, properties
from antrap_gym.sim.apps.gallery.records import ALL, NEWEST, ORDERS
from antrap_gym.sim.apps.gallery.viewer import Viewer
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.app import App, ListScreen, System
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Scroll, Text, Tiles
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.dates import MONTHS, moment_of
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Menu, Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import BODY, CAPTION, SMALL

_CAMERA = "com.android.camera2"


def thumbnail_key(path: str) -> str:
    return f"picture {path}"


def month_of(file: File) -> str:
    moment = moment_of(file.modified)
    return f"{MONTHS[moment.month - 1]} {moment.year}"


def _cell(screen: ListScreen[str], item: str, key: str, cover: File, label: Widget | None, open_it: Handler) -> Box:
    toggle, checked = partial(screen.toggle, item), item in screen.selected if screen.selected else None
    face = Column(replace(picture(cover), checked=checked), label)
    return Box(face, on_tap=toggle if screen.selected else open_it, on_hold=toggle, checked=checked, key=key)


def _tools(screen: ListScreen[str]) -> list[Widget]:
    tools = ("information_outline", "Properties", "properties"), ("delete_outline", "Delete", "delete")
    return [IconButton(icon, name, partial(screen.open, dialog), "on_brand") for icon, name, dialog in tools]


@dataclass(kw_only=True)
class Album(Handling):
    folder: str
    order: str = NEWEST
    columns: int = 3
    named: bool = True

    status_bar = "brand"

    def _listed(self, system: System) -> list[File]:
        return records.ordered(
            (f for f in records.media(system.storage, self.folder) if self.matches(f.name)), self.order
        )

    def build(self, system: System) -> Widget:
        listed = self._listed(system)

        def view(file: File) -> None:
            system.push(Viewer(paths=[other.path for other in listed], place=listed.index(file)))

        def cell(file: File) -> Widget:
            name = Box(Text(file.name, CAPTION, align=0.5), (2, 4)) if self.named else None
            box = _cell(self, file.path, thumbnail_key(file.path), file, name, partial(view, file))
            box.description = "" if self.named else file.name
            return box

        rows: list[Widget] = []
        for month, group in groupby(listed, month_of if self.order.startswith("Last") else lambda _: ""):
            rows += [heading(month, 8) if month else Gap(2), Tiles(self.columns, [cell(file) for file in group], 2)]
        return Scaffold(
            self._bar(system), Scroll(*rows) if rows else empty_state("image_off_outline", "No media files")
        )

    def _bar(self, system: System) -> Widget:
        more = IconButton("dots_vertical", "More options", partial(self.open, "menu"), "on_brand")
        if self.selected:
            return self.selection_bar(*_tools(self), more, fill="brand")
        if self.searching:
            return self.search_bar(system, "Search files", "container")
        return AppBar(
            self.up(system),
            records.title(self.folder),
            IconButton("magnify", "Search", self.search, "on_brand"),
            IconButton("sort", "Sort by", partial(self.open, "sort"), "on_brand"),
            more,
            fill="brand",
        )

    def modal(self, system: System) -> Modal:
        def select_all() -> None:
            self.selected = [file.path for file in self._listed(system)]

        if self.dialog == "sort":
            return self.choose("Sort by", list(ORDERS), self.order, partial(self.set_listing, "order"))
        if self.dialog == "columns":
            return self.choose("Column count", "234", str(self.columns), lambda n: setattr(self, "columns", int(n)))
        if self.dialog != "menu":
            return super().modal(system)
        looks: dict[str, Handler] = {
            "Hide filenames" if self.named else "Show filenames": partial(setattr, self, "named", not self.named),
            "Column count": partial(self.open, "columns"),
        }
        return Menu({**(self.actions(system) if self.selected else looks), "Select all": select_all}, self.close)


@dataclass(kw_only=True)
class Albums(ListScreen[str]):
    order: str = NEWEST

    status_bar = "brand"

    def build(self, system: System) -> Widget:
        albums = records.albums(system.storage)
        covers = [records.ordered(held)[0] for folder, held in albums.items() if self.matches(records.title(folder))]
        by_name = sorted(covers, key=lambda cover: records.title(cover.folder).casefold())

        def cell(cover: File) -> Widget:
            folder, count = cover.folder, Text(str(len(albums[cover.folder])), SMALL, "on_surface_variant")
            label = Box(Row(Text(records.title(folder)).grow(), count, gap=8), (4, 8))
            return _cell(self, folder, folder_key(folder), cover, label, lambda: system.push(Album(folder=folder)))

        cells = [cell(cover) for cover in (by_name if self.order == "Name" else records.ordered(covers, self.order))]
        body = Scroll(Gap(4), Tiles(2, cells, 8)) if cells else empty_state("image_off_outline", "No media files")
        return Scaffold(self._bar(system), body)

    def _bar(self, system: System) -> Widget:
        if self.selected:
            return self.selection_bar(*_tools(self), fill="brand")
        if self.searching:
            return self.search_bar(system, "Search folders", "container")
        hint = Row(Icon("magnify"), Text("Search folders", BODY, "on_surface_variant"), gap=12)
        pill = Row(
            Box(hint, (12, 12), on_tap=self.search).grow(),
            IconButton("camera_outline", "Open camera", partial(system.launch, _CAMERA)),
            IconButton("view_grid_outline", "Show all folders content", lambda: system.push(Album(folder=ALL))),
            IconButton("sort", "Sort by", partial(self.open, "sort")),
        )
        return Box(Box(pill, (4, 0), fill="container", radius=24), (12, 8), fill="brand")

    def modal(self, system: System) -> Modal:
        held = [file for folder in self.selected for file in records.media(system.storage, folder)]

        def delete() -> None:
            for file in held:
                system.storage.remove(files.absolute(file.path))
            self.selected.clear()
            system.say(f"{len(held)} deleted")

        if self.dialog == "sort":
            return self.choose("Sort by", list(ORDERS)[:3], self.order, partial(setattr, self, "order"))
        if self.dialog == "properties":
            return properties(held, self.close)
        return self.confirm("Delete", f"Delete everything that these folders show ({len(held)})?", "Yes", delete)


APP = App(
    "Simple Gallery Pro",
    "com.simplemobiletools.gallery.pro/com.simplemobiletools.gallery.pro.activities.MainActivity",
    "image_multiple",
    350,
    Albums,
    records.install,
    aliases=("Simple Gallery", "Gallery"),
    label="Gallery",
    viewer=Viewer.of,
)
