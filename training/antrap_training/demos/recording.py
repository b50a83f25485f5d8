"""Record one demonstration in a model's dialect. Each reply is parsed and then played, as a model's would be."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, cast

from antrap_gym.actions import Action, resolve
from antrap_gym.agents import Context, Episode, Reply, Result
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.messages import Message
from antrap_gym.agents.solver_as_model import SolverAsModel
from antrap_gym.env.stage import Stage
from antrap_gym.errors import ConfigError
from antrap_gym.observations import control_at
from antrap_gym.sim.tasks.timed import Timed
from antrap_training.demos.memory import KnownTexts
from antrap_training.demos.rationale import Expectation, PreviousStep, rationale
from antrap_training.demos.specs import DemoSpec, PlayedStep
from antrap_training.demos.teacher import Choice, NoTarget, Teacher, needs_pixels

Fault = Literal["needs_pixels", "no_such_action", "read_otherwise", "placeholder", "out_of_steps", "not_rewarded"]
Role = Literal["target", "forgotten", "repaired"] | NoTarget
"""A step's use in training. All but `target` are history only."""

PLACEHOLDERS = ("<image>", "<video>")
"""Strings that verl takes for media anywhere in a text."""


class DemoStep(NamedTuple):
    request: list[Message]
    reply: Reply
    rationale: str
    role: Role

    @property
    def target(self) -> str:
        """The text to learn: the reply, after any thinking that a server returned apart from it."""
        thinking = self.reply.extra.get("reasoning")
        return f"<think>\n{thinking.strip()}\n</think>\n\n{self.reply.text.lstrip()}" if thinking else self.reply.text


@dataclass
class Demonstration:
    spec: DemoSpec
    steps: list[DemoStep] = field(default_factory=list)
    """The steps at which a model would be asked."""
    result: Result | None = None
    """None if it was dropped before its end."""
    fault: Fault | None = None
    """Why it is dropped."""


def _same_effect(read: Action, meant: Action, context: Context) -> bool:
    """Whether two actions do the same. A dialect may round a point, or write a scroll as a swipe."""
    elements, size = context.observation["elements"], context.screen
    if read.action_type == meant.action_type == "invalid":
        return True
    if (path := meant.path(size)) and (other := read.path(size)):
        return all(abs(a - b) <= min(size) / 50 for a, b in zip(sum(path, ()), sum(other, ()), strict=True))
    if read.point and meant.point and control_at(elements, read.point) is control_at(elements, meant.point):
        read = read.at(meant.point)
    return read == meant


def _undisturbed(stage: Stage, action: Action) -> Stage:
    fork = stage.fork()
    if (action := resolve(action, stage.shown.elements, stage.size)).reaches_device:
        fork.perform(action)
    # The goal says that time passes. What other tasks let happen between steps is noise, and so is a surprise.
    if isinstance(fork.instance, Timed):
        fork.instance.tick(fork.device, fork.step + 1)
    return fork


def _expectation(fork: Stage, stage: Stage) -> Expectation | None:
    """The screen expected from `fork`, if the agent is shown the true screen and that is another."""
    elements, package = fork.device.capture().elements, fork.device.foreground()
    if stage.popup or stage.shown is not stage.captured or elements == stage.view.elements:
        return None
    apps = [app for app in stage.device.app_names() if stage.device.find_app(app) == package]
    return Expectation(elements, apps[0] if apps and package != stage.device.foreground() else "")


class _Recorder:
    def __init__(self, episode: Episode, spec: DemoSpec, prompting: Prompting) -> None:
        self._episode, self._played, self._conversation = episode, spec.played, Conversation(prompting)
        self._solver, self._memory = SolverAsModel(episode, prompting), KnownTexts(episode)
        self._teacher = Teacher(episode, spec, self._solver.phrase)
        self._last: PreviousStep | None = None

    def _role(self, choice: Choice) -> Role:
        if not choice.is_target:
            return cast(NoTarget, choice.motive)
        window = min(self._conversation.window, len(self._episode.context.history))
        fair = choice.motive != "task" or self._memory.supports(choice.action, self._teacher.seen, window)
        return "target" if fair else "forgotten"

    def step(self) -> DemoStep | Fault | None:
        """Play one step. None if no model would be asked for it."""
        episode, context = self._episode, self._episode.context
        if closing := self._conversation.closing(context):
            episode.advance(closing)
            return None
        number, choice = len(context.history), self._teacher.choose()
        played = self._played[number] if number < len(self._played) else PlayedStep(choice.action)
        request, role = self._conversation.request(context, played.dropped) or [], self._role(choice)
        if (words := played.text) is not None:
            reply = self._conversation.read(words, context, played.reasoning, cut_off=played.cut_off)
            role = "repaired" if reply.repairs and role == "target" else role
        else:
            words = rationale(choice, context, self._last, self._memory.note() if choice.is_target else ())
            try:
                reply = self._conversation.read(self._solver.write(choice.action, context, words), context)
            except ConfigError:
                return "no_such_action"
            if reply.repairs and role == "target":
                return "no_such_action"  # It can be read, but is not what the dialect's prompt asks for.
        if not _same_effect(episode.android.checked(reply.action), choice.action, context):
            return "read_otherwise"
        if any(
            mark in text for mark in PLACEHOLDERS for text in (reply.text, played.reasoning, *(m.text for m in request))
        ):
            return "placeholder"
        self._memory.remember(words)
        fork = _undisturbed(episode.android.stage, reply.action)
        episode.advance(reply)
        self._last = PreviousStep(context.observation, choice, _expectation(fork, episode.android.stage))
        return DemoStep(request, reply, words, role)


def record(spec: DemoSpec, prompting: Prompting) -> Demonstration:
    episode, shown = spec.start(pixels=prompting.needs_pixels), Demonstration(spec)
    if needs_pixels(episode) and not prompting.needs_pixels:
        # The solver knows what is in a picture, which the model could only guess.
        return replace(shown, fault="needs_pixels")
    recorder = _Recorder(episode, spec, prompting)
    while not episode.done:
        if isinstance(step := recorder.step(), str):
            return replace(shown, fault=step)
        shown.steps += [step] if step else []
    fault: Fault = "not_rewarded" if episode.android.stage.terminated else "out_of_steps"
    return replace(shown, result=episode.result, fault=None if episode.result.success else fault)
