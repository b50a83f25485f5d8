"""The rows of `antrap demos` for verl's SFT trainer, which loads a class of this module as its `data.custom_cls`."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import pyarrow.parquet as pq
import torch
from PIL import Image
from torch.utils.data import Dataset

from antrap_gym.agents.messages import Message, Part, Picture
from antrap_gym.errors import ConfigError
from antrap_gym.seeding import generator
from antrap_training.demos.folder import MESSAGES, TURNS
from antrap_training.demos.recording import PLACEHOLDERS
from antrap_training.verl.tokens import Encoder, pack

_WORD = re.compile(r"[^\W\d]+")
_PAST_OR_SCREEN = re.compile(
    r"""^Step\ \d+:\ (?P<step>.*)
    | ^\d+\ (?P<element>".*"(?:\ \(.*\))?|\(.*\))
    | "(?:text|description)":\ (?P<field>"(?:[^"\\]|\\.)*")""",
    re.MULTILINE | re.VERBOSE,
)
"""The text in a user message of a past step, or of an element in either form of the list."""


def _messages(row: Mapping[str, Any]) -> list[Message]:
    images = [(image["bytes"], Image.open(io.BytesIO(image["bytes"]))) for image in row["images"]]
    pictures = (Picture(data, image.size, Image.MIME[image.format or ""]) for data, image in images)

    def parts(content: str) -> tuple[Part, ...]:
        pieces = re.split(f"({PLACEHOLDERS[0]})", content)
        return tuple(next(pictures) if piece == PLACEHOLDERS[0] else piece for piece in pieces if piece)

    return [Message(turn["role"], parts(turn["content"])) for turn in row.get(TURNS) or row[MESSAGES]]


def with_words_hidden(request: Sequence[Message], rng: Random) -> list[Message]:
    """The request without a random share of the words of past steps and elements. Prompt, goal and flags stay."""
    share = rng.random()

    def thinned(text: str) -> str:
        return _WORD.sub(lambda word: "" if rng.random() < share else word[0], text)

    def in_place(found: re.Match[str]) -> str:
        return found[0][: found.start(found.lastgroup or 0) - found.start()] + thinned(found[found.lastgroup or 0])

    def hidden(part: Part, role: str) -> Part:
        if not isinstance(part, str) or role == "system":
            return part
        return thinned(part) if role == "assistant" else _PAST_OR_SCREEN.sub(in_place, part)

    return [Message(message.role, tuple(hidden(part, message.role) for part in message.parts)) for message in request]


class Rows:
    """Each row as its request and its reply. An episode is read from its file when a row of it is asked for."""

    def __init__(self, files: Sequence[Path | str]) -> None:
        self._files = {file: pq.read_metadata(file) for file in files}
        self._places = [
            (file, group, row)
            for file, layout in self._files.items()
            for group in range(layout.num_row_groups)
            for row in range(layout.row_group(group).num_rows)
        ]

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: int) -> tuple[list[Message], str]:
        file, group, row = self._places[index]
        with pq.ParquetFile(file, metadata=self._files[file]) as opened:
            *request, reply = _messages(opened.read_row_group(group, use_threads=False).slice(row, 1).to_pylist()[0])
        return request, reply.text

    def __iter__(self) -> Iterator[tuple[list[Message], str]]:
        return map(self.__getitem__, range(len(self)))


def _example(encoder: Encoder, request: list[Message], reply: str, limit: int) -> tuple[dict[str, Any], list[Picture]]:
    """A row's tensors and pictures. Only its last reply has a loss: earlier ones are history, and may be misled."""
    prompt, answer = encoder.encode(request), encoder.encode_reply(request, reply)
    ids = torch.tensor(prompt.ids + answer)
    if len(ids) > limit:  # A row that lost either end would lose its reply or its prompt.
        raise ConfigError(f"a demonstration takes {len(ids)} tokens, and the limit is {limit}")
    mask = (torch.arange(len(ids)) >= len(prompt.ids)).long()
    return {
        "input_ids": ids,
        "position_ids": encoder.positions(ids, prompt.pictures),
        "loss_mask": mask,
    }, prompt.pictures


class Examples(Dataset[dict[str, Any]]):
    """A run's imitation examples: as many as its steps take, with images as files, which the engine unpacks."""

    def __init__(self, parquet_files: str, config: Any, **_: Any) -> None:
        self._rows, self._config, self._encoder = Rows([parquet_files]), config, Encoder.load(config.antrap.encoder)

    def __len__(self) -> int:
        return int(self._config.antrap.examples)

    def __getitem__(self, index: int) -> dict[str, Any]:
        own, (request, reply) = self._config.antrap, self._rows[index % len(self._rows)]
        if (rng := generator("imitation", own.seed, index)).random() < own.word_dropout:
            request = with_words_hidden(request, rng)
        example, pictures = _example(self._encoder, request, reply, self._config.max_length)
        return {**example, "multi_modal_inputs": pack(pictures)}


class Demos(Dataset[dict[str, Any]]):
    """Each row once, with its pixels, for verl's SFT trainer when it is started by hand with verl's own engine."""

    def __init__(
        self, parquet_files: Any, tokenizer: Any, config: Any, processor: Any = None, max_samples: int = -1
    ) -> None:
        self._rows = Rows([parquet_files] if isinstance(parquet_files, str) else list(parquet_files))
        self._limit, self._most = config.get("max_length", 1024), max_samples if max_samples > 0 else len(self._rows)
        self._encoder = Encoder(processor or tokenizer, self._limit, {}, config.get("apply_chat_template_kwargs"))

    def __len__(self) -> int:
        return min(len(self._rows), self._most)

    def __getitem__(self, index: int) -> dict[str, Any]:
        example, pictures = _example(self._encoder, *self._rows[index], self._limit)
        pixels = self._encoder.pixels([[picture.open() for picture in pictures]]) if pictures else {}
        return {**example, "multi_modal_inputs": pixels}
