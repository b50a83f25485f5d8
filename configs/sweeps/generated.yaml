# Trains on 1 to 1,000 generated apps, and tests on unseen ones and on hand-built tasks. Results: docs/results.md.
#   antrap sweep configs/sweeps/generated.yaml --jobs 2
format: 1
trainer: local  # or verl
seeds: [0, 1, 2]
conditions: [mixed]
settings:
  generated.apps: [1000, 100, 10, 1]
trap_arguments: {texts: train}
train:
  suite: generated
  pool_size: 3600
test:
  suite: [generated, builtin]
  tasks:
    - generated/*
    # The rule that chose these is in docs/results.md.
    - AudioRecorderRecordAudio
    - AudioRecorderRecordWav
    - CameraReplaceLastVideo
    - CameraTakePhotoWithSettings
    - ClockAlarmForCityTime
    - ClockStopWatchRunning
    - ContactsAddContact
    - ContactsAddWithDetails
    - ContactsNewContactDraft
    - ExpenseDeleteCategoryOverAmount
    - ExpenseDeleteMultiple
    - ExpenseEditAmount
    - FilesDeleteFile
    - FilesMoveFile
    - MarkorCreateFolder
    - MarkorCreateNoteFromClipboard
    - MarkorDeleteNewestNote
    - MarkorMoveNote
    - NotesIsTodo
    - OsmAndFarthestFavorite
    - OsmAndMarker
    - RecipeDeleteDuplicateRecipes
    - RecipeDeleteSingleRecipe
    - SaveCopyOfReceiptTaskEval
    - SimpleCalendarDeleteEventsOnRelativeDay
    - SimpleCalendarEventOnDateAtTime
    - SimpleCalendarLocationOfEvent
    - SimpleCalendarResolveConflict
    - SimpleSmsDeleteOldConversations
    - SimpleSmsReplyMostRecent
    - SimpleSmsSendClipboardContent
    - TasksCompleteWaitingFor
    - TasksHighPriorityTasksDueOnDate
    - VlcRemoveRepeatsFromPlaylist
  traps: [none, mixed]
  trap_arguments: {texts: test}
  instances: 8
  attempts: 1
  temperature: 0
metric: mean
when:
  local:
    train:
      policy: {kind: pointer, layers: 3, history: 5}
      imitation: {trap: mixed, steps: 3600, batch_size: 32, learning_rate: 0.002, word_dropout: 1}
      grpo: {steps: 30000, learning_rate: 1.0e-4}
    rows:
      without_traps: {trap: none, imitation.trap: none, generated.apps: 1000}
  verl:
    train: {model: ui_tars_1_5_7b, hardware: 1x8}
    test: {workers: 32}
