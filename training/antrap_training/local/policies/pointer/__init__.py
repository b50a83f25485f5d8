"""A policy for apps that it has never seen: it points at the apps, controls and texts that its goal speaks of."""
