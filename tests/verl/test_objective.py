"""The two trainers optimise the same thing."""

import numpy as np
import pytest
import torch
from verl import DataProto
from verl.trainer.ppo.core_algos import get_policy_loss_fn
from verl.trainer.ppo.v1.utils import compute_advantage_for_multi_trajectories
from verl.utils.config import omega_conf_to_dataclass

from antrap_training import load_experiment, normalized
from antrap_training.local.grpo import clipped_loss
from antrap_training.verl.config import build
from antrap_training.verl.trainer import deal, only_advantages_count
from tests.verl.helpers import CONFIGS


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return build(load_experiment(CONFIGS / "specialist.yaml"), tmp_path_factory.mktemp("objective"))


def test_advantages_are_the_local_trainers_whatever_the_episodes_lengths(config):
    rewards = {"a": [1.0, 0, 0, 1, 0, 0, 0, 0], "b": [1.0, 1, 1, 1, 1, 1, 0], "c": [1.0] * 8}
    rows = [(uid, n, turn) for uid, group in rewards.items() for n in range(len(group)) for turn in range(1 + n)]
    scores = torch.tensor([[0, rewards[uid][n]] for uid, n, _ in rows])
    tensors = {"token_level_rewards": scores, "response_mask": torch.ones_like(scores)}
    data = DataProto.from_dict(tensors, {"uid": np.array([uid for uid, _, _ in rows], object)})
    keys, algorithm = ["_".join(map(str, row)) for row in rows], config.algorithm
    theirs = compute_advantage_for_multi_trajectories(
        data, keys, algorithm.adv_estimator, norm_adv_by_std_in_grpo=algorithm.norm_adv_by_std_in_grpo
    )
    ours = torch.tensor([normalized(rewards[uid])[n] for uid, n, _ in rows])
    torch.testing.assert_close(theirs.batch["advantages"], ours[:, None].expand(-1, 2))


def test_the_loss_and_its_gradient_are_the_local_trainers(config):
    torch.manual_seed(0)
    old, mask = -torch.rand(40, 6), torch.arange(6) < torch.randint(1, 7, (40, 1))
    now, advantage = (old + torch.randn(40, 6)).requires_grad_(), torch.randn(40, 1).expand(-1, 6)
    assert ((now - old).exp() > 3)[mask & (advantage < 0)].any(), "some lie beyond verl's usual second bound"
    actor = omega_conf_to_dataclass(config.actor_rollout_ref.actor)
    theirs, _ = get_policy_loss_fn(actor.policy_loss.loss_mode)(old, now, advantage, mask, actor.loss_agg_mode, actor)
    ours = clipped_loss(now[mask], old[mask], advantage[mask], 0.2)
    torch.testing.assert_close(theirs, ours)
    torch.testing.assert_close(*(torch.autograd.grad(loss, now)[0] for loss in (theirs, ours)))


@pytest.mark.parametrize(("ranks", "updates", "rows"), [(16, 8, 385), (16, 8, 16), (2, 2, 5), (1, 1, 3)])
def test_the_rows_that_count_are_spread_evenly_over_updates_and_over_ranks(ranks, updates, rows):
    size = -(-rows // (ranks * updates))
    dealt = np.reshape(deal(range(size * ranks * updates), ranks, updates), (ranks, updates, size))
    assert sorted(dealt.ravel()) == list(range(dealt.size))
    by_update, by_part = (dealt < rows).sum(axis=(0, 2)), (dealt < rows).sum(axis=2)
    assert by_update.min() >= max(1, by_update.max() - 1) and np.ptp(by_part) <= 1


@pytest.mark.parametrize(
    "option",
    [
        "actor_rollout_ref.actor.use_kl_loss=true",
        "actor_rollout_ref.actor.entropy_coeff=0.01",
        "actor_rollout_ref.actor.loss_agg_mode=seq-mean-token-mean",
        "actor_rollout_ref.actor.policy_loss.loss_mode=gspo",
        "algorithm.use_kl_in_reward=true",
        "algorithm.rollout_correction.rollout_is=token",
    ],
)
def test_no_row_is_skipped_if_the_loss_has_more_in_it_than_advantages(config, option, tmp_path):
    other = build(load_experiment(CONFIGS / "specialist.yaml", [f"verl.{option}"]), tmp_path)
    assert only_advantages_count(config) and not only_advantages_count(other)
