"""The tasks that ask a question about a generated app."""

from datetime import date
from decimal import Decimal

from antrap_gym.sim.generated.instances import TaskSetting
from antrap_gym.sim.generated.records import MONEY, YES, AppRecord, Field
from antrap_gym.sim.generated.skills import RecordStore
from antrap_gym.sim.tasks.answers import Answer, Number, Phrase, When, YesNo
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()
_UNITS = {
    MONEY: "dollars",
    "min": "minutes",
    "hours": "hours",
    "days": "days",
    "kg": "kilograms",
    "km": "kilometers",
    "m": "meters",
    "ft": "feet",
}
"""The units that a `Number` knows. A reply may repeat any other as a word."""


def _answer(store: RecordStore, entries: list[AppRecord], entry: AppRecord, field: Field) -> Answer:
    value = store.kind.value(entry, field)
    if field.type == "number":
        return Number(Decimal(value), _UNITS.get(field.unit, ""), also=field.unit)
    if field.type == "date":
        return When(date.fromisoformat(value))
    return Phrase(value, sorted({store.kind.value(other, field) for other in entries} - {value}))


def _title(s: TaskSetting, entry: AppRecord) -> Answer:
    return _answer(s.records, s.entries, entry, s.kind.fields[0])


@TASKS.define("LookUpField", "question", 20)
def look_up_field(s: TaskSetting) -> Instance:
    entry, field = s.rng.choice(s.entries), s.rng.choice([f for f in s.kind.fields[1:] if f.type != "flag"])
    goal = s.write.question("look up", "value", title=s.write.name(entry.title), **s.write.about(field))
    return s.question(goal, [s.on_page(s.records, entry, field)], _answer(s.records, s.entries, entry, field))


@TASKS.define("LookUpLinkedField", "question", 28)
def look_up_linked_field(s: TaskSetting) -> Instance:
    entry, link, field = s.rng.choice(s.entries), s.kind.field("link"), s.rng.choice(s.schema.groups.fields[1:])
    group = next(group for group in s.group_entries if group.title == s.kind.value(entry, link))
    goal = s.write.question("look up linked", "value", title=s.write.name(entry.title), **s.write.about(field))
    facts = [s.on_page(s.records, entry, link), s.on_page(s.groups, group, field)]
    return s.question(goal, facts, _answer(s.groups, s.group_entries, group, field))


@TASKS.define("IsFlagged", "question", 20)
def is_flagged(s: TaskSetting) -> Instance:
    entry, flag = s.rng.choice(s.entries), s.kind.field("flag")
    goal = s.write.question("is flagged", "word yes or no", title=s.write.name(entry.title), **s.write.about(flag))
    return s.question(goal, [s.on_page(s.records, entry, flag)], YesNo(s.kind.value(entry, flag) == YES))


@TASKS.define("FindByChoice", "question", 18)
def find_by_choice(s: TaskSetting) -> Instance:
    value, (entry,) = s.only_some_have(field := s.kind.field("choice"), 1)
    goal = s.write.question("find", "name", **s.write.about(field, value))
    return s.question(goal, s.rows([entry]), _title(s, entry))


@TASKS.define("CountByChoice", "question", 18)
def count_by_choice(s: TaskSetting) -> Instance:
    value, chosen = s.only_some_have(field := s.kind.field("choice"), s.rng.randint(0, 5))
    goal = s.write.question("count", "number", **s.write.about(field, value))
    return s.question(goal, s.rows(), Number(len(chosen)))


@TASKS.define("CompareTwo", "question", 18)
def compare_two(s: TaskSetting) -> Instance:
    ranked, higher = s.ranked(), s.rng.random() < 0.5
    pair = s.rng.sample(ranked, 2)
    names = {"title": s.write.name(pair[0].title), "other": s.write.name(pair[1].title)}
    goal = s.write.question("higher" if higher else "lower", "name", **names, **s.write.about(s.kind.field("number")))
    return s.question(goal, s.rows(pair), _title(s, (max if higher else min)(pair, key=ranked.index)))


@TASKS.define("FindExtreme", "question", 18)
def find_extreme(s: TaskSetting) -> Instance:
    ranked, highest = s.ranked(), s.rng.random() < 0.5
    goal = s.write.question("highest" if highest else "lowest", "name", **s.write.about(s.kind.field("number")))
    return s.question(goal, s.rows(), _title(s, ranked[-1 if highest else 0]))
