"""The time of day for deadlines, which the practice table can move forward."""

import time

_shift = 0


def now() -> int:
    """In Unix seconds."""
    return int(time.time()) + _shift


def shift(seconds: int) -> None:
    global _shift
    _shift += seconds


def reset() -> None:
    global _shift
    _shift = 0
