"""The widget toolkit, which lays out widgets and produces a screen's pixels and elements."""
