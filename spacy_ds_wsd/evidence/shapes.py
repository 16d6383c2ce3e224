"""Checking stored arrays against the shapes that their owner declares."""

import re
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from .arrays import Arrays

# Each array's axes, as in "lemmas 2 width", "keys+1" or "2*width". A name has one size in all
# the arrays. "senses < rows" also says that the values are whole numbers below the size `rows`,
# and "< any" that they are whole numbers.
Shapes: TypeAlias = Mapping[str, str]

_AXIS = re.compile(r"(?:(\d+)\*)?([a-z_]+)(?:\+(\d+))?")


def check_shapes(arrays: Arrays, shapes: Shapes, **sizes: int) -> None:
    """Raises ValueError for an array that is missing or does not fit. `sizes` are known already."""
    sizes["any"] = 1 << 64
    for name, shape in shapes.items():
        if name not in arrays:
            raise ValueError(f"it lacks the array {name}")
        axes, actual = shape.partition("<")[0].split(), arrays[name].shape
        if actual != tuple(_size(*pair, sizes) for pair in zip(axes, (*actual, *[0] * len(axes)))):
            raise ValueError(f"the array {name} has the wrong shape, {actual}")
    for name, shape in shapes.items():
        array, limit = arrays[name], shape.partition("<")[2].strip()
        if limit and (array.dtype.kind not in "iu" or array.max(initial=0) >= max(sizes[limit], 1)):
            raise ValueError(f"the array {name} does not index its {limit}")


def check_numbers(arrays: Arrays) -> None:
    """Minus infinity may stand, as the log of zero."""
    for name, array in arrays.items():
        if array.dtype.kind == "f" and not (array < np.inf).all():
            raise ValueError(f"the array {name} holds NaN or infinity")


def _size(axis: str, actual: int, sizes: dict[str, int]) -> int:
    """What an axis should measure. A new name takes its size from the `actual` one."""
    if (parts := _AXIS.fullmatch(axis)) is None:
        return int(axis)
    factor, extra = int(parts[1] or 1), int(parts[3] or 0)
    return factor * sizes.setdefault(parts[2], (actual - extra) // factor) + extra
