"""System windows that interrupt apps: incoming calls and the crash dialog."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol, cast

from antrap_gym.actions import Action
from antrap_gym.observations import center
from antrap_gym.sim.phone.app import App, Screen, System
from antrap_gym.sim.phone.window import STATUS_BAR
from antrap_gym.ui.basic import Badge, Box, Column, Gap, Icon, Row, Text, centered
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.material import ListItem
from antrap_gym.ui.modals import dialog
from antrap_gym.ui.scene import Handler, Scene
from antrap_gym.ui.theme import BODY, HEADLINE, LABEL, SMALL, SUBTITLE, WHITE, Color, tone

DIALER = "com.google.android.dialer"
_DISMISS = "system:dismiss"
_RED, _GREEN = tone(0.52, 0.19, 27), tone(0.5, 0.13, 150)
_CARD_WIDTH = 480


class PhoneCall(NamedTuple):
    number: str
    answered: bool = False


class CallSystem(System, Protocol):
    """The phone's interface for call and crash windows."""

    call: PhoneCall | None
    crashed: App | None

    def foreground(self) -> str: ...

    def answer(self) -> None: ...

    def hang_up(self) -> None: ...

    def close_crash_dialog(self) -> None: ...


def _pill(label: str, icon: str, fill: Color, on_tap: Handler, key: str = "") -> Widget:
    words = Row(Gap().grow(), Icon(icon, WHITE, 20), Text(label, LABEL, WHITE), Gap().grow(), gap=8)
    return Box(words, (16, 14), fill=fill, radius=24, on_tap=on_tap, key=key)


@dataclass(kw_only=True)
class InCall(Screen):
    """The in-call screen. Leaving it keeps the call."""

    number: str

    def build(self, system: System) -> Widget:
        content = Column(
            Gap().grow(),
            centered(Badge("primary_container", "on_primary_container", icon="account", size=96)),
            Text(self.number, HEADLINE, align=0.5),
            Text("Ongoing call", BODY, "on_surface_variant", align=0.5),
            Gap().grow(2),
            centered(_pill("End call", "phone_hangup", _RED, cast(CallSystem, system).hang_up, _DISMISS)),
            gap=12,
        )
        return Box(content, (24, 24))


def _ringing(out: Layout, host: CallSystem, number: str) -> None:
    """Place the call's heads-up notification. The app stays in front, and works where it is not covered."""
    caller = Column(Text(number, SUBTITLE), Text("Incoming call", SMALL, "on_surface_variant"))
    decline = _pill("Decline", "phone_hangup", _RED, host.hang_up, _DISMISS)
    content = Column(
        Row(Badge("primary", "on_primary", icon="phone"), caller.grow(), gap=16),
        Row(decline.grow(), _pill("Answer", "phone", _GREEN, host.answer).grow(), gap=8),
        gap=12,
    )
    card, width = Box(content, (16, 16)), min(out.width - 16, _CARD_WIDTH)
    rect = ((out.width - width) / 2, STATUS_BAR, width, card.height(width))
    with out.surface(rect, "container_highest", 28, floating=True):
        card.place(out, *rect)


def _chip(out: Layout, host: CallSystem) -> None:
    """Place the status bar's chip that returns to a call."""
    rect = (76, 8, 48, STATUS_BAR - 16)
    with out.surface(rect, _GREEN, 12, floating=True):
        out.icon("phone", 100, STATUS_BAR / 2, WHITE, 16)
    out.control(rect, "", host.answer, description="Ongoing call")


def _crash_dialog(out: Layout, host: CallSystem, app: App) -> None:
    rows = [
        ListItem("Open app again", leading=Icon("refresh"), on_tap=partial(host.launch, app.package), margin=24),
        ListItem("Close app", leading=Icon("close"), on_tap=host.close_crash_dialog, margin=24, key=_DISMISS),
    ]
    out.modal(host.close_crash_dialog)
    dialog(f"{app.name} has stopped", rows, pad=0).place(out, 0, 0, out.width, out.height)


def place(out: Layout, host: CallSystem) -> None:
    if host.call and not host.call.answered:
        _ringing(out, host, host.call.number)
    elif host.call and host.foreground() != DIALER:
        _chip(out, host)
    if host.crashed:
        _crash_dialog(out, host, host.crashed)


def dismissal(scene: Scene) -> Action | None:
    """The tap that declines or ends the call on this screen, or closes its crash dialog."""
    target = scene.find(_DISMISS)
    return Action("click").at(center(target.bounds)) if target else None
