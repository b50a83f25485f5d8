# The paper's study, at equal environment steps, with branching and adaptive mixing. Results: docs/results.md.
#   antrap sweep configs/sweeps/study.yaml --jobs 2
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions:
  - all
  - mixed
  # The paper's 20 to 50 px seldom take a centred tap off its control.
  - &far {name: far_grounding_error, traps: [{grounding_error: {offset: [100, 250]}}]}
rows:
  mixed+branching: {trap: mixed, grpo.branch: true}
  mixed+adaptive: {trap: mixed, grpo.adaptive: true}
trap_arguments: {texts: train}
train:
  protocol: paired
  tasks: &tasks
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
    - ExpenseDeleteSingle
    - MarkorCreateFolder
    - SimpleSmsReply
    - SystemBluetoothTurnOn
  held_out_tasks: [ExpenseDeleteSingle, MarkorCreateFolder, SimpleSmsReply, SystemBluetoothTurnOn]
  grpo: {steps: 50000}
test:
  tasks: *tasks
  traps: [all, *far]
  trap_arguments: {texts: test}
  protocol: paired
  instances: 6
  attempts: 1
metric: mean
reference: mixed
when:
  local:
    train: {imitation: {steps: 1500}}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
