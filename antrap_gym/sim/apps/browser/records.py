"""What the browser and its sites remember. The sites have no servers, so their state lies beside the browser's."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from antrap_gym.devices.storage import NOW_SECONDS, Storage
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.phone.tables import Table
from antrap_gym.ui.dates import moment_of

_PROFILE = "/data/data/com.android.chrome/app_chrome/Default"
_BROWSER, _SITES = f"{_PROFILE}/browser.db", f"{_PROFILE}/sites.db"
_KEY = "id INTEGER PRIMARY KEY AUTOINCREMENT"
DOWNLOAD = "Download"
Answers = tuple[tuple[str, str], ...]
"""Labels with their values."""


@dataclass(frozen=True)
class Edition:
    """The number from which the content of every site follows."""

    number: int
    id: int = 0

    @property
    def essence(self) -> int:
        return self.number


@dataclass(frozen=True)
class Submission:
    """A form that was sent and has not been cancelled, or a game that was won."""

    url: str
    answers: Answers = ()
    id: int = 0

    @property
    def essence(self) -> tuple[str, Answers]:
        return self.url, self.answers


@dataclass(frozen=True)
class Line:
    """Of the shop's cart."""

    product: str
    quantity: int
    id: int = 0

    @property
    def essence(self) -> tuple[str, int]:
        return self.product, self.quantity


@dataclass(frozen=True)
class Bookmark:
    title: str
    url: str
    id: int = 0

    @property
    def essence(self) -> tuple[str, str]:
        return self.title.strip(), self.url


@dataclass(frozen=True)
class Visit:
    title: str
    url: str
    at: int = NOW_SECONDS
    id: int = 0

    @property
    def day(self) -> date:
        return moment_of(self.at).date()

    @property
    def essence(self) -> tuple[str, str, int]:
        return self.title, self.url, self.at


@dataclass(frozen=True)
class Consent:
    """The reply to a site's cookie banner."""

    host: str
    accepted: bool
    id: int = 0


EDITIONS = Table(
    _SITES, "edition", f"{_KEY}, number INTEGER", lambda row: Edition(**row), lambda e: {"number": e.number}
)
SUBMISSIONS = Table(
    _SITES,
    "submissions",
    f"{_KEY}, url TEXT, answers TEXT",
    lambda row: Submission(row["url"], tuple(map(tuple, json.loads(row["answers"]))), row["id"]),
    lambda submission: {"url": submission.url, "answers": json.dumps(submission.answers)},
)
CART = Table(
    _SITES,
    "cart",
    f"{_KEY}, product TEXT, quantity INTEGER",
    lambda row: Line(**row),
    lambda line: {"product": line.product, "quantity": line.quantity},
)
BOOKMARKS = Table(
    _BROWSER,
    "bookmarks",
    f"{_KEY}, title TEXT, url TEXT",
    lambda row: Bookmark(**row),
    lambda bookmark: {"title": bookmark.title, "url": bookmark.url},
)
HISTORY = Table(
    _BROWSER,
    "visits",
    f"{_KEY}, title TEXT, url TEXT, at INTEGER",
    lambda row: Visit(**row),
    lambda visit: {"title": visit.title, "url": visit.url, "at": visit.at},
    order="at DESC, id DESC",
)
CONSENTS = Table(
    _BROWSER,
    "consents",
    f"{_KEY}, host TEXT, accepted INTEGER",
    lambda row: Consent(row["host"], bool(row["accepted"]), row["id"]),
    lambda consent: {"host": consent.host, "accepted": consent.accepted},
)


def edition(storage: Storage) -> int:
    return next((stored.number for stored in EDITIONS.load(storage)), 0)


def sent(storage: Storage, url: str) -> list[Submission]:
    return [submission for submission in SUBMISSIONS.load(storage) if submission.url == url]


def _downloads(storage: Storage) -> tuple[File, ...]:
    return tuple(files.walk(storage, DOWNLOAD))


def downloads(storage: Storage) -> Sequence[File]:
    return storage.cached(_downloads)


def install(storage: Storage) -> None:
    for table in (EDITIONS, SUBMISSIONS, CART, BOOKMARKS, HISTORY, CONSENTS):
        table.install(storage)
