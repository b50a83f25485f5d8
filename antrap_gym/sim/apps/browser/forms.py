"""Forms, and the lists of what was sent with them."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial

from antrap_gym.devices.storage import NOW, Storage
from antrap_gym.sim.apps.browser import records
from antrap_gym.sim.apps.browser.pages import NO, YES, Field, Form, Receipts
from antrap_gym.sim.apps.browser.records import CART, SUBMISSIONS, Submission
from antrap_gym.sim.apps.browser.sites import shop
from antrap_gym.sim.apps.browser.widgets import PageSlider, WebButton, padded
from antrap_gym.sim.apps.browser.window import Window
from antrap_gym.sim.phone.app import System
from antrap_gym.ui.basic import Box, Column, Gap, Icon, Row, Text
from antrap_gym.ui.controls import Meter
from antrap_gym.ui.dates import MONTHS, short_date
from antrap_gym.ui.fields import PHONE, TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import ListItem
from antrap_gym.ui.modals import Modal
from antrap_gym.ui.theme import BODY, CAPTION, LABEL, SMALL

TYPED = ("text", "email", "phone")
SCALE = 10


def option_key(field: Field, option: str) -> str:
    return f"{field.label}: {option}"


def receipt_key(submission_id: int) -> str:
    return f"cancel {submission_id}"


def receipt_lines(submission: Submission) -> list[str]:
    return [f"{label}: {value}" for label, value in submission.answers]


def day_of(value: str) -> date:
    """The inverse of `short_date`."""
    month, day, year = value.replace(",", "").split()
    return date(int(year), [name[:3] for name in MONTHS].index(month) + 1, int(day))


def value_of(window: Window, storage: Storage, form: Form, field: Field) -> str:
    """As the site would store it. A form of settings starts out with those that are stored."""
    if field.label not in window.fields:
        stored = [] if form.receipts else records.sent(storage, window.url)
        return dict(stored[0].answers if stored else ()).get(field.label, field.default)
    value = " ".join(window.fields[field.label].split())
    if field.kind == "phone" and len(digits := re.sub(r"\D", "", value.removeprefix("+1"))) == 10:
        return f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"
    return value.lower() if field.kind == "email" else value


def _fault(field: Field, value: str) -> str:
    if field.required and value in ("", NO if field.kind == "check" else ""):
        return "Please fill in this field" if field.kind in TYPED else "This is required"
    if len(value) > 80:
        return "Use at most 80 characters"
    if field.kind == "email" and not re.fullmatch(r"[^@\s]+@[^@\s.]+(?:\.[^@\s.]+)+", value):
        return "Enter an address such as name@example.com"
    if field.kind == "phone" and not re.fullmatch(r"\d{3}-\d{3}-\d{4}", value):
        return "Enter a number of 10 digits"
    return "That day is past" if field.kind == "date" and day_of(value) < NOW.date() else ""


def _choice(window: Window, field: Field, value: str) -> Iterator[Widget]:
    def put(new: str) -> None:
        window.blur()
        window.fields[field.label] = new

    def ask() -> None:
        window.ask(field.kind, field.label)
        window.picked_day = day_of(value) if value and field.kind == "date" else NOW.date()

    if field.kind == "check":
        on = value == YES
        mark = Icon("checkbox_marked" if on else "checkbox_blank_outline", "primary")
        flip = partial(put, NO if on else YES)
        yield ListItem(field.label, field.hint, leading=mark, on_tap=flip, checked=on, key=field.label)
    elif field.kind == "slider":
        reading = Row(Text(field.label, LABEL).grow(), Text(f"{value} of {SCALE}", LABEL, "primary"))
        slider = PageSlider(field.label, int(value) / SCALE, lambda at: put(str(round(at * SCALE))), key=field.label)
        yield padded(Column(reading, slider), 4)
    elif field.kind == "radio":
        yield padded(Text(field.label, LABEL))
        for option in field.options:
            on = option == value
            row = Row(Icon("radiobox_marked" if on else "radiobox_blank", "primary"), Text(option).grow(), gap=16)
            yield Box(row, (16, 12), on_tap=partial(put, option), checked=on, key=option_key(field, option))
    else:
        text = Text(value or "Choose…", BODY, "on_surface" if value else "on_surface_variant")
        row = Row(text.grow(), Icon("calendar" if field.kind == "date" else "chevron_down"))
        box = Box(row, (16, 12), fill="container_high", radius=4, on_tap=ask, description=field.label, key=field.label)
        yield padded(Column(Text(field.label, LABEL), box, gap=4))


def _send(window: Window, system: System, form: Form) -> None:
    storage = system.storage
    answers = tuple((field.label, value_of(window, storage, form, field)) for field in form.fields)
    if form.takes_cart:
        answers += shop.items(CART.load(storage))
        CART.plant(storage, [])
    if not form.receipts:
        SUBMISSIONS.delete(storage, [old.id for old in records.sent(storage, window.url)])
    SUBMISSIONS.insert(storage, [Submission(window.url, answers)])
    window.go(system, window.url)
    if form.receipts:
        window.go(system, form.receipts)
    system.say("Thank you. We have received it." if form.receipts else "Your choices are saved")


def form_rows(window: Window, system: System, form: Form) -> Iterator[Widget]:
    if form.takes_cart and not CART.load(system.storage):
        yield padded(Text("There is nothing in your cart to order."))
        return
    step, count = min(window.number("step"), len(form.steps) - 1), len(form.steps)
    values = {field: value_of(window, system.storage, form, field) for field in form.steps[step]}

    def turn(to: int) -> None:
        window.blur()
        window.set_number("step", to)
        window.set_number("tried", 0)
        window.scrolled["web"] = 0

    def proceed() -> None:
        if any(_fault(field, value) for field, value in values.items()):
            window.blur()
            window.set_number("tried", 1)
            system.say("Please correct the marked fields")
        elif step + 1 < count:
            turn(step + 1)
        else:
            _send(window, system, form)

    if count > 1:
        yield padded(Column(Text(f"Step {step + 1} of {count}", SMALL), Meter((step + 1) / count), gap=6))
    for field, value in values.items():
        fault = _fault(field, value) if window.number("tried") else ""
        if field.kind in TYPED:
            characters = PHONE if field.kind == "phone" else ""
            yield padded(TextField(window, field.label, field.label, characters=characters, error=fault), 0)
        else:
            yield from _choice(window, field, value)
            if fault:
                yield padded(Text(fault, CAPTION, "error"), 0)
    back = WebButton("Previous", partial(turn, step - 1), filled=False) if step else None
    yield padded(Row(back, WebButton("Next" if step + 1 < count else form.button, proceed).grow(), gap=12), 12)


def receipt_rows(window: Window, system: System, receipts: Receipts) -> Iterator[Widget]:
    sent = records.sent(system.storage, receipts.url)
    for submission in reversed(sent):
        ask = partial(window.ask, "cancel", submission.id)
        cancel = WebButton(f"Cancel {receipts.noun}", ask, False, receipt_key(submission.id))
        lines = (Text(line, SMALL, wrap=True) for line in receipt_lines(submission))
        yield padded(Box(Column(*lines, Row(Gap().grow(), cancel), gap=2), (16, 10), fill="container", radius=6))
    if not sent:
        yield padded(Text(f"You have no {receipts.noun}s.", BODY, "on_surface_variant"))


def form_dialog(window: Window, system: System) -> Modal | None:
    put = partial(window.fields.__setitem__, window.subject)
    if window.dialog == "cancel":
        cancel = partial(SUBMISSIONS.delete, system.storage, [int(window.subject)])
        return window.confirm("Are you sure?", "Once cancelled, it cannot be restored.", "Yes", cancel)
    if window.dialog == "date":
        return window.date_dialog(lambda day: put(short_date(day)))
    form = (page := window.shown(system)) and page.find(Form)
    options = next((field.options for field in form.fields if field.label == window.subject), ()) if form else ()
    return window.choose(window.subject, options, window.fields.get(window.subject, ""), put)
