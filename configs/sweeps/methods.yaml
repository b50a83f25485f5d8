# Rewards, advantages and corrections at equal environment steps, under the strict protocol. Results: docs/results.md.
#   antrap sweep configs/sweeps/methods.yaml --jobs 2
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions: [mixed]
rows:
  shaped:
    trap: mixed
    reward: {success: 1, progress: 0.5, side_effects: -0.25, false_claim: -0.25, steps: -0.01}
  gigpo: {trap: mixed, grpo.advantage: gigpo}
  steps_to_go: {trap: mixed, grpo.advantage: steps_to_go}
trap_arguments: {texts: train}
train:
  tasks:
    - AudioRecorderRecordAudioWithFileName
    - ContactsAddContact
    - ContactsAddFavorite
    - ExpenseAddSingle
    - ExpenseDeleteMultiple
    - MarkorCreateNote
    - MarkorDeleteNote
    - RecipeDeleteSingleRecipe
    - SimpleSmsSend
    - SystemScreenTimeoutSet
    - SystemWifiTurnOn
    - SystemDeviceRename
  grpo: {steps: 40000}
test: {traps: all, trap_arguments: {texts: test}, instances: 6, attempts: 1}
metric: mean
reference: mixed
when:
  local:
    train: {imitation: {steps: 1500}}
    rows:
      corrections: {trap: mixed, corrections.steps: 40000, grpo: {steps: null, iterations: 0}}
      demos+corrections:
        trap: mixed
        imitation: {trap: mixed, word_dropout: 0.5}
        corrections: {steps: 40000, word_dropout: 0.5}
        grpo: {steps: null, iterations: 0}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
