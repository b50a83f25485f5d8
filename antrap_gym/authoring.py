"""The API with which another package adds tasks and apps to the built-in phone. See docs/own-tasks.md."""

from antrap_gym.sim.apps.contacts.records import Contact
from antrap_gym.sim.apps.contacts.skills import STORE as CONTACTS
from antrap_gym.sim.apps.expense.records import Expense
from antrap_gym.sim.apps.expense.skills import STORE as EXPENSES
from antrap_gym.sim.apps.markor.records import Note
from antrap_gym.sim.apps.markor.skills import STORE as NOTES
from antrap_gym.sim.phone.app import App, FormScreen, ListScreen, RecordScreen, Screen, System
from antrap_gym.sim.phone.tables import Table
from antrap_gym.sim.tasks.answers import Items, Number, Phrase, When, YesNo
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.pilot import Pilot
from antrap_gym.sim.tasks.shapes import Fact, adding, deleting, editing, keeping, updating
from antrap_gym.sim.tasks.store import ListStore, Store
from antrap_gym.sim.tasks.task import TaskList
from antrap_gym.ui.basic import Box, Column, Row, Scroll, Text
from antrap_gym.ui.controls import Button, Checkbox, Fab, IconButton
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import AppBar, ListItem, Scaffold

__all__ = [  # noqa: RUF022
    # Tasks
    "TaskList", "Instance", "Fact", "adding", "deleting", "editing", "keeping", "updating",
    "Items", "Number", "Phrase", "When", "YesNo",
    # The data of three built-in apps
    "CONTACTS", "Contact", "EXPENSES", "Expense", "NOTES", "Note",
    # Apps and their solvers
    "App", "Table", "Screen", "ListScreen", "RecordScreen", "FormScreen", "System", "Store", "ListStore", "Pilot",
    # Widgets
    "Widget", "Scaffold", "AppBar", "Scroll", "ListItem", "Box", "Row", "Column", "Text", "TextField",
    "Button", "IconButton", "Fab", "Checkbox",
]  # fmt: skip
