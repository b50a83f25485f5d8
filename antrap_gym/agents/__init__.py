"""The agent interface and the episode driver."""

from antrap_gym.agents.agent import Agent, Context, Reply, Turn
from antrap_gym.agents.dialects import parse_reply
from antrap_gym.agents.episode import Episode, Result

__all__ = ["Agent", "Context", "Episode", "Reply", "Result", "Turn", "parse_reply"]
