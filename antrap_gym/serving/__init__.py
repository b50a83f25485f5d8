"""The OpenEnv server. Importing this turns off the telemetry of the libraries that OpenEnv imports."""

import os
from importlib.util import find_spec

from antrap_gym.errors import ConfigError, install_command

if not find_spec("openenv"):
    raise ConfigError(f"antrap serve needs OpenEnv; run: {install_command('serve')}")
os.environ.update(GRADIO_ANALYTICS_ENABLED="False", HF_HUB_DISABLE_TELEMETRY="1", FASTMCP_CHECK_FOR_UPDATES="off")
