"""The rows of `antrap demos` as verl's SFT trainer is given them."""

import re
from random import Random

import pytest
import torch
from omegaconf import OmegaConf
from verl.utils.dataset.multiturn_sft_dataset import MultiTurnSFTDataset

from antrap_gym import ConfigError
from antrap_training import load_experiment
from antrap_training.demos.config import DemoConfig
from antrap_training.demos.recording import record
from antrap_training.demos.writing import write_demos
from antrap_training.verl import dataset
from antrap_training.verl.config import build
from antrap_training.verl.imitation import check_demos, sft_config
from antrap_training.verl.sft import Demos, Examples, with_words_hidden
from antrap_training.verl.tokens import Encoder, unpack
from tests.verl.helpers import SMOKE, processor
from tests.verl.models import save_model

SIZES = {"min_pixels": 256, "max_pixels": 30000}
ARCHITECTURES = {"ui_tars": "qwen2_5_vl", "qwen3_vl": "qwen3_vl"}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    found = {}
    for dialect in ARCHITECTURES:
        prompting = {"dialect": dialect, "prompt": "Work the phone.", **SIZES}
        demo_config = DemoConfig(
            prompting=prompting, tasks="ContactsAddFavorite", pool_size=1, traps="temporal_conflict"
        )
        write_demos(demo_config, folder := tmp_path_factory.mktemp(dialect))
        found[dialect] = demo_config, folder
    return found


def load(kind, folder, architecture, **options):
    whole, config = processor(architecture), {"pad_mode": "no_padding", "max_length": 32768, **options}
    return kind(parquet_files=str(folder / "train.parquet"), tokenizer=whole.tokenizer, config=config, processor=whole)


def learned(row, tokenizer):
    return tokenizer.decode(row["input_ids"][row["loss_mask"].bool()])


@pytest.mark.parametrize(("dialect", "architecture"), ARCHITECTURES.items())
def test_a_row_is_a_rollouts_prompt_with_a_loss_on_the_reply_alone(made, dialect, architecture):
    (demo_config, folder), whole = made[dialect], processor(architecture)
    steps = record(demo_config.specs()[0], demo_config.prompting).steps
    targets, rows = [step for step in steps if step.role == "target"], load(Demos, folder, architecture)
    assert len(rows) == len(targets) == len(steps) - 1
    for number, step in enumerate(targets):
        row, encoder = rows[number], Encoder(whole, 32768, SIZES)
        prompt = encoder.encode(step.request)
        assert row["input_ids"][: int(row["loss_mask"].argmax())].tolist() == prompt.ids
        assert learned(row, whole.tokenizer) == f"{step.reply.text}<|im_end|>"
        pixels = encoder.pixels([[picture.open() for picture in prompt.pictures]])["pixel_values"]
        assert torch.equal(row["multi_modal_inputs"]["pixel_values"], pixels)


def test_verls_own_class_takes_the_rows_that_it_masks_rightly_and_fails_on_the_others(made):
    folder, tokenizer = made["qwen3_vl"][1], processor("qwen3_vl").tokenizer
    stock, ours = (load(kind, folder, "qwen3_vl") for kind in (MultiTurnSFTDataset, Demos))
    for number in range(len(ours)):
        assert learned(stock[number], tokenizer) == learned(ours[number], tokenizer) + "\n"
    with pytest.raises(KeyError, match="messages"):
        load(MultiTurnSFTDataset, made["ui_tars"][1], "qwen2_5_vl")
    forced = load(MultiTurnSFTDataset, made["ui_tars"][1], "qwen2_5_vl", messages_key="turns")
    assert learned(forced[len(forced) - 1], processor().tokenizer).count("Thought:") == len(forced) + 1


def test_images_that_the_model_would_resize_are_refused(made):
    with pytest.raises(ConfigError, match="which this model resizes to"):
        load(Demos, made["ui_tars"][1], "qwen3_vl")[0]


def experiment_like(demo_config, *overrides):
    prompting = f"prompting={demo_config.prompting.model_dump_json()}"
    return load_experiment(SMOKE, [prompting, "tasks=ContactsAdd*", "imitation.steps=3", *overrides])


def test_a_runs_examples_are_those_rows_again_and_again_with_images_as_files(made, tmp_path):
    demo_config, folder = made["ui_tars"]
    save_model("qwen2_5_vl", tmp_path / "base")
    data = sft_config(build(experiment_like(demo_config), tmp_path), folder / "train.parquet").data
    rows, examples = load(Demos, folder, "qwen2_5_vl"), Examples(data.train_files, data)
    assert len(examples) == 3 * 16
    for number in (0, 1, len(rows) + 1):
        example, row = examples[number], rows[number % len(rows)]
        assert all(torch.equal(example[name], row[name]) for name in ("input_ids", "loss_mask"))
        assert len(unpack(example["multi_modal_inputs"])) == len(row["multi_modal_inputs"]["image_grid_thw"])
    hidden = Examples(data.train_files, OmegaConf.merge(data, {"antrap": {"word_dropout": 1.0}}))[2]
    assert not torch.equal(hidden["input_ids"], rows[2]["input_ids"])
    assert learned(hidden, processor().tokenizer) == learned(rows[2], processor().tokenizer)


@pytest.mark.parametrize("dialect", ["ui_tars", "qwen3_vl", "elements"])
def test_word_dropout_hides_words_of_the_past_and_the_screen_and_never_the_goal(dialect):
    demo_config = DemoConfig(
        prompting={"dialect": dialect, **SIZES}, tasks="ContactsAddFavorite", pool_size=1, traps="none"
    )
    request = record(demo_config.specs()[0], demo_config.prompting).steps[2].request
    whole, hidden = ("\n".join(m.text for m in ms) for ms in (request, with_words_hidden(request, Random(0))))
    assert len(hidden) < len(whole) and re.search(r"[A-Z][^\n:]* favorite[^\n]*", whole)[0] in hidden
    assert re.findall(r"\d+", hidden) == re.findall(r"\d+", whole)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("prompting.prompt=Go.", "made with another prompting.prompt"),
        ("held_out_tasks=ContactsAddFavorite", "which held_out_tasks keeps out of training"),
    ],
)
def test_demonstrations_that_do_not_suit_the_experiment_are_refused(made, override, message):
    demo_config, folder = made["ui_tars"]
    check_demos(suited := experiment_like(demo_config), folder, dataset.draw(suited)[1])
    with pytest.raises(ConfigError, match=message):
        check_demos(experiment_like(demo_config, override), folder, [])
    with pytest.raises(ConfigError, match="validates or tests on"):
        check_demos(suited, folder, [demo_config.specs()[0].instance])
