"""An outside program as an agent: it speaks adb to an endpoint that has the episode behind it."""
