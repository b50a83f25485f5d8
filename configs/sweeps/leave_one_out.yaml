# Mixed training without each trap in turn: does what the other nine teach carry over to the tenth?
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions:
  - none
  - mixed
  - {name: without_external_interruption, traps: [{mixed: {without: external_interruption}}]}
  - {name: without_visual_obscuration, traps: [{mixed: {without: visual_obscuration}}]}
  - {name: without_temporal_conflict, traps: [{mixed: {without: temporal_conflict}}]}
  - {name: without_visual_hallucination, traps: [{mixed: {without: visual_hallucination}}]}
  - {name: without_grounding_error, traps: [{mixed: {without: grounding_error}}]}
  - {name: without_type_mismatch, traps: [{mixed: {without: type_mismatch}}]}
  - {name: without_intent_deviation, traps: [{mixed: {without: intent_deviation}}]}
  - {name: without_state_deadlock, traps: [{mixed: {without: state_deadlock}}]}
  - {name: without_context_disruption, traps: [{mixed: {without: context_disruption}}]}
  - {name: without_loop, traps: [{mixed: {without: loop}}]}
test: {traps: all}
metric: mean
reference: mixed
when:
  local:  # A policy this small learns pop-up texts by heart, so it is tested on others.
    trap_arguments: {texts: train}
    test: {instances: 5, trap_arguments: {texts: test}}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
