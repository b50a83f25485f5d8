"""An episode's frames: what the agent saw, the true screen, and the touches."""

import io
import re
import zipfile
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from PIL import Image

from antrap_gym.actions import Action, resolve
from antrap_gym.agents import Episode, Reply
from antrap_gym.env.stage import Fate
from antrap_gym.errors import ConfigError
from antrap_gym.images import cached_by_pixels, reduced
from antrap_gym.observations import Frame, Point, Size, View, control_at, label
from antrap_gym.options import Options
from antrap_gym.runs.files import FRAMES
from antrap_gym.runs.records import TurnsRecord

MAX_BYTES = 256 * 2**20
_INDEX = "film.json"
_KEY = ("task", "seed", "condition", "attempt", "draw", "screens")
_SHORT_SIDE = 540
"""Frames are shrunk by a whole factor, which is cheap, to no less than this: the smallest text stays legible."""


class Touch(Options):
    kind: str
    points: tuple[Point, ...]
    """One, or the two ends of a swipe, in the pixels of the full-size screen."""
    target: str
    """The label of the control under a single point."""


class StepFrame(Options):
    """One observation, and the action taken on it. An episode's last has no action."""

    seen: str | None
    """The picture's name; None if a replay could not reproduce it."""
    true: str | None
    """The real screen, if the agent was shown something else."""
    size: Size
    intended: Touch | None = None
    executed: Touch | None = None
    fate: Fate = ""


class _FrameIndex(Options):
    format: Literal[1] = 1
    of: dict[str, Any]
    shots: tuple[StepFrame, ...]


def frames_path(folder: Path, number: int) -> Path:
    """By the attempt's number in the whole run, which is the same in every shard."""
    return folder / FRAMES / f"{number}.zip"


def jpeg(image: Image.Image, quality: int = 70) -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return file.getvalue()


@cached_by_pixels
def _stored_picture(frame: Frame) -> bytes:
    """Cached, since the attempts at an instance, and its conditions, meet mostly the same screens."""
    return jpeg(reduced(frame, max(1, min(frame.shape[:2]) // _SHORT_SIDE)))


def content_name(picture: bytes) -> str:
    return sha256(picture).hexdigest()[:16]


def _shown(shots: Iterable[StepFrame]) -> list[str]:
    return sorted({name for frame in shots for name in (frame.seen, frame.true) if name is not None})


@dataclass(frozen=True)
class EpisodeFrames:
    shots: tuple[StepFrame, ...]
    pictures: Mapping[str, bytes]
    """JPEG files, named after their content."""

    def without(self, steps: Collection[int]) -> Self:
        """A copy that keeps only the size of these steps."""
        shots = [StepFrame(seen=None, true=None, size=s.size) if n in steps else s for n, s in enumerate(self.shots)]
        return type(self)(tuple(shots), {name: self.pictures[name] for name in _shown(shots)})

    def pack(self, turns: TurnsRecord) -> bytes:
        """The frames as a zip file that names its play. Its bytes do not depend on the time."""
        index = _FrameIndex(of={key: turns.get(key) for key in _KEY}, shots=self.shots)
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo(_INDEX), index.model_dump_json())
            for name, picture in self.pictures.items():
                archive.writestr(zipfile.ZipInfo(f"{name}.jpg"), picture)
        return file.getvalue()

    @classmethod
    def load(cls, path: Path, turns: TurnsRecord) -> Self:
        """Read packed frames. Raises `ConfigError` unless they are intact, and of the play in `turns`."""
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise ValueError(f"it holds more than {MAX_BYTES // 2**20} MB")
                index = _FrameIndex.model_validate_json(archive.read(_INDEX))
                pictures = {name: archive.read(f"{name}.jpg") for name in _shown(index.shots)}
        except (OSError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile):
            raise ConfigError(f"{FRAMES}/{path.name} is damaged, too large, or in a later release's format") from None
        if any(name != content_name(picture) for name, picture in pictures.items()):
            raise ConfigError(f"{FRAMES}/{path.name} holds pictures that were changed")
        if index.of != {key: turns.get(key) for key in _KEY} or len(index.shots) != len(turns["turns"]) + 1:
            raise ConfigError(f"{FRAMES}/{path.name} is of another episode")
        return cls(index.shots, pictures)


class _Moment(NamedTuple):
    seen: View
    true: View
    intended: object = None
    executed: Action | None = None
    fate: Fate = ""


def _touch(action: Action, view: View) -> Touch | None:
    if path := action.path(view.size):
        return Touch(kind=action.action_type, points=path, target="")
    if not action.point:
        return None
    control = control_at(view.elements, action.point)
    words = re.sub(r"\s+", " ", label(control, view.elements))[:60] if control else ""
    return Touch(kind=action.action_type, points=(action.point,), target=words)


def _digest(*views: View) -> str:
    elements = [(e.text, e.description, e.bounds, e.checked) for view in views for e in view.elements]
    return content_name(ascii(elements).encode())[:8]


def _acted(moment: _Moment) -> dict[str, Any]:
    if not (executed := moment.executed):
        return {}
    seen, true = moment[:2]
    intended = resolve(moment.intended, seen.elements, true.size)
    return {"intended": _touch(intended, seen), "executed": _touch(executed, true), "fate": moment.fate}


class FrameRecorder:
    """Advances an episode and keeps its views. It is cheap, since nothing is drawn until `render`.

    If `render` is sure to be called, `eager` makes each picture from the agent's screenshot instead.
    """

    def __init__(self, episode: Episode, *, eager: bool = False) -> None:
        self._episode, self._stage, self._eager = episode, episode.android.stage, eager
        self._pictures: dict[int, bytes] = {}
        """By the `id` of a view in `_moments`."""
        self._moments = [self._now()]

    def _now(self) -> _Moment:
        if self._eager and (screenshot := self._episode.context.observation.get("screenshot")) is not None:
            self._pictures[id(self._stage.shown)] = _stored_picture(screenshot)
        return _Moment(self._stage.shown, self._stage.captured)

    def advance(self, reply: Reply) -> None:
        self._episode.advance(reply)
        acted = self._moments[-1]._replace(intended=reply.action, executed=self._stage.action, fate=self._stage.fate)
        self._moments[-1:] = acted, self._now()

    def following(self, fork: Episode) -> Self:
        """A recorder that goes on with a fork of this one's episode."""
        twin = type(self)(fork)
        twin._moments = list(self._moments)
        return twin

    def touch_at(self, step: int, action: Action) -> Touch | None:
        """What an action would have touched on a step's real screen."""
        return _touch(action, self._moments[step].true)

    @property
    def screens(self) -> list[str]:
        """A digest of each observation's elements, to check a replay against."""
        return [_digest(m.seen) if m.true is m.seen else _digest(m.seen, m.true) for m in self._moments]

    def render(self) -> EpisodeFrames:
        pictures, names = dict[str, bytes](), dict[int, str]()

        def store(view: View) -> str:
            if id(view) not in names:
                picture = self._pictures.get(id(view)) or _stored_picture(view.draw())
                pictures[names.setdefault(id(view), content_name(picture))] = picture
            return names[id(view)]

        shots = []
        for moment in self._moments:
            seen = store(moment.seen)
            true = None if moment.true is moment.seen else store(moment.true)
            shots.append(StepFrame(seen=seen, true=true, size=moment.true.size, **_acted(moment)))
        return EpisodeFrames(tuple(shots), pictures)
