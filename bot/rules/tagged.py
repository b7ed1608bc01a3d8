"""`AnyOf[Base]` is the type of a stored field that holds any subclass of `Base`.

msgspec needs a union of all the classes in order to decode such a field. `AnyOf` builds that union
from the subclasses that exist, so that nobody has to list them.
"""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, TypeAlias, TypeVar

T = TypeVar("T")

if TYPE_CHECKING:
    AnyOf: TypeAlias = Annotated[T, "any subclass"]
else:

    class AnyOf:
        def __class_getitem__(cls, base):
            return reduce(or_, base.__subclasses__())
