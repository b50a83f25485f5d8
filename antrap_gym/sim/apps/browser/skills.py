"""How the solver changes what Chrome and its sites store. An emulator has none of it."""

from collections.abc import Sequence

from antrap_gym.actions import Action
from antrap_gym.devices.storage import NOW_SECONDS, Storage
from antrap_gym.sim.apps.browser import forms, records
from antrap_gym.sim.apps.browser.filling import fill_in, play
from antrap_gym.sim.apps.browser.moves import from_menu, is_at, open_list, page_at, turn_to, visit, window_of
from antrap_gym.sim.apps.browser.pages import Form, Game, link_key
from antrap_gym.sim.apps.browser.records import DOWNLOAD, Bookmark, Edition, Line, Submission, Visit
from antrap_gym.sim.apps.browser.screens import APP
from antrap_gym.sim.apps.browser.shopping import line_text
from antrap_gym.sim.apps.browser.sites import reference, shop
from antrap_gym.sim.apps.browser.sites.services import NEWSLETTERS
from antrap_gym.sim.phone import files
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.pilot import BACK, Pilot, StuckError
from antrap_gym.sim.tasks.shapes import Change
from antrap_gym.sim.tasks.store import R, Store


def _saw(pilot: Pilot, *texts: str) -> bool:
    return any(seen_screen.texts.issuperset(texts) for seen_screen in pilot.seen)


def _asking(pilot: Pilot, dialog: str, subject: object) -> bool:
    return (window_of(pilot).dialog, window_of(pilot).subject) == (dialog, str(subject))


class _Store(Store[R]):
    """By default, of records that cannot be changed."""

    app, portable = APP, False

    def related(self, stored: R, wanted: R) -> bool:
        return False

    def edit(self, pilot: Pilot, stored: R, wanted: R) -> Action:
        return self.add(pilot, wanted)

    def show(self, pilot: Pilot, record: R) -> Action:
        raise StuckError("no screen shows this record")


class Editions(_Store[Edition]):
    load = staticmethod(records.EDITIONS.load)
    plant = staticmethod(records.EDITIONS.plant)


class Cart(_Store[Line]):
    load = staticmethod(records.CART.load)
    plant = staticmethod(records.CART.plant)

    def related(self, stored: Line, wanted: Line) -> bool:
        return stored.product == wanted.product

    def recalls(self, pilot: Pilot, record: Line) -> bool:
        return _saw(pilot, line_text(record))

    def show(self, pilot: Pilot, record: Line) -> Action:
        return visit(pilot, shop.CART) or pilot.tap(line_text(record))

    def add(self, pilot: Pilot, record: Line) -> Action:
        product = next(p for p in shop.products(records.edition(pilot.storage)) if p.name == record.product)
        if action := visit(pilot, product.url):
            return action
        quantity = window_of(pilot).number("quantity") or 1
        return pilot.tap("Add to cart") if quantity == record.quantity else self._step(pilot, quantity, record)

    def _step(self, pilot: Pilot, quantity: int, wanted: Line) -> Action:
        return pilot.tap(f"{'More' if quantity < wanted.quantity else 'Fewer'} of {wanted.product}")

    def edit(self, pilot: Pilot, stored: Line, wanted: Line) -> Action:
        return visit(pilot, shop.CART) or self._step(pilot, stored.quantity, wanted)

    def delete(self, pilot: Pilot, doomed: Sequence[Line]) -> Action:
        return visit(pilot, shop.CART) or pilot.tap(f"Remove {doomed[0].product}")


class Submissions(_Store[Submission]):
    load = staticmethod(records.SUBMISSIONS.load)
    plant = staticmethod(records.SUBMISSIONS.plant)
    is_lasting = staticmethod(lambda submission: submission.url == shop.CHECKOUT)

    def related(self, stored: Submission, wanted: Submission) -> bool:
        return stored.url == wanted.url == NEWSLETTERS

    def recalls(self, pilot: Pilot, record: Submission) -> bool:
        return _saw(pilot, *forms.receipt_lines(record))

    def _to_receipts(self, pilot: Pilot, record: Submission) -> Action | None:
        if not (form := page_at(pilot, record.url).find(Form)) or not form.receipts:
            raise StuckError("this cannot be taken back")
        return visit(pilot, form.receipts)

    def show(self, pilot: Pilot, record: Submission) -> Action:
        return self._to_receipts(pilot, record) or pilot.tap(forms.receipt_key(record.id))

    def add(self, pilot: Pilot, record: Submission) -> Action:
        page = page_at(pilot, record.url)
        if game := page.find(Game):
            return visit(pilot, page.url) or play(pilot, game)
        form = page.find(Form)
        assert form
        items = [value.partition(" × ") for label, value in record.answers if label == shop.ITEM]
        cart = Change(CART, (), [Line(product, int(quantity)) for quantity, _, product in items])
        shopping = cart.next_action(pilot) if form.takes_cart else None
        return shopping or visit(pilot, page.url) or fill_in(pilot, form, dict(record.answers))

    def delete(self, pilot: Pilot, doomed: Sequence[Submission]) -> Action:
        return pilot.tap("confirm") if _asking(pilot, "cancel", doomed[0].id) else self.show(pilot, doomed[0])


class Bookmarks(_Store[Bookmark]):
    load = staticmethod(records.BOOKMARKS.load)
    plant = staticmethod(records.BOOKMARKS.plant)

    def related(self, stored: Bookmark, wanted: Bookmark) -> bool:
        return stored.url == wanted.url

    def recalls(self, pilot: Pilot, record: Bookmark) -> bool:
        return _saw(pilot, record.title, record.url)

    def show(self, pilot: Pilot, record: Bookmark) -> Action:
        if is_at(pilot, record.url):
            return BACK
        return open_list(pilot, "bookmarks") or pilot.tap(link_key(record.url))

    def add(self, pilot: Pilot, record: Bookmark) -> Action:
        return visit(pilot, record.url) or from_menu(pilot, "Bookmark this page")

    def _ask(self, pilot: Pilot, record: Bookmark) -> Action | None:
        if _asking(pilot, "bookmark", record.id):
            return None
        if is_at(pilot, record.url):
            return from_menu(pilot, "Edit bookmark")
        return open_list(pilot, "bookmarks") or pilot.tap(f"bookmark {record.id}")

    def edit(self, pilot: Pilot, stored: Bookmark, wanted: Bookmark) -> Action:
        return self._ask(pilot, stored) or pilot.fill("name", wanted.title) or pilot.tap("Save")

    def delete(self, pilot: Pilot, doomed: Sequence[Bookmark]) -> Action:
        return self._ask(pilot, doomed[0]) or pilot.tap("Delete")


class Downloads(_Store[File]):
    unchecked = ("modified",)
    load = staticmethod(records.downloads)

    def plant(self, storage: Storage, planted: Sequence[File], /) -> None:
        files.plant(storage, [DOWNLOAD], planted)

    def show(self, pilot: Pilot, record: File) -> Action:
        return open_list(pilot, "downloads") or pilot.tap(f"file {record.path}")

    def add(self, pilot: Pilot, record: File) -> Action:
        sheet = reference.invoices(records.edition(pilot.storage))
        row = next((row for row in sheet.rows if sheet.file_of(row) == (record.name, record.data)), None)
        if not row or pilot.storage.stat(files.absolute(record.path)):
            raise StuckError("no site offers this file")
        return turn_to(pilot, reference.BILLS, sheet, row) or pilot.tap(f"Download {row[0]}")

    def delete(self, pilot: Pilot, doomed: Sequence[File]) -> Action:
        if doomed[0].is_folder:
            raise StuckError("Chrome does not show folders")
        if _asking(pilot, "delete", doomed[0].path):
            return pilot.tap("confirm")
        return open_list(pilot, "downloads") or pilot.tap(f"delete {doomed[0].path}")


class EarlierVisits(_Store[Visit]):
    """The history from before the episode. It has no instance here, since a change to the history is no side effect."""

    plant = staticmethod(records.HISTORY.plant)

    def load(self, storage: Storage, /) -> Sequence[Visit]:
        return [earlier for earlier in records.HISTORY.load(storage) if earlier.at < NOW_SECONDS]

    def show(self, pilot: Pilot, record: Visit) -> Action:
        return open_list(pilot, "history") or pilot.tap(f"visit {record.id}")


STORE, CART, BOOKMARKS, DOWNLOADS, EDITIONS = Submissions(), Cart(), Bookmarks(), Downloads(), Editions()
