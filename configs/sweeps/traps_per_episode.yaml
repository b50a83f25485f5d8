# More traps in each training episode.
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions: [none, mixed]
settings:
  trap.max_traps: [1, 2, 4]
test: {traps: [none, mixed, {name: three_traps, traps: [{mixed: {max_traps: 3}}]}]}
metric: mean
when:
  local:  # A policy this small learns pop-up texts by heart, so it is tested on others.
    trap_arguments: {texts: train}
    test: {instances: 5, trap_arguments: {texts: test}}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
