"""Tasks in Simple Gallery Pro."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random

from antrap_gym.data import table
from antrap_gym.sim.apps.gallery import records
from antrap_gym.sim.apps.gallery.screens import month_of
from antrap_gym.sim.apps.gallery.skills import STORE
from antrap_gym.sim.apps.gallery.viewer import caption
from antrap_gym.sim.phone import images
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.answers import Number
from antrap_gym.sim.tasks.filing import DAY, draw_photos, draw_times, filing, into, placed
from antrap_gym.sim.tasks.goal import Goal
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Fact
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import moment_of, short_date

TASKS = TaskList()

CAMERA = "DCIM/Camera"


@dataclass(frozen=True)
class Receipt:
    shop: str
    goods: Sequence[tuple[str, int]]
    """Each with its price in cents."""
    modified: int

    @property
    def cents(self) -> int:
        return sum(cents for _, cents in self.goods)

    def file(self, path: str) -> File:
        paid = 1000 * (self.cents // 1000 + 1)
        sums = ("TOTAL", self.cents), ("Cash", paid), ("Change", paid - self.cents)
        goods, sums_lines = ([f"{name}\t${cents / 100:.2f}" for name, cents in part] for part in (self.goods, sums))
        day = short_date(moment_of(self.modified).date())
        return File(path, images.page(self.shop, day, "", *goods, "", *sums_lines), self.modified)


def draw_receipts(rng: Random, count: int) -> list[Receipt]:
    """Each from another shop and day."""
    words = table(__package__)
    return [
        Receipt(shop, [(name, rng.randint(150, 2400)) for name in rng.sample(words["goods"], rng.randint(2, 4))], when)
        for shop, when in zip(rng.sample(words["shops"], count), draw_times(rng, count, range(1, 15)), strict=True)
    ]


def numbered(rng: Random, count: int, folder: str, stem: str) -> list[str]:
    """Paths of JPEGs whose names tell nothing of what they show."""
    return [f"{folder}/{stem}_{number}.jpg" for number in rng.sample(range(1000, 10_000), count)]


def draw_albums(rng: Random, count: int) -> list[str]:
    return [f"Pictures/{name}" for name in rng.sample(table(__package__)["albums"], count)]


def draw_library(rng: Random) -> list[File]:
    """Photos in two albums, as a background to a task's own pictures."""
    photos = draw_photos(rng, rng.randint(4, 8), CAMERA)
    return [*placed(draw_albums(rng, 1)[0], photos[:2]), *photos[2:]]


def thumbnails(held: Sequence[File]) -> list[Fact]:
    """The pictures of an album in its grid, from the top."""
    return [Fact(STORE, file, file.name, records.title(file.folder)) for file in records.ordered(held)]


def full_views(held: Sequence[File]) -> list[Fact]:
    """The pictures of an album, each on the whole screen."""
    return [Fact(STORE, file, caption(file)) for file in records.ordered(held)]


@TASKS.define("SaveCopyOfReceiptTaskEval", "add", budget=18)
def copy_receipt(rng: Random) -> Instance:
    paths = numbered(rng, count := rng.randint(2, 3), "DCIM", "receipt")
    receipts = [receipt.file(path) for receipt, path in zip(draw_receipts(rng, count), paths, strict=True)]
    goal = Goal(
        "In Simple Gallery Pro, put a copy of {file} from the folder DCIM into the folder Download, under the same"
        " name.",
        file=receipts[0].name,
    )
    return Instance(goal, filing(STORE, [*receipts, *draw_library(rng)], added=placed("Download", receipts[:1])))


@TASKS.define("GalleryReceiptTotal", "question", budget=16, needs_pixels=True)
def receipt_total(rng: Random) -> Instance:
    receipts = draw_receipts(rng, count := rng.randint(3, 4))
    scans = [r.file(path) for r, path in zip(receipts, numbered(rng, count, "Pictures/Receipts", "scan"), strict=True)]
    return Instance(
        Goal(
            "The folder Receipts in Simple Gallery Pro has a picture of a receipt from {shop}. What is its total, in"
            " dollars? Answer with the amount alone.",
            shop=receipts[0].shop,
        ),
        filing(STORE, [*scans, *draw_library(rng)]),
        facts=full_views(scans),
        answer=Number(Decimal(receipts[0].cents).scaleb(-2), "dollars"),
    )


@TASKS.define("GallerySortBySubject", "edit", budget=44, needs_pixels=True)
def sort_by_subject(rng: Random) -> Instance:
    first, second, *others = rng.sample(images.SUBJECTS, len(images.SUBJECTS))
    groups = [
        draw_photos(rng, rng.randint(*counts), CAMERA, subjects, range(1, 40))
        for subjects, counts in (([first], (2, 3)), ([second], (2, 3)), (others, (6, 8)))
    ]
    paths = iter(numbered(rng, sum(map(len, groups)), CAMERA, "IMG"))
    ones, twos, (one, other, *rest) = ([replace(photo, path=next(paths)) for photo in group] for group in groups)
    (album, unused), new = draw_albums(rng, 2), rng.choice(table(__package__)["new_albums"])
    roll = [*ones, *twos, *rest]
    template = (
        "In Simple Gallery Pro, go through the folder Camera. Move every picture of a {first} to the folder {album},"
        ' and every picture of a {second} to a new folder named "{name}" directly inside the folder Pictures.'
    )
    return Instance(
        Goal(template, first=first, album=records.title(album), second=second, name=new),
        filing(
            STORE,
            [*roll, *placed(album, [one]), *placed(unused, [other])],
            moved=into(album, ones) + into(f"Pictures/{new}", twos),
        ),
        facts=thumbnails(roll),
    )


@TASKS.define("GalleryRenameOldest", "edit", budget=20)
def rename_oldest(rng: Random) -> Instance:
    (album,) = draw_albums(rng, 1)
    elsewhere, oldest, *rest = draw_photos(rng, rng.randint(8, 13), album, days=range(1, 70))
    # It is alone under its month's heading, and another album has an older picture still.
    oldest = replace(oldest, modified=oldest.modified - 110 * DAY)
    elsewhere = replace(elsewhere, modified=oldest.modified - 40 * DAY)
    name = f"{rng.choice(table(__package__)['titles'])}.jpg"
    return Instance(
        f"In Simple Gallery Pro, find the picture in the folder {records.title(album)} that has the earliest"
        f" last-modified date, and rename it to {name}.",
        filing(STORE, [oldest, *rest, *placed(CAMERA, [elsewhere])], moved=[(oldest, posixpath.join(album, name))]),
        facts=[*thumbnails(rest), Fact(STORE, oldest, oldest.name, month_of(oldest))],
    )
