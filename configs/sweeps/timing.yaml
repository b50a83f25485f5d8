# The step at which training meets its trap, against the step at which the test does.
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions: [none, external_interruption]
settings:
  trap.at_step: [0, 1, 2, 4]
test:
  traps:
    - none
    - external_interruption
    - {name: early, traps: [{external_interruption: {at_step: 0}}]}
    - {name: late, traps: [{external_interruption: {at_step: 3}}]}
metric: mean
when:
  local:  # A policy this small learns pop-up texts by heart, so it is tested on others.
    trap_arguments: {texts: train}
    test: {instances: 5, trap_arguments: {texts: test}}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
