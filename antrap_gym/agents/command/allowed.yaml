# What an outside agent may run in an episode, besides `am start` of an app's first screen.
# With any arguments. Files are those of a blank phone, which no app shows.
commands: [
  input, ime, app_process, monkey, screencap, uiautomator, getprop, id, whoami,
  ls, cat, mkdir, rm, rmdir, cp, mv, touch, chmod, stat, find, test, "[",
  "true", "false", ":", sync, echo, printf, grep, head, tail, sort, wc, base64, sleep,
]
# Patterns of whole command lines.
forms:
  - am broadcast *-a ADB_*
  - am stack list
  - cmd input *
  - cmd package list packages*
  - cmd package query-activities *
  - cmd package resolve-activity *
  - cmd statusbar expand-notifications
  - date
  - date +*
  - dumpsys activity*
  - dumpsys battery
  - dumpsys display*
  - dumpsys input*
  - dumpsys package *
  - dumpsys power*
  - dumpsys SurfaceFlinger *
  - dumpsys window*
  - pm list packages*
  - pm path *
  - pm query-activities *
  - pm resolve-activity *
  - settings [gp][eu]t secure default_input_method*
  - settings [gp][eu]t secure enabled_input_methods*
  - settings [gp][eu]t secure show_ime_with_hard_keyboard*
  - settings [gp][eu]t global stay_on_while_plugged_in*
  - settings [gp][eu]t global window_animation_scale*
  - settings [gp][eu]t global transition_animation_scale*
  - settings [gp][eu]t global animator_duration_scale*
  - settings [gp][eu]t system pointer_location*
  - settings [gp][eu]t system show_touches*
  - svc power stayon *
  - wm density
  - wm dismiss-keyguard
  - wm size
