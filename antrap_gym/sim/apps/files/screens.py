"""The browser of Files, and the picker of a destination, which is a browser too."""

import posixpath
from dataclasses import dataclass
from functools import partial

from antrap_gym.sim.apps.files import records
from antrap_gym.sim.apps.files.parts import Info, count_text, emblem, tile
from antrap_gym.sim.apps.files.records import DEVICE, ORDERS, RECENT
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.app import App, ListScreen, System
from antrap_gym.sim.phone.files import File, within
from antrap_gym.ui import fonts
from antrap_gym.ui.basic import Box, Column, Divider, Flow, Gap, Icon, Row, Scroll, Text, Tiles
from antrap_gym.ui.controls import Button, IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold, empty_state
from antrap_gym.ui.modals import Drawer, Menu, Modal
from antrap_gym.ui.scene import Handler
from antrap_gym.ui.theme import LABEL, SMALL, TITLE

_ICONS = dict(
    zip(records.CATEGORIES, ("clock_outline", "image", "movie_open", "headphones", "file_document"), strict=True)
)


def row_key(path: str) -> str:
    return f"file {path}"


def crumb_key(folder: str) -> str:
    return f"crumb {folder}"


@dataclass(kw_only=True)
class Browser(ListScreen[str]):
    folder: str = "Download"
    top: str = "Download"
    """The folder at which BACK leaves."""
    category: str = ""
    """Shown in place of the folder, if there is one."""
    order: str = next(iter(ORDERS))
    page: str = "list"

    def leave(self, system: System) -> None:
        if self.folder == self.top:
            system.pop()
        else:
            self._enter(posixpath.dirname(self.folder))

    def _enter(self, folder: str) -> None:
        self.folder, self.category = folder, ""
        self.top = self.top if within(folder, self.top) else ""
        self.scrolled.clear()
        self.selected.clear()
        self.end_search()

    def _settle(self, system: System) -> None:
        """Forget what another app has removed meanwhile."""
        present = files.everything(system.storage)
        while self.folder and not (self.folder in present and present[self.folder].is_folder):
            self._enter(posixpath.dirname(self.folder))
        self.selected = [path for path in self.selected if path in present]
        if self.dialog in ("rename", "delete") and not self.selected:
            self.close()

    def _listed(self, system: System) -> list[File]:
        if self.category:
            found = records.gathered(system.storage, self.category)
        elif self.searching and self.fields.get("search", "").strip():
            found = [file for file in files.everything(system.storage).values() if within(file.folder, self.folder)]
        else:
            found = list(records.children(system.storage, self.folder))
        key, reverse = ORDERS[self.order]
        found = sorted((file for file in found if self.matches(file.name)), key=key, reverse=reverse)
        return sorted(found, key=lambda file: not file.is_folder)

    def _row(self, system: System, file: File) -> ListItem:
        row = ListItem(file.name, leading=emblem(file, 32), key=row_key(file.path))
        if file.is_folder:
            held = len(records.children(system.storage, file.path))
            row.trailing = Text(count_text(held), SMALL, "on_surface_variant")
        else:
            row.subtitle = f"In {file.folder or DEVICE}" if self.searching else records.details(file)
        row.on_tap = partial(self._enter if file.is_folder else system.view, file.path)
        return self._armed(file, row)

    def _armed(self, file: File, row: ListItem) -> ListItem:
        return self.selectable(file.path, row)

    def build(self, system: System) -> Widget:
        self._settle(system)
        listed = self._listed(system)
        rows: list[Widget] = [self._row(system, file) for file in listed] if self.page == "list" else []
        for folders in (True, False) if self.page == "grid" else ():
            tiles = [tile(f, self._row(system, f)) for f in listed if f.is_folder == folders]
            rows += [Tiles(2, tiles, 8)] if tiles else []
        nothing = "No matches" if self.searching else "No items"
        body = Scroll(*rows) if rows else empty_state("folder_open_outline", nothing)
        return Scaffold(Column(self._bar(system), self._trail()), body, bottom=self._bottom(system))

    def _bottom(self, system: System) -> Widget | None:
        return None

    def _trail(self) -> Widget:
        crumbs: list[Widget] = []
        for folder in ["", *files.lineage(self.folder)[-3:]]:
            name = fonts.ellipsize(records.title(folder), LABEL, 150)
            text = Text(name, LABEL, "primary" if folder == self.folder else "on_surface_variant")
            crumb = Box(text, (4, 14), on_tap=partial(self._enter, folder), key=crumb_key(folder))
            crumbs.append(Row(Icon("chevron_right", size=16) if folder else None, crumb))
        heading = Box(Text("From all folders", LABEL, "on_surface_variant"), (4, 14))
        other = "grid" if self.page == "list" else "list"
        switch = IconButton(f"view_{other}_outline", f"{other.title()} view", partial(setattr, self, "page", other))
        return Row(Gap(12), (heading if self.category else Flow(*crumbs)).grow(), switch, Gap(4))

    def _bar(self, system: System) -> Widget:
        more = IconButton("dots_vertical", "More options", partial(self.open, "menu"))
        if self.selected:
            delete = IconButton("delete_outline", "Delete", partial(self.open, "delete"))
            return self.selection_bar(delete, more, fill="container")
        if self.searching:
            return self.search_bar(system, f"Search {self.category or records.title(self.folder)}")
        roots = IconButton("menu", "Show roots", partial(self.open, "roots"))
        title = self.category or ("Downloads" if self.top and self.folder == self.top else records.title(self.folder))
        return AppBar(roots, title, IconButton("magnify", "Search", self.search), more)

    def modal(self, system: System) -> Modal:
        def make_folder(name: str) -> str:
            if not (fault := files.path_fault(system.storage, self.folder, name)):
                files.save(system.storage, File(path := posixpath.join(self.folder, name), None))
                self._enter(path)
            return fault

        def rename(name: str) -> str:
            if not (fault := files.rename(system.storage, files.everything(system.storage)[self.selected[0]], name)):
                self.selected.clear()
            return fault

        def delete() -> None:
            if any(map(files.is_fixed, self.selected)):
                system.say("That folder belongs to the system")
                return
            for path in self.selected:
                system.storage.remove(files.absolute(path))
            system.say(f"Deleted {count_text(len(self.selected))}")
            self.selected.clear()

        match self.dialog:
            case "roots":
                return self._roots()
            case "sort":
                return self.choose("Sort by", list(ORDERS), self.order, partial(self.set_listing, "order"))
            case "folder":
                return self.prompt("New folder", "Folder name", make_folder)
            case "rename":
                return self.prompt("Rename", "Name", rename)
            case "delete":
                names = "\n".join(map(records.title, self.selected))
                return self.confirm(f"Delete {count_text(len(self.selected))}?", names, "OK", delete)
        return Menu(self._menu(system), self.close)

    def _menu(self, system: System) -> dict[str, Handler]:
        def select_all() -> None:
            self.selected = [file.path for file in self._listed(system)]

        def pick(copying: bool) -> None:
            sources, self.selected = tuple(self.selected), []
            system.push(Picker(sources=sources, copying=copying, folder=self.folder, top=self.folder))

        items: dict[str, Handler] = {"Sort by…": partial(self.open, "sort"), "Select all": select_all}
        if self.selected:
            items |= {"Copy to…": partial(pick, True), "Move to…": partial(pick, False)}
        elif not self.category:
            items = {"New folder": partial(self.open, "folder", name=""), **items}
        if len(self.selected) == 1:
            items["Rename"] = partial(self.open, "rename", name=records.title(self.selected[0]))
        if len(about := self.selected or [self.folder]) == 1 and about[0]:
            items["Get info"] = partial(system.push, Info(path=about[0]))
        return items

    def _categories(self) -> dict[str, str]:
        return _ICONS

    def _roots(self) -> Modal:
        def go(folder: str, category: str) -> None:
            self.close()
            self._enter(folder)
            self.top, self.category = folder, category
            self.order = "Modified (newest first)" if category == RECENT else self.order

        def root(name: str, icon: str, folder: str = "", category: str = "") -> Widget:
            here = (folder, category) == (self.top, self.category)
            return ListItem(name, leading=Icon(icon), on_tap=partial(go, folder, category), highlight=here, key=name)

        return Drawer(
            Scroll(
                Box(Text("Files", TITLE), (16, 20)),
                *(root(name, icon, category=name) for name, icon in self._categories().items()),
                root("Downloads", "download", "Download"),
                Divider(),
                root(DEVICE, "cellphone"),
                name="dialog",
            )
        )


@dataclass(kw_only=True)
class Picker(Browser):
    sources: tuple[str, ...]
    copying: bool

    gesture_bar = "container"

    def _categories(self) -> dict[str, str]:
        return {}

    def _armed(self, file: File, row: ListItem) -> ListItem:
        row.on_tap = row.on_tap if file.is_folder else None
        return row

    def _bar(self, system: System) -> Widget:
        return AppBar(
            IconButton("menu", "Show roots", partial(self.open, "roots")),
            f"{'Copy' if self.copying else 'Move'} to {records.title(self.folder)}",
            IconButton("folder_plus_outline", "New folder", partial(self.open, "folder", name="")),
        )

    def _bottom(self, system: System) -> Widget:
        def accept() -> None:
            if not (fault := files.transfer(system.storage, self.sources, self.folder, copying=self.copying)):
                system.pop()
            system.say(fault or f"{'Copied' if self.copying else 'Moved'} {count_text(len(self.sources))}")

        count = Text(count_text(len(self.sources)), SMALL, "on_surface_variant").grow()
        here = Button("Copy" if self.copying else "Move", accept, "filled", key="here")
        return Box(Row(count, Button("Cancel", system.pop), here, gap=8), (16, 4), fill="container")


APP = App(
    "Files",
    "com.google.android.documentsui/com.android.documentsui.files.FilesActivity",
    "folder",
    255,
    Browser,
    records.install,
    follows_wallpaper=True,
    aliases=("file manager",),
)
