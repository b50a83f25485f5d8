"""The agent for any model that has a dialect."""

from dataclasses import replace
from typing import NamedTuple

from antrap_gym.agents.agent import Context, Reply
from antrap_gym.agents.clients.backends import TooLongError
from antrap_gym.agents.clients.client import Client
from antrap_gym.agents.clients.service import Service
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.episode import Episode
from antrap_gym.agents.messages import Message
from antrap_gym.errors import ConfigError
from antrap_gym.seeding import generator


class Request(NamedTuple):
    """A request that a dry run prints."""

    title: str
    """Empty for an episode's first request."""
    service: Service
    messages: list[Message]


class ModelAgent:
    """A model as one episode's agent. A reply's `extra` has the tokens used and how much history was dropped."""

    def __init__(self, client: Client, prompting: Prompting, episode: Episode) -> None:
        self._client, self._conversation = client, Conversation(prompting)
        self._rng = generator("model", *episode.key)
        self._drop = 0

    def act(self, context: Context) -> Reply:
        if closing := self._conversation.closing(context):
            return closing
        seed, messages = self._rng.randrange(2**31), self._conversation.request(context, self._drop)
        assert messages, "the history only grows, so what could be dropped before still can"
        while True:
            try:
                completion = self._client.complete(messages, seed)
                break
            except TooLongError as error:
                self._drop += 1
                if shorter := self._conversation.request(context, self._drop):
                    messages = shorter
                elif context.history:
                    raise
                else:
                    pictured = self._conversation.dialect.needs_pixels
                    remedy = "lower --max-pixels" if pictured else "lower --max-tokens or serve a longer context"
                    raise ConfigError(f"even a first request is too long; {remedy}: {error}") from None
        reply = self._conversation.read(completion.text, context, completion.reasoning, cut_off=completion.cut_off)
        usage = {"input_tokens": completion.input_tokens, "output_tokens": completion.output_tokens}
        return replace(reply, extra={**reply.extra, **usage, "cut_off": completion.cut_off, "dropped": self._drop})
