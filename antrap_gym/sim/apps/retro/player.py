"""The mini player, the now-playing page and the queue. The clock stands still, so a song moves only by seeking."""

from dataclasses import dataclass, replace
from functools import partial

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.apps.retro import records
from antrap_gym.sim.apps.retro.covers import Cover
from antrap_gym.sim.apps.retro.records import FAVORITES, QUEUE_NAME, Playback
from antrap_gym.sim.apps.retro.songlist import SongList, shuffled, summary
from antrap_gym.sim.apps.retro.songs import songs_at
from antrap_gym.sim.phone.app import System
from antrap_gym.sim.phone.playlists import Playlist, leaving_out
from antrap_gym.ui.action_sheet import SheetAction
from antrap_gym.ui.basic import Badge, Box, Column, Gap, Row, Scroll, Text
from antrap_gym.ui.controls import Button, IconButton, Slider
from antrap_gym.ui.dates import duration
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, Scaffold, empty_state
from antrap_gym.ui.theme import BODY, CAPTION, HEADLINE, LABEL, SMALL

NOW_PLAYING, DEQUEUE, CLEAR = "Now playing", "Remove from playing queue", "Clear queue"


def _play_button(storage: Storage) -> IconButton:
    state = records.playback(storage)
    switch = partial(records.set_playback, storage, replace(state, playing=not state.playing))
    return IconButton("pause", "Pause", switch) if state.playing else IconButton("play", "Play", switch)


def _skip(storage: Storage, by: int) -> None:
    state, count = records.playback(storage), len(records.queued(storage))
    place = (state.place + by) % count if state.repeat else min(max(state.place + by, 0), count - 1)
    records.set_playback(storage, Playback(place, 0, state.playing, state.repeat))


def mini_player(system: System) -> Widget | None:
    if not (song := records.current(system.storage)):
        return None
    row = Row(
        Cover(song.album, 40),
        Gap(12),
        Column(Text(song.title, LABEL), Text(song.artist, CAPTION, "on_surface_variant")).grow(),
        _play_button(system.storage),
        IconButton("skip_next", "Next song", partial(_skip, system.storage, 1)),
    )
    expand = lambda: system.push(NowPlaying())  # noqa: E731
    return Box(row, (12, 6), fill="container_high", on_tap=expand, description=NOW_PLAYING, key=NOW_PLAYING)


@dataclass(kw_only=True)
class NowPlaying(SongList):
    def build(self, system: System) -> Widget:
        storage = system.storage
        collapse = IconButton("chevron_down", "Navigate up", system.pop)
        if not (song := records.current(storage)):
            return Scaffold(AppBar(collapse, NOW_PLAYING), empty_state("music_note_off", "Nothing is playing"))
        state, queue = records.playback(storage), records.queued(storage)
        favorites = self.shelf.named(storage, FAVORITES) or Playlist(FAVORITES)
        loved = song.path in favorites.paths

        def love() -> None:
            if favorites.paths == (song.path,):
                self.shelf.delete(storage, [favorites.id])
            else:
                added = replace(favorites, paths=(*favorites.paths, song.path))
                self.shelf.save(storage, leaving_out(favorites, [song.path]) if loved else added)

        def seek(share: float) -> None:
            records.set_playback(storage, replace(state, second=round(share * song.seconds)))

        bar = AppBar(
            collapse,
            NOW_PLAYING,
            IconButton("heart", "Remove from favorites", love, "primary")
            if loved
            else IconButton("heart_outline", "Add to favorites", love),
            IconButton("playlist_play", QUEUE_NAME, lambda: system.push(Queue())),
            self.file_menu(song.path, song.title),
        )
        repeat = partial(records.set_playback, storage, replace(state, repeat=not state.repeat))
        play = _play_button(storage)
        disc = Badge("primary", "on_primary", icon=play.icon, size=64)
        buttons = (
            IconButton("repeat", "Repeat is on", repeat, "primary")
            if state.repeat
            else IconButton("repeat_off", "Repeat is off", repeat),
            IconButton("skip_previous", "Previous song", partial(_skip, storage, -1)),
            Box(disc, on_tap=play.on_tap, description=play.description),
            IconButton("skip_next", "Next song", partial(_skip, storage, 1)),
            IconButton("shuffle", "Shuffle", lambda: records.set_queue(storage, shuffled(queue))),
        )
        second = min(state.second, song.seconds)
        body = Column(
            Box(Cover(song.album), (32, 12)).grow(),
            Slider("Seek", second / max(song.seconds, 1), seek),
            Box(Row(Text(duration(second), SMALL), Gap().grow(), Text(duration(song.seconds), SMALL)), (20, 0)),
            Box(Text(song.title, HEADLINE, align=0.5), (24, 4)),
            Box(Text(f"{song.artist} · {song.album}", BODY, "on_surface_variant", align=0.5), (24, 0)),
            Box(Row(*(button.grow() for button in buttons)), (16, 28)),
        )
        return Scaffold(bar, body)


@dataclass(kw_only=True)
class Queue(SongList):
    def shown(self, storage: Storage) -> Playlist:
        return records.QUEUE.load(storage)[0]

    def store(self, storage: Storage, playlist: Playlist) -> None:
        records.set_queue(storage, playlist.paths)

    def removal(self, storage: Storage) -> list[SheetAction]:
        return [SheetAction("playlist_minus", DEQUEUE, partial(self.move, storage, self.place, None))]

    def build(self, system: System) -> Widget:
        storage = system.storage
        if not (paths := records.queued(storage)):
            return Scaffold(AppBar(self.up(system), QUEUE_NAME), empty_state("playlist_play", "The queue is empty"))
        rows = self.rows(storage, paths, movable=True)
        rows[min(records.playback(storage).place, len(rows) - 1)].highlight = True
        save = IconButton("playlist_plus", "Save playing queue", partial(self.ask, "new", paths))
        clear = Button(CLEAR, partial(records.set_queue, storage, ()), "tonal")
        head = Box(Row(Text(summary(songs_at(storage, paths)), SMALL, "on_surface_variant").grow(), clear), (16, 4))
        return Scaffold(AppBar(self.up(system), QUEUE_NAME, save), Column(head, Scroll(*rows)))
