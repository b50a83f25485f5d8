"""One client's session: an episode on a built-in phone of its own, as a chat or as raw screens and actions."""

from typing import Any, Literal, Self

from openenv.core.env_server import interfaces, types
from pydantic import Field, field_validator, model_validator

from antrap_gym.adapters import ChatEnv, Split, to_json
from antrap_gym.adapters.json_forms import info_json
from antrap_gym.agents import Episode, Reply
from antrap_gym.agents.clients.turn_taking import computing
from antrap_gym.agents.dialects import dialect_names, find_dialect
from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.suites import check_suite, find_task, suite_of
from antrap_gym.conditions.condition import CLEAN, parse_condition
from antrap_gym.env.protocols import STRICT, ProtocolName
from antrap_gym.errors import ConfigError, NoEpisodeError, unknown_name_error
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.options import Options, flatten, parse_yaml
from antrap_gym.runs.records import JsonObject

_PROMPTING = {"prompt", "images", "min_pixels", "max_pixels", "image_format"}
_BEFORE_THE_END = ("task", "seed", "apps", "step", "budget", "base_budget", "error")
"""The keys of `info` that tell nothing of the traps."""


def _names_a_folder(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_names_a_folder, value))
    entries = flatten(value).items() if isinstance(value, dict) else ()
    return any(
        (key.rpartition(".")[2] == "pool" and v not in (None, "apps")) or _names_a_folder(v) for key, v in entries
    )


class SessionOptions(Options):
    """What a client gives `reset`. None of it may name a file or a module of the server's."""

    task: str
    seed: int | None = Field(default=None, ge=0, le=2**62)
    split: Literal["train", "test"] | None = None
    """With it, `Split` chooses the instance from the seed. Without it the seed is the instance's own."""
    trap: Any = CLEAN
    """A condition."""
    protocol: ProtocolName = STRICT
    trap_seed: int = EvalOptions().trap_seed
    attempt: int = Field(default=0, ge=0)
    draw: int = Field(default=0, ge=0)
    episode_id: str | None = Field(default=None, max_length=255)
    pixels: bool = True
    dialect: str | None = None
    """Without it the session has raw screens and actions."""
    prompt: str | None = None
    images: int | None = None
    min_pixels: int | None = None
    max_pixels: int | None = None
    image_format: str | None = None

    @field_validator("dialect")
    @classmethod
    def _installed(cls, name: str | None) -> str | None:
        if name is not None and name not in dialect_names():
            raise unknown_name_error("dialect", name, dialect_names())
        return name

    @field_validator("trap")
    @classmethod
    def _without_folders(cls, trap: object) -> object:
        if _names_a_folder(parse_yaml(trap, "trap") if isinstance(trap, str) else trap):
            raise ValueError("a session cannot show pictures from a folder of the server's")
        return trap

    @model_validator(mode="after")
    def _possible(self) -> Self:
        check_suite(suite_of(self.task), PHONE)
        if find_task(self.task).judged:
            raise ValueError(f"{self.task} needs a judge, and the server has none")
        if not self.dialect and (given := _PROMPTING & self.model_fields_set):
            raise ValueError(f"{min(given)} needs a dialect")
        return self


class SessionAction(types.Action):  # type: ignore[misc]
    text: str | None = Field(default=None, description="With a dialect: the model's reply")
    cut_off: bool = Field(default=False, description="Whether that reply ran into the limit on tokens")
    action: JsonObject | None = Field(default=None, description="Without a dialect: an action's fields")


class SessionObservation(types.Observation):  # type: ignore[misc]
    messages: list[JsonObject] | None = Field(default=None, description="With a dialect: the whole request")
    goal: str
    elements: list[JsonObject] | None = None
    screenshot: str | None = Field(default=None, description="The data URL of a PNG")
    info: JsonObject = Field(description="It tells of the traps only once the episode is done")


class Session(interfaces.Environment):  # type: ignore[misc]
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self) -> None:
        super().__init__()
        self._player: ChatEnv | Episode | None = None
        self._episode_id: str | None = None

    def _observation(self, episode: Episode, info: JsonObject, **shown: Any) -> SessionObservation:
        info = info if episode.done else {key: info[key] for key in _BEFORE_THE_END}
        reward = float(info.get("is_success", 0))
        return SessionObservation(
            **{"goal": episode.context.goal, **shown}, info=info, done=episode.done, reward=reward
        )

    def _raw(self, episode: Episode) -> SessionObservation:
        return self._observation(episode, info_json(episode.info), **to_json(episode.context.observation))

    @computing()
    def reset(self, **given: Any) -> SessionObservation:
        self._player, options = None, SessionOptions.parse(given, "reset")
        self._episode_id, numbers = options.episode_id, options.model_dump(include={"task", "attempt", "draw"})
        pixels = find_dialect(options.dialect).needs_pixels if options.dialect else options.pixels
        env = parse_condition(options.trap).make_env(
            pixels=pixels, trap_seed=options.trap_seed, protocol=options.protocol
        )
        if options.split:
            env = Split(env, split=options.split, tasks=(options.task,), suite=suite_of(options.task))
        if not options.dialect:
            self._player = Episode(env, seed=options.seed, frames=0, **numbers)
            return self._raw(self._player)
        chat = ChatEnv(env, options.dialect, **options.model_dump(include=_PROMPTING, exclude_none=True))
        (messages, info), self._player = chat.reset(seed=options.seed, options=numbers), chat
        return self._observation(chat.episode, info, messages=messages)

    @computing()
    def step(self, action: SessionAction, **ignored: Any) -> SessionObservation:
        if not (player := self._player):
            raise NoEpisodeError("there is no episode: call reset first")
        if isinstance(player, ChatEnv) and action.text is not None and action.action is None:
            messages, *_, info = player.step(action.text, cut_off=action.cut_off)
            return self._observation(player.episode, info, messages=messages)
        if isinstance(player, Episode) and action.action is not None and action.text is None:
            player.advance(Reply(player.android.checked(action.action)))
            return self._raw(player)
        raise ConfigError(
            f"this session's steps take {'text' if isinstance(player, ChatEnv) else 'action'}, and no more"
        )

    @property
    def state(self) -> types.State:
        episode = self._player.episode if isinstance(self._player, ChatEnv) else self._player
        return types.State(episode_id=self._episode_id, step_count=episode.info["step"] if episode else 0)

    def close(self) -> None:
        self._player = None
