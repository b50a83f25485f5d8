"""Photos and videos, in the folders where the emulator's camera saves them."""

import re
from typing import NamedTuple

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import clips, files, images
from antrap_gym.sim.phone.files import File
from antrap_gym.ui.dates import moment_of

FOLDERS = {"Photo": "Pictures", "Video": "Movies"}
CHOICES = {"lens": ("back", "front"), "flash": ("off", "on", "auto"), "timer": ("off", "3s", "10s")}
VIDEO_SECONDS = 4
"""The phone's time stands still, so every video is as long."""


class Setup(NamedTuple):
    mode: str = "Photo"
    lens: str = "back"
    flash: str = "off"
    timer: str = "off"

    @classmethod
    def of(cls, file: File) -> "Setup | None":
        """What our camera noted in the file; None for one from elsewhere."""
        found = re.search(rb"shot=(Photo|Video),(\w+),(\w+),(\w+);", (file.data or b"")[:256])
        return cls(*(part.decode() for part in found.groups())) if found else None

    def view(self, note: str = "") -> bytes:
        return images.scene("face" if self.lens == "front" else "house", 0, (480, 600), note)

    def shot(self, seconds: int) -> File:
        """What it would save at that time."""
        note = f"shot={','.join(self)};"
        return File(
            path_for(self.mode, seconds), self.view(note) if self.mode == "Photo" else clips.mp4(VIDEO_SECONDS, note)
        )


def path_for(mode: str, seconds: int) -> str:
    stamp = f"{moment_of(seconds):%Y%m%d_%H%M%S}"
    return f"{FOLDERS[mode]}/IMG_{stamp}.jpg" if mode == "Photo" else f"{FOLDERS[mode]}/VID_{stamp}.mp4"


def install(storage: Storage) -> None:
    for folder in FOLDERS.values():
        storage.mkdir(files.absolute(folder))


def _shots(storage: Storage) -> list[File]:
    found = (f for f in files.common(storage) if f.folder in FOLDERS.values() and f.kind in ("image", "video"))
    return sorted(found, key=lambda file: (file.modified, file.name), reverse=True)


def shots(storage: Storage) -> list[File]:
    """The newest first."""
    return storage.cached(_shots)
