# Complaints that one switch ends, by its key in the settings provider, with the state that ends them.
accelerometer_rotation:
  - {turn: false, text: "Whenever I lie on my side to read, everything on the screen swings round."}
  - {turn: true, text: "I hold the phone sideways, but the picture stays upright."}
sound_effects_enabled:
  - {turn: false, text: "The phone makes a little click each time I tap something, and people stare at me in the library."}
haptic_feedback_enabled:
  - {turn: false, text: "The phone gives a small buzz in my hand each time I press something. I can't stand it."}
lock_screen_show_notifications:
  - {turn: false, text: "Anyone who picks up my phone can read what has come in, without even unlocking it."}
  - {turn: true, text: "I have to unlock the phone every time just to see whether anything has come in."}
notification_badging:
  - {turn: false, text: "Those little spots on the corners of my app icons make me nervous."}
notification_history_enabled:
  - {turn: true, text: "I keep swiping alerts away by mistake, and then there is no way to see what they said."}
status_bar_show_battery_percent:
  - {turn: true, text: "From that tiny icon at the top I can never tell exactly how much charge is left."}
time_12_24:
  - {turn: false, text: "The phone says things like 15:34, and I always have to work out what time that is."}
show_password:
  - {turn: false, text: "When I log in somewhere, the person next to me can see each secret letter for a moment."}
spell_checker_enabled:
  - {turn: false, text: "I write in dialect, and nearly every word gets a red line under it."}
wifi_networks_available_notification_on:
  - {turn: false, text: "Each time I walk past a café, the phone tells me that I could join its open network."}
screensaver_enabled:
  - {turn: false, text: "When the phone is charging by my bed, it starts showing pictures instead of going dark."}
