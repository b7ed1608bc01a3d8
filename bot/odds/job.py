"""A job for a worker process has two steps: calculate a result, and make a message from it."""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")
Shown = TypeVar("Shown")


def work_out(calculate: Callable[[], Result], present: Callable[[Result], Shown]) -> Shown:
    """Run both steps. The worker also makes the message, because drawing a chart is slow."""
    return present(calculate())
