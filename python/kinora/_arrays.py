"""Users' arrays, on their way to the extension module."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _kinora

Array: TypeAlias = NDArray[Any]


def as_array(values: ArrayLike, name: str) -> Array:
    """Numbers or strings as an array, which is no copy if they were one. `name` is what a message calls it."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        return np.where(values.mask, np.nan, values.data)
    try:
        array = np.asarray(values)
        if array.dtype.kind in "OT":
            # pandas gives strings, and columns of mixed types, as objects.
            array = np.array(array.tolist())
    except ValueError:
        raise ValueError(f"{name} is ragged: its rows or steps differ in length") from None
    if array.dtype.kind not in "biufUS":
        kind = array.dtype if array.ndim else type(values).__name__
        raise TypeError(f"{name} must hold real numbers or strings, not {kind}")
    return array


def as_numbers(values: ArrayLike, name: str) -> Array:
    """Like `as_array`, but strings are refused."""
    array = as_array(values, name)
    if array.dtype.kind in "US":
        raise TypeError(f"{name} must hold numbers, not strings")
    return array


def lend(array: Array, name: str) -> _kinora.Array:
    """Let the extension module read an array in place. Only one that is not in C order is copied."""
    return _kinora.Array(name, array.dtype.str, array.shape, array.ravel().view(np.uint8))
