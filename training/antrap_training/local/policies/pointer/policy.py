"""The pointer policy's network: a small transformer in which matching tokens also pass their states to each other."""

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
from antrap_training.local.policies.layers import NEVER, Block, pick
from antrap_training.local.policies.pointer.moves import GESTURES, SLOTS, PointerMove, PointerMoves, allowed
from antrap_training.local.policies.pointer.screen import LONGEST_GOAL
from antrap_training.local.policies.pointer.tokens import FLAGS, GOAL, KINDS, LINKS, VOCABULARY, TokenArrays, tokenize

_WORD_WIDTH, _REACH = 32, 12
_WORD_SCALE = 4
"""A word is in few examples of a batch, so its vector has to move further in each."""
_CHUNK = 24
"""States of like length go through the network in chunks of this many, so that little of it is padding."""
_GOAL_DROPOUT = 0.03


class PointerState(NamedTuple):
    tokens: TokenArrays
    allowed: np.ndarray


class _Encoded(NamedTuple):
    x: Tensor
    """[batch, tokens, width]"""
    allowed: Tensor
    links: Tensor
    """[batch, tokens, LINKS, goal tokens]"""
    is_goal: Tensor


class _Exchange(nn.Module):
    """Adds to each token the mean state of the goal's tokens that it is linked to, and the other way round."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.from_goal, self.to_goal = nn.Linear(width, width * LINKS // 2), nn.Linear(width * LINKS, width)
        self.merge = nn.Linear(width * LINKS // 2, width)

    def forward(self, x: Tensor, links: Tensor) -> Tensor:
        normal, length = self.norm(x), links.shape[-1]
        offered = self.from_goal(normal[:, :length]).unflatten(-1, (LINKS, -1))
        taken = torch.einsum("bnlg,bglw->bnlw", links / links.sum(3, keepdim=True).clamp(min=1), offered)
        given = torch.einsum("bnlg,bnw->bglw", links / links.sum(1, keepdim=True).clamp(min=1), normal)
        back = nn.functional.pad(self.to_goal(given.flatten(2)), (0, 0, 0, x.shape[1] - length))
        is_linked = nn.functional.pad(links.amax((1, 2)), (0, x.shape[1] - length))
        output: Tensor = x + self.merge(taken.flatten(2)) + back * is_linked[..., None]
        return output


class PointerPolicy(Policy[PointerState, PointerMove]):
    limits = (
        "The pointer policy can type and answer only what it has read or counted, and cannot draw or drag a slider."
    )

    def __init__(self, architecture: Architecture, apps: Sequence[str]) -> None:
        super().__init__(architecture, apps)
        self.moves, width = PointerMoves(apps), architecture.width
        self.words = nn.EmbeddingBag(VOCABULARY, _WORD_WIDTH, mode="sum", padding_idx=0)
        self.embed = nn.Linear(_WORD_WIDTH + len(KINDS) * (FLAGS + 1), width)
        self.phrases = nn.ModuleList(nn.Conv1d(width, width, 3, padding=gap, dilation=gap) for gap in (1, 2, 3))
        self.cues, self.intent = nn.Linear(_WORD_WIDTH, 2 * width), nn.Linear(2 * width, 2 * width)
        self.order = nn.Parameter(0.02 * torch.randn(LONGEST_GOAL, width))
        self.exchanges = nn.ModuleList(_Exchange(width) for _ in range(min(2, architecture.layers)))
        self.blocks = nn.ModuleList(Block(width, architecture.heads) for _ in range(architecture.layers))
        self.norm = nn.LayerNorm(width)
        self.plain, self.gestures = nn.Linear(width, len(self.moves.plain)), nn.Linear(width, len(GESTURES))
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width)
        self.offsets = nn.Embedding(2 * _REACH + 2, width)
        self.text = nn.Linear(width, SLOTS + 2)
        # Small, so that a word never met in training adds next to nothing.
        nn.init.normal_(self.words.weight, std=0.01)
        nn.init.normal_(self.embed.weight, std=0.2)
        nn.init.normal_(self.offsets.weight, std=0.3)

    def observe(self, context: Context) -> PointerState:
        tokens = tokenize(context, self.architecture.history)
        return PointerState(tokens, np.array(allowed(tokens)))

    def to_action(self, move: PointerMove, state: PointerState) -> Action:
        return self.moves.action(move, state.tokens)

    def from_action(self, action: Action, state: PointerState, *, on_popup: bool = False) -> PointerMove | None:
        return self.moves.move(action, state.tokens, on_popup=on_popup)

    def with_words_hidden(self, state: PointerState, rng: Random) -> PointerState:
        """Remove up to a third of the words of the screen and of past actions, and a few of the goal's."""
        tokens, draws = state.tokens, np.random.default_rng(rng.getrandbits(64))
        shares = np.where(tokens.kinds == GOAL, _GOAL_DROPOUT, rng.random() / 3)[:, None]
        return state._replace(tokens=replace(tokens, words=tokens.words * (draws.random(tokens.words.shape) >= shares)))

    def _padded(self, arrays: Sequence[np.ndarray], dtype: type) -> np.ndarray:
        padded: np.ndarray = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), dtype)
        for row, array in enumerate(arrays):
            padded[row, : len(array)] = array
        return padded

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.order.device)

    def forward(self, batch: Sequence[PointerState]) -> _Encoded:
        tokens = [state.tokens for state in batch]
        length, kinds = (
            max(len(own.goal.spans) for own in tokens),
            self._padded([t.kinds + 1 for t in tokens], np.int64),
        )
        # Each kind of token has columns of its own, the last of which says that it is of that kind.
        flags = np.zeros((*kinds.shape, len(KINDS) + 1, FLAGS + 1), np.float32)
        rows, places = np.arange(len(kinds))[:, None], np.arange(kinds.shape[1])
        flags[rows, places, kinds, :FLAGS], flags[rows, places, kinds, FLAGS] = (
            self._padded([t.flags for t in tokens], np.float32),
            1,
        )
        masks = np.unpackbits(self._padded([t.links for t in tokens], np.uint8), -1, length, "little")
        links, present, is_goal = self._tensor(masks).float(), self._tensor(kinds > 0), self._tensor(kinds == GOAL + 1)
        words = self._tensor(self._padded([own.words for own in tokens], np.int64))
        bags = _WORD_SCALE * self.words(words.flatten(0, 1)).unflatten(0, kinds.shape)
        x = self.embed(torch.cat([bags, self._tensor(flags[:, :, 1:]).flatten(2)], 2))

        in_goal = is_goal[:, None, :length]
        goal = (x[:, :length] + self.order[:length]).transpose(1, 2) * in_goal
        for phrase in self.phrases:
            goal = goal + phrase(goal).relu() * in_goal
        x = torch.cat([torch.where(in_goal, goal, x[:, :length].transpose(1, 2)).transpose(1, 2), x[:, length:]], 1)
        # What the goal asks for, such as the highest or the lowest, decides which features of a token matter.
        gain, shift = self.intent(
            (self.cues(bags[:, :length]).relu() * is_goal[:, :length, None]).amax(1, keepdim=True)
        ).chunk(2, 2)
        x = x * (1 + gain) + shift
        for layer, block in enumerate(self.blocks):
            x = block(self.exchanges[layer](x, links) if layer < len(self.exchanges) else x, present)
        return _Encoded(self.norm(x), self._tensor(self._padded([s.allowed for s in batch], np.bool_)), links, is_goal)

    def _choices(self, encoded: _Encoded) -> Tensor:
        x, rows = encoded.x, torch.arange(len(encoded.x), device=encoded.x.device)
        gestures = self.gestures(x).masked_fill(~encoded.allowed[..., : len(GESTURES)], NEVER)
        return torch.cat([self.plain(x[rows, encoded.is_goal.sum(1)]), gestures.flatten(1)], 1)

    def _texts(self, encoded: _Encoded, rows: Sequence[int], writers: Sequence[int]) -> tuple[Tensor, Tensor]:
        """For each of these tokens that takes a text, the logits of its source, and of the end of a span."""
        at = list(rows), list(writers)
        x, is_goal, label = encoded.x[at[0]], encoded.is_goal[at[0]], encoded.links[at][:, :2].amax(1)
        # A value mostly stands next to its label, so each of the goal's tokens is told how far from that it is.
        offsets = torch.arange(x.shape[1], device=x.device) - label.argmax(1, keepdim=True)
        offsets = (offsets.clamp(-_REACH, _REACH) + _REACH + 1) * (is_goal & (label.amax(1, keepdim=True) > 0))
        scores = self.text((self.key(x) + self.query(encoded.x[at])[:, None] + self.offsets(offsets)).relu())
        sources = scores[..., :SLOTS].masked_fill(~encoded.allowed[at[0]][..., len(GESTURES) :], NEVER)
        # A span's score is that of its last token, and the sum of those of the tokens in it.
        ends = scores[..., SLOTS] + (scores[..., SLOTS + 1] * is_goal).cumsum(1)
        return sources.flatten(1), ends.masked_fill(~is_goal, NEVER)

    def _chunk_log_probability(self, batch: Sequence[PointerState], moves: Sequence[PointerMove]) -> Tensor:
        encoded: _Encoded = self(batch)
        choice, source, end = self._tensor(np.array(moves)).unbind(1)
        chosen = self._choices(encoded).log_softmax(1).gather(1, choice[:, None])[:, 0]
        writers = {
            row: token for row, move in enumerate(moves) if (token := self.moves.writer(move.choice)) is not None
        }
        if not (rows := list(writers)):
            return chosen
        (sources, ends), source, end = self._texts(encoded, rows, list(writers.values())), source[rows], end[rows]
        ends = ends.masked_fill(torch.arange(ends.shape[1], device=end.device) < source[:, None] // SLOTS, NEVER)
        ended = torch.where(end >= 0, ends.log_softmax(1).gather(1, end.clamp(min=0)[:, None])[:, 0], 0)
        written = sources.log_softmax(1).gather(1, source[:, None])[:, 0] + ended
        return chosen.index_add(0, torch.tensor(rows, device=end.device), written)

    def log_probability(self, batch: Sequence[PointerState], moves: Sequence[PointerMove]) -> Tensor:
        order = sorted(range(len(batch)), key=lambda row: len(batch[row].allowed))
        chunks = (order[start : start + _CHUNK] for start in range(0, len(order), _CHUNK))
        parts = [self._chunk_log_probability([batch[r] for r in rows], [moves[r] for r in rows]) for rows in chunks]
        return torch.cat(parts)[self._tensor(np.argsort(order))]

    @torch.inference_mode()
    def sample(
        self, batch: Sequence[PointerState], counts: Sequence[int], rng: Random, temperature: float = 1.0
    ) -> list[list[tuple[PointerMove, float]]]:
        encoded: _Encoded = self(batch)
        choices, texts = self._choices(encoded).cpu().numpy(), dict[tuple[int, int], list[np.ndarray]]()

        def draw(row: int) -> tuple[PointerMove, float]:
            choice, chosen = pick(choices[row], rng, temperature)
            if (writer := self.moves.writer(choice)) is None:
                return PointerMove(choice), chosen
            if (row, writer) not in texts:
                texts[row, writer] = [logits[0].cpu().numpy() for logits in self._texts(encoded, [row], [writer])]
            sources, ends = texts[row, writer]
            source, found = pick(sources, rng, temperature)
            if (start := source // SLOTS) >= len(batch[row].tokens.goal.spans):
                return PointerMove(choice, source), chosen + found
            length, ended = pick(ends[start:], rng, temperature)
            return PointerMove(choice, source, start + length), chosen + found + ended

        return [[draw(row) for _ in range(count)] for row, count in enumerate(counts)]
