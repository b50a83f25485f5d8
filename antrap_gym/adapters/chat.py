"""`ChatEnv`: an environment whose observations are a model's messages, and whose actions are its replies."""

from copy import copy
from typing import Any, Self

import gymnasium as gym

from antrap_gym.adapters.json_forms import info_json
from antrap_gym.adapters.split import Split
from antrap_gym.adapters.stack import find
from antrap_gym.agents import Episode
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.solver_as_model import SolverAsModel
from antrap_gym.env.android import AndroidEnv, Info
from antrap_gym.errors import ConfigError, NoEpisodeError, short_repr, unknown_name_error
from antrap_gym.observations import Observation

Messages = list[dict[str, Any]]
_RESET_OPTIONS = ("task", "attempt", "draw")


class ChatEnv:
    """An episode as a chat. Each observation is the whole request that `antrap eval` would send, as JSON data.

    >>> chat = ChatEnv(gym.make("AnTrap/Loop-v0", task="SystemWifiTurnOn", pixels=False), dialect="elements")
    >>> messages, info = chat.reset(seed=30)
    >>> while "is_success" not in info:
    ...     messages, reward, terminated, truncated, info = chat.step(chat.solver_reply())
    >>> [message["role"] for message in messages], reward
    (['system', 'user'], 1.0)

    Args:
        prompting: `dialect`, and any of `prompt`, `prompt_file`, `images`, `min_pixels`, `max_pixels`, `image_format`.
    """

    def __init__(self, env: gym.Env[Observation, Any], dialect: str, **prompting: Any) -> None:
        if not isinstance(env.unwrapped, AndroidEnv):
            raise ConfigError(f"ChatEnv needs an AnTrap environment, not {type(env.unwrapped).__name__}")
        self.env, self.prompting = env, Prompting.parse({"dialect": dialect, **prompting}, "ChatEnv")
        self._episode: Episode | None = None

    @property
    def episode(self) -> Episode:
        if not self._episode:
            raise NoEpisodeError("there is no episode: call reset() first")
        return self._episode

    @property
    def unwrapped(self) -> gym.Env[Observation, Any]:
        return self.env.unwrapped

    def _observed(self) -> tuple[Messages, Info]:
        messages = [message.to_json() for message in self._conversation.request(self.episode.context) or []]
        return messages, info_json(self.episode.info)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Messages, Info]:
        for name in (name for name in options or () if name not in _RESET_OPTIONS):
            raise ConfigError(f"reset: {unknown_name_error('option', name, _RESET_OPTIONS)}")
        self._episode = None
        self._episode = Episode(self.env, seed=seed, frames=1, **options or {})
        self._conversation = Conversation(self.prompting)
        return self._observed()

    def step(self, reply: str, *, cut_off: bool = False) -> tuple[Messages, float, bool, bool, Info]:
        """Act on a model's reply. `cut_off` says that it ran into the limit on tokens."""
        episode, conversation = self.episode, self._conversation
        if not isinstance(reply, str):
            raise ConfigError(f"step takes the text of the model's reply, not {short_repr(reply)}")
        if episode.done:
            raise NoEpisodeError("the episode is over: call reset()")
        episode.advance(conversation.read(reply, episode.context, cut_off=cut_off))
        if not episode.done and (closing := conversation.closing(episode.context)):
            episode.advance(closing)
        (messages, info), terminated = self._observed(), episode.android.stage.terminated
        return messages, float(info.get("is_success", 0)), terminated, episode.done and not terminated, info

    def solver_reply(self) -> str:
        """What the solver would reply now. Only on the built-in phone."""
        return SolverAsModel(self.episode, self.prompting).say(self.episode.context)

    def fork(self) -> Self:
        """An independent chat from here on. It keeps the traps and a `Split`, but no other wrapper."""
        twin, episode = copy(self), self.episode.fork()
        twin._episode, twin.env, twin._conversation = episode, episode.android, self._conversation.fork()
        if split := find(self.env, Split):
            twin.env = Split(twin.env, **split.settings.model_dump(exclude_unset=True))
        return twin

    def close(self) -> None:
        self._episode = None
        self.env.close()
