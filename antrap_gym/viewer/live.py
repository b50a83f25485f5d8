"""What `antrap view` serves: the static site's data, made when they are asked for, and tagging."""

import json
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Flask, Response

from antrap_gym.options import Options
from antrap_gym.runs.records import JsonObject
from antrap_gym.viewer import episodes, tags
from antrap_gym.viewer.run_index import RunIndex
from antrap_gym.viewer.server import make_app, posted
from antrap_gym.viewer.site import INDEX


class _Removal(Options):
    id: str


def viewer(index: RunIndex) -> Flask:
    app, lock = make_app(INDEX), threading.Lock()

    def route(rule: str, method: str = "GET") -> Callable[[Callable[..., JsonObject]], None]:
        def register(make: Callable[..., JsonObject]) -> None:
            @app.route(f"/data/{rule}", methods=[method])
            @wraps(make)
            def answer(**parts: Any) -> Response:
                with lock:
                    return Response(json.dumps(make(**parts), separators=(",", ":")), mimetype="application/json")

        return register

    route("overview")(index.overview)
    route("run/<key>")(index.run)
    route("training/<key>")(index.training)
    route("sweep/<key>")(index.sweep)

    @route("stamp")
    def stamp() -> JsonObject:
        notice = " ".join(f"{path} is no longer there, and is left out." for path in index.refresh())
        return {"stamp": index.stamp(), "notice": notice}

    @route("episode/<key>/<int:number>")
    def episode(key: str, number: int) -> JsonObject:
        page, frames = episodes.page(index.listing(key), number)
        pictures = frames.pictures if frames else {}
        return {**page, "pictures": {name: episodes.data_url(picture) for name, picture in pictures.items()}}

    @route("tags/<key>")
    def read_tags(key: str) -> JsonObject:
        return tags.read(index.listing(key))

    @route("tags/<key>/add", "POST")
    def add_tag(key: str) -> JsonObject:
        tags.add(run := index.listing(key), posted(tags.Tag))
        return tags.read(run)

    @route("tags/<key>/remove", "POST")
    def remove_tag(key: str) -> JsonObject:
        tags.remove(run := index.listing(key), posted(_Removal).id)
        return tags.read(run)

    return app
