"""A sweep's tables."""

from collections.abc import Iterator, Mapping
from itertools import chain
from statistics import fmean, median
from typing import Any

from antrap_gym.conditions.condition import CLEAN
from antrap_gym.env.protocols import RETRY_BIAS, is_retried
from antrap_gym.env.taxonomy import LAYERS, MIXED, SUBCATEGORIES
from antrap_gym.report.formats import ReportTable
from antrap_gym.report.tables import interval, percent
from antrap_gym.runs.statistics import Estimate
from antrap_training.sweep.cells import BASE
from antrap_training.sweep.grid import label
from antrap_training.sweep.report.results import WITHIN_T, Pair, Results, SweepRow

_NOTABLE = 0.05
_UNEVEN = 1.25
"""The ratio to the median exposure, in either direction, beyond which a note is added."""


def short(test: str) -> str:
    return SUBCATEGORIES[test].abbreviation if test in SUBCATEGORIES else test


def is_clear(gain: Estimate | None) -> bool:
    return gain is not None and not gain.low <= 0 <= gain.high


def starred(gain: Estimate | None) -> str:
    return percent(gain) + ("*" if is_clear(gain) else "")


def _title(results: Results, what: str) -> str:
    return f"{what} ({results.metric}, %): {results.caption}"


def _daggered(results: Results, pairs: list[Pair], base: SweepRow | None) -> str:
    gain = results.gain(pairs, base)
    return percent(results.score(pairs)) + ("†" if gain and round(gain.value, 9) >= _NOTABLE else "")


def _tested(results: Results) -> list[tuple[str, str]]:
    """The rows of the paper's Tables 4 and 7, each with its layer."""
    clean = [("-", WITHIN_T)] if CLEAN in results.tests else []
    return clean + [(s.layer, name) for name, s in SUBCATEGORIES.items() if name in results.tests]


def specialists(results: Results, settings: Mapping[str, Any]) -> dict[str, SweepRow]:
    return {name: row for name in SUBCATEGORIES if (row := results.find(name, settings))}


def table_4(results: Results, settings: Mapping[str, Any]) -> Iterator[ReportTable]:
    if not (own := specialists(results, settings)):
        return
    base, clean = results.find(BASE, settings), results.find(CLEAN, settings)
    rows = [["Test", "Layer", "Base", "+Orig", "+Trap", "+Trap less Base", "+Trap less +Orig"]]
    for layer, test in _tested(results):
        trained: list[Pair] = [(row, test) for name, row in own.items() if test in (name, WITHIN_T)]
        scores = [percent(results.score([(base, test)]))]
        scores += [_daggered(results, pairs, base) for pairs in ([(clean, test)], trained)]
        rows.append([test, layer, *scores, *(interval(results.gain(trained, other)) for other in (base, clean))])
    note = (
        "+Orig is GRPO with no trap. +Trap is the specialist for the row's trap, and in the clean row the mean of the"
        " specialists. † marks 5 points or more over Base, as in the paper."
    )
    yield ReportTable(_title(results, label("Specialists, as the paper's Table 4", settings)), rows, [note])


def table_7(results: Results, settings: Mapping[str, Any]) -> Iterator[ReportTable]:
    if not (mixed := results.find(MIXED, settings)):
        return
    base, rows = results.find(BASE, settings), [["Test", "Layer", "Base", "+Mixed", "+Mixed less Base"]]
    for layer, test in _tested(results):
        scores = (percent(results.score([(row, test)])) for row in (base, mixed))
        rows.append([test, layer, *scores, interval(results.gain([(mixed, test)], base))])
    if len(rows) > 1:
        yield ReportTable(_title(results, label("Mixed training, as the paper's Table 7", settings)), rows)


def layer_scores(results: Results, settings: Mapping[str, Any]) -> dict[str, dict[str, Estimate | None]]:
    """By layer, the bars of the paper's Figure 3. A layer has the traps that were tested and have a specialist."""
    own, bars = specialists(results, settings), {}
    for layer, names in LAYERS.items():
        if tests := [name for name in names if name in own and name in results.tests]:
            shared = {"Base": BASE, "+Orig": CLEAN, "+Mixed": MIXED}
            rows = {bar: row for bar, condition in shared.items() if (row := results.find(condition, settings))}
            bars[layer] = {bar: results.score([(row, test) for test in tests]) for bar, row in rows.items()}
            bars[layer]["+Trap"] = results.score([(own[test], test) for test in tests])
    return bars


def layers(results: Results, settings: Mapping[str, Any]) -> Iterator[ReportTable]:
    if bars := layer_scores(results, settings):
        rows = [["Layer", *next(iter(bars.values()))]]
        rows += [[layer, *map(interval, scores.values())] for layer, scores in bars.items()]
        yield ReportTable(_title(results, label("Layers, as the paper's Figure 3", settings)), rows)


def left_out(results: Results) -> Iterator[ReportTable]:
    """The table of trainings that lack exactly one of the reference's traps, each tested under that trap."""
    rows = [["Training", "tested", "Base", "without it", "with it", "without less Base", "with less without"]]
    for row in results.rows:
        whole, base = results.reference(row), results.beside(row, BASE)
        if whole and row.kinds and row.kinds < whole.kinds and len(missing := whole.kinds - row.kinds) == 1:
            (test,) = missing
            if test in results.tests:
                scores = (percent(results.score([(r, test)])) for r in (base, row, whole))
                gains = results.gain([(row, test)], base), results.gain([(whole, test)], row)
                rows.append([row.label, short(test), *scores, *map(interval, gains)])
    note = f"'with it' is {results.plan.reference}. 'without less Base' is what carries over from the other traps."
    if len(rows) > 1:
        yield ReportTable(_title(results, "Each trap left out of training, and then tested"), rows, [note])


def transfer(results: Results) -> Iterator[ReportTable]:
    traps = [test for test in results.tests if test != CLEAN]
    head = ["Trained under", "seeds", *map(short, results.tests), *(["mean of the traps"] if traps else [])]
    scores, gains = [head], [head]
    for row in results.rows:
        columns: list[list[Pair]] = [[(row, test)] for test in results.tests]
        mean: list[list[Pair]] = [[(row, test) for test in traps]] if traps else []
        start = [row.label, str(len(row.scores))]
        cells = [percent(results.score(column)) for column in columns]
        scores.append([*start, *cells, *(interval(results.score(m)) for m in mean)])
        if (reference := results.reference(row)) not in (None, row):
            cells = [starred(results.gain(column, reference)) for column in columns]
            gains.append([*start, *cells, *(interval(results.gain(m, reference)) for m in mean)])
    yield ReportTable(_title(results, "Transfer: each training under each test"), scores)
    if len(gains) > 1:
        note = "* The interval leaves out 0. Among many cells, some will by chance. scores.csv has every interval."
        apart = "; ".join(row.label for row in results.rows if not results.reference(row))
        notes = [note, f"No single row of the reference has the settings of: {apart}."] if apart else [note]
        yield ReportTable(_title(results, f"The same, less {results.plan.reference}"), gains, notes)


def is_general(row: SweepRow) -> bool:
    """Whether the row is not a specialist."""
    return len(row.kinds) != 1


def worst_test(results: Results, row: SweepRow) -> str | None:
    """The trap under which the row scores lowest."""
    scored = {test: score for test in results.tests if test != CLEAN and (score := results.score([(row, test)]))}
    return min(scored, key=lambda test: scored[test].value, default=None)


def robustness(results: Results) -> Iterator[ReportTable]:
    """The table of non-specialists: their scores by layer, and their drop under the worst trap."""
    tested = {layer: own for layer, names in LAYERS.items() if (own := [n for n in names if n in results.tests])}
    if CLEAN not in results.tests or len(tested) < 2:
        return
    rows = [["Trained under", CLEAN, *tested, "worst trap", "it less none"]]
    for row in filter(is_general, results.rows):
        if worst := worst_test(results, row):
            scores = (results.score([(row, test) for test in tests]) for tests in ([CLEAN], *tested.values()))
            rows.append([row.label, *map(interval, scores), short(worst), interval(results.drop(row, worst))])
    note = "The worst trap is chosen by these same scores, so its drop errs on the large side."
    bias = [RETRY_BIAS] if is_retried(results.example.protocol) else []
    yield ReportTable(_title(results, "Robustness of each policy that is no specialist"), rows, [note, *bias])


def exposure(results: Results) -> Iterator[ReportTable]:
    trained = [row for row in results.rows if row.exposure]
    fired = {kind for row in trained for run in row.exposure.values() for kind in run.traps}
    kinds = [kind for kind in SUBCATEGORIES if kind in fired] + sorted(fired - set(SUBCATEGORIES))
    rows = [["Trained under", "episodes", "steps", "traps an episode", *map(short, kinds)]]
    steps, rates, notes = dict[str, float](), dict[str, float](), list[str]()
    for row in trained:
        runs = row.exposure.values()
        episodes, counts = fmean(r.episodes for r in runs), [fmean(r.traps.get(k, 0) for r in runs) for k in kinds]
        steps[row.label], rate = fmean(run.steps for run in runs), sum(counts) / (episodes or 1)
        rates |= {row.label: rate} if row.kinds and not row.branches else {}
        each = "-" if row.branches else f"{rate:.2f}"
        rows.append([row.label, f"{episodes:.0f}", f"{steps[row.label]:.0f}", each, *(f"{n:.0f}" for n in counts)])
        if never := sorted(row.kinds - {kind for run in runs for kind in run.traps}):
            notes.append(f"Warning: {row.label} never met {', '.join(never)}.")
    if branching := "; ".join(row.label for row in trained if row.branches):
        notes.append(f"These count a group's first trap once, though each of its episodes meets it: {branching}.")
    for what, amounts in (("environment steps", steps), ("traps an episode", rates)):
        usual = median(amounts.values()) if amounts else 0
        ratios = {name: amount / usual for name, amount in amounts.items()} if usual else {}
        if uneven := [f"{name} {ratio:.2f}" for name, ratio in ratios.items() if not 1 / _UNEVEN <= ratio <= _UNEVEN]:
            notes.append(f"Unequal exposure, in {what} over the median: {'; '.join(uneven)}.")
    if trained:
        yield ReportTable(f"What GRPO met, as a mean over seeds: {results.plan.trainer} trainer", rows, notes)


def tables(results: Results) -> list[ReportTable]:
    """All tables, the most specific first. The first has the notes that hold for all."""
    paper = (make(results, settings) for settings in results.combinations for make in (table_4, layers, table_7))
    made = [*left_out(results), *chain(*paper), *robustness(results), *transfer(results)]
    made += [*chain(*map(transfer, results.others)), *exposure(results)]
    notes = ["Brackets are 95% intervals over training seeds and tasks; differences are paired by seed and instance."]
    if any(len(row.scores) == 1 for row in results.rows if row.condition != BASE):
        notes.append("Warning: a row with one seed has an interval that leaves out the variation between trainings.")
    if unfinished := len(results.unfinished):
        notes.append(f"Warning: {unfinished} of {len(results.plan.cells)} cells are not finished, and are left out.")
    if changed := ", ".join(name for name in results.example.with_arguments if name in SUBCATEGORIES):
        notes.append(f"Tested with arguments other than the paper's: {changed}.")
    notes += results.warnings[:5]
    if len(results.warnings) > 5:
        notes.append(f"And {len(results.warnings) - 5} more warnings.")
    return [made[0]._replace(notes=[*made[0].notes, *notes]), *made[1:]]
