"""Files, the file manager of Android."""
