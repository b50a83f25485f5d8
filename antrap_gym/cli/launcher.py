"""Starts the `antrap` command, so that Ctrl-C gets one line even while the package is being imported.

It is installed as the top-level module `_antrap_launcher`: within the package it would run only after those imports.
"""

import os
import signal
import sys

_IS_INTERRUPTIBLE = signal.getsignal(signal.SIGINT) is signal.default_int_handler
"""False in a shell's background jobs, which must keep ignoring Ctrl-C."""


def _leave(*_: object) -> None:
    os.write(2, b"antrap: interrupted\n")
    os._exit(130)  # There is nothing to clean up, and an import may catch or wrap an exception.


def main() -> int:
    if _IS_INTERRUPTIBLE:
        signal.signal(signal.SIGINT, _leave)
    from antrap_gym import cli

    if _IS_INTERRUPTIBLE:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    status = cli.main()
    if _IS_INTERRUPTIBLE:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        sys.stdout.flush()
    except OSError:  # It has been reported, and Python would do so again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


# A worker process imports this before the package, so Ctrl-C ends it silently.
if _IS_INTERRUPTIBLE and __name__ == "_antrap_launcher":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
