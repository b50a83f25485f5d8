"""Running an evaluation: its configuration, the agent, the attempts and the workers."""
