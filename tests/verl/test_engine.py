"""The engine against the sampler, for each family of models; and against verl's own engine."""

import pytest
import torch

from tests.verl.models import DIALECTS, save_model
from tests.verl.passes import FLASH, FROZEN, both_gradients, compared, forked


def sees(names):
    return any("visual" in name or "vision" in name for name in names)


@pytest.mark.parametrize("overrides", [[], [FLASH, FROZEN]], ids=["padded", "joined, frozen"])
@pytest.mark.parametrize("family", DIALECTS)
def test_the_trainer_gives_each_token_the_samplers_probability(family, overrides, tmp_path):
    gap, together, moved, joined = forked(compared, save_model(family, tmp_path), DIALECTS[family], overrides)
    assert gap < 1e-4 and together == 2 and joined == bool(overrides)
    assert moved and sees(moved) == (family != "llama" and not overrides)


@pytest.mark.parametrize("family", ["qwen2_5_vl", "glm4v", "idefics3"])
def test_a_model_for_images_can_be_trained_on_text_alone(family, tmp_path):
    gap, _, moved, _ = forked(compared, save_model(family, tmp_path), "elements", [])
    assert gap < 1e-4 and moved and not sees(moved)


@pytest.mark.parametrize(
    ("advantages", "options", "shift", "rows"),
    [
        ([0, 0, 1, 1, 0, 0, -0.5, -0.5], {}, 0, 4),
        ([0, 2, 0, 0, -1, 0, 0, 1], {}, 0.3, 4),
        ([0, 2, 0, 0, -1, 0, 0, 1], {"use_dynamic_bsz": True, "max_token_len_per_gpu": 500}, 0.3, 3),
        ([0] * 8, {}, 0, 2),
    ],
    ids=["half", "clipped", "by tokens", "no signal"],
)
def test_the_cheap_step_has_the_gradient_of_verls_plain_one(advantages, options, shift, rows, tmp_path):
    plain, cheap, passed = forked(both_gradients, save_model("qwen3_vl", tmp_path), advantages, options, shift)
    assert passed == rows and any(gradient.any() for gradient in plain.values()) == any(advantages)
    torch.testing.assert_close(cheap, plain, rtol=1e-4, atol=1e-6)
