"""A dictionary by Discord id that drops its oldest entry when it is full."""

from collections import OrderedDict
from typing import TypeVar

T = TypeVar("T")

_REMEMBERED = 5000


class Recent(OrderedDict[int, T]):
    def keep(self, snowflake: int, value: T) -> None:
        self[snowflake] = value
        self.move_to_end(snowflake)
        if len(self) > _REMEMBERED:
            self.popitem(last=False)
