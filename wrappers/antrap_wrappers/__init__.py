"""The ten AnTrap traps and five kinds of noise as Gymnasium wrappers that stack; and what it takes to add one."""

from antrap_gym.env.stage import Stage
from antrap_gym.env.trap import Phase, Trap
from antrap_wrappers.action import GroundingError, IntentDeviation, TypeMismatch
from antrap_wrappers.base import TrapWrapper
from antrap_wrappers.check import check_trap
from antrap_wrappers.mixed import Mixed
from antrap_wrappers.noise import AppCrash, ForeignApp, IncomingCall, Lag, Rotation
from antrap_wrappers.round import ContextDisruption, Loop, StateDeadlock
from antrap_wrappers.state import ExternalInterruption, VisualObscuration
from antrap_wrappers.thinking import TemporalConflict, VisualHallucination

__all__ = [
    "AppCrash",
    "ContextDisruption",
    "ExternalInterruption",
    "ForeignApp",
    "GroundingError",
    "IncomingCall",
    "IntentDeviation",
    "Lag",
    "Loop",
    "Mixed",
    "Phase",
    "Rotation",
    "Stage",
    "StateDeadlock",
    "TemporalConflict",
    "Trap",
    "TrapWrapper",
    "TypeMismatch",
    "VisualHallucination",
    "VisualObscuration",
    "check_trap",
]
