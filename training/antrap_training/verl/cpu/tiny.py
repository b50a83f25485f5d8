"""Tiny models with random weights, made with no download."""

from collections.abc import Iterable
from typing import Any

import tokenizers
import transformers
from tokenizers import decoders, pre_tokenizers

WIDTH, _HEADS, _WORDS = 96, 3, 700
_END, _PAD, _IMAGE, _VIDEO = "<|im_end|>", "<|endoftext|>", "<|image_pad|>", "<|video_pad|>"
_OPEN, _CLOSE = "<|vision_start|>", "<|vision_end|>"
_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.content is string %}{{ message.content }}{% else %}{% for part in message.content %}"
    f"{{{{ part.text if part.type == 'text' else '{_OPEN}{_IMAGE}{_CLOSE}' }}}}"
    "{% endfor %}{% endif %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
# Screens are nearly white, so the usual means and deviations would leave little to tell them apart by.
_PIXELS = {"image_mean": [0.88] * 3, "image_std": [0.2] * 3, "temporal_patch_size": 1}


def make_tokenizer(texts: Iterable[str]) -> Any:
    """A tokenizer for any text. A token is a digit or a frequent piece of a line of `texts`, so replies are short."""
    learner = tokenizers.Tokenizer(tokenizers.models.BPE())
    pieces = pre_tokenizers.Split(tokenizers.Regex(r"\d|[^\d\n]+\n*"), "isolated")
    learner.pre_tokenizer = pre_tokenizers.Sequence([pieces, pre_tokenizers.ByteLevel(False, use_regex=False)])
    learner.decoder = decoders.ByteLevel()
    special = [_PAD, "<|im_start|>", _END, _OPEN, _CLOSE, _IMAGE, _VIDEO]
    options = {"special_tokens": special, "initial_alphabet": pre_tokenizers.ByteLevel.alphabet()}
    learner.train_from_iterator(
        texts, tokenizers.trainers.BpeTrainer(vocab_size=_WORDS, show_progress=False, **options)
    )
    return transformers.TokenizersBackend(
        tokenizer_object=learner, eos_token=_END, pad_token=_PAD, chat_template=_TEMPLATE
    )


def make_processor(architecture: str, texts: Iterable[str]) -> Any:
    patch_size, video, whole = {
        "qwen2_5_vl": (14, transformers.Qwen2VLVideoProcessor, transformers.Qwen2_5_VLProcessor),
        "qwen3_vl": (16, transformers.Qwen3VLVideoProcessor, transformers.Qwen3VLProcessor),
    }[architecture]
    images = transformers.Qwen2VLImageProcessor(patch_size=patch_size, **_PIXELS)
    return whole(images, make_tokenizer(texts), video(), _TEMPLATE)


def text_config(tokenizer: Any) -> dict[str, Any]:
    return {
        "vocab_size": len(tokenizer),
        "hidden_size": WIDTH,
        "intermediate_size": 2 * WIDTH,
        "num_hidden_layers": 3,
        "num_attention_heads": _HEADS,
        "num_key_value_heads": _HEADS,
        "head_dim": WIDTH // _HEADS,
        "max_position_embeddings": 65_536,
        "bos_token_id": None,
        "eos_token_id": tokenizer.eos_token_id,
        "pad_token_id": tokenizer.pad_token_id,
    }


def make_model(architecture: str, tokenizer: Any) -> Any:
    marks = {"image": _IMAGE, "video": _VIDEO, "vision_start": _OPEN, "vision_end": _CLOSE}
    ids = {f"{name}_token_id": tokenizer.convert_tokens_to_ids(token) for name, token in marks.items()}
    rope = {"rope_type": "default", "rope_theta": 1000.0, "mrope_section": [4, 6, 6]}
    vision: dict[str, Any] = {"depth": 1, "hidden_size": 48, "intermediate_size": 96, "num_heads": 2}
    vision |= {"out_hidden_size": WIDTH, "temporal_patch_size": 1}
    if architecture == "qwen3_vl":
        vision |= {"deepstack_visual_indexes": [], "num_position_embeddings": 324}
    else:
        vision["fullatt_block_indexes"] = [0]
    text = text_config(tokenizer) | {"rope_parameters": rope}
    config = transformers.AutoConfig.for_model(architecture, text_config=text, vision_config=vision, **ids)
    return transformers.AutoModelForImageTextToText.from_config(config)
