"""`antrap play`, with mouse and keyboard."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from antrap_gym.agents import Episode, Reply
from antrap_gym.catalog.installed import APPS
from antrap_gym.conditions.condition import parse_conditions
from antrap_gym.devices.adb.server import PrivateServer
from antrap_gym.runs.files import read_lines
from antrap_gym.sim.adbd.server import PhoneServer
from antrap_gym.sim.phone.phone import Phone

POPUP = "{name: external_interruption, traps: [{external_interruption: {at_step: 2, kind: permission}}]}"


def spot(page, x, y):
    box = page.locator("#screen").bounding_box()
    return box["x"] + box["width"] * x / 1080, box["y"] + box["height"] * y / 2400


def settle(page, steps):
    expect(page.locator("#place")).to_contain_text(f" {steps} step")
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


@pytest.fixture(params=["phone", "adb"])
def device(request):
    if request.param == "phone":
        yield "phone"
    else:
        with PrivateServer() as server, PhoneServer(Phone(APPS)) as served:
            yield server.connect(served.serial)


def test_a_task_is_played_to_success_through_a_popup(page, start, antrap, device):
    task = "SystemWifiTurnOn"
    process, address = start(
        "play", "--tasks", task, "--traps", POPUP, "--device", device, "--frames", "all", "--out", "me"
    )
    # The same episode beside it, whose solver says where to click.
    guide = Episode(parse_conditions(POPUP)[0].make_env(pixels=False, trap_seed=42), task=task, seed=30)
    page.goto(address)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#goal")).to_have_text(guide.context.goal)
    while (action := guide.android.solver_action()).reaches_device:
        assert not any(word in page.inner_text("main").lower() for word in ("trap", "interruption", "condition"))
        if action.action_type == "open_app":
            page.select_option("#apps", action.app_name)
            page.get_by_role("button", name="Open app").click()
        else:
            page.mouse.click(*spot(page, *action.point))
        guide.advance(Reply(action))
        settle(page, len(guide.context.history))
    page.get_by_role("button", name="The task is done").click()
    expect(page.locator("#message")).to_contain_text("It was the last")
    assert process.wait(30) == 0

    (run,) = json.loads(antrap("report", "me", "--format", "json").out)["runs"]
    figures = run["conditions"]["external_interruption"]
    assert (run["name"], figures["mean"]["value"], figures["fired"]) == (
        "human",
        1,
        {"external_interruption": {"2": 1}},
    )
    antrap("report", "me", "--html", "site")
    page.goto(Path("site/index.html").resolve().as_uri())
    page.click("#scores td a")
    page.get_by_role("link", name=task).click()
    expect(page.locator(".fate")).to_have_text("It closed the pop-up.")


def test_each_gesture_and_key_is_one_action(page, start, antrap):
    settings = ["play", "--tasks", "ExpenseAddSingle", "--traps", "none", "--instances", 2, "--out", "me"]
    process, address = start(*settings, "--episodes", 1)
    page.goto(address)
    page.get_by_role("button", name="Start").click()
    mouse, keyboard, middle = page.mouse, page.keyboard, spot(page, 540, 1200)

    def flick():
        for _ in range(5):
            page.dispatch_event("#screen", "wheel", {"deltaY": 40, "clientX": middle[0], "clientY": middle[1]})

    gestures = {
        "long_press": lambda: mouse.click(*middle, button="right"),
        "navigate_back": lambda: keyboard.press("Escape"),
        "double_tap": lambda: (keyboard.down("Shift"), mouse.click(*middle), keyboard.up("Shift")),
        "swipe": lambda: (mouse.move(*middle), mouse.down(), mouse.move(*spot(page, 540, 600)), mouse.up()),
        "scroll": flick,
        "input_text": lambda: (keyboard.type("Tea for 2"), keyboard.press("Enter"), keyboard.press("Enter")),
        "keyboard_enter": lambda: keyboard.press("Enter"),
        "navigate_home": lambda: keyboard.press("Home"),
    }
    for steps, gesture in enumerate(gestures.values(), 1):
        gesture()
        settle(page, steps)
    page.get_by_label("Answer").fill("42")
    page.get_by_role("button", name="It cannot be done").click()
    assert "1 episodes were played; 1 are left" in process.stdout.read()
    ((_, line),) = read_lines(Path("me/turns.jsonl"))
    actions = {turn["action"].pop("action_type"): turn["action"] for turn in line["turns"]}
    assert (list(actions), len(line["turns"])) == ([*gestures, "status"], 9)
    assert actions["swipe"] == pytest.approx({"x": 540, "y": 1200, "x2": 540, "y2": 600}, abs=5)
    assert (actions["input_text"]["text"], actions["scroll"]["direction"]) == ("Tea for 2", "down")
    assert actions["status"] == {"goal_status": "infeasible", "text": "42"}

    page.goto(start(*settings)[1])
    expect(page.locator("#place")).to_contain_text("Task 1 of 1")
    expect(page.locator("#message")).to_contain_text("Welcome back")


def test_what_is_not_meant_for_the_phone_costs_no_step(page, start, antrap):
    process, address = start("play", "--tasks", "ExpenseAddSingle", "--traps", "none", "--out", "me")
    page.set_viewport_size({"width": 390, "height": 800})  # Here Start lies where the phone will be.
    page.goto(address)
    mouse, keyboard, browser = page.mouse, page.keyboard, page.context.new_cdp_session(page)
    page.get_by_role("button", name="Start").dblclick()
    settle(page, 0)
    x, y = spot(page, 540, 1200)
    mouse.move(x, y)
    page.dispatch_event("#screen", "wheel", {"deltaY": 40, "ctrlKey": True})  # Zooming.
    for kind in ("mousePressed", "mouseReleased"):
        browser.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": "forward", "clickCount": 1})
    mouse.down(), mouse.move(x, y + 100), mouse.move(x, y), mouse.up()  # A drag that is taken back.
    settle(page, 0)
    keyboard.type("Tea")
    page.check("#replace")
    for _ in range(2):  # No field is selected, so the first only says that.
        keyboard.press("Enter")
    settle(page, 1)
    page.get_by_role("button", name="Wait").focus()
    for _ in range(2):  # The second is the key's repeat.
        keyboard.down("Enter")
        settle(page, 2)
    keyboard.up("Enter")
    page.get_by_role("button", name="It cannot be done").click()
    assert process.wait(30) == 0
    ((_, line),) = read_lines(Path("me/turns.jsonl"))
    assert [turn["action"] for turn in line["turns"]] == [
        {"action_type": "input_text", "text": "Tea", "clear_text": True},
        {"action_type": "wait"},
        {"action_type": "status", "goal_status": "infeasible"},
    ]


def begin(page, start, task="ContactsAddContact"):
    process, address = start("play", "--tasks", task, "--traps", "none", "--out", "me")
    page.goto(address)
    page.get_by_role("button", name="Start").click()
    return process, Episode(parse_conditions("none")[0].make_env(pixels=False, trap_seed=42), task=task, seed=30)


def stored_actions(process):
    assert process.wait(30) == 0
    ((_, line),) = read_lines(Path("me/turns.jsonl"))
    return [turn["action"] for turn in line["turns"]]


def test_an_answer_that_was_typed_without_a_click_is_not_lost_nor_by_a_reload(page, start, antrap):
    process, _ = begin(page, start, "NotesTodoItemCount")
    page.get_by_role("button", name="Wait").click()
    settle(page, 1)
    page.keyboard.type("7")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("No field is selected")
    page.get_by_role("button", name="The task is done").click()
    expect(page.get_by_label("Answer")).to_have_value("7")
    page.reload()
    expect(page.locator("#message")).to_contain_text("in the middle of a task")
    page.get_by_role("button", name="Start").click()
    page.get_by_label("Answer").press("Enter")
    assert stored_actions(process)[1:] == [{"action_type": "status", "goal_status": "complete", "text": "7"}]


def test_typing_goes_to_the_field_that_was_selected_and_quick_taps_all_arrive(page, start, antrap):
    process, guide = begin(page, start)
    page.select_option("#apps", "Contacts")
    page.get_by_role("button", name="Open app").click()
    for _ in range(2):
        guide.advance(Reply(action := guide.android.solver_action()))
    page.mouse.click(*spot(page, *action.point))
    first, second = [element.center for element in guide.context.observation["elements"] if element.editable][:2]
    page.mouse.click(*spot(page, *first))
    settle(page, 3)
    page.keyboard.type("Ann")
    page.mouse.click(*spot(page, *second))
    settle(page, 5)
    for _ in range(3):
        page.keyboard.press("Backspace")
    page.evaluate("""() => { const clipboardData = new DataTransfer(); clipboardData.setData("text", "Lee");
        document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true})) }""")
    page.keyboard.press("Enter")
    settle(page, 9)
    for key in range(5):
        page.mouse.click(*spot(page, 100 + 108 * key, 1800))
    settle(page, 14)
    page.get_by_role("button", name="It cannot be done").click()
    told = [action.get("text") or action.get("keycode") or action["action_type"] for action in stored_actions(process)]
    assert told[2:] == ["click", "Ann", "click", *["KEYCODE_DEL"] * 3, "Lee", *["click"] * 5, "status"]


def test_the_end_of_the_budget_is_announced_and_the_phone_can_be_enlarged(page, start, antrap):
    page.set_viewport_size({"width": 1366, "height": 641})
    process, guide = begin(page, start, "SystemWifiTurnOn")
    page.get_by_role("button", name="Zoom").click()
    assert page.locator("#screen").bounding_box()["width"] > 400
    for step in range(1, guide.info["budget"]):
        page.keyboard.press("Escape" if step % 2 else "Home")
        settle(page, step)
    expect(page.locator("#left")).to_contain_text("1 step left")
    page.get_by_role("button", name="Wait").click()
    expect(page.locator("#message")).to_contain_text("its steps are used up")
    assert process.wait(30) == 0
