"""The launcher: its screens and their wallpaper."""
