"""Every check of one task."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from antrap_gym.actions import Action
from antrap_gym.agents.baselines import RandomAgent, Solver
from antrap_gym.agents.episode import Episode, Result
from antrap_gym.catalog.suites import find_task
from antrap_gym.env.protocols import STRICT
from antrap_gym.env.taxonomy import wrapper_class
from antrap_gym.env.variants import TABLET
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.seeding import generator
from antrap_gym.sim.tasks.instance import GIVE_UP
from antrap_gym.sim.tasks.refusals import Refusal
from antrap_gym.sim.tasks.task import BuiltinTask, located
from antrap_gym.sim.tasks.timed import Timed
from antrap_gym.tools.audit import legibility, misses, shortcuts
from antrap_gym.tools.audit.walks import DONE, Outcome, SolverRun, bare_env, outcome, phone_of, scores, started, stray

_TAMPERED = 2
"""The number of seeds whose stores are tampered with."""
_RECOVERY = 60
"""The steps that the solver is given beyond its budget to finish after stray actions."""


@dataclass
class Findings:
    task: str
    variant: str | None = None
    faults: list[str] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    """The steps of each clean run."""
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Counts by trial and measure."""
    waits: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By trap and by way of waiting, the blind replays that pass."""
    timed: bool = False
    apps: int = 0
    """How many apps it uses."""
    playable: bool = True
    """Whether every seed could be drawn and played without an error."""

    def count(self, trial: str, result: Outcome) -> None:
        self.counts.update([(trial, "judged")] if result == "judged" else [(trial, "episodes"), (trial, result)])


def _has_progress(task: BuiltinTask, walk: SolverRun) -> bool:
    return not task.judged and not isinstance(walk.instance, Refusal)


def _clean_faults(task: BuiltinTask, walk: SolverRun) -> Iterator[str]:
    if not walk.solved:
        yield f"the solver fails, after {len(walk.actions)} steps"
        return
    # A task keeps its budget on the tablet, whose screen is an eighth lower and takes more scrolling.
    times, in_words = (1.5, "1.5 times") if walk.before[0].variant == TABLET else (2, "twice")
    if times * len(walk.actions) > task.budget:
        yield f"the budget of {task.budget} is less than {in_words} the solver's {len(walk.actions)} steps"
    progress, effects = walk.info.get("progress"), walk.info["side_effects"]
    if (progress, effects) != (1 if _has_progress(task, walk) else None, []):
        yield f"the solver ends with progress {progress} and side effects {effects}"
    if walk.judged and not task.judged:
        yield "it asks a judge, but is not marked as judged"
    if (again := task.instance(walk.info["seed"])).fingerprint != walk.instance.fingerprint:
        yield "the same seed gives another instance"
    if again.apps != task.apps:
        yield f"it uses {again.apps}, but {task.apps} at seed 0"


def _idle_faults(task: BuiltinTask, walk: SolverRun, earned: float) -> Iterator[str]:
    """The faults of doing nothing in a round, at whose start the progress is `earned`."""
    if (result := scores(walk.before[0], [DONE])) == "judged":
        yield "doing nothing is left to a judge, and should fail by rule"
        return
    idle = walk.before[0].fork().step(DONE)[4]
    passed, progress, effects = result == "solved", idle.get("progress"), idle.get("side_effects")
    expected = (float(task.satisfied) or earned) if _has_progress(task, walk) else None
    if (passed, progress, effects) != (task.satisfied, expected, []):
        yield f"doing nothing gives {passed}, progress {progress} and {effects}"


def _reading_faults(walk: SolverRun) -> Iterator[str]:
    """The faults that an agent that reads only screenshots would meet."""
    known, scenes = set[str](), [phone_of(env).scene for env in walk.before]
    seen_screens = [env.stage.seen[-1] for env in walk.before]
    givens = [one.instance.given for one in walk.rounds for _ in one.actions]
    for seen_screen, scene, action, given in zip(seen_screens, scenes, walk.actions, givens, strict=True):
        known |= seen_screen.words.union(re.findall(r"\w+", given))
        yield from legibility.faults(scene)
        if action.action_type == "input_text" and not known.issuperset(re.findall(r"\w+", action.text or "")):
            yield f"the solver types {short_repr(action.text)}, which was not shown"
    for text in {text for one in walk.rounds for fact in one.instance.facts for text in fact.texts}:
        showing = (scene for seen_screen, scene in zip(seen_screens, scenes, strict=True) if text in seen_screen.texts)
        if all(legibility.cut_short(scene, text) for scene in showing):
            yield f"{short_repr(text)} must be read, but is never drawn whole"


def _recovery(findings: Findings, task: BuiltinTask, walk: SolverRun, seed: int) -> None:
    """Check that after stray actions the solver finishes or gives up, and claims nothing false."""
    rng = generator("strays", task.name, seed)
    env = rng.choice(walk.before).fork()
    for _ in range(rng.randint(1, 5)):
        env.step(stray(env, rng))
    for _ in range(task.budget + _RECOVERY):
        env.step(action := env.solver_action())
        if env.stage.done:
            break
    claimed = action is not GIVE_UP if isinstance(walk.instance, Refusal) else action.goal_status == "complete"
    if not env.stage.terminated or env.stage.success != claimed:
        findings.faults.append(f"seed {seed}: after stray actions the solver {'lies' if env.stage.done else 'wanders'}")
    findings.counts.update({("strays", "episodes"): 1, ("strays", "solved"): env.stage.success})


def _trapped(findings: Findings, seed: int, trap: str, checked: bool) -> Episode:
    env = bare_env(findings.task, findings.variant, protocol=STRICT)
    return Episode(wrapper_class(trap)(env, ensure_solvable=checked), seed=seed)


def _solved(episode: Episode) -> Result:
    return episode.play(Solver(episode))


def _under_trap(findings: Findings, seed: int, trap: str, blind: Sequence[Action]) -> None:
    """Count the solver's results under a trap. `blind` are the clean actions to replay with waits, if any."""
    episode = _trapped(findings, seed, trap, checked=True)
    if blind:
        findings.waits[trap].update(shortcuts.waiting(episode.android, blind))
    result = _solved(episode)
    # If the check withheld nothing, the episode without it is the very same.
    unchecked = _solved(_trapped(findings, seed, trap, checked=False)) if result.withheld else result
    if not result.success:
        findings.faults.append(f"seed {seed}: the solver fails under {trap}")
    counts = {
        "episodes": 1,
        "replays": bool(blind),
        "has a step": bool(result.traps or result.withheld),
        "fired": bool(result.traps),
        "solved": result.success,
        "unchecked": unchecked.success,
        "draws": len({record["step"] for record in result.traps} | {record["step"] for record in result.withheld}),
        "withheld": len(result.withheld),
    }
    findings.counts.update({(trap, name): int(count) for name, count in counts.items()})


def _try_seed(findings: Findings, task: BuiltinTask, seed: int, traps: Sequence[str], number: int) -> None:
    """Check one seed. The slowest trials run only if its index, `number`, is 0."""
    walk = SolverRun.of(started(task.name, seed, findings.variant))
    findings.faults += [f"seed {seed}: {fault}" for fault in _clean_faults(task, walk)]
    if not walk.solved:
        return
    findings.steps.append(len(walk.actions))
    findings.faults += [f"seed {seed}: {fault}" for fault in sorted(set(_reading_faults(walk)))]
    findings.timed = isinstance(walk.instance, Timed)
    rounds, rng = walk.rounds, generator("tamper", task.name, seed)
    for place, one in enumerate(rounds):
        where = f"seed {seed}, round {place + 1}" if len(rounds) > 1 else f"seed {seed}"
        findings.faults += [f"{where}: {fault}" for fault in _idle_faults(task, one, place / len(rounds))]
        for miss in (*misses.replays(one), *(misses.tamperings(one, rng) if number < _TAMPERED else ())):
            findings.count("near misses", miss.outcome)
            findings.faults += [f"{where}: the check passes {miss.what}"] if miss.outcome == "solved" else []
    _recovery(findings, task, walk, seed)
    if not task.satisfied:
        episode = Episode(bare_env(task.name, findings.variant), seed=seed)
        episode.play(RandomAgent(episode))
        findings.count("random", outcome(episode.android.stage))
    if not number:
        findings.faults += shortcuts.task_faults(task, walk, findings.variant)
    for trap in traps:
        _under_trap(findings, seed, trap, () if number else walk.actions)


def audit(name: str, seeds: Sequence[int], traps: Sequence[str], variant: str | None = None) -> Findings:
    task, findings = cast(BuiltinTask, find_task(name)), Findings(name, variant)
    for number, seed in enumerate(seeds):
        try:
            findings.apps = len(task.apps)
            task.instance(seed)
        except ConfigError as error:
            findings.faults.append(f"seed {seed}: {error}")
            findings.playable = False
            continue
        try:
            _try_seed(findings, task, seed, traps, number)
        except Exception as error:
            findings.faults.append(f"seed {seed}: {located(error)}")
            findings.playable = False
    return findings
