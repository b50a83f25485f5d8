# Training on one layer's traps, and testing under all.
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions:
  - none
  - mixed
  - {name: state, traps: [{mixed: {traps: [external_interruption, visual_obscuration]}}]}
  - {name: thinking, traps: [{mixed: {traps: [temporal_conflict, visual_hallucination]}}]}
  - {name: action, traps: [{mixed: {traps: [grounding_error, type_mismatch, intent_deviation]}}]}
  - {name: round, traps: [{mixed: {traps: [state_deadlock, context_disruption, loop]}}]}
test: {traps: all}
metric: mean
when:
  local:  # A policy this small learns pop-up texts by heart, so it is tested on others.
    trap_arguments: {texts: train}
    test: {instances: 5, trap_arguments: {texts: test}}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
