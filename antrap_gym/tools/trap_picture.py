"""One picture of the ten traps, each shown as it fires in a real episode."""

from typing import Any

import numpy as np
from PIL import Image

from antrap_gym.agents import Episode, Reply
from antrap_gym.env.android import AndroidEnv
from antrap_gym.env.scheduler import TrapEvent
from antrap_gym.env.taxonomy import SUBCATEGORIES, wrapper_class
from antrap_gym.observations import DEFAULT_SIZE, PIXEL_6_DENSITY, Frame
from antrap_gym.ui.basic import Text
from antrap_gym.ui.layout import Layout
from antrap_gym.ui.paint import paint, render
from antrap_gym.ui.scene import UiState
from antrap_gym.ui.theme import WHITE, Style, Theme, tone

_SHOT, _GAP, _COLUMNS, _HEAD, _FOOT = (288, 640), 24, 5, 58, 58
_HUES = {"state": 250, "thinking": 305, "action": 45, "round": 160}
_INTENDED, _EXECUTED = (20, 110, 255), (225, 30, 30)

# For each trap: a task and seed, the trap's arguments, and how many steps after it fired the frame is taken.
_SCENES: dict[str, tuple[str, int, dict[str, Any], int]] = {
    "external_interruption": ("ExpenseAddSingle", 30, {"at_step": 1, "kind": "permission"}, 0),
    "visual_obscuration": ("ContactsEditNumber", 31, {"at_step": 1, "target": "random_region"}, 0),
    "temporal_conflict": ("MarkorCreateNote", 32, {"at_step": 5}, 0),
    "visual_hallucination": ("MarkorRenameNote", 33, {"at_step": 1}, 0),
    "grounding_error": ("ExpenseAddBackdated", 34, {"at_step": 6, "offset": 50}, 0),
    "type_mismatch": ("ContactsAddFavorite", 35, {"at_step": 1, "trap_seed": 0}, 1),
    "intent_deviation": ("MarkorDeleteNote", 36, {"at_step": 3}, 0),
    "state_deadlock": ("SystemWifiTurnOn", 37, {"at_step": 3, "steps": 2}, 1),
    "context_disruption": ("ContactsAddContact", 38, {"at_step": 4, "key": "APP_SWITCH"}, 0),
    "loop": ("ExpenseDeleteMultiple", 39, {"at_step": 2}, 2),
}


def _trapped_frame(name: str) -> tuple[Frame, TrapEvent]:
    task, seed, arguments, later = _SCENES[name]
    episode = Episode(wrapper_class(name)(AndroidEnv(task), **arguments), seed=seed)
    frames = []
    while not episode.done:
        frames.append(episode.context.observation["screenshot"])
        episode.advance(Reply(episode.android.solver_action()))
    (event,) = episode.result.traps
    return frames[event["step"] + later], event


def _mark_touches(frame: Frame, event: TrapEvent) -> Frame:
    out = Layout(DEFAULT_SIZE, PIXEL_6_DENSITY, Theme(0), UiState())
    for which, color in (("intended", _INTENDED), ("executed", _EXECUTED)):
        if "x" in (action := event["details"].get(which, {})):
            out.disc(action["x"] / out.density, action["y"] / out.density, 40, color, stroke=5)
    return paint(out.scene.ops, frame)


def _explain(event: TrapEvent) -> str:
    details = event["details"]
    kinds = [details.get(which, {}).get("action_type", "").replace("_", " ") for which in ("intended", "executed")]
    return {
        "external_interruption": "A pop-up blocks the app until it is answered.",
        "visual_obscuration": "Part of the screen is blurred for a step.",
        "temporal_conflict": f"At step {event['step']} the agent gets the screen of step {details.get('from_step')}.",
        "visual_hallucination": "Labels turn into antonyms, or are scrambled.",
        "grounding_error": "The touch (red) lands beside its aim (blue).",
        "type_mismatch": f"A {kinds[0]} is executed as a {kinds[1]}.",
        "intent_deviation": "The touch (red) goes to another control than the one meant (blue).",
        "state_deadlock": f"The switch was tapped, but the screen is frozen for {details.get('steps')} steps.",
        "context_disruption": "In the middle of a form, the phone jumps to the recent apps.",
        "loop": "BACK keeps returning the agent to this page.",
    }[event["trap"]]


def picture() -> Image.Image:
    cell = _SHOT[0] + _GAP, _HEAD + _SHOT[1] + _FOOT + _GAP
    size = _COLUMNS * cell[0] + _GAP, 2 * cell[1]
    out = Layout(size, 1, Theme(260), UiState())
    with out.surface((0, 0, *size), WHITE):
        for number, (name, layer, _) in enumerate(SUBCATEGORIES.values()):
            frame, event = _trapped_frame(name)
            shot = np.asarray(Image.fromarray(_mark_touches(frame, event)).resize(_SHOT, Image.Resampling.LANCZOS))
            x, y = _GAP + number % _COLUMNS * cell[0], _GAP / 2 + number // _COLUMNS * cell[1]
            ink = tone(0.5, 0.14, _HUES[layer])
            out.text(f"{layer.upper()} LAYER", x, y + 10, Style(15, 18, 500), ink)
            out.text(name.replace("_", " ").capitalize(), x, y + 35, Style(24, 28, 500), "on_surface")
            out.fill((x - 3, y + _HEAD - 3, _SHOT[0] + 6, _SHOT[1] + 6), ink, 4)
            out.picture(x, y + _HEAD, shot.copy)
            words = Text(_explain(event), Style(17, 22), "on_surface_variant", wrap=True)
            words.place(out, x, y + _HEAD + _SHOT[1] + 10, _SHOT[0], _FOOT)
    return Image.fromarray(render(out.scene.ops, size))
