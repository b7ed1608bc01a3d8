"""What a worker process is given: a calculation, and a way to put its result into words."""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")
Shown = TypeVar("Shown")


def work_out(calculate: Callable[[], Result], present: Callable[[Result], Shown]) -> Shown:
    """Both in the worker, since drawing a chart is heavy work too."""
    return present(calculate())
