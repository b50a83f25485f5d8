"""The policies that the local trainer can train."""

from collections.abc import Sequence

from antrap_gym.catalog import plugins
from antrap_gym.catalog.installed import APPS
from antrap_gym.errors import ConfigError, unknown_name_error
from antrap_training.experiment import ELEMENTS, POINTER, Architecture
from antrap_training.local.policies.base import AnyPolicy, Policy
from antrap_training.local.policies.elements.policy import ElementsPolicy
from antrap_training.local.policies.pointer.policy import PointerPolicy

__all__ = ["Policy"]

_OURS: dict[str, type[AnyPolicy]] = {ELEMENTS: ElementsPolicy, POINTER: PointerPolicy}
_APPS = tuple(app.name for app in APPS)


def new_policy(architecture: Architecture, apps: Sequence[str] = _APPS) -> AnyPolicy:
    name, others = architecture.kind, plugins.registered("policy", tuple(_OURS))
    if name not in _OURS and name not in others:
        raise unknown_name_error("kind of policy", name, (*_OURS, *others))
    kind = _OURS.get(name) or plugins.load("policy", others[name])
    if not isinstance(kind, type) or not issubclass(kind, Policy):
        raise ConfigError(f"{others[name][0].value} must be a subclass of Policy")
    return kind(architecture, apps)
