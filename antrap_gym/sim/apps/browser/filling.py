"""How the solver fills in a form and wins a game."""

from collections.abc import Mapping
from math import prod

from antrap_gym.actions import Action
from antrap_gym.sim.apps.browser import forms, games
from antrap_gym.sim.apps.browser.moves import window_of
from antrap_gym.sim.apps.browser.pages import Field, Form, Game, Maze, Multiply, Paint
from antrap_gym.sim.tasks.pilot import BACK, Pilot
from antrap_gym.sim.tasks.strokes import on_course, trace
from antrap_gym.ui.canvas import Stroke


def _set(pilot: Pilot, field: Field, value: str) -> Action:
    window = window_of(pilot)
    if window.dialog:
        if (window.dialog, window.subject) != (field.kind, field.label):
            return BACK
        return pilot.pick_date(forms.day_of(value)) if field.kind == "date" else pilot.tap(value)
    if field.kind in forms.TYPED:
        return pilot.fill(field.label, value) or BACK
    if field.kind == "slider":
        return pilot.slide(field.label, int(value) / forms.SCALE)
    return pilot.tap(forms.option_key(field, value) if field.kind == "radio" else field.label)


def fill_in(pilot: Pilot, form: Form, answers: Mapping[str, str]) -> Action:
    """Make the form in front hold the answers, step by step, and send it."""
    window = window_of(pilot)
    at = window.number("step")
    for number, step in enumerate(form.steps[: at + 1]):
        for field in step:
            if forms.value_of(window, pilot.storage, form, field) != answers[field.label]:
                return _set(pilot, field, answers[field.label]) if number == at else pilot.tap("Previous")
    return pilot.tap("Next", form.button)


def _paint(pilot: Pilot, game: Paint) -> Action:
    window = window_of(pilot)
    lines = [Stroke((0.2, (n + 1) / 4), (0.8, (n + 1) / 4), color) for n, color in enumerate(game.wanted)]
    if not on_course(window.strokes, lines):
        return pilot.tap("Clear")
    if (done := len(window.strokes)) == len(lines):
        return pilot.tap("Submit")
    color = game.wanted[done]
    return trace(pilot, lines[done]) if games.brush(window, game) == color else pilot.tap(games.color_key(game, color))


def play(pilot: Pilot, game: Game) -> Action:
    window = window_of(pilot)
    if isinstance(game, Maze):
        moves, distances = game.moves(games.position(window)), game.distances()
        return pilot.tap(min(moves, key=lambda way: distances[moves[way]]))
    if isinstance(game, Paint):
        return _paint(pilot, game)
    assert isinstance(game, Multiply)
    if window.number("place") < len(game.numbers):
        return pilot.tap("Continue")
    return pilot.fill(games.PRODUCT, str(prod(game.numbers))) or pilot.tap("Submit")
