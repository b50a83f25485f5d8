# The state in which every task finds an adb device.

# Apps whose data is restored from a snapshot. Clipper has none to speak of, and AndroidWorld passes over it too.
apps:
  - code.name.monkey.retromusic
  - com.android.camera2
  - com.android.chrome
  - com.android.settings
  - com.arduia.expense
  - com.dimowner.audiorecorder
  - com.flauschcode.broccoli
  - com.google.android.contacts
  - com.google.android.deskclock
  - com.google.android.documentsui
  - com.simplemobiletools.calendar.pro
  - com.simplemobiletools.draw.pro
  - com.simplemobiletools.gallery.pro
  - com.simplemobiletools.smsmessenger
  - de.dennisguse.opentracks
  - net.cozic.joplin
  - net.gsantner.markor
  - net.osmand
  - org.tasks
  - org.videolan.vlc

# Every setting that a task draws or that our Settings app shows, at its value on the built-in phone.
global:
  airplane_mode_on: 0  # First, since it moves the radios.
  adaptive_battery_management_enabled: 1
  ble_scan_always_enabled: 0
  bluetooth_on: 1
  data_roaming: 0
  device_name: Pixel 6
  low_power: 0
  mobile_data: 1
  private_dns_mode: opportunistic
  wifi_networks_available_notification_on: 1
  wifi_on: 1
  wifi_scan_always_enabled: 0
  wifi_wakeup_enabled: 1
  zen_mode: 0
secure:
  location_mode: 3
  lock_screen_show_notifications: 1
  notification_badging: 1
  notification_history_enabled: 0
  screensaver_enabled: 1
  show_notification_snooze: 0
  spell_checker_enabled: 1
  ui_night_mode: 1
system:
  accelerometer_rotation: 0
  haptic_feedback_enabled: 1
  screen_brightness: 102
  screen_brightness_mode: 0
  screen_off_timeout: 1800000  # Longer than on the built-in phone, since a real screen goes dark.
  show_password: 1
  sound_effects_enabled: 1
  status_bar_show_battery_percent: 0
  time_12_24: 24
  volume_alarm: 6
  volume_music: 5
  volume_ring: 5
  # An agent, or a task of AndroidWorld, may have changed these too.
  font_scale: 1.0
  user_rotation: 0
