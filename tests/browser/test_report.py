"""The static site and `antrap view`, as a reader meets them."""

import base64
import io
import json
import re
import shutil
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from antrap_gym.cli import main
from antrap_gym.report.tables import percent
from antrap_gym.runs.files import append, read_lines
from antrap_training.sweep.cells import CellFolder, SweepPlan
from tests.made_up_runs import write
from tests.training.sweep.test_sweep_report import make

MARKUP = '<img src=x onerror="document.title=1"></script><script>document.title=1</script>'
TRAPS = "none,state_deadlock,grounding_error,visual_hallucination"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Its name, its last episode's goal and every reply are markup. Frames are stored, so the goal may be changed."""
    folder = tmp_path_factory.mktemp("played") / "run"
    settings = ["--tasks", "SystemWifiTurnOn,ExpenseAddSingle", "--traps", TRAPS, "--attempts", "1", "--name", MARKUP]
    assert main(["eval", "--agent", "replay", *settings, "--frames", "failures", "--out", str(folder)]) == 0
    lines = [line for _, line in read_lines(folder / "turns.jsonl")]
    (folder / "turns.jsonl").unlink()
    for line in lines:
        goal = MARKUP if (line["task"], line["condition"]) == ("SystemWifiTurnOn", "state_deadlock") else line["goal"]
        turns = [{**turn, "text": MARKUP, "reasoning": MARKUP} for turn in line["turns"]]
        append(folder / "turns.jsonl", {**line, "goal": goal, "turns": turns})
    return folder


@pytest.fixture(scope="module")
def site(run):
    assert main(["report", str(run), "--html", str(run.parent / "site")]) == 0
    return (run.parent / "site/index.html").as_uri()


def open_episode(page, address, condition, task):
    page.goto(address)
    page.click(f"#scores td a[href$='{condition}']")
    page.get_by_role("link", name=task).click()
    expect(page.locator(".episode h2")).to_contain_text(task)


def event_of(run, condition, task):
    lines = (line for _, line in read_lines(run / "episodes.jsonl"))
    return next(line for line in lines if (line["condition"], line["task"]) == (condition, task))["traps"][0]


def test_from_a_cell_to_an_episode_and_through_it_by_keyboard(page, site, run):
    page.goto(site)
    cell = page.locator("#scores td a[href$='state_deadlock']")
    expect(cell).to_have_text("0.00.0–65.8")
    cell.click()
    expect(page.locator("h2")).to_have_text(["2 episodes"])
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    step = event_of(run, "state_deadlock", "ExpenseAddSingle")["step"]
    expect(page.locator(".details h3")).to_have_text(f"Step {step}")
    expect(page.locator(".trap")).to_contain_text("The phone froze")
    expect(page.locator(".fate")).to_contain_text("dropped")
    expect(page.locator(".screens figcaption")).to_have_text(["What the agent saw", f"Clean attempt, step {step}"])
    for key, title in (
        ("End", "The end"),
        ("Home", "Step 0"),
        ("t", f"Step {step}"),
        ("ArrowRight", f"Step {step + 1}"),
    ):
        page.keyboard.press(key)
        expect(page.locator(".details h3")).to_have_text(title)

    shared = page.context.new_page()
    shared.goto(page.url)
    expect(shared.locator(".details h3")).to_have_text(f"Step {step + 1}")
    shared.keyboard.press("j")
    expect(shared.locator(".episode h2")).to_contain_text("SystemWifiTurnOn")
    shared.keyboard.press("Escape")
    shared.select_option("#filter-condition", "")
    expect(shared.locator("h2")).to_have_text("8 episodes")
    shared.select_option("#filter-outcome", "success")
    expect(shared.locator("#tally")).to_have_text("4 success")


@pytest.mark.parametrize("by", ["task", "step"])
def test_a_cell_leads_to_the_episodes_that_it_counts(page, site, by):
    page.goto(f"{site}#/?by={by}")
    expect(page.locator("#breakdown")).to_be_visible()
    cells = page.locator("#breakdown td a").evaluate_all("links => links.map(a => [a.href, a.textContent])")
    assert sum(int(text.split("/")[1]) for _, text in cells) == 8
    for link, text in cells:
        page.evaluate("link => { document.querySelector('main').replaceChildren(); location.href = link }", link)
        expect(page.locator("#tally")).to_be_visible()
        assert f"{page.locator('.list .chip.success').count()}/{page.locator('.list tbody tr').count()}" == text


def test_a_page_rounds_as_the_printed_tables_do(page, site):
    page.goto(site)
    shares = [n / of for of in (16, 80, 236, 400, 2000, -16) for n in range(abs(of) + 1)] + [-0.0001]
    assert page.evaluate("shares => shares.map(percent)", shares) == list(map(percent, shares))


def test_touches_and_the_true_screen_are_drawn(page, site, run):
    open_episode(page, site, "grounding_error", "ExpenseAddSingle")
    for role, action in event_of(run, "grounding_error", "ExpenseAddSingle")["details"].items():
        if role in ("intended", "executed"):
            dot = page.locator(f".screens .seen .{role} > circle")
            assert [int(dot.get_attribute(name)) for name in ("cx", "cy")] == [action["x"], action["y"]]
    expect(page.locator(".close-up")).to_be_visible()
    open_episode(page, site, "visual_hallucination", "ExpenseAddSingle")
    seen, true, clean = (page.get_attribute(f".screens .{kind} image", "href") for kind in ("seen", "true", "clean"))
    assert seen != true == clean


def test_the_gif_shows_every_screen(page, site, run, tmp_path):
    open_episode(page, site, "state_deadlock", "SystemWifiTurnOn")
    with page.expect_download() as download:
        page.get_by_role("button", name="GIF").click()
    download.value.save_as(tmp_path / "episode.gif")
    urls = page.locator(".episode > .strip image").evaluate_all("images => images.map(i => i.getAttribute('href'))")
    with Image.open(tmp_path / "episode.gif") as gif:
        frames = [np.asarray(frame.convert("RGB"), int)[:800] for frame in ImageSequence.Iterator(gif)]
    assert len(frames) == len(urls) > 3
    for frame, url in zip(frames, urls, strict=True):
        picture = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).resize((360, 800))
        assert np.abs(frame - np.asarray(picture, int)).mean() < 4


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_page_is_wider_than_a_phone(page, site, scheme):
    page.set_viewport_size({"width": 375, "height": 740})
    page.emulate_media(color_scheme=scheme)
    open_episode(page, site, "visual_hallucination", "ExpenseAddSingle")
    for sign in (".episode", ".list", "#scores"):
        expect(page.locator(sign)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        red = int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])
        assert (red < 128) == (scheme == "dark")
        if sign != "#scores":
            page.go_back()


def test_the_viewer_needs_its_token_and_keeps_it_from_page_to_page(page, start, run):
    _, address = start("view", run)
    for path in ("/", "/data/overview"):
        with closing(HTTPConnection(urlsplit(address).netloc)) as stranger:
            stranger.request("GET", path)
            assert stranger.getresponse().status == 403
    open_episode(page, address, "state_deadlock", "SystemWifiTurnOn")
    page.reload()
    expect(page.locator(".episode h2")).to_contain_text("SystemWifiTurnOn")
    assert page.url.startswith(f"{address}#") and page.context.cookies() == []


def test_a_step_is_tagged_and_markup_stays_text(page, start, run, antrap):
    shutil.copytree(run, "run")
    _, address = start("view", "run")
    open_episode(page, address, "state_deadlock", "SystemWifiTurnOn")
    page.keyboard.press("Home")
    page.keyboard.press("a")
    expect(page.get_by_label("Subcategory")).to_be_focused()
    page.get_by_label("Subcategory").select_option("loop")
    page.get_by_label("Note").fill("A draft for step 0")
    page.get_by_label("This attempt, step 1").click()
    expect(page.get_by_label("Note")).to_have_value("")
    page.get_by_label("Subcategory").select_option("state_deadlock")
    page.get_by_label("Your name").fill(MARKUP)
    page.get_by_label("Note").fill(MARKUP)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".tags li")).to_have_count(1)
    saved = json.loads(Path("run/tags.jsonl").read_text())
    assert [saved[key] for key in ("task", "step", "subcategory")] == ["SystemWifiTurnOn", 1, "state_deadlock"]

    antrap("report", "run", "--html", "site", "--redraw", 0)
    link = page.url.partition("#")[2]
    for home in (Path("site/index.html").resolve().as_uri(), address):
        page.goto(f"{home}#{link}")
        for text in (".goal", ".details > .reply", "details .reply", ".tags .text", ".facts span:first-child"):
            expect(page.locator(text)).to_have_text(MARKUP)
        assert (page.title(), page.locator("main img, main script").count()) == ("SystemWifiTurnOn · AnTrap", 0)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".tags li")).to_have_count(0)


def test_a_screen_that_has_changed_since_the_run_is_blank(page, run, antrap):
    turns = shutil.copytree(run, Path("run")) / "turns.jsonl"
    turns.write_text(turns.read_text().replace('"screens": ["', '"screens": ["0'))
    antrap("report", "run", "--html", "site")
    open_episode(page, Path("site/index.html").resolve().as_uri(), "grounding_error", "SystemWifiTurnOn")
    expect(page.locator(".screens .seen image")).to_have_count(1)
    page.keyboard.press("Home")
    expect(page.locator(".screens .seen")).to_contain_text("This screen has changed")
    expect(page.locator(".screens image")).to_have_count(0)


def test_a_run_in_progress_grows_on_the_page(page, start, run, antrap):
    shutil.copytree(run, "run")
    whole = (path := Path("run/episodes.jsonl")).read_text()
    path.write_text(whole[:-40])
    page.goto(start("view", "run")[1])
    expect(page.locator("#scores tbody th")).to_contain_text("7 of 8")
    with path.open("a") as file:
        file.write(whole[-40:])
    expect(page.locator("#scores tbody th")).not_to_contain_text("incomplete")


def test_a_sweep_has_its_tables_pictures_curves_and_episodes(page, antrap):
    tables = make(unfinished=["mixed,seed=1"])
    train = next(CellFolder(Path("out"), c) for c in SweepPlan.load(Path("out")).cells if c.name == "loop,seed=0").train
    header = {"format": 1, "kind": "training", "suite": "builtin", "device": "phone", "protocol": "paired"}
    (train / "run.json").write_text(json.dumps(header))
    for step in range(3):
        append(train / "metrics.jsonl", {"phase": "grpo", "step": step, "success": step / 2})
    antrap("report", "out", "--html", "site")
    page.goto(Path("site/index.html").resolve().as_uri())
    expect(page.locator(".sweep > .warning")).to_contain_text("1 of 12 cells")
    expect(page.locator(".sweep .cards h3")).to_have_count(len(tables) + 1)
    assert page.locator(".pictures img").evaluate_all("all => all.map(i => i.naturalWidth > 0)") == [True] * 3
    # Over its two seeds, the loop specialist passes 10 and 8 of 12 attempts under loop.
    cell = page.locator(".heat td a[title^='loop, loop']")
    expect(cell.locator("b")).to_have_text("75.0")
    cell.click()
    expect(page.locator("#tally")).to_have_text("18 success, 6 failure")
    page.go_back()
    page.get_by_role("link", name="curves").click()
    page.locator(".series circle").last.hover()
    expect(page.locator(".legend").last).to_have_text("all rollouts 100.0%")


def test_a_count_does_not_lead_to_attempts_that_were_not_scored(page, antrap):
    write("made", {"loop": "SXE FFF FFF FFF"})
    antrap("report", "made", "--html", "site")
    page.goto(Path("site/index.html").resolve().as_uri() + "#/?by=task")
    page.get_by_role("link", name="1/1").click()
    expect(page.locator("#tally")).to_have_text("1 success")


def test_a_training_with_no_finished_seed_does_not_lead_to_other_runs(page, antrap):
    make(unfinished=["mixed,seed=0", "mixed,seed=1"])
    antrap("report", "out", "--html", "site")
    page.goto(Path("site/index.html").resolve().as_uri())
    row = page.locator(".heat tbody tr", has_text="0 seeds")
    expect(row).to_have_count(1)
    assert row.locator("a").count() == 0


def test_an_unsaved_note_outlives_a_look_at_another_episode(page, start, run, antrap):
    open_episode(page, start("view", run)[1], "state_deadlock", "ExpenseAddSingle")
    page.get_by_label("Note").fill("Half a thought")
    page.keyboard.press("Escape")
    for key, task, note in (("j", "SystemWifiTurnOn", ""), ("k", "ExpenseAddSingle", "Half a thought")):
        page.keyboard.press(key)
        expect(page.locator(".episode h2")).to_contain_text(task)
        assert page.get_by_label("Note").input_value() == note


def test_a_training_rollout_opens_with_its_group_reward_and_advantages(page, tmp_path):
    keys = [
        "tasks=SystemWifiTurnOn",
        "pool_size=4",
        "imitation.steps=20",
        "trap=loop",
        "grpo={iterations: 1, groups: 2}",
    ]
    assert main(["train", *keys, "reward={success: 1, steps: -0.1}", "--out", str(tmp_path / "run")]) == 0
    assert main(["report", str(tmp_path / "run"), "--html", str(tmp_path / "site")]) == 0
    lines = [line for _, line in read_lines(next(tmp_path.glob("run/rollouts/*/episodes.jsonl")))]
    page.goto((tmp_path / "site/index.html").as_uri())
    expect(page.locator(".training")).to_contain_text("GRPO: reward")
    page.locator("table.groups a").nth(3).click()
    expect(page.locator(".group a")).to_have_count(8)
    expect(page.locator(".group a[aria-current]")).to_contain_text(f"{lines[3]['training']['reward']:.3g}")
    page.locator(".group a").nth(5).click()
    expect(page.locator(".facts")).to_contain_text("attempt 5")
    expected = [f"{value:+.2f}" for value in lines[5]["training"]["advantages"]]
    expect(page.locator(".strip .advantage")).to_have_text(expected)
    expect(page.locator(".screens .no-screen")).to_have_count(0)
