"""Reading and writing replies. The cases in replies.jsonl are model-written."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antrap_gym import Action, ConfigError
from antrap_gym.actions import DIRECTIONS, resolve
from antrap_gym.agents import parse_reply
from antrap_gym.agents.dialects import DIALECTS
from antrap_gym.agents.messages import Sizing

CASES = [json.loads(line) for line in Path(__file__).with_name("replies.jsonl").read_text("utf-8").splitlines()]
SCREENS = [(1080, 2400), (2400, 1080), (720, 1280), (1600, 2560)]


def read(dialect, text):
    return parse_reply(dialect, text, screen=(999, 999), image=(999, 999))


def call(tags=True, **arguments):
    text = json.dumps({"name": "mobile_use", "arguments": arguments})
    return f"<tool_call>\n{text}\n</tool_call>" if tags else text


CLICK, DONE = call(action="click", coordinate=[10, 20]), call(action="terminate", status="success")
TAP, BACK, SWIPE = Action("click", 10, 20), Action("navigate_back"), Action("swipe", 1, 2, 3, 4)


def typed(text):
    return Action("input_text", text=text)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['dialect']}: {case['why']}")
def test_known_replies(case):
    reply = parse_reply(case["dialect"], case["reply"], screen=case["screen"], image=case["image"])
    for name, wanted in case["expect"].items():
        assert getattr(reply.action, name) == (pytest.approx(wanted, abs=3) if isinstance(wanted, int) else wanted)
    assert reply.text == case["reply"]
    assert not (case["why"].startswith("clean") and reply.repairs)


@pytest.mark.parametrize(
    ("dialect", "text", "action", "repair"),
    [
        ("qwen3_vl", f"{CLICK}\n{DONE}", TAP, "first of several calls"),
        ("qwen3_vl", '{"action": "type", "text": "At six.""}', typed("At six."), "quotes or escapes"),
        ("qwen3_vl", '{"action": "type", "text": ""At six."}', typed("At six."), "quotes or escapes"),
        ("qwen3_vl", '{"action": "type"", "text": "say "hi""}', typed('say "hi"'), "quotes or escapes"),
        ("qwen3_vl", r'{"action": "type", "text": "a \"b\"""}', typed('a "b"'), "quotes or escapes"),
        ("qwen3_vl", call(action="type", text='a nail of 5"'), typed('a nail of 5"'), None),
        ("gpt", 'Action: {"action_type": "input_text", "text": "At six.""}', typed("At six."), "quotes or escapes"),
        ("ui_tars", "Action: type(content='It's at six.'')", typed("It's at six."), "quotes or escapes"),
        ("ui_tars", "Action: type(content='say 'hi'')", typed("say 'hi'"), "quotes or escapes"),
        ("mai_ui", CLICK.replace("click", "Left Click"), TAP, "name of the action"),
        ("qwen3_vl", call(action="back"), BACK, "name of the action"),
        ("ui_tars", "Action: left_click(point='10 20')", TAP, "name of the action"),
        ("gpt", 'Action: {"action_type": "left_click", "x": 10, "y": 20}', TAP, "name of the action"),
        ("mai_ui", call(action="scroll", coordinate=[1, 2], coordinate2=[3, 4]), SWIPE, "name of the action"),
        ("gpt", 'Action: {"action_type": "scroll", "x": 1, "y": 2, "x2": 3, "y2": 4}', SWIPE, "name of the action"),
        ("claude", call(action="scroll", direction="up"), Action("scroll", direction="up"), "name of the action"),
        ("mai_ui", call(action="click", coordinate=[0, 1000]), Action("click", 0, 998), None),
        ("qwen3_vl", call(action="type", text="a", coordinate=[10, 20]), typed("a").at((10, 20)), None),
        ("qwen3_vl", call(action="type", text="a", coordinate=[], button=""), typed("a"), None),
        ("ui_tars", "Action: type(content='a', start_box='(10,20)')", typed("a").at((10, 20)), None),
        ("gpt", 'Action: {"action_type": "input_text", "text": ""}', typed(""), None),
        ("qwen3_vl", call(action="type", text="a", clear=True), typed("a"), "argument ignored"),
        ("qwen3_vl", call(action="click", coordinate=[10, 20], text="a"), TAP, "argument ignored"),
        ("ui_tars", "Action: click(point='10 20', content='a')", TAP, "argument ignored"),
        ("gpt", 'Action: {"action_type": "input_text", "text": "a", "point": [1, 2]}', typed("a"), "argument ignored"),
        ("gpt", 'Action: {"action_type": "navigate_back", "index": 3}', BACK, "argument ignored"),
        (
            "qwen3_vl",
            call(action="terminate", status="success", text="4"),
            Action("status", goal_status="complete", text="4"),
            None,
        ),
        ("qwen3_vl", CLICK.replace('"name"', '" name"').replace('"action"', '"Action "'), TAP, "spelling of a key"),
        ("qwen3_vl", f"Action: Tap. {CLICK}\n{DONE}", TAP, "first of several calls"),
        ("qwen3_vl", CLICK.replace("}}", "}"), TAP, "closing brace missing"),
        ("qwen3_vl", CLICK.replace('"', "'"), TAP, "quotes or escapes"),
        ("qwen3_vl", CLICK.replace("[10, 20]", "(10, 20)"), TAP, "Python syntax"),
        ("qwen3_vl", CLICK.replace("[10, 20]", "[[10, 20]]"), TAP, "nested point"),
        ("qwen3_vl", CLICK.replace("</tool_call>", "⚗"), TAP, "tool_call tags"),
        ("qwen3_vl", '{"name": "mobile_use", "action": "click", "coordinate": [10, 20]}', TAP, "arguments not nested"),
        ("qwen3_vl", '{"name": "click", "arguments": {"coordinate": [10, 20]}}', TAP, "action as the tool's name"),
        ("qwen3_vl", '{"action": "type", "text": 12.50}', typed("12.50"), "number for text"),
        ("qwen3_vl", '{"action": "type", "text": "say "hi" now"}', typed('say "hi" now'), "quotes or escapes"),
        ("qwen3_vl", '{"action": "type", "text": "a\nb"}', typed("a\nb"), "quotes or escapes"),
        ("qwen3_vl", call(action="type", text="😀 </think> {}"), typed("😀 </think> {}"), None),
        ("qwen3_vl", f"Maybe {DONE}, no.\n</think>\n{CLICK}", TAP, None),
        ("qwen3_vl", f"<think>{DONE * 500}</think>{CLICK}", TAP, None),
        ("qwen3_vl", f"Thought: I sent {call(False, action='wait')} before.\n{CLICK}", TAP, None),
        ("gui_owl", f"<thinking>Go.\n{CLICK}\n<conclusion>Went.</conclusion>", TAP, None),
        ("gui_owl", f"{CLICK}<conclusion>Not {DONE} yet.</conclusion>", TAP, None),
        ("gui_owl_1_5", call(action="click", coordinate=[1000, 0]), Action("click", 998, 0), None),
        ("gemini", call(action="system_button", button="Menu"), Action("key", keycode="KEYCODE_APP_SWITCH"), None),
        (
            "mai_ui",
            call(action="swipe", direction="left", coordinate=[10, 20]),
            Action("scroll", 10, 20, direction="right"),
            None,
        ),
        (
            "mai_ui",
            f'<thinking>a</thinking><tool_call>"{call(False, action="wait")}"</tool_call>',
            Action("wait"),
            "tool_call tags",
        ),
        ("ui_tars", "Action: press_back()\n\nfinished(content='x')", BACK, "first of several calls"),
        ("ui_tars", "Hm.\n1. Action: finished(content='x') was too early.\nAction: press_back()", BACK, None),
        ("ui_tars", "Thought: Go. Action: press_back()\n\npress_enter()", BACK, "first of several calls"),
        ("ui_tars", "Thought: Go. Action: press_back()\nDone.", BACK, None),
        ("ui_tars", "Action: press_back() to leave", BACK, None),
        ("ui_tars", "Action: type(content='it's ok')\r\n", typed("it's ok"), "quotes or escapes"),
        ("ui_tars", "Action: type(content='''it's''')", typed("it's"), "quotes or escapes"),
        ("ui_tars", "Action: type(content='hi)\n\nclick(point='1 2')", typed("hi"), "first of several calls"),
        (
            "ui_tars",
            "Action: finished(answer='4')",
            Action("status", goal_status="complete", text="4"),
            "name of the argument",
        ),
        ("qwen3_vl", f"Thought: I could use\n{DONE}\nbut not yet.\nAction: Tap.\n{CLICK}", TAP, None),
        ("qwen3_vl", f"{CLICK}\nAction: Tapped it.", TAP, None),
        ("qwen3_vl", f"Action: Tap. {CLICK} That should do.", TAP, None),
        ("mai_ui", f"{CLICK} That should do.", TAP, None),
        ("gpt", 'Reason: x Action: {"action_type": "navigate_back"}\nThat should work.', BACK, None),
        (
            "gpt",
            'Reason: So\nI used Action: {"action_type": "wait"}.\nAction: {"action_type": "navigate_back"}',
            BACK,
            None,
        ),
        ("ui_tars", "Action: press_back()\n\nAction: finished()", BACK, "first of several calls"),
        ("ui_tars", "Thought: Go back. Action: press_back()", BACK, None),
        ("ui_tars", "press_back()", BACK, "Action: missing"),
        ("ui_tars", "Thought: I tried Action: type(content='a') in vain.\nAction: click(point='10 20')", TAP, None),
        ("ui_tars", "<think>\nAction: finished()\n</think>\nAction: press_back()", BACK, None),
        ("ui_tars", "Action: click(start_box='[0, 10, 20, 30]')", TAP, "box for a point"),
        ("ui_tars", "Action: click(start_box='(10,20))", TAP, "quotes or escapes"),
        ("ui_tars", "Action: click(start_box='(10,20)'", TAP, "closing parenthesis missing"),
        ("ui_tars", "Action: click(start_box=(10, 20))", TAP, "quotes or escapes"),
        ("ui_tars", 'Action: type(content="  it\'s\\n")', typed("  it's\n"), None),
        ("ui_tars", "Action: type(content='a\nAction: finished()\nb')", typed("a\nAction: finished()\nb"), None),
        ("ui_tars", "Action: type(content='f('x')')", typed("f('x')"), "quotes or escapes"),
        ("ui_tars", "Action: type(content='abc)", typed("abc"), "quotes or escapes"),
        (
            "ui_tars",
            "Action: finished(content='It's 3')",
            Action("status", goal_status="complete", text="It's 3"),
            "quotes or escapes",
        ),
        ("ui_venus", "PressBack()", BACK, "action tags"),
        ("ui_venus", "<action>Back()</action>", BACK, "name of the action"),
        ("autoglm", "<answer>Back()</answer>", BACK, "action as the call's name"),
        ("autoglm", 'do(action="Back", element=[1,2])', BACK, "argument ignored"),
        ("gelab", "explain:Leave.\naction:BACK", BACK, "separator of fields"),
        ("qwen3_5", "<function=back></function>", BACK, "tool_call tags"),
        ("ui_tars", "Action: scroll(direction='left')", Action("scroll", direction="left"), None),
        (
            "gpt",
            'Reason: x\nAction: {"action_type": "click", "index": "0"}',
            Action("click", index=0),
            "number in quotes",
        ),
        (
            "gpt",
            'Reason: Not Action: {"action_type": "wait"} again.\nAction: {"action_type": "navigate_back"}',
            BACK,
            None,
        ),
        ("gpt", 'Action: {"action_type": "input_text", "text": "}{"}', typed("}{"), None),
        (
            "android_world",
            'Action: {"action_type": "swipe", "direction": "right"}',
            Action("swipe", 998, 499, 0, 499),
            None,
        ),
        (
            "android_world",
            'Action: {"action_type": "swipe", "direction": "down"}',
            Action("swipe", 499, 0, 499, 998),
            None,
        ),
    ],
    ids=lambda value: str(value)[:40],
)
def test_replies_that_leave_no_doubt_are_read_and_repairs_are_flagged(dialect, text, action, repair):
    reply = read(dialect, text)
    assert reply.action == action
    assert repair in reply.repairs if repair else not reply.repairs


@pytest.mark.parametrize(
    ("dialect", "text", "reason"),
    [
        ("qwen3_vl", "", "no action"),
        ("qwen3_vl", call(action="click", coordinate=[1001, 5]), "0-999 grid"),
        ("qwen3_vl", call(action="right_click", coordinate=[1, 2]), "no action 'right_click'"),
        ("mai_ui", call(action="scroll", direction="up"), "use swipe"),
        ("gui_owl", f"<thinking>I could do {DONE} - but", "no action"),
        ("qwen3_vl", '<tool_call>{"action": "type", "text": "He said "hi"', "cut off"),
        ("ui_tars", "Thought: Not Action: finished() (nothing is saved", "no action"),
        ("ui_tars", "Action: type(content='call Bob (work)", "cut off"),
        ("ui_tars", "Action: type(content='it's', start_box='(1,2)')", "cut off"),
        ("gpt", 'Reason: Later I will send {"action_type": "wait"}.', "no action"),
        ("gpt", 'Reason: Later\nI will send {"action_type": "wait"}.\nAction: tap Save', "no action"),
        ("qwen3_vl", f"<think>Perhaps {DONE}", "no action"),
        ("mai_ui", f"<thinking>Perhaps {DONE} but then", "no action"),
        ("qwen3_vl", f"Thought: I could send {call(False, action='wait')} or else", "no action"),
        ("qwen3_vl", CLICK.replace("[10, 20]", "[10, oops]") + DONE, "malformed"),
        ("qwen3_vl", call(action="click", coordinate=[540, 1200]), "0-999 grid"),
        ("qwen3_vl", call(action="click", coordinate=[-1, 5]), "0-999 grid"),
        ("qwen3_vl", call(action="click", coordinate=[True, 5]), "numbers"),
        ("qwen3_vl", call(action="click", coordinate=[1, 2, 3]), "two numbers"),
        ("qwen3_vl", CLICK.replace("10", "1e999"), "0-999 grid"),
        ("qwen3_vl", call(action="terminate"), "needs status"),
        ("qwen3_vl", call(action="swipe", coordinate=[1, 2], direction="up"), "needs coordinate2"),
        ("qwen3_vl", call(action="type", text="\ud800"), "surrogate"),
        ("qwen3_vl", CLICK.replace("mobile_use", "computer_use"), "no tool"),
        ("mai_ui", call(action="ask_user", text="Which?"), "no action 'ask_user'"),
        ("gui_owl", call(action="click", coordinate=[1001, 5]), "pixels of the image"),
        ("ui_tars", "Action: click(start_box='(__import__(\"os\").getpid(), 2)')", "numbers"),
        ("ui_tars", "Thought: I wrote Action: finished() too soon, so", "no action"),
        ("ui_tars", "Action: hotkey(key='ctrl a')", "no action 'key'"),
        ("ui_tars_v1", "Action: click(start_box='(1001,2)')", "0-1000 grid"),
        ("gpt", 'Action: {"action_type": "status"}', "needs goal_status"),
        ("gpt", "x" * 2_000_001, "longer than"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_other_replies_are_invalid_and_say_why(dialect, text, reason):
    action = read(dialect, text).action
    assert action.action_type == "invalid"
    assert reason in action.text


def actions(size):
    x, y = st.integers(0, size[0] - 1), st.integers(0, size[1] - 1)
    awkward = st.sampled_from(
        ["</think>", "</tool_call>", "')", '"}', "\\", "\n", "\nAction: wait()", "<think>", "\\n"]
    )
    text = st.lists(awkward | st.text(max_size=4), min_size=1, max_size=4).map("".join).filter(bool)
    return st.one_of(
        st.builds(Action, st.sampled_from(["click", "long_press", "double_tap"]), x, y),
        st.builds(Action, st.just("swipe"), x, y, x, y),
        st.builds(Action, st.just("scroll"), direction=st.sampled_from(DIRECTIONS)),
        st.builds(Action, st.just("scroll"), x, y, direction=st.sampled_from(DIRECTIONS)),
        st.builds(Action, st.sampled_from(["input_text", "answer"]), text=text),
        st.builds(Action, st.just("open_app"), app_name=text),
        st.builds(Action, st.sampled_from(["keyboard_enter", "navigate_back", "navigate_home", "wait"])),
        st.builds(Action, st.just("key"), keycode=st.sampled_from(["KEYCODE_APP_SWITCH", "KEYCODE_VOLUME_UP"])),
        st.builds(Action, st.just("status"), goal_status=st.sampled_from(["complete", "infeasible"])),
    )


def is_unsayable(name, action):
    """Whether the makers' format has no such action, or no escape for its text."""
    text = action.text or action.app_name or ""
    return {
        "ui_venus": action.keycode == "KEYCODE_VOLUME_UP",
        "autoglm": action.action_type == "key",
        "gelab": action.action_type == "double_tap" or "\t" in text or text != text.strip(),
    }.get(name, False)


@pytest.mark.parametrize("name", DIALECTS)
@settings(max_examples=150)
@given(case=st.one_of(st.tuples(st.just(screen), actions(screen)) for screen in SCREENS))
def test_what_is_written_is_read_back(name, case):
    (screen, action), dialect = case, DIALECTS[name]
    if action.action_type == "answer" and not dialect.has_answer:
        action = Action("status", goal_status="complete", text=action.text)
    if action.action_type == "input_text" and dialect.typing_clears:
        action = replace(action, clear_text=True)
    geometry = dialect.geometry(screen, dialect.sizing.fit(screen))
    if is_unsayable(name, action):
        with pytest.raises(ConfigError, match="no way to say"):
            dialect.write(action, geometry)
        return
    text = dialect.write(action, geometry)
    back = parse_reply(name, text, screen=screen).action
    if path := action.path(screen):  # A dialect with no directions writes a scroll as its path.
        assert sum(back.path(screen), ()) == pytest.approx(sum(path, ()), abs=2)
    else:
        assert back.to_dict() == pytest.approx(action.to_dict(), abs=2)


@pytest.mark.parametrize("name", [name for name, dialect in DIALECTS.items() if not dialect.has_answer])
@pytest.mark.parametrize("reason", [None, "There is no Ann.", "It's not there')\nAction: finished(content='\\n 没有"])
def test_a_dialect_with_no_answer_can_give_up_and_say_why(name, reason):
    action, dialect = Action("status", goal_status="infeasible", text=reason), DIALECTS[name]
    reply = parse_reply(name, dialect.write(action, dialect.geometry((100, 100), (100, 100))))
    assert (reply.action, reply.repairs) == (action, ())


def test_a_dialect_refuses_to_write_what_it_cannot_say():
    geometry = DIALECTS["gpt"].geometry((100, 100), (100, 100))
    for action in (Action("input_text", index=3, text="a", clear_text=True), Action("click", index=0)):
        assert parse_reply("gpt", DIALECTS["gpt"].write(action, geometry)).action == action
        for name in ("ui_tars", "qwen3_vl"):
            with pytest.raises(ConfigError, match="no way to say"):
                DIALECTS[name].write(action, geometry)
    for name, action in (("autoglm", typed("a")), ("ui_venus", typed("a")), ("qwen3_5", typed("<parameter=a>"))):
        with pytest.raises(ConfigError, match="no way to say"):
            DIALECTS[name].write(action, geometry)


@pytest.mark.parametrize("name", [name for name, dialect in DIALECTS.items() if dialect.closes_calls])
def test_a_reply_that_is_cut_off_never_becomes_another_action(name):
    dialect = DIALECTS[name]
    geometry = dialect.geometry((1080, 2400), (1080, 2400))
    typing = replace(typed("pay 120"), clear_text=dialect.typing_clears or None)
    for action in (Action("swipe", 123, 456, 789, 1234), typing, Action("status", goal_status="infeasible")):
        text = dialect.write(action, geometry)
        meant = dialect.read(text, geometry).action
        for end in range(len(text)):
            got = dialect.read(text[:end], geometry).action
            assert got == meant or got.action_type == "invalid", text[:end]


@settings(max_examples=300)
@given(st.sampled_from(CASES), st.sampled_from(CASES), st.integers(0, 200), st.integers(0, 200), st.text(max_size=3))
def test_no_text_makes_a_parser_raise(one, other, cut, resume, noise):
    for name in DIALECTS:
        action = parse_reply(name, one["reply"][:cut] + noise + other["reply"][resume:]).action
        assert resolve(action, None, (1080, 2400)) == action


@pytest.mark.parametrize("name", DIALECTS)
def test_deep_nesting_is_an_invalid_reply(name):
    nested = "[" * 100_000
    heads = ("", '<tool_call>{"arguments": ', '{"arguments": "', 'Action: {"action_type": ', "Action: click(point=")
    for text in (*(head + nested for head in heads), '{"action": ' + nested + "]" * 100_000 + "}"):
        assert parse_reply(name, text).action.action_type == "invalid"


@pytest.mark.parametrize("name", DIALECTS)
def test_each_prompt_offers_a_way_to_give_up(name):
    dialect = DIALECTS[name]
    (offer,) = (line for line in dialect.prompt.splitlines() if "cannot be done" in line)
    written = dialect.write(Action("status", goal_status="infeasible"), dialect.geometry((100, 100), (100, 100)))
    finishing = dialect.write(Action("status", goal_status="complete"), dialect.geometry((100, 100), (100, 100)))
    words = set(re.findall(r"\w+", written)) - set(re.findall(r"\w+", finishing))
    assert words and words <= set(re.findall(r"\w+", offer))


HOSTILE = r"""
from antrap_gym.agents import parse_reply
from antrap_gym.agents.dialects import DIALECTS
from antrap_gym.agents.dialects.base import PastStep, RequestParts
heads = ["", '<tool_call>{"action": "', "Action: type(content='", "Action: click(point='", '{"x": ']
units = ["{", "[", " ", "\n", "9", "\\", "'", '" ', "a", '{"a":', "{a:'", "{a:1}", "<think>", "</think>",
         "<conclusion>", "\nAction:", "\nAction: type(content='", "\nwait()", "`", "')x", "_box='(1", ",", "' "]
for head in heads:
    for unit in units:
        text = head + unit * (100_000 // len(unit))
        for name in ("ui_tars", "gui_owl", "gpt"):
            parse_reply(name, text)
            DIALECTS[name].recall(text)
        for name in ("gui_owl", "qwen3_vl", "claude"):
            DIALECTS[name].messages(RequestParts("", "", [PastStep(1, None, text)], (), None))
for name, heads, units in [
    ("qwen3_5", ["", "<function=a><parameter=text>", "<function=a><parameter=coordinate>"],
     ["<function=a>", "<tool_call> ", "<parameter=a>", "</parameter> ", "\n", "9", " "]),
    ("ui_venus", ["", "<action>Type(content='"], ["<action>", "<action>Wait()", "\nWait()", ". ", ">", "' ", " ", ")"]),
    ("autoglm", ["", 'finish(message="'], ["\ndo(", '") ', "\n", "a", "`"]),
    ("gelab", ["", "<THINK>", "action:TYPE\tvalue:"], ["<THINK>", "</THINK>", "< ", "\t", "\n", " ", "\tsummary:"]),
]:
    for text in (head + unit * (100_000 // len(unit)) + tail for head in heads for unit in units
                 for tail in ["", "x</parameter></function>"][: 1 + (name == "qwen3_5")]):
        parse_reply(name, text)
        DIALECTS[name].messages(RequestParts("", "", [PastStep(1, None, text)], (), None))
"""


def test_hostile_replies_are_read_in_linear_time():
    """A quadratic pass over any of these would take 10**10 steps. The limit only ends such a run."""
    subprocess.run([sys.executable, "-c", HOSTILE], check=True, timeout=200)


@pytest.mark.parametrize(
    ("sizing", "size"),
    [
        (DIALECTS["ui_tars"].sizing, (1092, 2408)),
        (DIALECTS["qwen3_vl"].sizing, (1088, 2400)),
        (DIALECTS["claude"].sizing, (705, 1568)),
        (Sizing(28, max_pixels=1_003_520), (672, 1484)),
        (Sizing(28, min_pixels=4_000_000), (1344, 2996)),
    ],
)
def test_image_sizes(sizing, size):
    assert sizing.fit((1080, 2400)) == size
    assert sizing.fit(size) == size


def test_an_unknown_dialect_suggests_the_nearest():
    with pytest.raises(ConfigError, match="Did you mean qwen3_vl"):
        parse_reply("qwen3vl", "")
