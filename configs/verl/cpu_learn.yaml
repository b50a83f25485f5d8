# Shows on two cores that the recipe learns from screenshots. A tiny vision-language model starts from random weights,
# imitates the solver in clean episodes, and then learns by GRPO to recover from one trap. See docs/results.md.
format: 1
trainer: verl
model: tiny_qwen3_vl
hardware: cpu
protocol: paired
tasks:
  - SystemWifiTurnOn
  - SystemWifiTurnOff
  - SystemBluetoothTurnOn
  - SystemBluetoothTurnOff
  - SystemBrightnessMax
  - SystemBrightnessMin
  - CameraTakePhoto
  - ClockStopWatchRunning
trap: context_disruption
pool_size: 800
checkpoint_every: 10
prompting:
  prompt: Work the phone.
  images: 1
  max_pixels: 42000  # 128 x 288, which is 36 tokens.
imitation:
  steps: 600
  batch_size: 24
  learning_rate: 1.0e-3
grpo:
  iterations: 80
  groups: 8
  updates: 2
  learning_rate: 5.0e-5
validation:
  every: 10
  instances: 8
verl:
  data.max_response_length: 48
  actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu: 24
  actor_rollout_ref.rollout.log_prob_micro_batch_size_per_gpu: 24
