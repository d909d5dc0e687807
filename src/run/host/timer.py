"""A timer that counts CPU time, so that a busy machine fails nobody."""

import sys

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401

# Python 3's `signal` imports `enum`, which costs more than ten cases.
signal = __import__("signal" if sys.version_info[0] == 2 else "_signal")


def on_ring(handler):
    # type: (Callable[[int, Any], Any]) -> None
    signal.signal(signal.SIGPROF, handler)


def start(seconds):
    # type: (float) -> None
    signal.setitimer(signal.ITIMER_PROF, seconds)
