"""Tiny random models of the families that have no tiny preset. Each has a chat template with its family's habits."""

import torch
import transformers

from antrap_training.verl.cpu import tiny

DIALECTS = {
    "qwen2_5_vl": "ui_tars",
    "qwen3_vl": "mai_ui",
    "qwen3_5": "qwen3_vl",
    "glm4v": "ui_tars",
    "idefics3": "mai_ui",
    "llama": "elements",
}
_PARTS = "{% for part in message.content %}{{ part.text if part.type == 'text' else 'IMAGE' }}{% endfor %}"
_EITHER = "{% if message.content is string %}{{ message.content }}{% else %}" + _PARTS + "{% endif %}"
_TEMPLATES = {
    # It opens a block of thought for the reply, and has one only in the last turn.
    "qwen3_5": "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if loop.last and message.role == 'assistant' %}<think>\n\n</think>\n\n{% endif %}"
    + _EITHER.replace("IMAGE", "<|vision_start|><|image_pad|><|vision_end|>")
    + "<|im_end|>\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n<think>\n{% endif %}",
    # Nothing closes a turn.
    "glm4v": "{% for message in messages %}<|{{ message.role }}|>\n"
    + _EITHER.replace("IMAGE", "<|vision_start|><|image|><|vision_end|>")
    + "{% endfor %}{% if add_generation_prompt %}<|assistant|>\n{% endif %}",
    # It takes only lists of parts, and the space before a reply is the model's to write.
    "idefics3": "{% for message in messages %}{{ message.role }}: "
    + _PARTS.replace("IMAGE", "<image>")
    + "<|im_end|>\n{% endfor %}{% if add_generation_prompt %}assistant:{% endif %}",
    # It takes only strings.
    "llama": "{% for message in messages %}{{ '<|im_start|>' + message.role + '\n' + message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}",
}
_SPECIAL = {
    "glm4v": ["<|image|>", "<|video|>", "<|system|>", "<|user|>", "<|assistant|>"],
    "idefics3": ["<global-img>", *(f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7))],
}
_VISION = {"depth": 1, "hidden_size": 32, "intermediate_size": 32, "num_heads": 2, "out_hidden_size": tiny.WIDTH}


def _qwen3_5(tokenizer, template):
    images, videos = transformers.Qwen2VLImageProcessor(patch_size=16), transformers.Qwen3VLVideoProcessor()
    whole = transformers.Qwen3VLProcessor(images, tokenizer, videos, template)
    rope = {"rope_type": "default", "rope_theta": 1000.0, "partial_rotary_factor": 0.5, "mrope_section": [3, 3, 2]}
    linear = {f"linear_{side}_head_dim": 16 for side in ("key", "value")}
    linear |= {f"linear_num_{side}_heads": 2 for side in ("key", "value")}
    layers = {"num_hidden_layers": 2, "layer_types": ["linear_attention", "full_attention"], "rope_parameters": rope}
    names = ("image", "video", "vision_start", "vision_end")
    return whole, {
        "text_config": tiny.text_config(tokenizer) | linear | layers,
        "vision_config": _VISION | {"num_position_embeddings": 64},
        **{f"{name}_token_id": getattr(whole, f"{name}_token_id") for name in names},
    }


def _glm4v(tokenizer, template):
    images, videos = transformers.Glm4vImageProcessor(), transformers.Glm4vVideoProcessor()
    whole = transformers.Glm4vProcessor(images, tokenizer, videos, template)
    rope = {"rope_type": "default", "rope_theta": 1000.0, "partial_rotary_factor": 0.5, "mrope_section": [2, 3, 3]}
    text = tiny.text_config(tokenizer) | {"rope_parameters": rope}
    ids = {"image_token_id": whole.image_token_id, "video_token_id": whole.video_token_id}
    return whole, {"text_config": text, "vision_config": _VISION, **ids}


def _idefics3(tokenizer, template):
    """It cuts a screenshot into two tiles, and adds the whole."""
    images = transformers.Idefics3ImageProcessor(size={"longest_edge": 128}, max_image_size={"longest_edge": 64})
    whole = transformers.Idefics3Processor(images, tokenizer, image_seq_len=4, chat_template=template)
    vision = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    return whole, {
        "text_config": tiny.text_config(tokenizer) | {"model_type": "llama"},
        "vision_config": vision | {"image_size": 64, "patch_size": 16},
        "image_token_id": whole.image_token_id,
        "pad_token_id": tokenizer.pad_token_id,
    }


def save_model(family, folder, texts=("Thought: Use click.\nAction: click(start_box='(1,2)')",)):
    torch.manual_seed(0)
    if family not in _TEMPLATES:
        whole = tiny.make_processor(family, texts)
        model = tiny.make_model(family, whole.tokenizer)
    else:
        whole = tokenizer = tiny.make_tokenizer(texts)
        tokenizer.add_tokens(_SPECIAL.get(family, []), special_tokens=True)
        tokenizer.chat_template = _TEMPLATES[family]
        if family == "llama":
            config = transformers.LlamaConfig(**tiny.text_config(tokenizer), tie_word_embeddings=True)
            model = transformers.AutoModelForCausalLM.from_config(config)
        else:
            make = {"qwen3_5": _qwen3_5, "glm4v": _glm4v, "idefics3": _idefics3}[family]
            whole, options = make(tokenizer, _TEMPLATES[family])
            config = transformers.AutoConfig.for_model(family, **options)
            model = transformers.AutoModelForImageTextToText.from_config(config)
    model.save_pretrained(folder)
    whole.save_pretrained(folder)
    return folder
