"""Observations, actions and `info` as JSON data. `env.step` takes an action in that form as it is."""

import base64
import io
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from typing import Any

import numpy as np
from PIL import Image

from antrap_gym.actions import Action
from antrap_gym.agents.messages import Picture
from antrap_gym.observations import Element, Observation


def to_json(value: Any) -> Any:
    """An observation, action or `info` as plain data. A screenshot becomes the data URL of a PNG.

    >>> to_json({"action": Action("click", 5, 7), "size": (1080, 2400)})
    {'action': {'action_type': 'click', 'x': 5, 'y': 7}, 'size': [1080, 2400]}
    """
    if isinstance(value, np.ndarray):
        return Picture.encode(value, (value.shape[1], value.shape[0])).data_url()
    if is_dataclass(value) and not isinstance(value, type):
        return to_json(value.to_dict() if isinstance(value, Action) else asdict(value))
    if isinstance(value, Mapping):
        return {key: to_json(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(to_json, value))
    return value.item() if isinstance(value, np.generic) else value


def observation_from_json(data: Mapping[str, Any]) -> Observation:
    """The observation that `to_json` was given."""
    elements = (Element(**{**element, "bounds": tuple(element["bounds"])}) for element in data["elements"])
    observation = Observation(goal=data["goal"], elements=tuple(elements))
    if url := data.get("screenshot"):
        observation["screenshot"] = np.array(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))))
    return observation


def info_json(info: dict[str, Any]) -> Any:
    """A step's `info` as JSON data, without the true screen of a Thinking trap's step."""
    return to_json({key: value for key, value in info.items() if key != "history_observation"})
