"""The player. The clock stands still, so Play runs on for a few seconds and then pauses again."""

from dataclasses import dataclass
from functools import partial

from antrap_gym.devices.storage import SDCARD, Storage
from antrap_gym.sim.apps.vlc import records
from antrap_gym.sim.apps.vlc.cards import BLACK, ORANGE, Still
from antrap_gym.sim.apps.vlc.media import is_video, library, media_at
from antrap_gym.sim.phone.app import Screen, System
from antrap_gym.sim.phone.storage import canonical
from antrap_gym.ui.basic import Badge, Box, Column, Gap, Row, Text
from antrap_gym.ui.controls import IconButton, Slider
from antrap_gym.ui.dates import duration
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar
from antrap_gym.ui.theme import SMALL, SUBTITLE, WHITE

SKIP, _RUN = 10, 5
REWIND, FORWARD = f"Rewind {SKIP} seconds", f"Forward {SKIP} seconds"


def position(second: int, seconds: int) -> str:
    return f"{duration(second)} / {duration(seconds)}"


@dataclass(kw_only=True)
class Player(Screen):
    paths: tuple[str, ...]
    place: int = 0
    second: int = 0

    status_bar = gesture_bar = BLACK

    @property
    def path(self) -> str:
        return self.paths[self.place]

    def build(self, system: System) -> Widget:
        (media,) = media_at(system.storage, [self.path])

        def seek(second: float) -> None:
            self.second = min(max(round(second), 0), media.seconds)

        def turn(by: int) -> None:
            self.place, self.second = (self.place + by) % len(self.paths), 0
            records.note_played(system.storage, self.path)

        second, several = min(self.second, media.seconds), len(self.paths) > 1
        ended = second == media.seconds
        buttons = (
            IconButton("skip_previous", "Previous", partial(turn, -1), WHITE) if several else Gap(),
            IconButton("rewind_10", REWIND, partial(seek, second - SKIP), WHITE),
            Box(
                Badge(ORANGE, BLACK, icon="replay" if ended else "play", size=60),
                on_tap=partial(seek, 0 if ended else second + _RUN),
                description="Replay" if ended else "Play",
            ),
            IconButton("fast_forward_10", FORWARD, partial(seek, second + SKIP), WHITE),
            IconButton("skip_next", "Next", partial(turn, 1), WHITE) if several else Gap(),
        )
        undecoded = is_video(media.path) and not media.scenes
        note = "No picture for this format" if undecoded else f"{self.place + 1} of {len(self.paths)}" * several
        page = Column(
            AppBar(self.up(system, WHITE), Text(media.name, SUBTITLE, WHITE), fill=BLACK),
            Still(media, second).grow(),
            Box(Row(Text(position(second, media.seconds), SMALL, WHITE).grow(), Text(note, SMALL, WHITE)), (20, 0)),
            Slider("Seek", second / max(media.seconds, 1), lambda share: seek(share * media.seconds)),
            Box(Row(*(button.grow() for button in buttons)), (16, 12)),
        )
        return Box(page, fill=BLACK)


def play(system: System, paths: tuple[str, ...], place: int = 0) -> None:
    records.note_played(system.storage, paths[place])
    system.push(Player(paths=paths, place=place))


def viewer(storage: Storage, path: str) -> Screen | None:
    path = canonical(path).removeprefix(f"{SDCARD}/")
    return Player(paths=(path,)) if is_video(path) and path in library(storage) else None
