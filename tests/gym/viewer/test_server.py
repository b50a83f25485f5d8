"""Tags, and what the server refuses."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from antrap_gym.viewer.live import viewer
from antrap_gym.viewer.play import HumanSession, play_app

TAG = {"number": 1, "step": 2, "subcategory": "state_deadlock", "note": "<b>Stuck</b>\n ☃", "author": "Ana"}


def test_a_tag_is_saved_beside_the_run_and_can_be_removed(run, visit):
    (tag,) = visit(run).post("add", TAG)["tags"]
    assert tag.items() >= TAG.items()
    saved = json.loads((run / "tags.jsonl").read_text())
    assert saved.items() >= {"format": 1, "task": "SystemWifiTurnOn", "condition": "state_deadlock", "step": 2}.items()
    later = visit(run)
    assert later.get(f"tags/{later.run}")["tags"] == [tag]
    assert [later.post("remove", {"id": tag["id"]})["tags"] for _ in range(2)] == [[], []]


def test_two_servers_tag_at_once_after_a_torn_line(run, visit):
    (run / "tags.jsonl").write_text('{"format": 1, "id": "tor')
    visitors = [visit(run), visit(run)]

    def annotate(visitor):
        for number in range(5):
            visitor.post("add", {**TAG, "note": str(number)})

    with ThreadPoolExecutor() as threads:
        list(threads.map(annotate, visitors))
    found = visitors[0].get(f"tags/{visitors[0].run}")
    assert (sorted(tag["note"] for tag in found["tags"]), found["unread"]) == (sorted("01234" * 2), 1)


def test_a_bad_tag_is_refused_with_its_cause(run, visit):
    visitor = visit(run)
    for change, fault in [
        ({"subcategory": "lop"}, "Did you mean loop"),
        ({"step": 99}, "no step 99"),
        ({"number": 7}, "no episode 7"),
        ({"note": "x" * 5001}, "at most 5000"),
    ]:
        assert fault in visitor.post("add", TAG | change, 400)["fault"]
    visitor.post("add", TAG | {"note": "x" * 300_000}, 413)
    visitor.post("add", [TAG], 400)
    assert not (run / "tags.jsonl").exists()


def test_other_origins_and_host_names_get_nothing(run, visit):
    """The client calls the application directly: these names are only headers."""
    visitor = visit(run)
    for origin in ("http://site.example", "http://localhost:1", "null", None):
        visitor.post("add", TAG, 403, origin)
    assert not (run / "tags.jsonl").exists()
    for headers in ({"Host": "site.example"}, {"Host": "localhost.site.example"}, {"Origin": "http://site.example"}):
        assert visitor.client.get("/data/overview", headers=headers).status_code in (400, 403)
    tunnelled = visitor.client.get("/data/overview", headers={"Host": "127.0.0.1:9000"})
    assert (tunnelled.status_code, tunnelled.headers["Cross-Origin-Resource-Policy"]) == (200, "same-origin")


def test_without_the_token_nothing_is_read_or_changed(run, visit):
    visitor = visit(run)
    (tag,) = visitor.post("add", TAG)["tags"]
    viewing, playing = visitor.client.application, play_app(HumanSession())
    of_another_start = viewer(visitor.index).config["TOKEN"]
    for app in (viewing, playing):
        stranger, urls = app.test_client(), app.url_map.bind("localhost")
        for rule in (rule for rule in app.url_map.iter_rules() if rule.endpoint != "static"):
            path = urls.build(rule.endpoint, {name: {"key": visitor.run, "number": 1}[name] for name in rule.arguments})
            for query in ({}, {"token": ""}, {"token": "é"}, {"token": of_another_start}):
                sent = {"query_string": query, "json": {"id": tag["id"]}, "headers": {"Origin": "http://localhost"}}
                answer = stranger.open(path, method="POST" if "POST" in rule.methods else "GET", **sent)
                assert answer.status_code == 403 and "token" in answer.json["fault"]
        opened = stranger.get("/", query_string={"token": app.config["TOKEN"]})
        assert opened.status_code == 200 and "Set-Cookie" not in opened.headers
    assert visitor.get(f"tags/{visitor.run}")["tags"] == [tag]


def test_no_url_names_a_file(run, visit):
    visitor = visit(run)
    for path in ("/run/run.json", "/app/../server.py", "/app/%2e%2e/server.py", f"/app/{run.resolve()}/run.json"):
        assert visitor.client.get(path, follow_redirects=True).status_code == 404
    assert "not among" in visitor.get("run/..", 400)["fault"]


@pytest.mark.parametrize("name", ["run.json", "episodes.jsonl", "turns.jsonl", "frames", "tags.jsonl"])
def test_a_link_out_of_the_run_is_not_followed(run, visit, name):
    visitor = visit(run)
    visitor.post("add", TAG)
    outside = (run / name).rename("outside")
    (run / name).symlink_to(outside.resolve())
    if name == "frames":
        assert "redrawn" in visitor.get(f"episode/{visitor.run}/1")["source"]
    else:
        before = outside.read_bytes()
        assert "leads out of run" in visitor.post("add", TAG, 400)["fault"]
        assert outside.read_bytes() == before


def test_a_port_that_is_taken_is_named(antrap, run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port}" in antrap("view", run, "--port", port, status=2).err
        antrap("play", "--tasks", "SystemWifiTurnOn", "--port", port, "--out", "human", status=2)
    assert not Path("human").exists()
