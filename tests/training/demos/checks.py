"""Plays a demonstration's replies as a model's, and holds each sentence of its rationales against the phone."""

import re

import numpy as np

from antrap_gym.actions import resolve
from antrap_gym.agents.conversation import Conversation
from antrap_gym.data import table
from antrap_gym.observations import contains, control_at

TEMPLATES = table("antrap_training.demos", "rationales.yaml")
_OPENINGS = "|".join(re.escape(template.partition("{")[0]) for template in TEMPLATES["next"].values())


def _pattern(template):
    return re.sub(r"\\{(\w+)\\}", r"(?P<\1>.*?)", re.escape(template))


def _sentences(rationale):
    """The template and the values of each sentence. The whole rationale must be made of them."""
    found = []
    for name, template in sorted(TEMPLATES["amiss"].items(), key=lambda item: -len(item[1])):
        if not found and (match := re.match(f"{_pattern(template)} (?=Worth noting|{_OPENINGS})", rationale)):
            found, rationale = [(name, match.groupdict())], rationale[match.end() :]
    if match := re.match(rf'Worth noting: (?P<texts>".*?")\. (?={_OPENINGS})', rationale):
        found, rationale = [*found, ("note", match.groupdict())], rationale[match.end() :]
    for name, template in sorted(TEMPLATES["next"].items(), key=lambda item: -len(item[1])):
        if match := re.fullmatch(_pattern(template), rationale):
            return [*found, (name, match.groupdict())]
    raise AssertionError(f"no template gives {rationale!r}")


def _is(quote, text):
    line = " ".join((text or "").split())
    return quote == line or (quote.endswith("...") and line.startswith(quote[:-3]))


def _among(quote, elements):
    return any(_is(quote, text) for element in elements for text in (element.text, element.description))


def _under(action, elements):
    """The control that an action is aimed at, and then what is drawn on it."""
    control = control_at(elements, action.point) if action.point else next((e for e in elements if e.focused), None)
    return [control, *(e for e in elements if contains(control.bounds, e.center))] if control else []


def _holds(name, said, now, before):
    """`now` and `before` are this step and the last: the shown observation, the action, and the true stage."""
    (observation, action, stage), elements = now, now[0]["elements"]
    kind, under = action.action_type, _under(action, elements)
    if "last" in said and (quote := re.search('"(.*)"', said["last"])):
        assert _is(quote[1], before[1].text) or _among(quote[1], _under(before[1], before[0]["elements"]))
    if "name" in said and not _among(said["name"], under):
        return False
    match name:
        case "popup" | "untitled_popup" | "banner":
            return stage.popup.modal == (name != "banner") and (
                "title" not in said or _is(said["title"], stage.popup.title)
            )
        case "obscured":
            return elements != stage.captured.elements
        case "misled":
            return before[2].illusion is not None
        case "misaimed":
            meant, hit = (_under(before[1], screen) for screen in (before[0]["elements"], before[2].view.elements))
            return before[2].illusion and _among(said["meant"], meant) and _among(said["hit"], hit)
        case "unchanged":
            return np.array_equal(observation["screenshot"], before[0]["screenshot"])
        case "outside":
            return stage.device.foreground() != stage.device.find_app(said["app"]) is not None
        case "mistyped":
            field = next(e for e in elements if e.focused and _is(said["field"], e.description))
            return _is(said["held"], field.text) and _is(said["text"], before[1].text) and field.text != before[1].text
        case "stray" | "unexpected":
            twin = before[2].fork()
            twin.perform(before[1])
            expected = twin.device.capture().elements
            texts = [e.text for e in elements if e.text not in {other.text for other in expected}]
            return expected != elements and ("shown" not in said or any(_is(said["shown"], text) for text in texts))
        case "note":
            shown = {" ".join(text.split()) for e in elements for text in (e.text, e.description)}
            return all(text in shown for text in said["texts"][1:-1].split('", "'))
        case "close" | "throw_off":
            return stage.popup.dismissed_by(action, stage.size)
        case "scroll":
            (x, y), (x2, y2) = action.path(stage.size)
            return {"down": y2 < y, "up": y2 > y, "left": x2 > x, "right": x2 < x}[said["direction"]]
        case "open_app":
            return action.app_name == said["app"]
        case "answer":
            return _is(said["text"], action.text) and stage.instance.answer.accepts(action.text)
        case "complete":
            return action.goal_status == "complete" and stage.instance.check(stage.device, stage.answer)
        case "clear":
            return kind == "input_text" and not action.text
    claims = {
        "in_goal": lambda: said.get("text", said["name"]).removesuffix("...") in " ".join(observation["goal"].split()),
        "field": lambda: under[0].editable,
    }
    claim = claims.get(name.removeprefix(f"{kind}_"), lambda: True)
    return name.startswith(kind) and claim() and ("text" not in said or _is(said["text"], action.text))


def replay(shown, prompting):
    """Check a kept demonstration, and return the names of the templates that it used."""
    episode, conversation, before, used = shown.spec.start(pixels=True), Conversation(prompting), None, set()
    for step in shown.steps:
        context, stage = episode.context, episode.android.stage.fork()
        assert conversation.request(context) == step.request
        assert (step.role in ("misled", "unmoved")) == (stage.illusion is not None)
        reply = conversation.read(step.reply.text, context)
        now = context.observation, resolve(reply.action, context.observation["elements"], context.screen), stage
        assert step.rationale in reply.text
        for name, said in _sentences(step.rationale):
            if not stage.illusion or name not in ("close", "throw_off"):
                assert _holds(name, said, now, before), (name, step.rationale)
            used.add(name)
        episode.advance(reply)
        before = now
    if not episode.done:
        episode.advance(conversation.closing(episode.context))
    assert episode.result.success and not any(episode.result.errors)
    return used
