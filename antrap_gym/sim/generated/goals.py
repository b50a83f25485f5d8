"""Words a generated task's goal, from goals.yaml."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from antrap_gym.data import table
from antrap_gym.sim.generated.records import MONEY, Field
from antrap_gym.sim.generated.schema import Schema
from antrap_gym.sim.generated.values import with_articles
from antrap_gym.sim.tasks.shapes import listing


def _wordings() -> Any:
    return table(__package__, "goals.yaml")


class GoalWriter:
    """One way of writing: whether names are quoted, how labels are spelt and how values are listed."""

    def __init__(self, schema: Schema, rng: Random) -> None:
        self._schema, self._rng = schema, rng
        self._quotes, self._capitals = rng.random() < 0.6, rng.random() < 0.25
        self._listed = rng.choice(_wordings()["values"])

    def name(self, text: str) -> str:
        return f'"{text}"' if self._quotes else text

    def names(self, texts: Sequence[str]) -> str:
        return listing(map(self.name, texts))

    def label(self, field: Field) -> str:
        return field.label if self._capitals or field.type == "flag" else field.label.lower()

    def value(self, field: Field, value: str) -> str:
        if field.type in ("number", "date"):
            return field.shown(value) if field.type == "date" or field.unit == MONEY or self._quotes else value
        # Without quotes it would not be clear where a note ends.
        return f'"{value}"' if field.pattern == "{note}" else self.name(value)

    def values(self, values: Mapping[Field, str]) -> str:
        return listing(self._listed.format(label=self.label(f), value=self.value(f, v)) for f, v in values.items())

    def about(self, field: Field, value: str = "") -> dict[str, str]:
        """The placeholders `label` and `value`."""
        return {"label": self.label(field), "value": value and self.value(field, value)}

    def _framed(self, section: str, name: str, given: Mapping[str, str]) -> str:
        schema, choose = self._schema, self._rng.choice
        known = {"noun": schema.records.noun, "plural": schema.records.plural, "group": schema.groups.noun}
        known |= {"settings": schema.settings.section, "checkout": schema.checkout.lower()}
        it = with_articles(choose(_wordings()[section][name]).format_map(known | dict(given)))
        # Where a request names a second app, its own comes first, so that the two are not read as one.
        frames = [f for f in _wordings()["frames"][section] if "source" not in given or f.endswith("{it}.")]
        frame: str = choose(frames)
        return frame.format(app=schema.name, it=it, It=it[0].upper() + it[1:])

    def request(self, wording: str, /, **given: str) -> str:
        return self._framed("requests", wording, given)

    def lines(self, values: Mapping[Field, str]) -> str:
        """The values one to a line, to follow a request."""
        return "".join(f"\n{field.label}: {field.shown(value)}" for field, value in values.items())

    def question(self, wording: str, what: str, /, **given: str) -> str:
        """A question, and a sentence that asks for `what` alone."""
        form = self._rng.choice(_wordings()["frames"]["answers"]).format(what=what)
        return f"{self._framed('questions', wording, given)} {form}"
