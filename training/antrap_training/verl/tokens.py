"""A request as token ids. Images stay encoded: their tokens follow from their sizes, and pixels are made late."""

import io
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from PIL import Image
from torch import Tensor

from antrap_gym.agents import Context
from antrap_gym.agents.conversation import Conversation
from antrap_gym.agents.messages import Message, Picture
from antrap_gym.errors import ConfigError
from antrap_gym.observations import Size
from antrap_training.verl import families

FILES = "antrap_files"
"""The key of a row's encoded images, end to end, among its multimodal inputs."""
LENGTHS = "antrap_lengths"
_GRID = "image_grid_thw"


class Prompt(NamedTuple):
    ids: list[int]
    """The tokens that the model reads."""
    request_ids: list[int]
    """The tokens that a sampler takes, with one placeholder for each image."""
    pictures: list[Picture]
    dropped: int = 0
    """How many pieces of history were dropped to make it fit."""


class Encoder:
    """Turns messages into a model's inputs, as vLLM does for a served model.

    Args:
        processor: The model's, or its tokenizer if it reads only text. Its image processor is given `images`.
        limit: The most tokens in a prompt.
        images: verl's `data.mm_processor_kwargs`.
        template: Arguments of the chat template.
    """

    def __init__(
        self, processor: Any, limit: int, images: Mapping[str, Any], template: Mapping[str, Any] | None = None
    ) -> None:
        self.processor, self.tokenizer = processor, getattr(processor, "tokenizer", processor)
        self._limit, self._template = limit, dict(template or {})
        self._images = getattr(processor, "image_processor", None)
        self.image_settings = families.image_settings(self._images, images) if self._images else {}
        if self._images:
            self._images = type(self._images).from_dict({**self._images.to_dict(), **self.image_settings})
            processor.image_processor = self._images
        marks = {str(mark) for name in families.PLACEHOLDERS if (mark := getattr(processor, name, None))}
        placeholders = sorted(marks) if self._images else []
        self._placeholder = re.compile("|".join(map(re.escape, placeholders)) or r"\b\B")
        self.media_ids = [ids[0] for mark in placeholders if len(ids := self._ids(mark)) == 1]
        """Tokens that must never be sampled, since the model would take them for an image's."""
        self._processed = cache(self._process)
        # A tokenizer that changes its padding fails in other threads. This turns it off, and only a batch turns it on.
        self._ids("")

    @classmethod
    def load(cls, settings: Mapping[str, Any]) -> Self:
        """An encoder from the result of `config.encoder_settings`."""
        processor = families.load_processor(settings["path"], trust_remote_code=settings["trust_remote_code"])
        own = processor.chat_template or getattr(processor, "tokenizer", processor).chat_template
        processor.chat_template = settings["chat_template"] or own
        return cls(processor, settings["limit"], settings["images"], settings["template"])

    def save(self, folder: Path) -> None:
        """Save the processor with the settings of training, so that a server treats images as the trainer did."""
        self.processor.save_pretrained(folder)

    @property
    def sees(self) -> bool:
        return self._images is not None

    def _process(self, size: Size) -> tuple[str, dict[str, Tensor]]:
        """What the processor writes for the placeholder of an image of this size, and its other outputs."""
        (placeholder,) = self._placeholder.findall(self.render([Message("user", (Picture(b"", size, ""),))]))
        made = dict(self.process([placeholder], [[Image.new("RGB", size, "white")]]))
        if _GRID in made:
            height, width = (made[_GRID][0, 1:] * self.processor.image_processor.patch_size).tolist()
            if (width, height) != size:
                unit = self.processor.image_processor.patch_size * self.processor.image_processor.merge_size
                raise ConfigError(
                    f"the dialect sends images of {size[0]} x {size[1]}, which this model resizes to {width} x"
                    f" {height}: choose a dialect whose sides are multiples of {unit}, within the limits on pixels"
                )
        return self.tokenizer.decode(made.pop("input_ids")[0], clean_up_tokenization_spaces=False), made

    def process(self, texts: Sequence[str], images: Sequence[Sequence[Image.Image]]) -> Any:
        """A batch of rendered requests, by the processor's own code and padded on the left."""
        options = {
            "add_special_tokens": False,
            "padding": len(texts) > 1,
            "padding_side": "left",
            "return_tensors": "pt",
        }
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        if any(images):
            return self.processor(text=list(texts), images=[list(row) for row in images], **options)
        return self.tokenizer(list(texts), return_token_type_ids=False, **options)

    def _text(self, text: str) -> str:
        """The text with placeholders broken up: one that a model wrote would claim an image in the history."""
        return self._placeholder.sub(lambda found: " ".join(found[0]), text)

    def _content(self, message: Message) -> str | list[dict[str, str]]:
        """A message's content as a server gives it to the template. Some vision templates take no plain string."""
        if not self.sees:
            return message.text
        parts = message.parts if message.pictures else [message.text]
        return [{"type": "text", "text": self._text(p)} if isinstance(p, str) else {"type": "image"} for p in parts]

    def render(self, messages: Sequence[Message]) -> str:
        """The chat template's text, with a generation prompt after a user's message."""
        chat = [{"role": message.role, "content": self._content(message)} for message in messages]
        options = {"tokenize": False, "add_generation_prompt": messages[-1].role != "assistant", **self._template}
        return str(self.processor.apply_chat_template(chat, **options))

    def _ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def encode(self, messages: Sequence[Message]) -> Prompt:
        text, pictures = self.render(messages), [picture for message in messages for picture in message.pictures]
        if (places := len(self._placeholder.findall(text))) != len(pictures):
            raise ConfigError(f"the chat template left {places} places for {len(pictures)} images")
        request, expansions = self._ids(text), (self._processed(picture.size)[0] for picture in pictures)
        ids = self._ids(self._placeholder.sub(lambda _: next(expansions), text)) if pictures else request
        return Prompt(ids, request, pictures)

    def encode_reply(self, messages: Sequence[Message], reply: str) -> list[int]:
        """The tokens of this reply after `messages`, up to the one that ends the model's turn."""
        before, after = self.render(messages), self.render([*messages, Message("assistant", (reply,))])
        # Some templates write a past turn otherwise than one that is being sampled.
        ids = self._ids(after[len(before) :].rstrip() if after.startswith(before) else reply)
        last = self.tokenizer.added_tokens_decoder.get(ids[-1])
        return ids if last and last.special else [*ids, self.tokenizer.eos_token_id]

    def fit(self, conversation: Conversation, context: Context) -> Prompt:
        """This step's request, with as little of its oldest history left out as will make it fit."""
        drop = length = 0
        while messages := conversation.request(context, drop):
            prompt = self.encode(messages)
            if (length := len(prompt.ids)) <= self._limit:
                return prompt._replace(dropped=drop)
            drop += 1
        raise ConfigError(
            f"a request takes {length} tokens with no history at all, and verl.data.max_prompt_length is {self._limit}"
        )

    def decode(self, ids: Sequence[int]) -> str:
        """A reply's text, as vLLM's server decodes it for `antrap eval`."""
        return str(self.tokenizer.decode(ids, skip_special_tokens=True))

    def positions(self, ids: Tensor, pictures: Sequence[Picture]) -> Tensor:
        """A row's position ids: the plain ones, then those for time, height and width if the model has such axes."""
        plain = torch.arange(len(ids))
        if not hasattr(self.processor, "get_rope_index"):
            return plain
        grids = torch.cat([self._processed(picture.size)[1][_GRID] for picture in pictures]) if pictures else None
        axes, _ = self.processor.get_rope_index(ids[None], self._marks(ids[None]), image_grid_thw=grids)
        return torch.cat([plain[None], axes[:, 0]])

    def _marks(self, ids: Tensor) -> Tensor:
        return torch.eq(ids, self.processor.image_token_id).long()

    def pixels(self, rows: Sequence[Sequence[Image.Image]]) -> dict[str, Tensor]:
        """The model's inputs for the images of some rows."""
        wanted = self._processed(rows[0][0].size)[1]
        made = self.processor.image_processor(images=[list(row) for row in rows], return_tensors="pt")
        return {name: value for name, value in made.items() if name in wanted}

    def marks(self, ids: Tensor, size: Size) -> dict[str, Tensor]:
        """The inputs by which the model tells the tokens of images from the others, if `positions` do not."""
        names = () if hasattr(self.processor, "get_rope_index") else families.IMAGE_MARKS
        return {name: self._marks(ids) for name in names if name in self._processed(size)[1]}


def pack(pictures: Sequence[Picture]) -> dict[str, Tensor]:
    """A row's multimodal inputs, with files for pixels."""
    if not pictures:
        return {}
    return {
        FILES: torch.frombuffer(bytearray().join(picture.data for picture in pictures), dtype=torch.uint8),
        LENGTHS: torch.tensor([len(picture.data) for picture in pictures]),
    }


def unpack(inputs: Mapping[str, Tensor]) -> list[Image.Image]:
    files = torch.split(inputs[FILES], inputs[LENGTHS].tolist()) if inputs else ()
    return [Image.open(io.BytesIO(file.numpy().tobytes())) for file in files]
