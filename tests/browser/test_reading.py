"""The viewer keeps a reader's place, says when it is out of date, and shows why an episode failed."""

import json
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from antrap_gym import evaluate
from antrap_gym.catalog.installed import APPS
from antrap_gym.devices.adb.server import PrivateServer
from antrap_gym.runs.files import append, read_lines
from antrap_gym.sim.adbd.server import PhoneServer
from antrap_gym.sim.phone.phone import Phone
from tests.made_up_runs import write
from tests.mistaken import mistaken

POLL = {"timeout": 15_000}


def site_of(antrap, *folders):
    antrap("report", *folders, "--html", "site", "--allow-different")
    return Path("site/index.html").resolve().as_uri()


def open_first(page, address, query=""):
    page.goto(f"{address}#/episodes?{query}")
    page.locator(".list a").first.click()
    expect(page.locator(".episode")).to_be_visible()


def test_a_failure_shows_its_wrong_step_the_solvers_action_and_what_the_check_found(page, antrap):
    evaluate(agent=mistaken("typo"), tasks="ExpenseAddSingle", traps="none", attempts=1, out="run")
    open_first(page, site_of(antrap, "run"), "cause=claimed+falsely")
    expect(page.locator(".diagnosis h3")).to_have_text("Why it failed: claimed falsely")
    expect(page.locator(".findings td").first).to_contain_text("In Pro Expense: name")
    step = re.search(r"step (\d+)", page.inner_text(".went-wrong"))[1]
    expect(page.locator(".went-wrong")).to_contain_text(re.compile(r"chose click .* on “Save”.*chosen input_text"))
    expect(page.locator(".to-go circle")).to_have_count(page.locator(".episode > .strip .frame").count())
    page.keyboard.press("Home")
    page.keyboard.press("w")
    expect(page.locator(".details h3")).to_have_text(f"Step {step}")
    page.locator(".to-go circle").first.click()
    expect(page.locator(".details h3")).to_have_text("Step 0")


def test_through_adb_a_failure_has_the_expected_answer_and_no_plot(page, antrap):
    with PrivateServer() as server, PhoneServer(Phone(APPS)) as served:
        settings = {"tasks": "NotesTodoItemCount", "traps": "none", "attempts": 1}
        evaluate(agent=mistaken("guess"), device=server.connect(served.serial), **settings, out="run")
    open_first(page, site_of(antrap, "run"))
    expect(page.locator(".findings td")).to_have_text([re.compile(r"The answer “\d+”"), "“99”"])
    expect(page.locator(".to-go")).to_have_count(0)
    expect(page.locator(".screens image")).to_have_count(1)


@pytest.fixture
def long_run(antrap):
    """450 episodes, of which the last is still to come."""
    write(Path("runs/long"), {"none": " ".join(["SFS"] * 150)}, tasks=[f"Task{n:03}" for n in range(150)])
    *lines, last = (path := Path("runs/long/episodes.jsonl")).read_text().splitlines(keepends=True)
    path.write_text("".join(lines))
    return lambda: append(path, json.loads(last))


def test_a_refresh_keeps_the_rows_the_selection_and_the_scroll_also_after_a_filter(page, start, long_run):
    page.set_viewport_size({"width": 420, "height": 700})
    page.goto(start("view", "runs")[1] + "#/episodes")
    page.locator("#filter-outcome").focus()
    page.select_option("#filter-outcome", "success")
    expect(page.locator("h2")).to_have_text("299 episodes")
    page.get_by_role("button", name="Show more").click()
    (link := page.locator(".list a").nth(250)).focus()
    page.evaluate("document.querySelector('.scroll').scrollLeft = 40")
    top = page.evaluate("scrollY")
    long_run()
    expect(page.locator("h2")).to_have_text("300 episodes", **POLL)
    expect(link).to_be_focused()
    assert page.evaluate("[scrollY, document.querySelector('.scroll').scrollLeft]") == [top, 40]


def test_the_way_back_leads_to_the_same_place_and_keys_wait_for_their_page(page, antrap, long_run):
    page.goto(site_of(antrap, "runs") + "#/episodes")
    page.select_option("#filter-outcome", "success")
    page.get_by_role("button", name="Show more").click()
    page.locator(".list a").nth(250).click()
    expect(page.locator(".controls")).to_contain_text("251 of 299")
    page.evaluate(
        "for (const key of 'jjj') document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
    )
    expect(page.locator(".controls")).to_contain_text("254 of 299")
    for leave in (page.go_back, lambda: page.keyboard.press("Escape")):
        leave()
        expect(link := page.locator(".list a").nth(253)).to_be_focused()
        expect(link).to_be_in_viewport()
        if leave == page.go_back:
            page.go_back()
            expect(page.locator("h2")).to_have_text("449 episodes")
            page.go_forward()
            link.click()
            expect(page.locator(".episode")).to_be_visible()


def test_a_run_that_is_moved_and_a_server_that_stops_are_told_of(browser, start, long_run):
    shutil.copytree("runs/long", "other")
    process, address = start("view", "runs/long", "other")
    with browser.new_context() as context:  # The fixture's page fails at a request that is not answered.
        (page := context.new_page()).goto(address + "#/episodes")
        page.select_option("#filter-run", index=1)
        expect(page.locator("h2")).to_have_text("449 episodes")
        page.goto(address + "#/")
        Path("other").rename("moved")
        expect(page.locator("#notice")).to_contain_text("other is no longer there", **POLL)
        expect(page.locator("#scores tbody tr")).to_have_count(1)
        context.set_offline(True)
        expect(page.locator("#notice")).to_contain_text("no longer updated", **POLL)
        expect(page.locator("#scores")).to_be_visible()
    assert process.poll() is None


def test_the_tag_filter_opens_at_the_tag_and_a_gif_is_of_its_run_and_its_shape(page, start, antrap):
    trap = "{name: turned, variant: tablet, traps: [{state_deadlock: {at_step: 1}}]}"
    antrap("eval", "--agent", "solver", "--tasks", "SystemWifiTurnOn", "--traps", trap, "--attempts", 1, "--out", "run")
    open_first(page, address := start("view", "run")[1])
    page.keyboard.press("ArrowRight")
    page.get_by_label("Subcategory").select_option("loop")
    page.get_by_label("Your name").fill("A reader")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".tags li")).to_have_count(1)
    open_first(page, address, "tag=loop")
    expect(page.locator(".details h3")).to_have_text("Step 2")
    with page.expect_download() as download:
        page.keyboard.press("g")
    assert download.value.suggested_filename.startswith("solver-")
    with Image.open(download.value.path()) as gif:
        assert min(gif.width, gif.height - 76) == 360 < gif.width
    page.set_viewport_size({"width": 375, "height": 740})
    assert min(button.bounding_box()["width"] for button in page.locator(".controls button").all()) >= 44


def test_a_long_curve_gives_its_values_under_the_pointer(page, antrap):
    Path("run").mkdir()
    header = {"format": 1, "kind": "training", "suite": "builtin", "device": "phone", "protocol": "strict"}
    Path("run/run.json").write_text(json.dumps(header | {"config": {"trainer": "verl"}}))
    for step in range(101):
        append(Path("run/metrics.jsonl"), {"phase": "grpo", "step": step, "success": step / 200, "loss": None})
    page.goto(site_of(antrap, "run"))
    box = page.locator(".chart .series path").first.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".legend").first).to_have_text("all rollouts 25.0%")


def test_a_verl_run_has_its_curves(page, antrap):
    """The folder has the header and the metrics that `antrap train configs/verl/cpu_smoke.yaml` wrote."""
    shutil.copytree(Path(__file__).with_name("verl_run"), "run")
    page.goto(site_of(antrap, "run"))
    for title in ("Validation on the trained tasks: success", "GRPO: loss", "Imitation: loss"):
        expect(page.get_by_text(title, exact=True)).to_be_visible()
    last = [line for _, line in read_lines(Path("run/metrics.jsonl")) if line["phase"] == "grpo"][-1]
    box = page.locator(".chart .series path").first.bounding_box()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] / 2)
    expect(page.locator(".legend").first).to_have_text(f"all rollouts {last['success']:.1%}")
