"""Tasks that carry what a picture shows into another app, or that work on files by a list from one."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from random import Random

from antrap_gym.sim.apps.broccoli import cookbook
from antrap_gym.sim.apps.broccoli.records import Recipe
from antrap_gym.sim.apps.broccoli.skills import STORE as RECIPES
from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.apps.contacts.tasks import bare, draw_contacts
from antrap_gym.sim.apps.expense import tasks as expense
from antrap_gym.sim.apps.expense.records import OTHERS, Expense
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.files.skills import STORE as FILES
from antrap_gym.sim.apps.files.tasks import draw_documents, draw_subfolders
from antrap_gym.sim.apps.gallery.skills import STORE as GALLERY
from antrap_gym.sim.apps.gallery.tasks import draw_library, draw_receipts, full_views, numbered
from antrap_gym.sim.apps.markor.records import Note
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.apps.markor.tasks import contents, draw_notebook
from antrap_gym.sim.phone import images
from antrap_gym.sim.phone.files import File
from antrap_gym.sim.tasks.filing import DAY, draw_times, filing, into, placed
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.shapes import Change, adding, keeping
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.dates import moment_of

TASKS = TaskList()


def _sheets(rng: Random, paths: Sequence[str], pages: Sequence[Sequence[str]]) -> list[File]:
    """A picture of each page, whose first line is its heading."""
    return [
        File(path, images.page(*page, png=path.endswith(".png")), modified)
        for path, page, modified in zip(paths, pages, draw_times(rng, len(paths), range(1, 30)), strict=True)
    ]


def _library(rng: Random, pictures: Sequence[File]) -> Change[File]:
    return filing(GALLERY, [*pictures, *draw_library(rng)])


def _expense_page(listed: Sequence[Expense]) -> list[str]:
    blocks = (f"Name: {e.name}\nAmount: ${e.amount}\nCategory: {e.category_name}\nNote: {e.note}\n" for e in listed)
    return ["Expenses", *blocks]


@TASKS.define("ExpenseAddMultipleFromGallery", "transfer", budget=48, needs_pixels=True)
def expenses_from_picture(rng: Random) -> Instance:
    present, listed = expense.draw_with_new(rng, 7)
    pages = [_expense_page(part) for part in (listed[:3], listed[3:5], listed[5:])]
    sheets = _sheets(rng, numbered(rng, 3, "DCIM", "spent"), pages)
    return Instance(
        f"The picture {sheets[0].name}, in the folder DCIM of Simple Gallery Pro, lists expenses. Add each of them to"
        " Pro Expense with its name, amount, category and note, and leave its date as today.",
        _library(rng, sheets),
        adding(EXPENSES, present, *listed[:3]),
        facts=full_views(sheets[:1]),
        derived=pages[0],
    )


def _unwrapped(recipe: Recipe) -> Hashable:
    """A recipe's essence without line breaks in its ingredients, which the page or the agent may add."""
    return replace(recipe, ingredients=" ".join(recipe.ingredients.replace(",", " ").split())).essence


@TASKS.define("RecipeAddMultipleRecipesFromImage", "transfer", budget=62, needs_pixels=True)
def recipes_from_picture(rng: Random) -> Instance:
    present, listed = cookbook.draw_with_new(rng, 4)
    pages = [["Recipes", *(f"{cookbook.describe(recipe)}\n" for recipe in part)] for part in (listed[:3], listed[3:])]
    sheets = _sheets(rng, numbered(rng, 2, "DCIM", "recipes"), pages)
    return Instance(
        f"The picture {sheets[0].name}, in the folder DCIM of Simple Gallery Pro, shows recipes. Enter each of them"
        " in Broccoli, word for word, and fill in nothing else.",
        _library(rng, sheets),
        adding(RECIPES, present, *listed[:3], loosely=_unwrapped),
        facts=full_views(sheets[:1]),
        derived=pages[0],
    )


def _as_table(note: Note) -> Hashable:
    """A note's path and cells, ignoring spaces beside commas and empty lines."""
    lines = (line for line in (note.text or "").split("\n") if line.strip())
    return note.path, tuple(tuple(cell.strip() for cell in line.split(",")) for line in lines)


@TASKS.define("MarkorTranscribeReceipt", "transfer", budget=20, needs_pixels=True)
def transcribe_receipt(rng: Random) -> Instance:
    receipts, header = draw_receipts(rng, 2), "Date, Item, Amount"
    tables = [
        [
            f"{moment_of(receipt.modified - DAY * ago).date()}, {name}, ${cents / 100:.2f}"
            for (name, cents), ago in zip(receipt.goods, sorted(rng.sample(range(40), 4), reverse=True), strict=False)
        ]
        for receipt in receipts
    ]
    pages = [
        [receipt.shop, "Your purchases", "", *table, "", "Thank you, and come again"]
        for receipt, table in zip(receipts, tables, strict=True)
    ]
    sheets = _sheets(rng, [path.replace(".jpg", ".png") for path in numbered(rng, 2, "DCIM", "receipt")], pages)
    present, _ = draw_notebook(rng, 0)
    new = Note(f"{sheets[0].stem}.md", "\n".join([header, *tables[0]]))
    return Instance(
        f"Look at {sheets[0].name} in the folder DCIM of Simple Gallery Pro. Then in Markor make a note named"
        f' {new.name} whose first line is "{header}", followed only by a line for each purchase on the receipt,'
        " written as it is printed there and in the same order.",
        _library(rng, sheets),
        adding(NOTES, present, new, loosely=_as_table),
        facts=full_views(sheets[:1]),
        derived=tables[0],
    )


@TASKS.define("ExpenseCorrectFromReceipts", "transfer", budget=38, needs_pixels=True)
def correct_from_receipts(rng: Random) -> Instance:
    receipts = draw_receipts(rng, 4)
    scans = [r.file(path) for r, path in zip(receipts, numbered(rng, 4, "Pictures/Receipts", "scan"), strict=True)]
    right = [Expense(receipt.shop, receipt.cents, OTHERS, created=1000 * receipt.modified) for receipt in receipts]
    wrong = [replace(e, cents=e.cents + rng.choice((-90, -9, 9, 27, 100, 1000))) for e in right[:2]]
    others = expense.draw_expenses(rng, rng.randint(2, 5))
    logged = [*wrong, *right[2:], *others]
    return Instance(
        "Each receipt in the folder Receipts of Simple Gallery Pro has an entry in Pro Expense under the shop's name."
        " Wherever an entry's amount differs from the receipt's total, change it to that total.",
        _library(rng, scans),
        Change(EXPENSES, logged, [*right, *others]),
        facts=[*full_views(scans), *expense.rows(logged)],
        derived=[entry.amount for entry in right],
    )


@TASKS.define("ContactsAddFromCardPicture", "transfer", budget=26, needs_pixels=True)
def contact_from_card(rng: Random) -> Instance:
    present, people = draw_contacts(rng, 3)
    firms = [receipt.shop for receipt in draw_receipts(rng, 3)]
    pages = []
    for person, firm in zip(people, firms, strict=True):
        fax = f"{person.phone[:-2]}{(int(person.phone[-2:]) + rng.randint(1, 99)) % 100:02}"
        pages.append([person.name, firm, "", *rng.sample([f"Mobile: {person.phone}", f"Fax: {fax}"], 2)])
    cards = _sheets(rng, numbered(rng, 3, "Pictures/Cards", "card"), pages)
    return Instance(
        f"The folder Cards in Simple Gallery Pro has pictures of business cards. Add the person from {firms[0]} to my"
        " contacts, with their name, their mobile number and the company, and nothing else.",
        _library(rng, cards),
        adding(CONTACTS, present, replace(bare(people[0]), company=firms[0])),
        facts=full_views(cards),
        derived=pages[0],
    )


@TASKS.define("FilesTidyByMarkorList", "transfer", budget=36)
def tidy_by_list(rng: Random) -> Instance:
    home, other = draw_subfolders(rng, 2)
    first, second, *downloads = draw_documents(rng, rng.randint(10, 13), "Download")
    moved, doomed, kept = downloads[:2], downloads[2:4], downloads[4:6]
    orders = {f"move to {home}": moved, "delete": doomed, "leave where it is": kept}
    lines = [f"{file.name}: {order}" for order, chosen in orders.items() for file in chosen]
    others, (note,) = draw_notebook(rng, 1)
    note = replace(note, text="\n".join(rng.sample(lines, len(lines))))
    present = [*downloads, *placed(home, [first]), *placed(other, [second])]
    return Instance(
        f"The Markor note {note.name} says what to do with some files of the Download folder. Do it in Files.",
        keeping(NOTES, [note, *others]),
        filing(FILES, present, moved=into(home, moved), deleted=doomed),
        facts=[contents(note)],
    )
