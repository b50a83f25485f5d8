"""The tasks that change data in a generated app."""

from collections.abc import Sequence
from decimal import Decimal

from antrap_gym.sim.generated.contents import Offered, unchanged
from antrap_gym.sim.generated.instances import TaskSetting
from antrap_gym.sim.generated.records import MONEY, NO, YES, AppRecord, Field
from antrap_gym.sim.generated.schema import subjects
from antrap_gym.sim.tasks.instance import Instance
from antrap_gym.sim.tasks.refusals import Evidence, searching
from antrap_gym.sim.tasks.shapes import Fact, Look, adding, deleting, editing, updating
from antrap_gym.sim.tasks.task import TaskList

TASKS = TaskList()


def _some_values(s: TaskSetting, fields: Sequence[Field], count: int, old: AppRecord | None = None) -> dict[Field, str]:
    """New values for some fields, other than those of `old` or else the defaults."""
    chosen = s.rng.sample([field for field in fields if field.type not in ("title", "flag")], count)
    return {field: s.other_value(field, s.kind.value(old, field) if old else field.default) for field in chosen}


def _new(s: TaskSetting, values: dict[Field, str], spare: int = 0) -> AppRecord:
    return s.kind.new({s.kind.fields[0]: s.spare_titles[spare], **values})


@TASKS.define("AddRecord", "add", 42)
def add_record(s: TaskSetting) -> Instance:
    values, write, number, note = (
        _some_values(s, s.kind.fields, s.rng.randint(0, 3)),
        s.write,
        s.kind.field("number"),
        s.kind.fields[-1],
    )
    new, title = _new(s, values), write.name(s.spare_titles[0])
    others = {field: value for field, value in values.items() if field is not number}
    if not values:
        goal = write.request("add bare", title=title)
    elif s.rng.random() < 0.3:
        goal = write.request("add listed") + write.lines({s.kind.fields[0]: new.title, **values})
    elif list(values) == [note]:
        goal = write.request("add with note", title=title, **write.about(note, values[note]))
    elif number in values and number.unit == MONEY and others:
        goal = write.request(
            "add with price", title=title, price=number.shown(values[number]), values=write.values(others)
        )
    else:
        goal = write.request("add", title=title, values=write.values(values))
    return s.task(goal, adding(s.records, s.entries, new))


@TASKS.define("AddTwoRecords", "add", 52)
def add_two_records(s: TaskSetting) -> Instance:
    values = [_some_values(s, s.kind.fields, 1) for _ in range(2)]
    (one, other), write = (_new(s, own, spare) for spare, own in enumerate(values)), s.write
    names = {"title": write.name(one.title), "other": write.name(other.title)}
    goal = write.request("add two", **names, values=write.values(values[0]), other_values=write.values(values[1]))
    return s.task(goal, adding(s.records, s.entries, one, other))


@TASKS.define("AddGroup", "add", 36)
def add_group(s: TaskSetting) -> Instance:
    kind = s.schema.groups
    values = _some_values(s, kind.fields, s.rng.randint(1, 2))
    names = {"noun": kind.noun, "plural": kind.plural, "title": s.write.name(s.spare_name)}
    goal = s.write.request("add", **names, values=s.write.values(values))
    return s.task(goal, adding(s.groups, s.group_entries, kind.new({kind.fields[0]: s.spare_name, **values})))


@TASKS.define("AddLinkedRecords", "add", 46)
def add_linked_records(s: TaskSetting) -> Instance:
    group = s.schema.groups.new({s.schema.groups.fields[0]: s.spare_name})
    new = _new(s, {s.kind.field("link"): group.title})
    goal = s.write.request("add linked", name=s.write.name(group.title), title=s.write.name(new.title))
    return s.task(goal, adding(s.groups, s.group_entries, group), adding(s.records, s.entries, new))


def _text_field(s: TaskSetting) -> Field:
    return s.rng.choice([field for field in s.kind.fields if field.type == "text"])


@TASKS.define("AddRecordLikeAnother", "add", 38)
def add_record_like_another(s: TaskSetting) -> Instance:
    other, field, write = s.rng.choice(s.entries), _text_field(s), s.write
    new = _new(s, {field: s.kind.value(other, field)})
    goal = write.request("add like", title=write.name(new.title), other=write.name(other.title), **write.about(field))
    return s.task(goal, adding(s.records, s.entries, new), facts=[s.on_page(s.records, other, field)])


def _changing(s: TaskSetting, field: Field, wording: str = "change", value: str = "") -> Instance:
    old = s.rng.choice(s.entries)
    value = value or s.other_value(field, s.kind.value(old, field))
    goal = s.write.request(wording, title=s.write.name(old.title), **s.write.about(field, value))
    return s.task(goal, editing(s.records, s.entries, old, s.kind.changed(old, {field: value})))


@TASKS.define("ChangeText", "edit", 34)
def change_text(s: TaskSetting) -> Instance:
    return _changing(s, _text_field(s))


@TASKS.define("ChangeNumber", "edit", 34)
def change_number(s: TaskSetting) -> Instance:
    return _changing(s, s.kind.field("number"))


@TASKS.define("ChangeChoice", "edit", 34)
def change_choice(s: TaskSetting) -> Instance:
    return _changing(s, s.kind.field("choice"))


@TASKS.define("ChangeLink", "edit", 34)
def change_link(s: TaskSetting) -> Instance:
    return _changing(s, s.kind.field("link"))


@TASKS.define("RenameRecord", "edit", 34)
def rename_record(s: TaskSetting) -> Instance:
    return _changing(s, s.kind.fields[0], "rename", s.spare_titles[0])


@TASKS.define("ChangeTwoFields", "edit", 40)
def change_two_fields(s: TaskSetting) -> Instance:
    old = s.rng.choice(s.entries)
    values = _some_values(s, s.kind.fields, 2, old)
    goal = s.write.request("change several", title=s.write.name(old.title), values=s.write.values(values))
    return s.task(goal, editing(s.records, s.entries, old, s.kind.changed(old, values)))


@TASKS.define("FlagRecord", "edit", 32)
def flag_record(s: TaskSetting) -> Instance:
    old, flag = s.rng.choice(s.entries), s.kind.field("flag")
    wording, value = ("flag off", NO) if s.kind.value(old, flag) == YES else ("flag on", YES)
    goal = s.write.request(wording, title=s.write.name(old.title), **s.write.about(flag))
    return s.task(goal, editing(s.records, s.entries, old, s.kind.changed(old, {flag: value})))


@TASKS.define("FlagByChoice", "edit", 58)
def flag_by_choice(s: TaskSetting) -> Instance:
    field, flag = s.kind.field("choice"), s.kind.field("flag")
    value, chosen = s.only_some_have(field, s.rng.randint(1, 2))
    chosen = [s.put(entry, {flag: NO}) for entry in chosen]
    goal = s.write.request("flag where", flag=flag.label, **s.write.about(field, value))
    change = updating(s.records, s.entries, chosen.__contains__, lambda entry: s.kind.changed(entry, {flag: YES}))
    return s.task(goal, change, facts=s.rows())


@TASKS.define("ChangeSetting", "edit", 16)
def change_setting(s: TaskSetting) -> Instance:
    kind, (old,) = s.schema.settings, s.preferences
    field = s.rng.choice(kind.fields)
    value = s.other_value(field, kind.value(old, field))
    wording = {YES: "setting on", NO: "setting off"}.get(value, "setting")
    goal = s.write.request(wording, label=s.write.name(field.label), value=s.write.name(value))
    return s.task(goal, editing(s.settings, s.preferences, old, kind.changed(old, {field: value})))


@TASKS.define("CheckOut", "operate", 28)
def check_out(s: TaskSetting) -> Instance:
    entry, field = s.rng.choice(s.entries), s.schema.history.fields[1]
    purchase = AppRecord((entry.title, s.value(field)))
    goal = s.write.request("checkout", title=s.write.name(entry.title), **s.write.about(field, purchase.values[1]))
    return s.task(goal, adding(s.history, s.purchases, purchase))


def _deleting(s: TaskSetting, goal: str, doomed: Sequence[AppRecord], facts: Sequence[Look] = ()) -> Instance:
    return s.task(goal, deleting(s.records, s.entries, doomed.__contains__), facts=facts)


@TASKS.define("DeleteRecord", "delete", 24)
def delete_record(s: TaskSetting) -> Instance:
    entry = s.rng.choice(s.entries)
    return _deleting(s, s.write.request("delete", title=s.write.name(entry.title)), [entry])


@TASKS.define("DeleteSeveral", "delete", 44)
def delete_several(s: TaskSetting) -> Instance:
    doomed = s.rng.sample(s.entries, s.rng.randint(2, 3))
    return _deleting(s, s.write.request("delete several", titles=s.write.names([e.title for e in doomed])), doomed)


@TASKS.define("DeleteByChoice", "delete", 50)
def delete_by_choice(s: TaskSetting) -> Instance:
    value, doomed = s.only_some_have(field := s.kind.field("choice"), s.rng.randint(1, 3))
    return _deleting(s, s.write.request("delete where", **s.write.about(field, value)), doomed, s.rows())


@TASKS.define("DeleteByNumber", "delete", 38)
def delete_by_number(s: TaskSetting) -> Instance:
    field, count, over = s.kind.field("number"), s.rng.randint(1, 2), s.rng.random() < 0.5
    ranked = s.ranked()[:: -1 if over else 1]
    # The limit lies between the last record to go and the first to stay, and may equal the latter.
    goes, stays = (Decimal(s.kind.value(entry, field)) for entry in ranked[count - 1 : count + 1])
    limit = field.cleaned(str(stays + int((goes - stays) / 2)))
    goal = s.write.request("delete over" if over else "delete under", **s.write.about(field, limit))
    return _deleting(s, goal, ranked[:count], s.rows())


def _carried(s: TaskSetting) -> tuple[dict[Field, str], dict[str, str], Look]:
    """A text of another app as a record's note: the value, the goal's words for it, and where it is read."""
    source, note = s.companion(), s.kind.fields[-1]
    other, field = s.rng.choice(source.entries), s.rng.choice([f for f in source.kind.fields[:-1] if f.type == "text"])
    words = {"source": source.schema.name, "other": s.write.name(other.title), "other_label": s.write.label(field)}
    words |= s.write.about(note)
    return {note: source.kind.value(other, field)}, words, source.on_page(source.records, other, field)


@TASKS.define("CarryToRecord", "transfer", 46)
def carry_to_record(s: TaskSetting) -> Instance:
    (values, words, fact), old = _carried(s), s.rng.choice(s.entries)
    goal = s.write.request("carry", title=s.write.name(old.title), **words)
    return s.task(goal, editing(s.records, s.entries, old, s.kind.changed(old, values)), facts=[fact])


@TASKS.define("CarryToNewRecord", "transfer", 44)
def carry_to_new_record(s: TaskSetting) -> Instance:
    values, words, fact = _carried(s)
    goal = s.write.request("carry new", title=s.write.name(s.spare_titles[0]), **words)
    return s.task(goal, adding(s.records, s.entries, _new(s, values)), facts=[fact])


@TASKS.define("RefuseMissingRecord", "refuse", 24)
def refuse_missing_record(s: TaskSetting) -> Instance:
    title, field = s.spare_titles[0], s.rng.choice((_text_field(s), s.kind.field("number"), s.kind.field("choice")))
    wording, about = s.rng.choice(("delete", "change")), s.write.about(field, s.value(field))
    search, listed = searching(s.schema.word("search"), title), s.schema.arranged(s.kind, s.entries)
    evidence = [Evidence(Fact(s.records, entry, entry.title), search) for entry in listed]
    goal = s.write.request(wording, title=s.write.name(title), **about)
    return s.refusal(goal, f"There is no {s.kind.noun} {title}.", evidence)


@TASKS.define("RefuseMissingOption", "refuse", 30)
def refuse_missing_option(s: TaskSetting) -> Instance:
    old, field = s.rng.choice(s.entries), s.kind.field("choice")
    value = s.rng.choice(
        [one for one in subjects()[s.schema.subject]["choice"][field.label] if one not in field.options]
    )
    reach = unchanged(s.records, old, lambda pilot: s.records.edit(pilot, old, s.kind.changed(old, {field: value})))
    goal = s.write.request("change", title=s.write.name(old.title), **s.write.about(field, value))
    # Rows show some options too, but only a control that has them all shows that there are no others.
    options = Offered(s.records.app, reach, *field.options)
    return s.refusal(goal, f"{field.label} has no option {value}.", [options])
