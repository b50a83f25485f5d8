"""The policy: a small transformer over goal words, screen items and its own last actions."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from antrap_gym.actions import Action
from antrap_gym.agents import Context
from antrap_training.experiment import Architecture
from antrap_training.local.policies.base import Policy
from antrap_training.local.policies.elements.features import BAG, FLAGS, VOCABULARY, Features, Tokens, featurize
from antrap_training.local.policies.elements.moves import GESTURES, ElementsMove, Moves, allowed
from antrap_training.local.policies.layers import NEVER, Block, pick

_POSITIONS = 96


class Logits(NamedTuple):
    choice: Tensor
    """[batch, plain actions + items × gestures]"""
    start: Tensor
    """[batch, items, goal tokens]: where the text typed into each item starts."""
    end: Tensor


class ElementsPolicy(Policy[Features, ElementsMove]):
    limits = "The local policy can type only spans of its goal, and cannot answer, refuse, draw or drag a slider."

    def __init__(self, architecture: Architecture, apps: Sequence[str]) -> None:
        super().__init__(architecture, apps)
        self.moves = Moves(apps)
        width = architecture.width
        self.words = nn.EmbeddingBag(VOCABULARY, width, mode="sum", padding_idx=0)
        self.flags = nn.ModuleList(nn.Linear(FLAGS, width) for _ in range(3))
        self.phrases = nn.Conv1d(width, width, 5, padding=2)
        self.order = nn.Parameter(0.02 * torch.randn(_POSITIONS, width))
        self.age = nn.Parameter(0.3 * torch.randn(architecture.history + 1, width))
        self.blocks = nn.ModuleList(Block(width, architecture.heads) for _ in range(architecture.layers))
        self.norm = nn.LayerNorm(width)
        self.plain = nn.Linear(width, len(self.moves.plain))
        self.gestures = nn.Linear(width, len(GESTURES))
        self.pointers = nn.Linear(width, 2 * width)
        # Small, so that a word never met in training adds next to nothing.
        nn.init.normal_(self.words.weight, std=0.02)

    def observe(self, context: Context) -> Features:
        return featurize(context, self.architecture.history)

    def to_action(self, move: ElementsMove, state: Features) -> Action:
        return self.moves.action(move, state)

    def from_action(self, action: Action, state: Features, *, on_popup: bool = False) -> ElementsMove | None:
        if not on_popup or not action.direction:
            return self.moves.move(action, state)
        # A banner is scrolled off although it is no list, and `Moves.move` looks for a list.
        item = [element.center for element in state.elements].index(action.point or (0, 0))
        gesture = GESTURES.index(replace(action, x=None, y=None))
        return ElementsMove(len(self.moves.plain) + item * len(GESTURES) + gesture)

    def with_words_hidden(self, state: Features, rng: Random) -> Features:
        """Remove a random share of the words of the screen and of past actions. The goal and the flags stay."""
        share, draws = rng.random(), np.random.default_rng(rng.getrandbits(64))

        def thinned(tokens: Tokens) -> Tokens:
            return replace(tokens, words=tokens.words * (draws.random(tokens.words.shape) >= share))

        return replace(state, items=thinned(state.items), recent=thinned(state.recent))

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.order.device)

    def _embed(self, kind: int, batch: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        """Padded token vectors, and which of them are real."""
        lengths = np.array([len(tokens.words) for tokens in batch])
        shape = len(batch), max(1, lengths.max())
        words, flags = np.zeros((*shape, BAG), np.int64), np.zeros((*shape, FLAGS), np.float32)
        for row, tokens in enumerate(batch):
            words[row, : lengths[row]], flags[row, : lengths[row]] = tokens.words, tokens.flags
        present = self._tensor(np.arange(shape[1]) < lengths[:, None])
        bags = self.words(self._tensor(words).flatten(0, 1)).unflatten(0, shape)
        return (bags + self.flags[kind](self._tensor(flags))) * present[..., None], present

    def forward(self, batch: Sequence[Features]) -> Logits:
        recent, has_recent = self._embed(0, [features.recent for features in batch])
        goal, has_word = self._embed(1, [features.goal for features in batch])
        items, has_item = self._embed(2, [features.items for features in batch])
        positions = torch.arange(goal.shape[1], device=goal.device).clamp(max=_POSITIONS - 1)
        goal = goal + self.phrases(goal.transpose(1, 2)).relu().transpose(1, 2) + self.order[positions]
        x = torch.cat([recent + self.age[: recent.shape[1]], goal, items], 1)
        present = torch.cat([has_recent, has_word, has_item], 1)
        for block in self.blocks:
            x = block(x, present)
        recent, goal, items = self.norm(x).split([recent.shape[1], goal.shape[1], items.shape[1]], 1)

        possible = np.zeros((*items.shape[:2], len(GESTURES)), bool)
        for row, features in enumerate(batch):
            if features.elements:
                possible[row, : len(features.elements)] = [allowed(element) for element in features.elements]
        gestures = self.gestures(items).masked_fill(~self._tensor(possible), NEVER)
        start, end = (
            (query @ goal.transpose(1, 2) / goal.shape[-1] ** 0.5).masked_fill(~has_word[:, None], NEVER)
            for query in self.pointers(items).chunk(2, -1)
        )
        return Logits(torch.cat([self.plain(recent[:, 0]), gestures.flatten(1)], 1), start, end)

    def log_probability(self, batch: Sequence[Features], moves: Sequence[ElementsMove]) -> Tensor:
        logits: Logits = self(batch)
        choice, start, end = self._tensor(np.array(moves)).unbind(1)
        rows = torch.arange(len(batch), device=choice.device)
        item = self._tensor(np.array([self.moves.item_to_type_in(move.choice) or 0 for move in moves]))
        early = torch.arange(logits.end.shape[2], device=choice.device) < start[:, None]
        span = (
            logits.start[rows, item].log_softmax(1)[rows, start]
            + logits.end[rows, item].masked_fill(early, NEVER).log_softmax(1)[rows, end]
        )
        return logits.choice.log_softmax(1)[rows, choice] + torch.where(start >= 0, span, 0)

    @torch.inference_mode()
    def sample(
        self, batch: Sequence[Features], counts: Sequence[int], rng: Random, temperature: float = 1.0
    ) -> list[list[tuple[ElementsMove, float]]]:
        choices, starts, ends = (logits.cpu().numpy() for logits in self(batch))

        def draw(row: int) -> tuple[ElementsMove, float]:
            choice, chosen = pick(choices[row], rng, temperature)
            if (item := self.moves.item_to_type_in(choice)) is None:
                return ElementsMove(choice), chosen
            start, started = pick(starts[row, item], rng, temperature)
            length, ended = pick(ends[row, item, start:], rng, temperature)
            return ElementsMove(choice, start, start + length), chosen + started + ended

        return [[draw(row) for _ in range(count)] for row, count in enumerate(counts)]
