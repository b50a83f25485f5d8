# configs/verl/cpu_learn.yaml over three seeds, beside GRPO without the trap. Results: docs/results.md.
#   OMP_NUM_THREADS=1 antrap sweep configs/sweeps/cpu_learn.yaml --jobs 2
format: 1
trainer: verl
seeds: [0, 1, 2]
conditions: [context_disruption, none]
train:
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
test: {traps: [none, context_disruption], protocol: paired, instances: 25, attempts: 1, temperature: 0, max_tokens: 48}
metric: mean
server:
  # The server lists no models, and so never counts as ready, unless the folder of its cache exists.
  command: [env, "HF_HUB_CACHE={model}", transformers, serve, "{model}", --host, 127.0.0.1, --port, "{port}"]
