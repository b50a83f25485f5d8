# How far training's touches are displaced, against how far the test's are. The paper's range is 20 to 50 px.
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions: [none, grounding_error]
settings:
  trap.offset: [35, 100, 200, 400]
train: {protocol: paired}
test:
  protocol: paired
  traps: [none, grounding_error, {grounding_error: {offset: 100}}, {grounding_error: {offset: 400}}]
metric: mean
when:
  local:
    test: {instances: 5}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
