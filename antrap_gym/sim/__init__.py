"""The built-in phone: the device, its adb server, its apps, and the tasks that run on it."""
