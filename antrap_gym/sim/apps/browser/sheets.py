"""Tables that sort, turn their pages and offer downloads."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count

from antrap_gym.sim.apps.browser.pages import Sheet
from antrap_gym.sim.apps.browser.records import DOWNLOAD
from antrap_gym.sim.apps.browser.widgets import WebButton, padded
from antrap_gym.sim.apps.browser.window import Window
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.app import System
from antrap_gym.ui.basic import Box, Gap, Icon, Row, Text, centered
from antrap_gym.ui.controls import IconButton
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import LABEL, SMALL


def _rank(cell: str) -> tuple[float, str]:
    return float(re.sub("[$,]", "", cell)) if re.fullmatch(r"\$?[\d,]+(?:\.\d+)?", cell) else 0, cell


def ordered(window: Window, sheet: Sheet) -> list[tuple[str, ...]]:
    """The number "sort" counts the columns from 1, and is negative for a falling order."""
    if not (sort := window.number("sort")):
        return list(sheet.rows)
    return sorted(sheet.rows, key=lambda row: _rank(row[abs(sort) - 1]), reverse=sort < 0)


def _download(system: System, sheet: Sheet, row: tuple[str, ...]) -> None:
    name, data = sheet.file_of(row)
    paths = (f"{DOWNLOAD}/{name.replace('.', f' ({n}).') if n else name}" for n in count())
    if (folder := system.storage.stat(files.absolute(DOWNLOAD))) and not folder.is_folder:
        system.say("Download failed")
        return
    path = next(path for path in paths if not system.storage.stat(files.absolute(path)))
    files.save(system.storage, files.File(path, data))
    system.say(f"Downloaded {path.partition('/')[2]}")


def sheet_rows(window: Window, system: System, sheet: Sheet) -> Iterator[Widget]:
    sort, start = window.number("sort"), window.number("page") * sheet.page_size

    def sort_by(column: int) -> None:
        window.set_number("sort", -column if sort == column else column)
        window.set_number("page", 0)

    def head(column: int, name: str) -> Widget:
        arrow = (
            Icon("arrow_up" if sort > 0 else "arrow_down", "on_primary_container", 14) if abs(sort) == column else None
        )
        title = Row(Text(name, LABEL, "on_primary_container"), arrow)
        return Box(title, (0, 14), on_tap=partial(sort_by, column), key=f"sort {name}").grow(sheet.columns[name])

    def download(row: tuple[str, ...]) -> None:
        if system.storage.stat(files.absolute(f"{DOWNLOAD}/{sheet.file_of(row)[0]}")):
            window.ask("again", sheet.rows.index(row))
        else:
            _download(system, sheet, row)

    heads = (head(column, name) for column, name in enumerate(sheet.columns, 1))
    yield Box(Box(Row(*heads, Gap(48 * sheet.downloads)), (8, 0), fill="primary_container"), (8, 0))
    for number, row in enumerate(ordered(window, sheet)[start : start + sheet.page_size]):
        cells = (
            Box(Text(cell, SMALL), (0, 14)).grow(share) for cell, share in zip(row, sheet.columns.values(), strict=True)
        )
        button = (
            IconButton("download", f"Download {row[0]}", partial(download, row), "primary") if sheet.downloads else None
        )
        yield Box(
            Box(Row(*cells, button), (8, 0), fill="container" if number % 2 else None), (8, 0), key=f"row {row[0]}"
        )
    if (pages := -(-len(sheet.rows) // sheet.page_size)) > 1:
        turn = partial(window.set_number, "page")
        buttons = (
            WebButton(str(n + 1), partial(turn, n), n * sheet.page_size == start, f"page {n}") for n in range(pages)
        )
        yield padded(centered(Row(Text(f"Page {window.number('page') + 1} of {pages}", SMALL), *buttons, gap=8)), 12)


def again_dialog(window: Window, system: System) -> Modal | None:
    if not (sheet := (page := window.shown(system)) and page.find(Sheet)):
        return None
    row = sheet.rows[int(window.subject)]
    message = f"{sheet.file_of(row)[0]} is in your downloads already."
    return window.confirm("Download file again?", message, "Download again", partial(_download, system, sheet, row))
