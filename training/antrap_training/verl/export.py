"""Export a checkpoint as a Hugging Face folder for `vllm serve`, with its saved prompting."""

import json
import shutil
import warnings
from collections.abc import Iterable
from pathlib import Path

from torch import Tensor
from verl.model_merger.base_model_merger import ModelMergerConfig
from verl.model_merger.fsdp_model_merger import FSDPModelMerger

from antrap_gym.agents.conversation import Prompting
from antrap_gym.agents.saved_prompting import TrainedInstance, write_prompting
from antrap_training.verl.tokens import Encoder

_LORA_A, _LORA_B, _WRAPPER = ".lora_A.default.weight", ".lora_B.default.weight", "base_model.model."


class _Merger(FSDPModelMerger):
    def save_lora_adapter(self, state_dict: dict[str, Tensor]) -> None:
        """Add the adapter to the weights. verl would save it beside them, and the folder would serve untrained."""
        layers = [name.removesuffix(_LORA_A) for name in state_dict if name.endswith(_LORA_A)]
        if not layers:
            return
        lora = json.loads(Path(self.config.local_dir, "lora_train_meta.json").read_text(encoding="utf-8"))
        for layer in layers:
            change = state_dict.pop(layer + _LORA_B).float() @ state_dict.pop(layer + _LORA_A).float()
            weight = state_dict[name := f"{layer}.base_layer.weight"]
            state_dict[name] = (weight.float() + change * lora["lora_alpha"] / lora["r"]).to(weight.dtype)
        for name in list(state_dict):
            state_dict[name.removeprefix(_WRAPPER).replace(".base_layer.", ".")] = state_dict.pop(name)


def export(
    weights: Path,
    target: Path,
    prompting: Prompting,
    encoder: Encoder,
    trained_on: Iterable[TrainedInstance],
    made_from: Iterable[Path],
) -> None:
    """Merge `weights`, FSDP's shards with verl's `huggingface` folder, into `target`, which appears once complete.

    The last two arguments are those of `write_prompting`.
    """
    draft = target.with_name(f"{target.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    paths = {"local_dir": str(weights), "hf_model_config_path": str(weights / "huggingface"), "target_dir": str(draft)}
    with warnings.catch_warnings(action="ignore"):  # Of a processor that verl does not know, and so has not saved.
        _Merger(ModelMergerConfig(operation="merge", backend="fsdp", **paths)).merge_and_save()
    encoder.save(draft)
    write_prompting(draft, prompting, trained_on, made_from)
    draft.rename(target)
