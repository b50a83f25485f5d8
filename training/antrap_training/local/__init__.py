"""The local trainer: a small policy that reads elements, trained in minutes on a CPU."""

from antrap_gym.errors import ConfigError, install_command

try:
    import safetensors  # noqa: F401
    import torch  # noqa: F401
except ImportError as error:
    raise ConfigError(f"the local policy needs {error.name}; run: {install_command('train')}") from error
