"""The parts of a generated app that hold no task's data: the first-run screen, and the header above the records."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from antrap_gym.sim.generated.records import AppRecord
from antrap_gym.sim.generated.screens.base import AGREE, BEGIN, AppScreen, wide_button
from antrap_gym.sim.generated.screens.rows import ColorBlock
from antrap_gym.sim.phone.app import System
from antrap_gym.ui.basic import Badge, Box, Column, Gap, Icon, Row, Scroll, Text, centered
from antrap_gym.ui.controls import Button
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import ListItem, Scaffold
from antrap_gym.ui.theme import BODY, DISPLAY, HEADLINE, SMALL, TITLE

_SLIDES = 3


def _marker(screen: AppScreen) -> str:
    return f"/data/data/{screen.schema.package}/files/introduced"


def is_first_run(screen: AppScreen, system: System) -> bool:
    return bool(screen.schema.structure.first_run) and not system.storage.stat(_marker(screen))


def first_run(screen: AppScreen, system: System) -> Widget:
    """A welcome, a tour that can be skipped, or terms to accept."""
    schema, state, style = screen.schema, screen.fields, screen.schema.structure.first_run
    finish = partial(system.storage.write, _marker(screen), b"")
    slide, bottom = int(state.get("slide", 0)), wide_button(schema.word("begin"), finish, BEGIN)
    if style == "tour" and slide < _SLIDES - 1:
        onward = Button(schema.word("next"), partial(state.update, slide=str(slide + 1)), "filled")
        dots = Row(*(Icon("circle" if n == slide else "circle_outline", "primary", 12) for n in range(_SLIDES)), gap=6)
        bottom = Box(Row(Button(schema.word("skip"), finish, key=BEGIN), centered(dots).grow(), onward), (16, 8))
    elif style == "terms":
        agreed = bool(state.get(AGREE))
        mark = Icon("checkbox_marked", "primary") if agreed else Icon("checkbox_blank_outline")
        flip = partial(state.update, agree="" if agreed else "yes")
        terms = ListItem(schema.word("terms"), leading=mark, on_tap=flip, checked=agreed, key="" if agreed else AGREE)
        refuse = partial(system.say, "Tick the box to go on")
        bottom = Column(terms, bottom if agreed else wide_button(schema.word("begin"), refuse, ""))
    shown, align = schema.sections[slide] if slide else schema.records, 0.5 if schema.looks.dividers else 0
    picture = Box(ColorBlock("brand", shown.icon, (0, 220), schema.looks.radius), (24, 16))
    art = centered(Badge("primary_container", "on_primary_container", icon=shown.icon, size=160)) if align else picture
    title = Text(shown.section if slide else schema.word("welcome"), HEADLINE, wrap=True, align=align)
    tagline = Text(schema.word("tagline", shown), BODY, "on_surface_variant", wrap=True, align=align)
    body = Scroll(Gap().grow(), art, Box(Column(title, tagline, gap=8), (24, 24)), Gap().grow(2))
    return Scaffold(Gap(), body, bottom=bottom)


def _chart(screen: AppScreen, entries: Sequence[AppRecord]) -> Widget:
    kind = screen.schema.records
    numbers = [float(Decimal(kind.value(entry, kind.field("number")) or 0)) for entry in entries[:12]]
    heights = [8 + 56 * number / max(*numbers, 1) for number in numbers]
    bars = (Column(Gap(64 - height), ColorBlock("primary", "", (0, height), 3)).grow() for height in heights)
    return Column(Text(kind.field("number").label, SMALL, "on_surface_variant"), Row(*bars, gap=8), gap=8)


def header(screen: AppScreen, entries: Sequence[AppRecord]) -> Widget | None:
    schema, looks = screen.schema, screen.schema.looks
    kind, tagline = schema.records, Text(schema.word("tagline"), SMALL, "on_surface_variant", wrap=True)
    if looks.header == "large_title":
        return Box(Text("Overview" if schema.structure.has_hub else kind.section, DISPLAY), (16, 16))
    if looks.header == "greeting":
        return Box(Column(Text(schema.word("greeting"), HEADLINE), tagline), (16, 16))
    if looks.header == "banner":
        words = Text(schema.word("tagline"), TITLE, "on_brand", wrap=True).grow()
        card = Box(Row(words, Icon(kind.icon, "on_brand", 56), gap=16), (20, 24), fill="brand", radius=looks.radius)
    elif looks.header == "summary":
        count = Column(Text(f"{len(entries)} {kind.plural}", HEADLINE), tagline).grow()
        badge = Badge("primary", "on_primary", icon=kind.icon, size=56)
        card = Box(Row(badge, count, gap=16), (16, 16), fill="primary_container", radius=looks.radius)
    elif looks.header == "chart":
        card = Box(_chart(screen, entries), (16, 12), fill="container", radius=looks.radius)
    else:
        return None
    return Box(card, (12, 10))
