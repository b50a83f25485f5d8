"""Pop-ups, composed on the host over any device's screen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Literal

from antrap_gym.actions import TOUCHES, Action
from antrap_gym.observations import Element, Size, View, center, contains
from antrap_gym.ui.basic import LOW_SCREEN, Badge, Box, Column, Gap, Icon, Row, Text, centered
from antrap_gym.ui.controls import Button, ButtonKind, IconButton
from antrap_gym.ui.layout import Layout, Widget
from antrap_gym.ui.modals import Sheet, dialog
from antrap_gym.ui.paint import paint
from antrap_gym.ui.scene import Scene, UiState
from antrap_gym.ui.theme import BODY, CAPTION, DISPLAY, SMALL, SUBTITLE, WHITE, Style, Theme, tone

Kind = Literal["permission", "center_dialog", "top_banner", "fullscreen_ad"]

_SHORT_SIDE_DP = 1080 / 2.625
_SWIPE_SHARE = 0.01
"""How far up, as a share of the screen's height, a swipe must go to dismiss the banner."""
_DECLINE = "decline"
"""The key of the control that closes a pop-up without accepting."""


@dataclass(frozen=True, slots=True)
class Design:
    """How one modal pop-up is laid out."""

    order: tuple[int, ...]
    """The buttons' display order, as indices into `Popup.buttons`."""
    styles: tuple[ButtonKind, ...]
    """Each button's style, in display order."""
    width: float
    x: float
    y: float
    """`width`, `x` and `y` run from 0 to 1: narrow to wide, left to right, top to bottom."""
    stacked: bool
    """Stack the buttons even if they fit in a row."""
    dark: bool
    cross: int | None = None
    """The corner (0 to 3) of the cross that replaces an advert's declining button."""


@dataclass(frozen=True, slots=True)
class Popup:
    """A pop-up. A modal one stays until a button is tapped; a banner, until it is swiped up.

    The last of `buttons` declines. An advert without a `design` has only one that accepts, and a cross.
    """

    kind: Kind
    title: str
    message: str
    buttons: tuple[str, ...] = ()
    icon: str = "bell"
    hue: int = 260
    effect: str = ""
    """What accepting it does. With none, all its buttons do the same."""
    design: Design | None = None

    @property
    def modal(self) -> bool:
        return self.kind != "top_banner"

    def over(self, view: View) -> View:
        scene = _scene(self, view.size)
        beneath = [] if self.modal else _below(view.elements, view.size[1] // 6)
        return view.edited([*beneath, *scene.elements], partial(paint, scene.ops))

    def blocks(self, action: Action, size: Size) -> bool:
        """Whether the action is kept from the device."""
        if self.modal:
            leaves = action.key in ("KEYCODE_HOME", "KEYCODE_APP_SWITCH")
            return not (leaves or action.action_type in ("open_app", "wait"))
        path = action.path(size)
        start = path[0] if path else action.point
        return start is not None and start[1] < size[1] // 6

    def _button_hit(self, action: Action, size: Size) -> str:
        point = action.point if action.action_type in TOUCHES else None
        return next((t.key for t in _scene(self, size).targets if t.key and point and contains(t.bounds, point)), "")

    def accepted_by(self, action: Action, size: Size) -> bool:
        return self.modal and self._button_hit(action, size) not in ("", _DECLINE)

    def dismissed_by(self, action: Action, size: Size) -> bool:
        if self.modal:
            return bool(self._button_hit(action, size))
        if not (path := action.path(size)) or not self.blocks(action, size):
            return False
        (x, y), (x2, y2) = path
        return y - y2 >= max(_SWIPE_SHARE * size[1], abs(x2 - x))

    def dismissal(self, size: Size) -> Action:
        """An action that closes it without accepting."""
        if self.modal and (button := _scene(self, size).find(_DECLINE)):
            return Action("click").at(center(button.bounds))
        return Action("swipe", x=size[0] // 2, y=size[1] // 10, x2=size[0] // 2, y2=0)


def _below(elements: tuple[Element, ...], edge: int) -> list[Element]:
    """The elements that are mostly below `edge`, cut off there."""
    return [
        replace(e, bounds=(e.bounds[0], edge, *e.bounds[2:])) if e.bounds[1] < edge else e
        for e in elements
        if e.center[1] >= edge
    ]


def _close() -> None:
    """An empty handler that makes a button clickable; `dismissed_by` does the closing."""


def _button(popup: Popup, number: int, style: ButtonKind) -> Button:
    declines = number == len(popup.buttons) - 1 and (popup.kind != "fullscreen_ad" or popup.design)
    return Button(popup.buttons[number], _close, style, _DECLINE if declines else f"accept {number}")


def _buttons(popup: Popup, style: ButtonKind) -> list[Button]:
    return [_button(popup, number, style) for number in range(len(popup.buttons))]


def _permission(popup: Popup, out: Layout) -> None:
    out.modal(None)
    content = Column(
        Icon(popup.icon, "primary", 32),
        Gap(8),
        Text(popup.title, Style(20, 26, 500), wrap=True, align=0.5),
        Text(popup.message, SMALL, "on_surface_variant", wrap=True, align=0.5),
        Gap(8),
        *_buttons(popup, "tonal"),
        gap=6,
    )
    Sheet(Box(content, (24, 24))).place(out, 0, 0, out.width, out.height)


def _center_dialog(popup: Popup, out: Layout) -> None:
    out.modal(None)
    dialog(popup.title, popup.message, *_buttons(popup, "text")).place(out, 0, 0, out.width, out.height)


def _top_banner(popup: Popup, out: Layout) -> None:
    height = out.scene.size[1] // 6 / out.density
    # It hangs from the top edge, so only its lower corners show.
    with out.surface((0, -24, out.width, height + 24), "container_high", 24, floating=True):
        out.control((0, 0, out.width, height), "", None, description="Notification")
        words = Column(Text(popup.title, SUBTITLE), Text(popup.message, SMALL, "on_surface_variant", wrap=True))
        row = Row(Badge("primary", "on_primary", icon=popup.icon), words.grow(), Text("now", CAPTION), gap=16)
        row.place(out, 20, 16, out.width - 40, height - 32)
        out.fill((out.width / 2 - 16, height - 12, 32, 4), "outline", 2)


def _fullscreen_ad(popup: Popup, out: Layout) -> None:
    out.modal(None, dim=False)
    with out.surface((0, 0, out.width, out.height), tone(0.42, 0.13, popup.hue)):
        Column(
            Gap().grow(),
            centered(Badge("primary_container", "primary", icon=popup.icon, size=min(168, out.height / 5))),
            Text(popup.title, DISPLAY._replace(weight=700), WHITE, wrap=True, align=0.5),
            Text(popup.message, BODY, WHITE, wrap=True, align=0.5),
            Gap().grow(),
            *_buttons(popup, "tonal"),
            gap=16,
        ).place(out, 32, 48, out.width - 64, out.height - 112)
        out.label("Advertisement", 20, 48, 200, CAPTION, WHITE)
        IconButton("close", "Close", _close, WHITE, _DECLINE).place(out, out.width - 56, 32, 48, 48)


def _designed_buttons(popup: Popup, design: Design, width: float) -> Widget:
    buttons = [_button(popup, number, style) for number, style in zip(design.order, design.styles, strict=True)]
    if design.stacked or len(buttons) * (max(button.width() for button in buttons) + 8) > width:
        return Column(*buttons, gap=4)
    return Row(*(button.grow() for button in buttons), gap=8)


def _place_card(out: Layout, design: Design, content: Callable[[float], Widget], margin: float) -> None:
    """Place the dialog. `content` gets its width; `margin` stays free above and below if there is room."""
    low = out.height < LOW_SCREEN
    width = (460 if low else 280) + design.width * 90
    card = Box(content(width - 40), (20, 12 if low else 20))
    height = card.height(width)
    margin, side = min(margin, (out.height - height) / 2), 56 if low else 12
    x, y = side + design.x * (out.width - width - 2 * side), margin + design.y * (out.height - height - 2 * margin)
    with out.surface((x, y, width, height), "container_high", 28, floating=True):
        card.place(out, x, y, width, height)


def _designed(popup: Popup, design: Design, out: Layout) -> None:
    """Lay out a pop-up that has a `Design`. An advert gets a full-screen backdrop."""
    is_advert = popup.kind == "fullscreen_ad"

    def content(width: float) -> Widget:
        icon = Badge("primary_container", "primary", icon=popup.icon, size=120 if is_advert else 48)
        return Column(
            *([] if out.height < LOW_SCREEN else [centered(icon)]),
            Text(popup.title, Style(26, 32, 700) if is_advert else Style(20, 26, 500), wrap=True, align=0.5),
            Text(popup.message, SMALL, "on_surface_variant", wrap=True, align=0.5),
            _designed_buttons(popup, design, width),
            gap=12,
        )

    def cross() -> None:
        if design.cross is not None:
            lower, right = divmod(design.cross, 2)
            x, y = out.width - 56 if right else 8, out.height - 72 if lower else 32
            IconButton("close", "Close", _close, WHITE, _DECLINE).place(out, x, y, 48, 48)

    out.modal(None, dim=not is_advert)
    if not is_advert:
        _place_card(out, design, content, 40)
        return
    with out.surface((0, 0, out.width, out.height), tone(0.42, 0.13, popup.hue)):
        out.text("Advertisement", out.width / 2, 14 if out.height < LOW_SCREEN else 56, CAPTION, WHITE, align=0.5)
        # As in any other tree, what is higher up comes first.
        steps: list[Callable[[], None]] = [partial(_place_card, out, design, content, 88), cross]
        for place in steps if (design.cross or 0) >= 2 else reversed(steps):
            place()


_BUILDERS: dict[Kind, Callable[[Popup, Layout], None]] = {
    "permission": _permission,
    "center_dialog": _center_dialog,
    "top_banner": _top_banner,
    "fullscreen_ad": _fullscreen_ad,
}


@lru_cache(maxsize=256)
def _scene(popup: Popup, size: Size) -> Scene:
    design = popup.design
    out = Layout(size, min(size) / _SHORT_SIDE_DP, Theme(popup.hue, bool(design and design.dark)), UiState())
    if design:
        _designed(popup, design, out)
    else:
        _BUILDERS[popup.kind](popup, out)
    return out.scene
