"""Writes the static site. Its data are scripts, since a page that is opened from a file may fetch nothing else."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from antrap_gym.catalog.devices import PHONE
from antrap_gym.errors import ConfigError
from antrap_gym.progress_bars import track
from antrap_gym.runs.frames import frames_path
from antrap_gym.runs.records import JsonObject
from antrap_gym.viewer import episodes, tags
from antrap_gym.viewer.listing import RunListing
from antrap_gym.viewer.run_index import RunIndex
from antrap_gym.viewer.site_folder import data_opening, replacing

WEB = Path(__file__).with_name("web")
INDEX = "index.html"


class SiteSummary(NamedTuple):
    episodes: int
    pictured: int


def _by_interest(runs: dict[str, RunListing]) -> Iterator[tuple[str, int]]:
    """Tagged episodes, then failures, then the rest; every run and condition takes its turn."""
    ranks: dict[int, dict[object, list[tuple[str, int]]]] = {rank: defaultdict(list) for rank in range(3)}
    for key, run in runs.items():
        tagged = {tag["number"] for tag in tags.read(run)["tags"]}
        # Tasks are scattered, or all that are chosen would be of the first few apps.
        for row in sorted(run.rows.values(), key=lambda row: (row.attempt, row.seed, crc32(ascii(row.task).encode()))):
            if row.outcome != "error":
                rank = 0 if row.number in tagged else 1 if row.outcome == "failure" else 2
                ranks[rank][key, row.condition].append((key, row.number))
    for groups in ranks.values():
        yield from filter(None, chain.from_iterable(zip_longest(*groups.values())))


def _to_redraw(runs: dict[str, RunListing], most: int) -> set[tuple[str, int]]:
    """The episodes to redraw, each with the clean attempt that its page shows."""
    chosen = set[tuple[str, int]]()
    for key, number in _by_interest({key: run for key, run in runs.items() if run.header["device"] == PHONE}):
        for one in (number, runs[key].clean_twin(number)):
            if len(chosen) >= most:
                return chosen
            if one is not None and not any(frames_path(folder, one).exists() for folder in runs[key].folders):
                chosen.add((key, one))
    return chosen


def _put(site: Path, name: str, value: JsonObject | str) -> None:
    (path := site / "data" / f"{name}.js").parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{data_opening(name)}{json.dumps(value, separators=(',', ':'))});\n", encoding="ascii")


def _fill(site: Path, index: RunIndex, redraw: int) -> SiteSummary:
    shutil.copytree(WEB, site / "app", ignore=shutil.ignore_patterns("*.html", "play*"), copy_function=shutil.copyfile)
    shutil.copyfile(WEB / INDEX, site / INDEX)
    _put(site, "overview", index.overview())
    for key in index.trainings:
        _put(site, f"training/{key}", index.training(key))
    for key in index.sweeps:
        _put(site, f"sweep/{key}", index.sweep(key))
    runs, pages = dict[str, RunListing](), dict[str, JsonObject]()
    for key in index.runs:
        runs[key], pages[key] = index.listing(key), index.run(key)
    chosen, stored = _to_redraw(runs, redraw), set[str]()
    diagnosed = chosen.union(islice(_by_interest(runs), redraw))
    pictured: dict[str, list[int]] = {key: [] for key in runs}
    everything = [(key, number) for key, run in runs.items() for number in run.rows]
    for key, number in track(everything, "Writing episodes"):
        try:
            # For a run through adb, asking costs nothing, and the answer says why there are no screens.
            may_redraw = (key, number) in chosen or runs[key].header["device"] != PHONE
            may_diagnose = (key, number) in diagnosed
            page, frames = episodes.page(runs[key], number, may_redraw=may_redraw, may_diagnose=may_diagnose)
        except ConfigError as error:
            page, frames = {"fault": str(error)}, None
        _put(site, f"episode/{key}/{number}", page)
        if frames:
            pictured[key].append(number)
            for name in frames.pictures.keys() - stored:
                _put(site, f"picture/{name}", episodes.data_url(frames.pictures[name]))
                stored.add(name)
    for key, run in runs.items():
        _put(site, f"run/{key}", {**pages[key], "pictured": pictured[key]})
        _put(site, f"tags/{key}", tags.read(run))
    return SiteSummary(len(everything), sum(map(len, pictured.values())))


def write_site(index: RunIndex, folder: Path, redraw: int) -> SiteSummary:
    """Write the site into a new or empty folder, or over an earlier site once the new one is complete."""
    index.overview()  # Runs that cannot be compared are refused before anything is written.
    with replacing(folder) as draft:
        return _fill(draft, index, redraw)
