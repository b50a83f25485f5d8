"""Training agents against traps. Importing this imports neither torch nor verl."""

from antrap_gym.env.mistakes import StepsToGo
from antrap_training.advantages import normalized
from antrap_training.run import load_experiment, train
from antrap_training.trajectories import Step, Trajectory

__all__ = ["Step", "StepsToGo", "Trajectory", "load_experiment", "normalized", "train"]
