# How the share of two traps in the mix trades one against the other.
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions:
  - none
  - {name: popups_and_loop, traps: [{mixed: {traps: [external_interruption, loop]}}]}
settings:
  trap.weights: [[1, 0], [3, 1], [1, 1], [1, 3], [0, 1]]
test: {traps: [none, external_interruption, loop]}
metric: mean
when:
  local:  # A policy this small learns pop-up texts by heart, so it is tested on others.
    trap_arguments: {texts: train}
    test: {instances: 5, trap_arguments: {texts: test}}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
