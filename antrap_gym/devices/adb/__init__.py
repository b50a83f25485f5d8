"""Emulators and handsets, through an adb server."""

OUR_HARDWARE = "antrap"
"""The `ro.hardware` of the built-in phone when it is served over adb."""

HINTS = "antrap_hints"
"""The global setting with which the served phone dumps the hints of text fields, as Android does from API 36."""

STATE_PROPERTY = "antrap.state"
"""The property with a digest of the served phone's data and screen."""

SNAPSHOTS = "/data/data/android_world/snapshots"
"""Where AndroidWorld's set-up leaves a copy of each app's data, in a folder named by its package."""

ERASABLE = "/data/local/tmp/antrap-erasable"
"""The file that marks a device as one that tasks may erase."""

PACKAGE_OF_ADB_KEYBOARD = "com.android.adbkeyboard"
ADB_KEYBOARD = f"{PACKAGE_OF_ADB_KEYBOARD}/.AdbIME"
