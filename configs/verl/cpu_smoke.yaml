# Checks an installation with no GPU and no download. A tiny model learns one task from the solver, and verl trains,
# validates, saves and exports it. The other architecture is model=tiny_qwen3_vl.
format: 1
trainer: verl
model: tiny_qwen2_5_vl
hardware: cpu
tasks: SystemWifiTurnOn
trap: mixed
pool_size: 8
max_turns: 6
checkpoint_every: 1
prompting:
  prompt: Work the phone.
  images: 2
  max_pixels: 30000
grpo:
  iterations: 2
  groups: 4
  group_size: 4
  updates: 2
  learning_rate: 1.0e-4
validation:
  instances: 1
verl:
  data.max_response_length: 80
  actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu: 8
