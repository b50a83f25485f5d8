# A pretrained vision-language model on a CPU: a little imitation of one short task, then two steps of GRPO under a trap.
# It checks the recipe with real weights and a real chat template, and is far too short to teach anything.
format: 1
trainer: verl
model: smolvlm_256m
hardware: cpu
protocol: paired
tasks: CameraTakePhoto
trap: context_disruption
pool_size: 8
max_turns: 6
checkpoint_every: 1
prompting:
  prompt: Work the phone.
  max_pixels: 150000
imitation:
  trap: context_disruption  # A little recovery, so that some rollouts of a group succeed.
  steps: 30
  batch_size: 2
  learning_rate: 2.0e-4
grpo:
  iterations: 2
  groups: 2
  group_size: 4
validation:
  every: 0
verl:
  data.max_response_length: 96
  +data.mm_processor_kwargs.do_image_splitting: false  # One tile of 64 tokens a screenshot, and not nine.
  actor_rollout_ref.actor.freeze_vision_tower: true
