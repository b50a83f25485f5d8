"""From a sweep file to its cells."""

from pathlib import Path

import pytest

from antrap_gym.conditions.condition import parse_condition
from antrap_training.run import load_experiment, parse_experiment
from antrap_training.sweep.grid import load_sweep
from tests.helpers import ROOT, TRAPS

SHIPPED = {path.stem: path for path in (ROOT / "configs/sweeps").glob("*.yaml")}


def plan_of(cell):
    return parse_condition(cell.experiment["trap"]).make_env(pixels=False, trap_seed=0).plan


def test_the_cpu_study_trains_the_shipped_experiment_and_its_clean_control():
    cells = {cell.name: cell for cell in load_sweep(SHIPPED["cpu_learn"]).cells}
    shipped = SHIPPED["cpu_learn"].parents[1] / "verl/cpu_learn.yaml"
    for trap in ("context_disruption", "none"):
        experiment = parse_experiment(cells[f"{trap},seed=2"].experiment, "the cell")
        assert experiment.model_dump() == load_experiment(shipped, ["seed=2", f"trap={trap}"]).model_dump()


@pytest.mark.parametrize("name", sorted(SHIPPED.keys() - {"cpu_learn"}))
def test_a_shipped_sweep_takes_verl_by_one_line(name, tmp_path):
    (changed := tmp_path / "it.yaml").write_text(SHIPPED[name].read_text().replace("trainer: local", "trainer: verl"))
    local, verl = (load_sweep(path, ["seeds=[0, 1]"]).cells for path in (SHIPPED[name], changed))
    # The local trainer imitates a base for each seed, while verl is given one.
    names = [cell.name for cell in local if (cell.condition, cell.seed) != ("base", 1)]
    shared = [cell.name for cell in verl]
    assert (
        shared == [n for n in names if name not in ("study", "generated", "methods") or n in shared]
        and len(shared) > len(names) / 2
    )
    assert {cell.experiment["trainer"] for cell in verl} == {"verl"} and verl[0].test["workers"] == 32


def test_the_study_of_generated_apps_trains_the_shipped_experiment():
    (cell,) = (c for c in load_sweep(SHIPPED["generated"]).cells if c.name == "mixed,generated.apps=10,seed=1")
    shipped = load_experiment(ROOT / "configs/local/generated.yaml", ["seed=1", "generated.apps=10"]).model_dump()
    swept = parse_experiment(cell.experiment, "the cell").model_dump()
    for experiment in (shipped, swept):  # The sweep keeps some pop-up texts for its test.
        assert experiment.pop("trap")["name"] == experiment["imitation"].pop("trap")["name"] == "mixed"
    assert swept == shipped and sum("/" not in task for task in cell.test["tasks"]) >= 30


def test_leave_one_out_leaves_out_each_trap_and_holds_out_pop_up_texts():
    cells = {cell.condition: cell for cell in load_sweep(SHIPPED["leave_one_out"], ["seeds=[0]"]).cells}
    for trap in TRAPS:
        assert [t.name for t in plan_of(cells[f"without_{trap}"]).traps] == [t for t in TRAPS if t != trap]
    assert plan_of(cells["mixed"]).traps[0].texts == "train"
    assert cells["base"].test["traps"][1]["traps"] == [{"external_interruption": {"texts": "test"}}]


def test_variants_become_conditions_of_the_test_and_so_columns_of_the_report(tmp_path):
    (path := tmp_path / "s.yaml").write_text("conditions: [none]\ntest: {traps: 'none,loop', variants: dark}")
    test = load_sweep(path, []).cells[0].test
    assert [c["name"] for c in test["traps"]] == ["none", "loop", "dark", "loop+dark"] and not test["variants"]


def test_the_grid_crosses_only_what_bears_on_a_cell(antrap, tmp_path):
    Path("s.yaml").write_text(
        "conditions: [none, {loop: {interval: 1}}, {loop: {interval: 3}}]\n"
        "settings: {trap.repeats: [1, 5], policy.layers: [1, 3], grpo.clip: [0.1]}\n"
    )
    cells = load_sweep(Path("s.yaml")).cells
    assert [cell.condition for cell in cells] == ["base"] * 2 + ["none"] * 2 + ["loop(interval=1)"] * 4 + [
        "loop(interval=3)"
    ] * 4
    assert [(plan_of(c).traps[0].interval, plan_of(c).traps[0].repeats) for c in cells[4::2]] == [
        (1, 1),
        (1, 5),
        (3, 1),
        (3, 5),
    ]
    assert all(
        c.experiment["policy"] == c.base_experiment["policy"] == {"layers": c.settings["policy.layers"]} for c in cells
    )
    listed = antrap("sweep", "s.yaml", "settings.trap.repeats=[2]", "--dry-run").out.splitlines()
    assert len(listed) == 10 and listed[1].split() == ["0", "base,policy.layers=1,seed=0", "waiting"]
    assert [path.name for path in tmp_path.iterdir()] == ["s.yaml"]


def test_a_row_has_its_own_keys_and_the_base_that_they_need(tmp_path):
    (path := tmp_path / "s.yaml").write_text(
        "conditions: [mixed]\ntrap_arguments: {texts: train}\ntrain: {grpo: {groups: 4}}\n"
        "rows: {narrow: {trap: loop, grpo: {clip: 0.1}}, shown: {trap: mixed, imitation.trap: mixed}}"
    )
    cells = {cell.name.removesuffix(",seed=0"): cell for cell in load_sweep(path).cells}
    assert list(cells) == ["base", "base,imitation.trap=mixed", "mixed", "narrow", "shown"]
    assert [cell.experiment["grpo"] for cell in cells.values()][2:4] == [{"groups": 4}, {"groups": 4, "clip": 0.1}]
    assert [cell.base for cell in cells.values()][2:] == ["base,seed=0"] * 2 + ["base,imitation.trap=mixed,seed=0"]
    shown = parse_condition(cells["shown"].base_experiment["imitation"]["trap"])
    assert shown.make_env(pixels=False, trap_seed=0).plan.traps[0].texts == "train"


@pytest.mark.parametrize(
    ("recorded", "shown"),
    [
        (["--traps", "mixed"], "all"),
        (["--traps", "none,external_interruption", "--texts", "test"], "test"),
        (["--traps", "mixed", "--texts", "train"], None),
        (["--traps", "loop"], None),
    ],
)
def test_a_folder_of_demonstrations_may_show_only_the_pop_up_texts_of_training(antrap, recorded, shown):
    antrap("demos", "--dialect", "elements", "--tasks", "CameraTakePhoto", "--pool-size", 1, *recorded, "--out", "d")
    Path("s.yaml").write_text("conditions: [mixed]\nrows: {taught: {trap: mixed, imitation.demos: d}}")
    antrap("sweep", "s.yaml", "--dry-run")
    said = antrap("sweep", "s.yaml", "trap_arguments.texts=train", "--dry-run", status=2 if shown else 0).err
    assert (f"shows pop-ups with texts: {shown}" in said) == bool(shown)


def test_arguments_reach_the_traps_that_a_setting_chooses(tmp_path):
    (path := tmp_path / "s.yaml").write_text(
        "conditions: [mixed]\ntrap_arguments: {texts: train}\n"
        "settings: {trap.repeats: [5], trap.traps: [[loop, external_interruption]], trap.weights: [[1, 0]]}"
    )
    cell = load_sweep(path).cells[-1]
    assert (plan_of(cell).traps[0].repeats, plan_of(cell).traps[1].texts, cell.kinds) == (5, "train", ("loop",))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("seed: 1", "unknown option 'seed'. Did you mean seeds"),
        ("seeds: [1, 1]", "seeds: a seed is given twice"),
        ("conditions: [none, lop]", "conditions: unknown trap 'lop'"),
        ("conditions: [{loop: {repeats: 0}}]", "conditions: Loop: repeats must be at least 1"),
        ("conditions: [{name: base, traps: [loop]}]", "conditions: every sweep has the row base"),
        ("trap_arguments: {texts: train}", "trap_arguments: unknown argument of these traps 'texts'"),
        (
            "settings: {trap.repeat: [1]}",
            "settings.trap.repeat: unknown argument of these traps 'repeat'. Did you mean repeats",
        ),
        ("settings: {trap.repeats: [1, 2, 0]}", "settings.trap.repeats: Loop: repeats must be at least 1"),
        ("settings: {grpo.clip: [0.1, 7]}", "settings.grpo.clip: grpo.clip must be above 0 and below 1"),
        ("settings: {grpo.clip: 0.1}", "settings.grpo.clip should be a valid list"),
        ("settings: {grpo.clip: [0.1, 0.1]}", "settings.grpo.clip: a value is given twice"),
        ("settings: {tasks: ['Expense*', 'Markor*']}", "test.tasks is missing"),
        (f"settings: {{grpo.groups: {list(range(1, 200))}, pool_size: {list(range(9, 99))}}}", "at most 10,000"),
        ("train: {grpo: {itertions: 5}}", "train: unknown option 'grpo.itertions'"),
        ("conditions: [{loop: {repeats: 1}}]\ntrap_arguments: {repeats: 2}", "gives repeats itself"),
        ("conditions: [{name: mixed, traps: [loop]}]", "cannot be named mixed"),
        ("settings: {trap.probability: [0.1, 0.9], trap.timing: [uniform]}", "probability does nothing"),
        ("settings: {imitation.steps: [1, 2]}\ntrain: {init: x}", "imitation.steps does nothing"),
        ("train: {seed: 5}", "train.seed: a sweep says that under seeds"),
        ("train: {imitation: {demos: nowhere}}", "imitation.demos: nowhere is not a finished folder"),
        ("train: {init: nowhere}", "train.init: nowhere is neither a checkpoint"),
        ("test: {atempts: 5}", "test: unknown option 'atempts'"),
        ("test: {traps: [lop]}", "test: unknown trap 'lop'"),
        ("test: {tasks: Nothing}", "test: unknown task"),
        ("test: {agent: solver}", "test: agent is set by the sweep"),
        ("test: {suite: user_centric, tasks: Refuse*}", "test: a sweep has no judge, and one is needed for"),
        ("test: {rules_only: true}", "test: a sweep has no judge, so it takes no rules_only"),
        ("test: {variants: chinese, tasks: all}", "test: the variant chinese is not written for"),
        ("test: {max_tokens: 5}", "test: max_tokens is for a served model"),
        ("test: {instances: 101}", "raise train.held_out"),
        ("rows: {a: {grpo.clip: 0.1}}", "rows.a: trap is missing"),
        ("rows: {a: {trap: lop}}", "rows.a: unknown trap 'lop'"),
        ("rows: {a: {trap: loop, grpo.clp: 0.1}}", "rows.a: train: unknown option 'grpo.clp'"),
        ("rows: {a: {trap: loop, held_out_tasks: 0.5}}", "rows.a: a row cannot have its own held_out_tasks"),
        ("rows: {a: {trap: loop, grpo.clip: 0.1}}\nsettings: {grpo.clip: [0.3]}", "its own grpo.clip"),
        ("rows: {mixed: {trap: loop}}", "rows.mixed: that name is a condition's"),
        ("reference: mixed", "reference: unknown condition 'mixed'"),
        ("server: {comand: [x]}", "Did you mean server.command"),
        (
            "when: {verl: {train: {model: ui_tars_1_5_7b, hardwar: 1x8}}}",
            "with trainer verl: train: unknown option 'hardwar'",
        ),
        ("when: {verl: {train: {model: ui_tars_1_5_7b}, server: {url: localhost}}}", "url: write a URL"),
        ("when: {local: {seed: 1}}", "when.local: unknown option 'seed'"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_named_before_anything_is_written(antrap, tmp_path, text, named):
    Path("s.yaml").write_text(text + "\nconditions: [none, loop]" * (not text.startswith("conditions")))
    output, error = antrap("sweep", "s.yaml", status=2)
    assert named in error and (output, error.count("\n")) == ("", 1)
    assert [path.name for path in tmp_path.iterdir()] == ["s.yaml"]
