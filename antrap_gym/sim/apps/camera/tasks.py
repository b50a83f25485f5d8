"""Tasks in the camera."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from random import Random

from antrap_gym.sim.apps.camera.records import CHOICES, Setup, path_for
from antrap_gym.sim.apps.camera.screens import shot_texts
from antrap_gym.sim.apps.camera.skills import OWN_STORE, STORE
from antrap_gym.sim.phone import clips
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.filing import draw_photos, filing
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Fact
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def draw_shots(rng: Random, modes: Sequence[str]) -> list[File]:
    """Earlier shots, the newest first: one for each "Photo" or "Video" in `modes`."""
    photos = sorted(draw_photos(rng, len(modes), ""), key=lambda photo: -photo.modified)
    return [
        replace(
            photo,
            path=path_for(mode, photo.modified),
            data=photo.data if mode == "Photo" else clips.mp4(rng.randint(5, 200), photo.name),
        )
        for mode, photo in zip(modes, photos, strict=True)
    ]


def _modes(rng: Random, least: int, most: int) -> list[str]:
    return rng.choices(("Photo", "Photo", "Video"), k=rng.randint(least, most))


def planned(setup: Setup) -> File:
    """A shot that a task asks for. Its name is left open, and no real one has it."""
    return setup.shot(0)


def any_fresh(present: Sequence[File]) -> Callable[[File], Hashable]:
    """What is compared of a shot whose settings are left open: that it is finished, and no copy of an earlier one.

    The start of its name tells it from a picture that another app saved.
    """
    old = {file.essence[1] for file in present}
    return lambda file: (
        file.kind,
        file.name.startswith(("IMG_", "VID_")),
        file.essence[1] in old,
        bool(file.data) if file.kind == "image" else clips.length(file.data or b"") is not None,
    )


def _take(rng: Random, mode: str, goal: str) -> Instance:
    present = draw_shots(rng, _modes(rng, 1, 5))
    return Instance(goal, filing(STORE, present, added=[planned(Setup(mode))], loosely=any_fresh(present)))


@TASKS.define("CameraTakePhoto", "operate", budget=10, version=2)
def take_photo(rng: Random) -> Instance:
    return _take(rng, "Photo", "Use the Camera app to take a single photo.")


@TASKS.define("CameraTakeVideo", "operate", budget=10, version=2)
def take_video(rng: Random) -> Instance:
    return _take(rng, "Video", "Use the Camera app to record a single video, of any length.")


@TASKS.define("CameraTakePhotoWithSettings", "operate", budget=16)
def take_with_settings(rng: Random) -> Instance:
    setup = Setup("Photo", rng.choice(CHOICES["lens"]), rng.choice(CHOICES["flash"]), rng.choice(CHOICES["timer"][1:]))
    template = (
        "In the Camera app, take a single photo with the {lens} camera, the flash set to {flash} and the timer set to"
        " {seconds} seconds."
    )
    return Instance(
        Goal(template, lens=setup.lens, flash=setup.flash, seconds=setup.timer.removesuffix("s")),
        filing(OWN_STORE, draw_shots(rng, _modes(rng, 1, 5)), added=[planned(setup)], loosely=Setup.of),
    )


@TASKS.define("CameraReplaceLastVideo", "operate", budget=20, version=2)
def replace_last_video(rng: Random) -> Instance:
    newer = rng.randint(1, 3)
    present = draw_shots(rng, [*["Photo"] * newer, "Video", *_modes(rng, 0, 2), "Video", *_modes(rng, 0, 2)])
    return Instance(
        "The most recent of the videos now in the Camera app's filmstrip came out badly. Delete it, and record a single"
        " new video of any length.",
        filing(
            OWN_STORE, present, deleted=[present[newer]], added=[planned(Setup("Video"))], loosely=any_fresh(present)
        ),
        facts=[Fact(OWN_STORE, shot, *shot_texts(shot)) for shot in present[: newer + 1]],
    )
