"""Drawings: ordinary image files in shared storage."""

import io
from collections.abc import Sequence
from functools import lru_cache

from antrap_gym.devices.storage import Storage
from antrap_gym.observations import Size
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.canvas import Drawing
from antrap_gym.ui.theme import RGB, WHITE

FOLDERS = PICTURES, DOWNLOAD = "Pictures", "Download"
FORMATS = ("png", "svg", "jpg")
SHEET: Size = (480, 720)
COLORS: dict[str, RGB] = {
    "Black": (0, 0, 0),
    "Gray": (150, 150, 150),
    "White": WHITE,
    "Brown": (121, 78, 45),
    "Red": (224, 32, 32),
    "Orange": (250, 140, 0),
    "Yellow": (255, 228, 60),
    "Green": (40, 160, 60),
    "Cyan": (40, 210, 225),
    "Blue": (30, 80, 225),
    "Purple": (135, 45, 180),
    "Pink": (250, 150, 195),
}


def _svg(drawing: Drawing, size: Size) -> bytes:
    """As in the real app, an opened picture is left out."""
    width, height = size
    paths = (
        f'<path d="M{start[0] * width:.1f},{start[1] * height:.1f} L{end[0] * width:.1f},{end[1] * height:.1f}"'
        f' fill="none" stroke="#{bytes(color or drawing.ground).hex()}" stroke-width="{thickness * width:.1f}"'
        ' stroke-linecap="round"/>'
        for start, end, color, thickness in drawing.strokes
    )
    return (
        f'<svg width="{width}" height="{height}" xmlns="http://www.w3.org/2000/svg">'
        f'<rect width="{width}" height="{height}" fill="#{bytes(drawing.ground).hex()}"/>{"".join(paths)}</svg>'
    ).encode()


@lru_cache(maxsize=64)
def encode(drawing: Drawing, extension: str, size: Size = SHEET) -> bytes:
    if extension == "svg":
        return _svg(drawing, size)
    buffer = io.BytesIO()
    drawing.image(size).save(buffer, "PNG" if extension == "png" else "JPEG", compress_level=1, quality=90)
    return buffer.getvalue()


def _read(storage: Storage) -> tuple[File, ...]:
    return tuple(file for folder in FOLDERS for file in files.walk(storage, folder))


def load(storage: Storage) -> Sequence[File]:
    return storage.cached(_read)


def plant(storage: Storage, planted: Sequence[File]) -> None:
    files.plant(storage, FOLDERS, planted)


def install(storage: Storage) -> None:
    for folder in FOLDERS:
        if not storage.stat(files.absolute(folder)):
            storage.mkdir(files.absolute(folder))
