# Android's key codes, besides the digits and letters.
handled: {
  3: HOME, 4: BACK, 5: CALL, 6: ENDCALL, 21: DPAD_LEFT, 22: DPAD_RIGHT, 55: COMMA, 56: PERIOD, 62: SPACE, 66: ENTER,
  67: DEL, 69: MINUS, 112: FORWARD_DEL, 122: MOVE_HOME, 123: MOVE_END, 187: APP_SWITCH, 277: CUT, 278: COPY, 279: PASTE,
}
# The built-in phone does nothing for these, but an emulator behind an agent's endpoint is sent them.
ignored: {
  19: DPAD_UP, 20: DPAD_DOWN, 23: DPAD_CENTER, 24: VOLUME_UP, 25: VOLUME_DOWN, 26: POWER, 27: CAMERA, 61: TAB, 82: MENU,
  84: SEARCH, 85: MEDIA_PLAY_PAUSE, 92: PAGE_UP, 93: PAGE_DOWN, 111: ESCAPE, 113: CTRL_LEFT, 114: CTRL_RIGHT,
  164: VOLUME_MUTE, 223: SLEEP, 224: WAKEUP,
}
