"""Playing episodes for verl: one rollout, the processes that play them, and the groups of a step."""
