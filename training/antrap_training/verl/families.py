"""What differs between families of models. All else is learned from a model's own processor and chat template."""

import warnings
from collections.abc import Mapping
from typing import Any

import torch
from transformers import AutoProcessor
from verl.utils.flops_counter import ESTIMATE_FUNC
from verl.utils.tokenizer import hf_processor

_LIMITS = {"min_pixels": "shortest_edge", "max_pixels": "longest_edge"}
_COUNT_FRAMES = ("Glm4v", "Glm46V")
"""Image processors that count a still image's pixels once for each frame of a temporal patch."""
_TOWER_AS_TENSOR = ("qwen2_vl", "qwen2_5_vl", "glm4v")
"""Model types for which verl's forward pass expects a tensor from the vision tower, which returns a record."""
PLACEHOLDERS = ("image_token", "boi_token", "video_token")
"""A processor's attributes for what a chat template writes in the place of media."""
IMAGE_MARKS = ("token_type_ids", "mm_token_type_ids")
"""Inputs that are 1 at an image's tokens, and 0 at all others."""


def image_settings(images: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """`data.mm_processor_kwargs` as the image processor `images` takes them.

    Limits on pixels apply only to one that keeps an image's size. Any other brings every image to a size of its own.
    """
    settings = {key: value for key, value in given.items() if key not in _LIMITS}
    if hasattr(images, "merge_size") and _LIMITS.keys() <= given.keys():
        frames = images.temporal_patch_size if type(images).__name__.startswith(_COUNT_FRAMES) else 1
        settings.setdefault("size", {edge: frames * given[limit] for limit, edge in _LIMITS.items()})
    return settings


def load_processor(path: str, *, trust_remote_code: bool = False) -> Any:
    """A model's processor; of a text-only model, its tokenizer.

    verl adds `get_rope_index` to those of the families whose positions have several axes, and loads few others.
    """
    with warnings.catch_warnings(action="ignore"):
        found = hf_processor(path, trust_remote_code=trust_remote_code)
    return found or AutoProcessor.from_pretrained(path, trust_remote_code=trust_remote_code)


def vision_tower(model: Any) -> Any:
    """The model's image encoder, or None for a text-only model."""
    tower = model.get_encoder(modality="image")
    return None if tower in (model, model.base_model) else tower


def adapt(model: Any) -> None:
    """Make a model fit the forward pass that verl has given it."""
    if model.config.model_type in _TOWER_AS_TENSOR:
        vision_tower(model).register_forward_hook(lambda _tower, _inputs, output: output.pooler_output)
    if model.config.model_type == "glm4v":
        ESTIMATE_FUNC.pop("glm4v", None)  # verl's count of FLOPs reads sizes that this configuration does not have.
        # FSDP2 gathers an Embedding's weight only while it is called, and this tower reads the weight without a call.
        holder = vision_tower(model).embeddings
        holder.position_embedding = torch.nn.ParameterDict({"weight": holder.position_embedding.weight})
