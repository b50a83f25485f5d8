"""The screens of one recipe: its page, the cooking assistant and the editor."""

from dataclasses import dataclass, replace
from functools import partial
from zlib import crc32

from antrap_gym.sim.apps.broccoli import records
from antrap_gym.sim.apps.broccoli.records import TEXTS, Recipe, lines
from antrap_gym.sim.phone.app import FormScreen, RecordScreen, Screen, System
from antrap_gym.ui.basic import Badge, Box, Column, Gap, Icon, Row, Scroll, Text, centered
from antrap_gym.ui.controls import Button, Chip, Fab, IconButton, Meter
from antrap_gym.ui.fields import TextField
from antrap_gym.ui.layout import Widget
from antrap_gym.ui.material import FAB_CLEARANCE, AppBar, Scaffold, empty_state, heading
from antrap_gym.ui.modals import Menu, Modal
from antrap_gym.ui.theme import BODY, HEADLINE, LABEL, RGB, SMALL, TITLE, tone

_ICONS = ("pot_steam", "bowl_mix", "silverware_fork_knife", "chef_hat", "food_variant", "stove")
_LOOKS = [(_ICONS[n % 6], tone(0.88, 0.07, 20 + 13 * n), tone(0.48, 0.11, 20 + 13 * n)) for n in range(12)]
_FACTORS = {"Half": 0.5, "As written": 1, "Double": 2, "Triple": 3}


def look(recipe: Recipe) -> tuple[str, RGB, RGB]:
    """The icon, fill and ink that stand in for a photo."""
    return _LOOKS[crc32(recipe.title.encode(errors="replace")) % len(_LOOKS)]


def toolbar(navigation: Widget, title: str, *actions: Widget) -> Widget:
    return AppBar(navigation, title, *actions, fill="brand")


def page_texts(recipe: Recipe) -> list[str]:
    head = recipe.title, recipe.description, recipe.source, recipe.servings, recipe.time
    return [*head, *lines(recipe.ingredients), *lines(recipe.directions)]


def _detail(icon: str, text: str) -> Widget:
    return Row(Icon(icon, "primary", 20), Text(text, SMALL, wrap=True).grow(), gap=8).grow() if text else Gap().grow()


def _ingredient(line: str) -> Widget:
    return Box(Row(Icon("circle_small", "primary"), Text(line, wrap=True).grow(), gap=12), (16, 3))


def _step(number: int, line: str) -> Widget:
    badge = Badge("primary_container", "on_primary_container", letter=str(number), size=26)
    return Box(Row(badge, Text(line, wrap=True).grow(), gap=10), (16, 5))


@dataclass(kw_only=True)
class Page(RecordScreen):
    status_bar = "brand"

    def build(self, system: System) -> Widget:
        up = self.up(system)
        if not (recipe := records.TABLE.find(system.storage, self.record_id)):
            return Scaffold(toolbar(up, "Recipe"), empty_state("pot_steam", "It was deleted"))
        toggle = partial(records.TABLE.save, system.storage, [replace(recipe, favorite=not recipe.favorite)])
        heart = ("heart", "Remove from favorites") if recipe.favorite else ("heart_outline", "Mark as favorite")
        bar = toolbar(
            up,
            "",
            IconButton(*heart, toggle, key="favorite"),
            IconButton("pencil", "Edit", lambda: system.push(Editor.of(recipe))),
            IconButton("dots_vertical", "More options", partial(self.open, "menu")),
        )
        icon, fill, ink = look(recipe)
        ingredients, steps = lines(recipe.ingredients), lines(recipe.directions)
        facts = Row(_detail("account_multiple", recipe.servings), _detail("clock_outline", recipe.time), gap=8)
        body = Scroll(
            Box(Icon(icon, ink, 64), (0, 20), fill=fill),
            Box(Text(recipe.title, HEADLINE, wrap=True), (16, 10)),
            Box(Text(recipe.description, BODY, "on_surface_variant", wrap=True), (16, 0))
            if recipe.description
            else None,
            Box(facts, (16, 10)),
            Box(_detail("book_open_variant", recipe.source), (16, 0)) if recipe.source else None,
            heading("Ingredients") if ingredients else None,
            *map(_ingredient, ingredients),
            heading("Directions") if steps else None,
            *(_step(number, step) for number, step in enumerate(steps, 1)),
            Gap(FAB_CLEARANCE),
        )
        cook = Fab("chef_hat", "Cooking assistant", lambda: system.push(Assistant(recipe=recipe)), radius=28)
        return Scaffold(bar, body, fab=cook)

    def modal(self, system: System) -> Modal:
        def delete() -> None:
            records.TABLE.delete(system.storage, [self.record_id])
            system.pop()
            system.say("Recipe deleted")

        def duplicate() -> None:
            if recipe := records.TABLE.find(system.storage, self.record_id):
                system.push(Editor.of(replace(recipe, id=0, favorite=False)))

        if self.dialog == "menu":
            return Menu({"Duplicate": duplicate, "Delete": partial(self.open, "delete")}, self.close)
        return self.confirm("Delete this recipe?", "This cannot be undone.", "Delete", delete)


@dataclass(kw_only=True)
class Assistant(Screen):
    """The ingredients, and then one step at a time in large type. Scaling them here changes nothing stored."""

    recipe: Recipe
    step: int = 0
    portion: str = "As written"

    def build(self, system: System) -> Widget:
        go = partial(self.set_listing, "step")
        steps = lines(self.recipe.directions)
        if self.step:
            rows: list[Widget] = [heading(f"Step {self.step} of {len(steps)}", 24)]
            rows.append(Box(Text(steps[self.step - 1], HEADLINE, wrap=True), (24, 8)))
        else:
            chips = (Chip(name, name == self.portion, partial(setattr, self, "portion", name)) for name in _FACTORS)
            amounts = lines(records.scaled(self.recipe.ingredients, _FACTORS[self.portion]))
            rows = [centered(Row(*chips, gap=8)), heading("Ingredients", 24)]
            rows += [Box(Text(line, TITLE, wrap=True), (24, 8)) for line in amounts]
        buttons = Row(
            Button("Previous", partial(go, self.step - 1)) if self.step else None,
            Gap().grow(),
            Button("Next", partial(go, self.step + 1), "filled")
            if self.step < len(steps)
            else Button("Finish", system.pop, "filled"),
        )
        bottom = Box(Column(Meter((self.step + 1) / (len(steps) + 1)), buttons, gap=12), (24, 12))
        return Scaffold(AppBar(self.up(system), self.recipe.title), Scroll(*rows), bottom=bottom)


@dataclass(kw_only=True)
class Editor(FormScreen):
    favorite: bool = False
    tried: bool = False

    status_bar = "brand"

    @classmethod
    def of(cls, recipe: Recipe) -> "Editor":
        return cls(record_id=recipe.id, favorite=recipe.favorite, fields=recipe.typed)

    def back(self, system: System) -> None:
        stored = next((r.typed for r in records.TABLE.load(system.storage) if r.id == self.record_id), {})
        if any(self.fields.get(name, "") != stored.get(name, "") for name in TEXTS):
            self.open("discard")
        else:
            system.pop()

    def modal(self, system: System) -> Modal:
        return self.confirm("Discard your changes?", "The recipe has not been saved.", "Discard", system.pop)

    def build(self, system: System) -> Widget:
        texts = {name: self.fields.get(name, "").strip() for name in TEXTS}

        def save() -> None:
            self.tried = True
            if not texts["title"]:
                self.scrolled.clear()
                return
            records.TABLE.save(system.storage, [Recipe(**texts, favorite=self.favorite, id=self.record_id)])
            system.pop()
            if not self.record_id:
                system.push(Page(record_id=max(recipe.id for recipe in records.TABLE.load(system.storage))))
            system.say("Recipe saved")

        def area(key: str, label: str) -> Widget:
            box = Box(TextField(self, key, label, kind="page"), fill="container", radius=8)
            return Box(Column(Text(label, LABEL, "primary"), box, gap=4), (16, 6))

        no_title = "Enter a title" if self.tried and not texts["title"] else ""
        servings, time = TextField(self, "servings", "Servings"), TextField(self, "time", "Preparation time")
        close = IconButton("close", "Cancel", partial(self.back, system))
        return Scaffold(
            toolbar(close, "Edit recipe" if self.record_id else "New recipe", Button("Save", save, "tonal"), Gap(12)),
            Scroll(
                Gap(4),
                Box(TextField(self, "title", "Title", error=no_title), (16, 0)),
                Box(TextField(self, "description", "Description"), (16, 0)),
                Box(TextField(self, "source", "Source"), (16, 0)),
                Box(Row(servings.grow(), time.grow(), gap=12), (16, 0)),
                area("ingredients", "Ingredients"),
                area("directions", "Directions"),
            ),
        )
