# Checks vLLM, bfloat16 and the exchange of weights on one GPU, with two short steps of a real model.
# In metrics.jsonl, log_prob_gap should be a few hundredths at most. To check all of a node, add hardware=1x8.
format: 1
trainer: verl
model: qwen3_vl_2b
hardware: 1x1_lora
tasks: [SystemWifiTurnOn, ContactsAddFavorite]
trap: mixed
pool_size: 8
max_turns: 8
checkpoint_every: 1
grpo:
  iterations: 2
  groups: 2
validation:
  instances: 1
