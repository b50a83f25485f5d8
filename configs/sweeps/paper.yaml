# The paper's training study: the base, clean GRPO, ten specialists and mixed training. Keys: docs/reference.md.
#   antrap sweep configs/sweeps/paper.yaml --jobs 4
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions: [all, mixed]
train: {protocol: paired}  # The paper's traps, with one in every training episode.
test: {traps: all, protocol: paper}
metric: pass_at_k
when:
  local:  # A policy this small learns pop-up texts by heart, so it is tested on others.
    trap_arguments: {texts: train}
    test: {instances: 5, trap_arguments: {texts: test}}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
