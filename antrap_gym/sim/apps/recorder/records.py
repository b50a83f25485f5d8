"""Recordings, as files in the real app's folder, and its settings, in its own file of preferences."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone import clips, files
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.phone.preferences import Preferences
from antrap_gym.ui.dates import duration, moment_of, short_date

PACKAGE = "com.dimowner.audiorecorder"
FOLDER = f"Android/data/{PACKAGE}/files/Music/records"
_PREFERENCES = Preferences(PACKAGE, f"{PACKAGE}.data.PrefsImpl")
DATABASE = f"/data/data/{PACKAGE}/databases/records.db"
"""Only the real app has it: a row for each recording, and for each in its trash."""
_WELCOMED = {"is_first_run": False, "is_migrated": True, "pref_is_public_storage_migrated": True}
_KEYS = ("setting_recording_format", "setting_sample_rate", "setting_channel_count", "setting_naming_format")
STRETCH = 2
"""The phone's time stands still, so each stretch between pauses lasts so many seconds."""
CHOICES = {
    "format": {"m4a": "M4a", "wav": "Wav", "3gp": "3gp"},
    "rate": {str(rate): f"{rate / 1000:g} kHz" for rate in (8000, 16000, 22050, 32000, 44100, 48000)},
    "channels": {"2": "Stereo", "1": "Mono"},
    "naming": {"record": "Record-1", "date": "15.10.2023 15.34.00"},
}
"""For each setting, its values with their labels."""


class Settings(NamedTuple):
    format: str = "m4a"
    rate: str = "44100"
    channels: str = "2"
    naming: str = "record"

    def sound(self, seconds: int = STRETCH) -> bytes:
        if self.format == "wav":
            return clips.wav(seconds, int(self.rate), int(self.channels))
        return clips.mp4(seconds, self.format, 60 * seconds)


def _settings(storage: Storage) -> Settings:
    stored = _PREFERENCES.load(storage)
    known = zip(CHOICES.items(), map(stored.get, _KEYS), strict=True)
    return Settings(**{name: value for (name, choices), value in known if value and value in choices})


def settings(storage: Storage) -> Settings:
    return storage.cached(_settings)


def save_settings(storage: Storage, new: Settings) -> None:
    values = (int(value) if value.isdigit() else value for value in new)
    _PREFERENCES.update(storage, dict(zip(_KEYS, values, strict=True)))


def install(storage: Storage) -> None:
    storage.mkdir(files.absolute(FOLDER))


def plant(storage: Storage, held: Sequence[File]) -> None:
    """Make these the only recordings, and leave the real app nothing to ask when it opens."""
    files.plant(storage, [FOLDER], held)
    if storage.stat(DATABASE):  # A row whose file is gone raises a dialog of lost records.
        for table in ("records", "trash"):
            storage.execute(DATABASE, f"DELETE FROM {table}")
    _PREFERENCES.update(storage, _WELCOMED)  # AndroidWorld's snapshot is from before the two welcome screens.


def _read(storage: Storage) -> list[File]:
    # The real app's trash is the same folder, with a further suffix on the name.
    return [file for file in files.walk(storage, FOLDER) if not file.is_folder and file.suffix != "del"]


def load(storage: Storage) -> Sequence[File]:
    return storage.cached(_read)


def find(storage: Storage, path: str) -> File | None:
    return next((file for file in load(storage) if file.path == path), None)


def path_of(name: str, suffix: str = "m4a") -> str:
    return f"{FOLDER}/{name}.{suffix}"


def record(storage: Storage, seconds: int) -> str:
    """Save a new recording under a name of the app's choosing, and give its path."""
    now, taken = settings(storage), {file.stem for file in load(storage)}
    counted = next(name for number in count(1) if (name := f"Record-{number}") not in taken)
    path = files.free_path(
        storage, path_of(counted if now.naming == "record" else CHOICES["naming"]["date"], now.format)
    )
    files.save(storage, File(path, now.sound(seconds)))
    return path


def rename(storage: Storage, path: str, name: str) -> str:
    """The name has no suffix. Say why it cannot be given, if so."""
    if not (file := find(storage, path)):
        return "That record is gone"
    if name == file.stem:
        return ""
    fault = (
        files.name_fault(storage, files.absolute(FOLDER), f"{name}.{file.suffix}")
        if name.strip(".")
        else "Enter a name"
    )
    if not fault:
        storage.move(files.absolute(path), files.absolute(path_of(name, file.suffix)))
    return fault


def seconds(file: File) -> int:
    return clips.length(file.data or b"") or 0


def row_texts(file: File) -> tuple[str, str, str]:
    about = f"{short_date(moment_of(file.modified).date())} · {files.size_text(file.size)} · {file.suffix}"
    return file.stem, about, duration(seconds(file))
