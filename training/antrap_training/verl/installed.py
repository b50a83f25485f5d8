"""Load verl quietly, or say what to install if it is missing. Import this before verl."""

import logging
import sys
import warnings
from contextlib import redirect_stdout
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version

from antrap_gym.errors import ConfigError

_VERL = "0.9.1"
INSTALL = 'with Python 3.11 or 3.12, run pip install ".[vllm]" in the checkout, or ".[verl]" if you have no GPU'

try:
    # The recipe overrides private methods of verl's, which may mean something else in another release.
    if (_found := version("verl")) != _VERL:
        raise ConfigError(f"this trainer needs verl {_VERL}, not {_found}: {INSTALL}")
except PackageNotFoundError:
    raise ConfigError(f"this trainer needs verl: {INSTALL}") from None

# It warns of every engine and accelerator that it does not find, though this process needs none.
logging.disable(logging.WARNING)
try:
    with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
        import_module("verl.trainer.ppo.v1")
finally:
    logging.disable(logging.NOTSET)
