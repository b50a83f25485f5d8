- name: antrap
  _target_: antrap_training.verl.rollouts.loop.EpisodeLoop
