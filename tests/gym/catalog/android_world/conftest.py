from contextlib import ExitStack, closing

import pytest

from antrap_gym import AndroidEnv
from tests.helpers import User

collect_ignore = ["stand_in_registry.py"]  # It loads only in a worker, as part of a package that a test lays out.


@pytest.fixture
def begin(served):
    """Starts a task of VenusBench-Mobile, and ends the last."""
    device = served.open()
    with ExitStack() as stack:

        def start(name, seed=30, **options):
            stack.close()
            env = AndroidEnv(f"venusbench/{name}", device, pixels=False, **options)
            return User(stack.enter_context(closing(env)), seed)

        yield start
