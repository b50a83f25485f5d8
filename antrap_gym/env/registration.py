"""The Gymnasium ids: `AnTrap/Android-v0`, one for each trap, and `AnTrap/Mixed-v0`."""

from typing import Any

import gymnasium as gym

from antrap_gym.env.taxonomy import class_name, trap_names, wrapper_class
from antrap_gym.errors import unknown_name_error
from antrap_gym.observations import Observation


def trapped(trap: str, **arguments: Any) -> gym.Env[Observation, Any]:
    """The environment under one trap. Each argument goes to whichever of the two takes it."""
    from antrap_gym.env.android import AndroidEnv, EnvOptions  # Registering the ids does not load the phone.

    wrapper = wrapper_class(trap)
    own = [name for name in EnvOptions.model_fields if name not in wrapper.option_names()]
    for name in arguments:
        if name not in (choices := [*own, *wrapper.option_names()]):
            raise unknown_name_error("option", name, choices)
    env = AndroidEnv(**{name: arguments.pop(name) for name in own if name in arguments})
    wrapped: gym.Env[Observation, Any] = wrapper(env, **arguments)
    return wrapped


def register() -> None:
    gym.register("AnTrap/Android-v0", "antrap_gym:AndroidEnv")
    for name in trap_names():
        gym.register(f"AnTrap/{class_name(name)}-v0", f"{__name__}:trapped", kwargs={"trap": name})
