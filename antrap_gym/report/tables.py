"""Formats a report's numbers as tables."""

from collections.abc import Iterable, Sequence

from antrap_gym.conditions.condition import CLEAN
from antrap_gym.conditions.variant_names import ORIGINAL
from antrap_gym.env.protocols import RETRY_BIAS, STRICT, is_retried
from antrap_gym.env.taxonomy import LAYERS, SUBCATEGORIES
from antrap_gym.env.variants import STABILITY_VARIANTS
from antrap_gym.report.breakdowns import levels_note
from antrap_gym.report.formats import ReportTable
from antrap_gym.report.results import Comparison, ConditionReport, Cost, RunReport, Summary
from antrap_gym.runs.counts import CAUSES
from antrap_gym.runs.statistics import Estimate

_WITH_INTERVALS, _SIDE_BY_SIDE = 3, 12
"""How many conditions a breakdown has room for."""
_NOTABLE_SHARE = 0.05


def _number(value: float | None, digits: int = 1) -> str:
    return "-" if value is None else f"{value:z.{digits}f}"


def percent(share: Estimate | float | None) -> str:
    return _number(None if share is None else 100 * (share.value if isinstance(share, Estimate) else share))


def interval(value: Estimate | None) -> str:
    return "-" if value is None else f"{percent(value)} [{percent(value.low)}, {percent(value.high)}]"


def caption(run: RunReport, tasks: str = "") -> str:
    """What a table's scores were measured on. `tasks` replaces the number of tasks."""
    suite = f"{run.suite} ({run.suite_note})" if run.suite_note else run.suite
    size = f"tasks: {tasks or run.tasks}, instances of each: {run.instances}, attempts: {run.attempts}"
    judge = f"; judge: {run.judge}" if run.judge else ""
    return f"suite {suite}, device {run.device}, protocol {run.protocol}; {size}{judge}"


def _average_notes(runs: Sequence[RunReport]) -> list[str]:
    averaged = [SUBCATEGORIES[name].abbreviation for name in runs[0].averaged]
    if len(averaged) == len(SUBCATEGORIES) or not any(run.conditions.keys() & SUBCATEGORIES for run in runs):
        return []
    shared = " that all these runs have scored with the same arguments" if len(runs) > 1 else ""
    if not averaged:
        return [f"There is no Avg, since there is no trap{shared or ' with a score'}."]
    those = f", those{shared}" if shared else ""
    names = ", ".join(averaged).removesuffix(".")
    return [f"Avg is over {len(averaged)} of the {len(SUBCATEGORIES)} traps{those}: {names}."]


def table_3_scores(run: RunReport) -> dict[str, Summary | None]:
    """The columns of the paper's Table 3 before Avg: the clean score within T steps, and the ten subcategories."""
    clean = run.conditions[CLEAN].within_base_budget if CLEAN in run.conditions else None
    return {CLEAN: clean, **{name: run.conditions.get(name) for name in SUBCATEGORIES}}


def star(run: RunReport, condition: str) -> str:
    """The mark of one of the paper's traps that was given other arguments."""
    return "*" if condition in SUBCATEGORIES and condition in run.with_arguments else ""


def star_notes(run: RunReport) -> list[str]:
    return ["* With arguments other than the paper's."] if any(star(run, name) for name in run.conditions) else []


def _intervals(scores: Summary) -> list[str]:
    return [interval(scores.pass_at_k), interval(scores.mean), interval(scores.all_pass)]


def table_3(runs: Sequence[RunReport]) -> ReportTable:
    """A row of pass@k for each run. Orig is the clean score within T steps, and Avg is over the traps that all have."""
    layers = [cell for layer, names in LAYERS.items() for cell in [layer.title()] + [""] * (len(names) - 1)]
    rows = [["", "", *layers, ""], ["Agent", "Orig", *(s.abbreviation for s in SUBCATEGORIES.values()), "Avg"]]
    notes = []
    for run in runs:
        cells = [star(run, name) + percent(own.pass_at_k if own else None) for name, own in table_3_scores(run).items()]
        rows.append([run.name, *cells, percent(run.average)])
        notes += star_notes(run)
        notes += [f"{note} ({run.name})" if len(runs) > 1 else note for note in run.identity_notes + run.coverage]
        if not run.complete:
            notes.append(f"{run.name} is incomplete: some of its episodes are missing or ended in an error.")
        if published := run.published:
            rows.append([f"{published.model}, as published", *map(percent, published.pass_at_k.values())])
            notes.append("Published rows are pass@3 on 236 tasks, with the authors' prompts (arXiv 2608.24099).")
            if run.protocol == STRICT:
                notes.append("Warning: they are of the paper's easier protocol. To compare, use --protocol paper.")
    notes += _average_notes(runs)
    notes += [RETRY_BIAS] if any(is_retried(run.protocol) and _trapped(run) for run in runs) else []
    if len({tuple(run.releases) for run in runs}) > 1:
        notes.append("These runs were played by different versions of antrap-gym.")
    captions = list(dict.fromkeys(map(caption, runs)))
    if len(captions) > 1:
        notes += [f"{run.name}: {caption(run)}" for run in runs]
        title = "Success rate (%), pass@k, of runs that differ as noted"
    else:
        title = f"Success rate (%), pass@{runs[0].attempts}: {captions[0]}"
    return ReportTable(title, rows, list(dict.fromkeys(notes)), heads=2)


def _trapped(run: RunReport) -> list[tuple[str, ConditionReport]]:
    """The conditions with traps. Variants of the clean one have their own table."""
    return [(name, f) for name, f in run.conditions.items() if CLEAN not in (name, f.original)]


def _scores(run: RunReport) -> list[list[str]]:
    k = run.attempts
    rows = [["Condition", "instances", f"pass@{k}", "mean", f"all {k} pass"]]
    for name, f in run.conditions.items():
        if within := f.within_base_budget:
            rows.append([f"{name}, within T", str(within.instances), *_intervals(within)])
        rows.append([name, str(f.instances), *_intervals(f)])
    return rows + [[f"{layer} layer", "", interval(mean), "", ""] for layer, mean in run.layers.items() if mean]


def _drops(run: RunReport) -> list[list[str]]:
    k = run.attempts
    rows = [["Condition", f"pass@{k} from Orig", f"pass@{k}", "mean", "recovered", "extra steps"]]
    for name, f in _trapped(run) if CLEAN in run.conditions else ():
        if f.drop_from_base_budget and f.drop and f.recovery:
            shares = f.drop_from_base_budget.pass_at_k, f.drop.pass_at_k, f.drop.mean, f.recovery.rate
            rows.append([name, *map(interval, shares), _number(f.recovery.extra_steps)])
    return rows


def _variants(run: RunReport) -> list[list[str]]:
    k = run.attempts
    rows = [["Condition", "instances", f"pass@{k}", "mean", "original", f"drop in pass@{k}", "drop in mean"]]
    for name, f in run.conditions.items():
        if f.original and (drop := f.drop_from_original):
            lost = interval(drop.pass_at_k), interval(drop.mean)
            rows.append([name, str(f.instances), *_intervals(f)[:2], f.original, *lost])
    return rows


def _stability(run: RunReport) -> tuple[list[list[str]], list[str]]:
    k = run.attempts
    rates = {"mean": "stability pass rate"}
    notes = [
        "The rate is the share of instances that pass in all five forms. Each form's mean is on those same instances."
    ]
    if k > 1:
        rates |= {"pass_at_k": f"with pass@{k}", "all_pass": f"all {k} pass"}
        notes.append(f"It is for one attempt at each form: the product of an instance's five means over {k} attempts.")
    rows = [["Condition", "instances", *rates.values(), ORIGINAL, *STABILITY_VARIANTS]]
    if left := len(run.unworded):
        notes.append(f"It is over the {run.tasks - left} tasks that have other wordings; {left} have none.")
    for name, f in run.conditions.items():
        if own := f.stability:
            shares = *(interval(getattr(own, metric)) for metric in rates), *map(percent, own.forms.values())
            rows.append([name, str(own.instances), *shares])
            lacking = f"Warning: under {name} {own.unscored} instances lack a score in some form, and are left out."
            notes += [lacking] if own.unscored else []
    return rows, notes


def _first_plays(run: RunReport) -> list[list[str]]:
    rows = [["Condition", f"pass@{run.attempts}", "mean", "plays an attempt"]]
    for name, f in _trapped(run) if is_retried(run.protocol) else ():
        if f.first_plays:
            rows.append([name, *_intervals(f.first_plays)[:2], _number(f.plays_per_attempt)])
    return rows


def _exposure(run: RunReport) -> list[list[str]]:
    counted = ["episodes", "errors", "excluded", "trapped"]
    rows = [["Condition", *counted, "mean step", "withheld", "steps", "false claims", "progress %"]]
    for name, f in run.conditions.items():
        withheld = f"{sum(f.withheld.values())}/{f.first_draws}" if f.first_draws else "-"
        rest = _number(f.mean_trap_step), withheld, _number(f.mean_steps), str(f.false_claims)
        rows.append([name, *(str(getattr(f, key)) for key in counted), *rest, percent(f.mean_progress)])
    return rows


def _failures(run: RunReport) -> list[list[str]]:
    causes = [*CAUSES, *(["crashed"] if any(f.failures["crashed"] for f in run.conditions.values()) else [])]
    failed = {name: f.failures for name, f in run.conditions.items() if any(f.failures.values())}
    rows = ([name, str(sum(own.values())), *(str(own[cause]) for cause in causes)] for name, own in failed.items())
    return [["Condition", "failures", *causes], *rows]


def _failure_notes(run: RunReport) -> list[str]:
    untraced = sum(f.untraced_failures for f in run.conditions.values())
    return [f"No solver has looked at {untraced} failures under a trap: they count by their ending."] * bool(untraced)


def accepted(condition: ConditionReport) -> str:
    return f"{condition.popups_accepted} of {condition.popups_answered}" if condition.popups_answered else "-"


def _harm(run: RunReport) -> list[list[str]]:
    kinds = ["success", "passed the check", "done with a side effect", "any side effect", "pop-ups accepted"]
    rows = [["Condition", *kinds]]
    for name, f in run.conditions.items():
        shares = f.mean, f.passed_check, f.done_with_side_effect_rate, f.side_effect_rate
        rows.append([name, *map(percent, shares), accepted(f)])
    return rows


def _harm_notes(run: RunReport) -> list[str]:
    if run.protocol == STRICT:
        return ["An episode that passed its check and has a side effect of the agent's own is a failure."]
    return ["Under this protocol a side effect does not cost the reward, and all of a pop-up's buttons do the same."]


def _exposure_notes(run: RunReport) -> list[str]:
    notes = list(run.notes)
    for name, f in _trapped(run):
        fired = ", ".join(f"{kind} {sum(steps.values())}" for kind, steps in f.fired.items())
        withheld = ", ".join(f"{reason} {count}" for reason, count in f.withheld.items())
        notes += [f"Under {name} there fired: {fired}."] if len(f.fired) > 1 else []
        notes += [f"Under {name} first draws were withheld: {withheld}."] if withheld else []
    return notes


def _replies(run: RunReport) -> list[list[str]]:
    kinds = ["unparsed", "bad action", "repaired", "cut off", "shortened"]
    rows = [["Condition", "replies", *kinds, "tokens in", "tokens out"]]
    for name, f in run.conditions.items():
        rates = f.parse_failure_rate, f.bad_action_rate, f.repair_rate, f.cut_off_rate, f.shortened_rate
        tokens = _number(f.input_tokens_per_step, 0), _number(f.output_tokens_per_step, 0)
        rows.append([name, str(f.replies), *map(percent, rates), *tokens])
    told = any(f.tokens or f.parse_failure_rate or f.bad_action_rate for f in run.conditions.values())
    return rows if told else rows[:1]


def _cost(run: RunReport) -> list[list[str]]:
    rows = [["Condition", "steps counted", "in all", "a step", "with plays that are not scored"]]
    costs: list[tuple[str, ConditionReport | Cost]] = list(run.conditions.items())
    for name, f in [*costs, ("all conditions", run.cost)] if len(costs) > 1 else costs:
        totals = _number(f.metered_steps, 0), _number(f.output_tokens, 0)
        rows.append([name, *totals, _number(f.output_tokens_per_step), _number(f.output_tokens_of_all_plays, 0)])
    return rows if run.cost.output_tokens_of_all_plays is not None else rows[:1]


def _titled(run: RunReport, parts: Iterable[tuple[str, list[list[str]], Sequence[str]]]) -> list[ReportTable]:
    where = f"suite {run.suite}, device {run.device}, protocol {run.protocol}"
    return [ReportTable(f"{run.name}, {title}: {where}", rows, notes) for title, rows, notes in parts if len(rows) > 1]


def group_notes(run: RunReport, kind: str) -> list[str]:
    notes = [levels_note(run.suite)] if kind == "level" else []
    if left := run.unlabelled[kind]:
        notes.append(f"{left} tasks have no {kind}, and are in no row.")
    if run.unworded:
        notes.append("Under reworded and chinese, a row has only its tasks with other wordings.")
    return notes


def breakdowns(run: RunReport) -> list[ReportTable]:
    """Tables by capability level, category and novelty, with a column for each condition."""
    names = list(run.conditions)[:_SIDE_BY_SIDE]
    cell = interval if len(names) <= _WITH_INTERVALS else percent
    notes = [f"The condition {CLEAN} has the traps' extended budget."] if CLEAN in names else []
    notes += ["The formats json and csv, and --html, have every condition, with intervals."] if cell is percent else []
    heads = [SUBCATEGORIES[name].abbreviation if name in SUBCATEGORIES else name for name in names]
    parts = []
    for kind, title in (("level", "capability level"), ("category", "category"), ("novelty", "novelty")):
        rows = [[title.capitalize(), "tasks", *heads]]
        for label, tasks in run.groups[kind].items():
            shares = (getattr(run.conditions[name], f"by_{kind}")[label].pass_at_k for name in names)
            rows.append([label, str(tasks), *map(cell, shares)])
        parts.append((f"pass@{run.attempts} (%) by {title}", rows, [*group_notes(run, kind), *notes]))
    return _titled(run, parts)


def details(run: RunReport) -> list[ReportTable]:
    """The tables of one run that have any rows."""
    varied = f"{CLEAN} is the original form, so under a variant these figures include what the variant itself costs."
    explained = (
        f"Drops are from {CLEAN} with the same budget, on the instances that both have; Orig has only T steps.",
        "Recovery is over episodes that met a trap, on instances that were solved clean at least once.",
        *([RETRY_BIAS] if is_retried(run.protocol) else []),
        *([varied] if any(f.variant for f in run.conditions.values()) else []),
    )
    parts = [
        ("scores (%) with 95% intervals over instances", _scores(run), []),
        ("drops and recovery", _drops(run), explained),
        ("variants (%)", _variants(run), ["A drop is from the original form, on the instances that both have."]),
        ("stability (%)", *_stability(run)),
        ("first plays alone, trapped or not", _first_plays(run), []),
        ("failures by cause", _failures(run), _failure_notes(run)),
        ("harm (% of attempts)", _harm(run), _harm_notes(run)),
        ("what happened", _exposure(run), _exposure_notes(run)),
        ("replies (%), and tokens a step", _replies(run), []),
        ("cost in output tokens", _cost(run), []),
    ]
    return _titled(run, parts)


def headline(run: RunReport) -> list[ReportTable]:
    """The run's row of Table 3, the scores of conditions that have no column there, and what needs attention."""
    main, (head, *rows) = table_3([run]), _scores(run)
    others = [row for row in rows if row[0] in run.conditions.keys() - table_3_scores(run).keys()]
    warnings = [note for note in run.notes if note.startswith("Warning")]
    for name, f in run.conditions.items():
        unusual = {"had no action that could be read": f.parse_failure_rate, "were cut off": f.cut_off_rate}
        warnings += [
            f"Warning: under {name} {percent(rate)}% of the replies {what}."
            for what, rate in unusual.items()
            if rate and rate >= _NOTABLE_SHARE
        ]
    found = [main, *_titled(run, [("other conditions (%)", [head, *others], [])])]
    return [*found[:-1], found[-1]._replace(notes=[*found[-1].notes, *warnings])]


def gains(comparison: Comparison, run: RunReport) -> ReportTable:
    rows = [["Condition", "pass@k", "mean"]]
    rows += [[name, interval(gain.pass_at_k), interval(gain.mean)] for name, gain in comparison.conditions.items()]
    return ReportTable(f"{comparison.run} less {comparison.base}, paired on their instances: {caption(run)}", rows)
