"""A small transformer that reads the goal's words and the screen's elements."""
